//! Why a case's rules are imperfect.

use super::Note;
use super::budget::{Limit, Skipped};
use super::cover::{Bits, CoverCache};
use super::propose::Contest;
use crate::data::Goal;
use crate::problem::Settings;

/// How many of the mistakes are searched for a twin of the other label.
const EXAMINED: usize = 16;

/// `tried` knows the tests that the search has made.
pub(super) fn reasons(contest: &Contest, tried: Option<&CoverCache>) -> Vec<Note> {
    let (engine, task) = (contest.engine, contest.engine.language.task);
    let limits = engine.budget.refusals().filter(|&limit| matters(contest, limit));
    let mut notes: Vec<Note> =
        limits.map(|limit| limit.setting(engine.settings)).map(|(key, value)| Note::Limit { key, value }).collect();
    notes.extend(engine.budget.stuck().map(|(pred, why)| Note::Unusable { pred, why }));
    let is_limited = !notes.is_empty();
    if let Some(Skipped { rule, for_memory }) = engine.budget.skipped() {
        notes.push(Note::Skipped { rule, for_memory });
    }
    // An interrupted search has not tried enough to say what the modes can do.
    if engine.budget.is_interrupted() {
        return notes;
    }
    let unused = task.bias.missing_modes(task.program, task.interrupt);
    match tried.filter(|_| !is_limited).and_then(|tried| twins(contest, tried)) {
        Some([positive, negative]) => notes.push(Note::Indistinguishable { positive, negative, unused }),
        None if notes.is_empty() || !unused.is_empty() => notes.push(Note::NotWorthIt { unused }),
        None => {}
    }
    notes
}

/// A wide search meets even the default limits on some dead end. That is a reason only if a rule met them too.
fn matters(contest: &Contest, limit: Limit) -> bool {
    let (language, bodies) = (contest.engine.language, &contest.best.bodies);
    let (_, value) = limit.setting(contest.engine.settings);
    let is_met = match limit {
        Limit::Body => bodies.iter().any(|body| body.printed_size(language).0 >= value),
        Limit::Vars => bodies.is_empty() || bodies.iter().any(|body| body.printed_size(language).1 >= value),
        Limit::Depth => bodies.iter().any(|body| body.conjunction(language).depths.contains(&value)),
        Limit::Clauses => bodies.len() >= value,
    };
    is_met || value < limit.setting(&Settings::default()).1
}

/// A positive and a negative, one of them a mistake, that pass just the same of all the tests tried.
fn twins(contest: &Contest, tried: &CoverCache) -> Option<[Goal; 2]> {
    let (everything, window) = (&contest.window, &tried.window);
    let wrong_rows: Bits =
        everything.mistakes(&contest.best.covered).ones().map(|at| everything.row(at) as usize).collect();
    let mut mistakes =
        window.all.ones().filter(|&position| wrong_rows.contains(window.row(position) as usize)).take(EXAMINED);
    let pair = mistakes.find_map(|mistake| {
        let mut alike = window.all.clone();
        alike.remove_range(if window.is_positive(mistake) { 0..window.split } else { window.split..alike.len() });
        for set in tried.tried() {
            match set[mistake] {
                true => alike.intersect_with(set),
                false => alike.difference_with(set),
            }
            alike.minimum()?;
        }
        alike.minimum().map(|twin| [mistake.min(twin), mistake.max(twin)])
    })?;
    Some(pair.map(|position| Goal::ground(contest.case.head.name, &contest.case.atom(window.example(position)))))
}
