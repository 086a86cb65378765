//! A run's reasons for an imperfect result, marked where they can be mended.

use super::{Diagnostic, Fix, Report, edits, places};
use crate::data::{Label, Pred};
use crate::learn::{Note, Stop, Theory};
use crate::problem::{Mode, Problem};
use crate::prove::Stuck;

/// The most modes that one diagnostic offers to add.
const MODES_OFFERED: usize = 5;

pub fn from_notes(problem: &Problem, theory: &Theory) -> Vec<Diagnostic> {
    let target = places::target(problem, theory.target).unwrap_or_default();
    let setting = |key| places::setting(problem, key).unwrap_or(target);
    let offer = |diagnostic, modes: &[Mode]| {
        let fixes = modes.iter().take(MODES_OFFERED).map(|mode| edits::add_body_mode(problem, mode));
        fixes.fold(diagnostic, Diagnostic::with_fix)
    };
    let mut report = Report::new(problem);
    for note in &theory.notes {
        let message = note.to_string();
        report.add(match note {
            Note::Limit { key, value } => {
                Diagnostic::warning("limit-reached", setting(key), message).with_fix(raise(problem, key, *value as f64))
            }
            Note::Unusable { why: Stuck::Budget, .. } => Diagnostic::warning(
                "limit-reached",
                setting("proof_steps"),
                message,
            )
            .with_fix(raise(problem, "proof_steps", problem.settings.proof_steps as f64)),
            Note::Unusable { .. } => Diagnostic::warning("limit-reached", target, message),
            Note::Indistinguishable { positive, negative, unused } => {
                let mut pair = [(Label::Pos, positive), (Label::Neg, negative)];
                // Of the two, the one that the theory gets wrong is the likelier to be mislabelled.
                if theory
                    .notes
                    .iter()
                    .any(|note| matches!(note, Note::CoveredNegatives { first, .. } if first.contains(negative)))
                {
                    pair.reverse();
                }
                let [place, other] = pair.map(|(label, atom)| places::example(problem, label, atom));
                let diagnostic = Diagnostic::warning("indistinguishable", place.unwrap_or(target), message);
                offer(diagnostic.with_related(other, "the other example"), unused)
            }
            Note::NotWorthIt { unused } if !unused.is_empty() => {
                offer(Diagnostic::info("unused-predicate", target, message), unused)
            }
            Note::Skipped { for_memory: false, .. } => Diagnostic::warning("join-skipped", target, message),
            Note::Skipped { .. } => Diagnostic::warning("join-skipped", setting("memory_limit"), message)
                .with_fix(raise(problem, "memory_limit", problem.settings.memory_limit as f64)),
            _ => continue,
        });
    }
    if theory.stopped == Some(Stop::TimeLimit) {
        let message = format!("Learning {} was {}, so better rules may exist.", theory.target, Stop::TimeLimit);
        report.add(time_limit(problem, theory.target, message));
    }
    report.finish()
}

/// For a target whose examples could not be checked in time.
pub(super) fn not_counted(problem: &Problem, target: Pred) -> Diagnostic {
    let message = format!("the rules of `{target}` were not counted within the time limit, so no example is marked");
    time_limit(problem, target, message)
}

fn time_limit(problem: &Problem, target: Pred, message: String) -> Diagnostic {
    let place = places::setting(problem, "time_limit").or_else(|| places::target(problem, target));
    let fix = raise(problem, "time_limit", problem.settings.time_limit.as_secs_f64());
    Diagnostic::warning("time-limit", place.unwrap_or_default(), message).with_fix(fix)
}

fn raise(problem: &Problem, key: &str, value: f64) -> Fix {
    edits::set(problem, key, &(2.0 * value).ceil().to_string())
}
