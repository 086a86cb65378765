//! `foil convert`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::input::Input;
use super::{CliResult, Failure, console, output};

use crate::formats::{self, WRITERS, Writer, Written};

/// Write a problem, or its rules, in another language
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  foil convert examples/family.foil --to prolog\n  foil convert examples/family.foil --to foil"
)]
pub struct Convert {
    #[command(flatten)]
    input: Input,
    /// The language to write. For `prolog` and `sql`, a target that has no rules is learned first
    #[arg(long, value_name = "FORMAT", value_parser = writers())]
    to: &'static Writer,

    /// With `--to foil`: refer to the data instead of copying it
    #[arg(long)]
    link: bool,
    /// Write to this file, which must be new, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

fn writers() -> impl TypedValueParser<Value = &'static Writer> {
    let names = WRITERS.iter().map(|writer| PossibleValue::new(writer.name).help(writer.description));
    PossibleValuesParser::new(names).try_map(|name| WRITERS.iter().find(|writer| writer.name == name).ok_or(name))
}

impl Convert {
    pub fn run(self) -> CliResult {
        let Written { text, notes, failures } = if self.link { self.linked()? } else { self.converted()? };
        notes.iter().for_each(|note| console::note(&format!("note: {note}")));
        failures.iter().for_each(|failure| console::note(&format!("error: {failure}")));
        match &self.output {
            Some(path) => output::save(path, &text, self.force, "add `--force` to replace it")?,
            None => console::print(text)?,
        }
        if failures.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }

    fn linked(&self) -> CliResult<Written> {
        if self.to.needs_theory {
            return Err(Failure::Usage("`--link` goes with `--to foil`".into()));
        }
        let folder = self.output.as_deref().map_or(Path::new("."), output::folder_of);
        let text = formats::import_text(&self.input.path, self.input.target.as_deref(), folder);
        Ok(Written { text: text.map_err(|why| Failure::file("read", &self.input.path, why))?, ..Written::default() })
    }

    fn converted(&self) -> CliResult<Written> {
        let job = if self.to.needs_theory { self.input.load_with_theory()? } else { self.input.load()? };
        Ok(job.export(self.to)?)
    }
}
