//! The report's search trace. No run's trace is kept, so the learner is run again, for a short while.

use std::time::Duration;

use itertools::Itertools;

use crate::data::{Goal, Pred};
use crate::learn::{self, Counts, Run, Theory};
use crate::prove::{Interrupt, Program};

pub(super) const THOROUGH: Duration = Duration::from_secs(10);
pub(super) const QUICK: Duration = Duration::from_secs(1);
const MAX_PATHS: usize = 100;

pub(super) struct ShownSearch {
    /// What this run found, and what it had to say.
    pub notes: Vec<String>,
    pub paths: Vec<Path>,
}

/// The steps from a bare head to one rule.
pub(super) struct Path {
    pub rule: String,
    pub steps: Vec<ShownStep>,
}

pub(super) struct ShownStep {
    pub rule: String,
    pub counts: Counts,
    pub candidates: Vec<ShownChoice>,
}

pub(super) struct ShownChoice {
    pub goals: String,
    pub gain: f64,
    pub counts: Counts,
    pub is_chosen: bool,
}

pub(super) fn of_targets(
    program: &Program,
    targets: &[Pred],
    limit: Duration,
    interrupt: &Interrupt,
) -> Vec<ShownSearch> {
    let run = Run { interrupt: interrupt.within(limit), trace: true, ..Run::default() };
    learn::learn(program, targets, &run).iter().map(|theory| search(program, theory, limit)).collect()
}

fn search(program: &Program, theory: &Theory, limit: Duration) -> ShownSearch {
    let paths = theory.trace.chunk_by(|step, next| next.clause.body.len() > step.clause.body.len()).collect_vec();
    let is_in_file =
        theory.rules.iter().map(|rule| &rule.clause).counts() == program.clauses(theory.target).into_iter().counts();
    let mut notes = vec![match (theory.stopped, is_in_file) {
        (Some(stop), _) if limit == QUICK => {
            format!("This run was {stop}. After an edit the trace is brief: show the report again for a longer one.")
        }
        (Some(stop), _) => {
            format!("This run was {stop}. A report learns for {} seconds at most.", limit.as_secs())
        }
        (None, true) if theory.rules.iter().all(|rule| !rule.learned) => {
            "Learning from the present data adds no rule.".into()
        }
        (None, true) => "Learning from the present data gives the rules above.".into(),
        (None, false) => {
            format!("Learning from the present data gives other rules: {}.", theory.coverage(theory.counts))
        }
    }];
    notes.extend(theory.notes.iter().map(ToString::to_string));
    if paths.len() > MAX_PATHS {
        notes.push(format!("These are the first {MAX_PATHS} of {} searches.", paths.len()));
    }
    ShownSearch { notes, paths: paths.into_iter().take(MAX_PATHS).map(path).collect() }
}

fn path(steps: &[learn::Step]) -> Path {
    let last = &steps[steps.len() - 1];
    let added = last.chosen.map_or(&[][..], |chosen| &last.suggestions[chosen].goals);
    Path { rule: rule_so_far(last, added), steps: steps.iter().map(step).collect() }
}

fn step(step: &learn::Step) -> ShownStep {
    let candidates = step.suggestions.iter().enumerate().map(|(at, candidate)| ShownChoice {
        goals: candidate.goals.iter().join(", "),
        gain: candidate.gain,
        counts: candidate.counts,
        is_chosen: step.chosen == Some(at),
    });
    // Thresholds that differ may be printed alike.
    let candidates = candidates.unique_by(|candidate| (candidate.goals.clone(), candidate.is_chosen));
    ShownStep { rule: rule_so_far(step, &[]), counts: step.counts, candidates: candidates.collect() }
}

/// Every variable has its letter, even one that occurs once so far, since a candidate may use it.
fn rule_so_far(step: &learn::Step, added: &[Goal]) -> String {
    let body = step.clause.body.iter().chain(added).join(", ");
    format!("{}{}{body}", step.clause.head, if body.is_empty() { "" } else { " :- " })
}
