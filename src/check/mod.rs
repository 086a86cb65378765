//! Diagnostics. Each has one small file with its code, its fixes and its tests, and one line in its folder's list.

mod data;
mod diagnostic;
pub mod edits;
#[cfg(test)]
mod fixture;
mod modes;
mod report;
mod spelling;
mod statements;
mod theory;

pub use diagnostic::{Diagnostic, Fix};
pub use report::MAX_PER_CODE;
use report::Report;
pub use spelling::closest;
pub use statements::setting_meant;

use crate::problem::Problem;

/// A check, by what it costs.
#[derive(Clone, Copy)]
enum Check {
    /// Runs on every keystroke, so its time must not grow with the number of rows.
    Quick(fn(&Problem, &mut Report)),
}

fn checks() -> impl Iterator<Item = Check> {
    [statements::CHECKS, modes::CHECKS, data::CHECKS, theory::CHECKS].into_iter().flatten().copied()
}

/// The syntax, arity, mode and data diagnostics, in order of place. Every error is among them.
pub fn quick(problem: &Problem) -> Vec<Diagnostic> {
    let mut report = Report::new(problem);
    for Check::Quick(check) in checks() {
        check(problem, &mut report);
    }
    report.finish()
}

fn is_builtin(pred: crate::data::Pred) -> bool {
    pred.name
        .as_atom()
        .is_some_and(|name| !name.starts_with(char::is_alphabetic) || matches!(name, "is" | "true" | "length"))
}
