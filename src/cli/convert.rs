//! `foil convert`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{Failure, Outcome, console, render};
use crate::check;
use crate::formats::{self, Export, WRITERS, Writer, Written};
use crate::prove::is_builtin;
use crate::syntax::Severity;

/// Write a problem, or its rules, in another language
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  foil convert examples/family.foil --to prolog\n  foil convert examples/family.foil --to foil"
)]
pub struct Convert {
    /// A `.foil` file, or another system's problem
    path: PathBuf,
    /// The language to write. For `prolog` and `sql`, a target that has no rules is learned first
    #[arg(long, value_name = "FORMAT", value_parser = writers())]
    to: &'static Writer,
    /// The column to learn, for a table or a database
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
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
    pub fn run(self) -> Outcome {
        let Written { text, notes, failures } = if self.link { self.linked()? } else { self.converted()? };
        notes.iter().for_each(|note| console::note(&format!("note: {note}")));
        failures.iter().for_each(|failure| console::note(&format!("error: {failure}")));
        match &self.output {
            Some(path) => save(path, &text, self.force).map_err(|error| Failure::file("write", path, error))?,
            None => console::print(text)?,
        }
        if failures.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }

    fn linked(&self) -> Outcome<Written> {
        if self.to.needs_theory {
            return Err(Failure::Usage("`--link` goes with `--to foil`".into()));
        }
        let folder = self.output.as_deref().map_or(Path::new("."), folder_of);
        let text = formats::import_text(&self.path, self.target.as_deref(), folder);
        Ok(Written { text: text.map_err(|why| Failure::file("read", &self.path, why))?, ..Written::default() })
    }

    fn converted(&self) -> Outcome<Written> {
        let problem = formats::Files::default()
            .open_with_target(&self.path, self.target.as_deref())
            .map_err(|why| Failure::file("read", &self.path, why))?;
        let diagnostics = check::quick(&problem);
        console::note(&render::text(&problem, &diagnostics, 5, &io::stderr()));
        if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(Failure::Reported);
        }
        let rules = |target| problem.rules(target).iter().map(|rule| rule.clause.clone()).collect();
        let theories: Vec<_> = problem.targets.iter().map(|&target| (target, rules(target))).collect();
        let (heads, bodies) = problem.modes();
        Ok((self.to.write)(&Export {
            problem: &problem,
            theories: &theories,
            modes: &[heads, bodies].concat(),
            tabled: &[],
            is_builtin,
        }))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file appears whole or not at all.
fn save(path: &Path, text: &str, may_replace: bool) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".foil-").tempfile_in(folder_of(path))?;
    file.write_all(text.as_bytes())?;
    let saved = if may_replace { file.persist(path) } else { file.persist_noclobber(path) };
    saved.map(drop).map_err(|failed| match failed.error.kind() {
        io::ErrorKind::AlreadyExists => io::Error::other("it exists; add `--force` to replace it"),
        _ => failed.error,
    })
}
