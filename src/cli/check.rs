//! `foil check`.

use std::io;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;

use super::{CliResult, Failure, console, render};
use crate::check::{self, Diagnostic};
use crate::job;
use crate::prove::{Interrupt, Program};
use crate::syntax::{Severity, plural};

/// The most diagnostics with one code that are printed as text.
const SHOWN_PER_CODE: usize = 20;

/// Print the mistakes in problems, with source excerpts
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  foil check examples/family.foil\n  foil check examples/family.foil --json")]
pub struct CheckCommand {
    /// `.foil` files, or other systems' problems
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The column to learn, for a table or a database
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// Print one JSON array of diagnostics
    #[arg(long)]
    json: bool,
}

impl CheckCommand {
    pub fn run(self) -> CliResult {
        let (mut errors, mut warnings, mut objects) = (0, 0, Vec::new());
        for path in &self.paths {
            let Ok(problem) = job::open(path, self.target.as_deref()).map_err(|error| Failure::from(error).report())
            else {
                errors += 1;
                continue;
            };
            // Freeing the data before exit would only take time.
            let program = ManuallyDrop::new(Program::new(Arc::new(problem), None));
            let (problem, diagnostics) = (program.problem(), diagnose(&program));
            errors += diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
            warnings += diagnostics.iter().filter(|found| found.severity == Severity::Warning).count();
            if self.json {
                objects.extend(diagnostics.iter().map(|diagnostic| render::json(problem, diagnostic)));
            } else {
                console::print(render::text(problem, &diagnostics, SHOWN_PER_CODE, &io::stdout()))?;
            }
        }
        if self.json {
            console::print_json(&objects.into())?;
        } else {
            console::note(&format!("{}, {}", plural(errors, "error"), plural(warnings, "warning")));
        }
        if errors == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn diagnose(program: &Program) -> Vec<Diagnostic> {
    let interrupt = Interrupt::default().within(program.problem().settings.time_limit);
    let mut diagnostics = [check::quick(program.problem()), check::proved(program, &interrupt)].concat();
    if interrupt.check().is_err() {
        console::note("the checks that need proof were stopped by the time limit");
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.place);
    diagnostics
}
