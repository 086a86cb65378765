//! Who proposes rules. Each strategy offers whole theories to one [`Contest`], and they take turns at one budget.

mod classic;
mod contest;
mod covering;
mod lookahead;
mod programs;

pub(super) use contest::{Contest, Entry};
pub(super) use covering::{prune, specialise};

use super::Note;
use super::cover::{CoverCache, Engine};
use super::task::Case;
use super::tuning::TOTAL_WORK;
use crate::data::Clause;
use crate::problem::SearchMethod;

trait Strategy {
    /// About how much work its next step takes. `None` if that is unlikely to beat the best theory so far.
    fn next_work(&self, contest: &Contest, spent: u64) -> Option<u64>;

    fn advance(&mut self, contest: &mut Contest, spent: u64);

    /// Its claim on the budget, against the covering search's 1.
    fn share(&self) -> f64 {
        1.0
    }

    /// The limits that ended it.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    /// What it has tried, if it tried every short body.
    fn tried(&self) -> Option<&CoverCache<'_>> {
        None
    }
}

/// What the search is told beside its case.
#[derive(Clone, Copy)]
pub(super) struct Brief<'a> {
    /// The target's rules that stay whatever is learned.
    pub fixed: &'a [Clause],
    /// Whether the negatives are a sample of a closed world.
    pub is_sampled: bool,
    /// Whether the negatives are only assumed.
    pub is_assumed: bool,
    pub trace: bool,
    /// Takes the share of the search that is done, and the number of rules so far.
    pub progress: &'a (dyn Fn(f64, usize) + Sync),
}

/// Runs the strategies until none expects to do better. Returns the contest, and why its winner is imperfect if it is.
pub(super) fn search<'a>(engine: &'a Engine<'a>, case: Case, brief: Brief<'a>) -> (Contest<'a>, Vec<Note>) {
    let is_classic = engine.settings.search == SearchMethod::Classic;
    let directions = if is_classic { Vec::new() } else { programs::directions(engine, &case) };
    let mut contest = Contest::new(engine, case, directions.first().cloned(), brief);
    let readings: Vec<_> = directions.into_iter().map(|direction| programs::Reading::new(engine, direction)).collect();
    let languages: Vec<_> = readings.iter().map(|reading| reading.language(engine)).collect();
    let mut strategies: Vec<Box<dyn Strategy>> = match is_classic {
        true => vec![Box::new(classic::Classic::new(&contest))],
        false => vec![Box::new(covering::Covering::new(engine, &contest))],
    };
    for (reading, language) in readings.iter().zip(&languages) {
        strategies.extend(programs::strategies(&contest, language, &reading.direction));
    }
    take_turns(&mut strategies, &mut contest);
    let mut notes = Vec::new();
    if !contest.is_exact() {
        notes.extend(strategies.iter().flat_map(|strategy| strategy.notes()));
        notes.extend(super::explain::reasons(&contest, strategies.iter().find_map(|strategy| strategy.tried())));
    }
    (contest, notes)
}

/// The turn goes to the strategy that will have used the least of its share after it.
fn take_turns(strategies: &mut [Box<dyn Strategy + '_>], contest: &mut Contest) {
    let (budget, settings) = (&contest.engine.budget, contest.engine.settings);
    let mut spent = vec![0; strategies.len()];
    // `max_program` asks for a search up to that size, however long it takes.
    while !budget.is_interrupted() && (budget.work() < TOTAL_WORK || settings.max_program.is_some()) {
        let bids = strategies.iter().enumerate().filter_map(|(number, strategy)| {
            let after = spent[number] + strategy.next_work(contest, spent[number])?;
            Some((after as f64 / strategy.share(), number))
        });
        let Some((_, number)) = bids.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let before = budget.work();
        strategies[number].advance(contest, spent[number]);
        spent[number] += budget.work() - before;
    }
}
