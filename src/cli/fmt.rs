//! `foil fmt`.

use std::io;
use std::path::{Path, PathBuf};

use ropey::Rope;

use super::{CliResult, Failure, console, render};
use crate::check::Diagnostic;
use crate::formats::{Files, Format, replace_text};
use crate::problem::{Import, ImportKind, Problem};
use crate::syntax;

/// Format `.foil` files in place
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  foil fmt examples/family.foil\n  foil fmt --check examples/family.foil")]
pub struct Fmt {
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self) -> CliResult {
        let failures = self.paths.iter().filter_map(|path| self.format(path).err()).map(Failure::report);
        if failures.count() == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    fn format(&self, path: &Path) -> CliResult {
        if Format::of(path).is_some() {
            return Err(Failure::file(
                "format",
                path,
                "it is not in `.foil` syntax; `foil convert` turns it into that",
            ));
        }
        // The files that it includes are not needed.
        let source = Files::default().source(&Import { path: path.into(), kind: ImportKind::Include });
        let problem =
            Problem { sources: vec![source.map_err(|why| Failure::file("read", path, why))?], ..Problem::default() };
        let document = &problem.sources[0].document;
        if let Some(error) = document.syntax_error() {
            console::note(render::text(&problem, &[Diagnostic::from_mistake(0, error)], 1, &io::stderr()).trim_end());
            return Err(Failure::file("format", path, "it has a syntax error"));
        }
        let formatted = syntax::format(document);
        if *document.text() == formatted {
            return Ok(());
        }
        if self.check {
            return console::print(format!("{}\n", console::shown(path))).and(Err(Failure::Reported));
        }
        replace_text(path, document.text(), &Rope::from(formatted)).map_err(|why| Failure::file("write", path, why))
    }
}
