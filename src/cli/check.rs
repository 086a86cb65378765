//! `foil check`.

use std::io;
use std::path::PathBuf;

use super::console::{self, counted};
use super::{Failure, Outcome, input, render};
use crate::check;
use crate::syntax::Severity;

/// The most diagnostics with one code that are printed as text.
const SHOWN_PER_CODE: usize = 20;

/// Print the mistakes in problems, with source excerpts
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  foil check examples/family.foil\n  foil check examples/family.foil --json")]
pub struct Check {
    /// `.foil` files, or other systems' problems
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON array of diagnostics
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Outcome {
        let (mut errors, mut warnings, mut objects) = (0, 0, Vec::new());
        for path in &self.paths {
            let Ok(problem) = input::open(path).map_err(Failure::report) else {
                errors += 1;
                continue;
            };
            let diagnostics = check::quick(&problem);
            errors += diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
            warnings += diagnostics.iter().filter(|found| found.severity == Severity::Warning).count();
            if self.json {
                objects.extend(diagnostics.iter().map(|diagnostic| render::json(&problem, diagnostic)));
            } else {
                console::print(render::text(&problem, &diagnostics, SHOWN_PER_CODE, &io::stdout()))?;
            }
        }
        if self.json {
            console::print_json(&objects.into())?;
        } else {
            console::note(&format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")));
        }
        if errors == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
