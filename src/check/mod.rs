//! Diagnostics. Each has one small file with its code, its fixes and its tests, and one line in its folder's list.

mod calls;
mod data;
mod diagnostic;
pub mod edits;
#[cfg(test)]
mod fixture;
mod judgement;
mod modes;
mod notes;
mod places;
mod report;
mod spelling;
mod statements;
mod theory;
mod unread;

pub use diagnostic::{Diagnostic, Fix};
use judgement::Judgement;
pub use notes::from_notes;
pub use report::MAX_PER_CODE;
use report::Report;
pub use spelling::closest;
pub use statements::setting_meant;
pub use theory::why_breached;

use crate::problem::Problem;
use crate::prove::{Interrupt, Program};
use crate::syntax::Severity;

/// A check, by what it costs.
#[derive(Clone, Copy)]
enum Check {
    /// Runs on every keystroke, so its time must not grow with the number of rows.
    Quick(fn(&Problem, &mut Report)),
    /// May walk the rows, or search.
    Slow(fn(&Program, &Interrupt, &mut Report)),
    /// Looks at what one target's theory proves.
    Judged(fn(&Judgement, &mut Report)),
}

fn checks() -> impl Iterator<Item = Check> {
    [statements::CHECKS, modes::CHECKS, data::CHECKS, theory::CHECKS].into_iter().flatten().copied()
}

/// The syntax, arity, mode and data diagnostics, in order of place. Every error is among them.
pub fn quick(problem: &Problem) -> Vec<Diagnostic> {
    let mut report = Report::new(problem);
    for check in checks() {
        if let Check::Quick(check) = check {
            check(problem, &mut report);
        }
    }
    report.finish()
}

/// Those of [`quick`] that apply to a file of further facts or examples, which relies on another's declarations.
pub fn as_data(problem: &Problem) -> Vec<Diagnostic> {
    let applies = |found: &Diagnostic| {
        found.severity <= Severity::Warning && !matches!(found.code, "no-positives" | "undefined-predicate")
    };
    quick(problem).into_iter().filter(applies).collect()
}

/// The others, which need proof or a walk over the rows. When interrupted, those found so far.
pub fn proved(program: &Program, interrupt: &Interrupt) -> Vec<Diagnostic> {
    let mut report = Report::new(program.problem());
    let judgements = Judgement::all(program, interrupt, &mut report);
    let searching = &interrupt.for_counting(program.problem().settings.time_limit);
    for check in checks() {
        match check {
            Check::Slow(check) if searching.check().is_ok() => check(program, searching, &mut report),
            Check::Judged(check) => {
                for judgement in judgements.iter().take_while(|_| interrupt.check().is_ok()) {
                    check(judgement, &mut report);
                }
            }
            _ => {}
        }
    }
    report.finish()
}

#[cfg(test)]
mod tests;
