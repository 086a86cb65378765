//! Learns recursive programs from a few examples, by running them. `docs/programs.md` explains the search.
//!
//! The `bank` holds the values that a clause can compute. `actions` are clauses without conditions, and
//! `sketches` are sets of them. A sketch's `graph` is all that it derives, and `repair` adds `guards` until only
//! the right derivations are left. The `judge` then runs the program in the prover.

mod actions;
mod bank;
mod builder;
mod caller;
mod directions;
mod graph;
mod growth;
mod guards;
mod judge;
mod outcome;
mod repair;
mod samples;
mod search;
mod sketches;
mod task;
mod trace;

use itertools::Itertools;

use super::language::Setup;
use super::search::Watch;
use super::{Examples, Note, Step};
use crate::data::Clause;
use crate::problem::{Search as Strategy, Sign};
use judge::Report;
use outcome::Found;
use search::{Limits, Search};
use task::Task;

/// The work after which the search gives up, unless `max_program` says how far to go.
const EFFORT: u64 = 60_000_000;
/// The search keeps what it has tried. This much work keeps at most about a megabyte.
const WORK_PER_MEGABYTE: u64 = 400_000;
const LARGEST_PROGRAM: usize = 24;
/// If no program fits, one example in this many may be taken for a mistake.
const EXAMPLES_PER_MISTAKE: usize = 10;

/// What the search came to, for a problem that it suits.
pub(super) struct Attempt<'a> {
    task: Task<'a>,
    kept: &'a [Clause],
    found: Option<Found>,
    /// The limits that ended the search, which explain a result with mistakes.
    pub notes: Vec<Note>,
}

/// `kept` are the user's own rules, which stay. `None` if the problem is not one for this strategy.
pub(super) fn attempt<'a>(
    setup: Setup<'a>,
    kept: &'a [Clause],
    examples: &Examples,
    watch: &Watch,
) -> Option<Attempt<'a>> {
    let settings = &setup.program.problem().settings;
    let tasks = if settings.search == Strategy::Default { Task::all(setup, examples) } else { Vec::new() };
    let (count, mut last) = (tasks.len(), None);
    for (number, task) in tasks.into_iter().enumerate() {
        let progress = |share: f64| (watch.progress)((number as f64 + share.min(1.0)) / count as f64, 0);
        let attempt = Attempt::new(task, kept, EFFORT / count as u64, &progress);
        if last.insert(attempt).found.is_some() {
            break;
        }
    }
    last
}

impl<'a> Attempt<'a> {
    fn new(task: Task<'a>, kept: &'a [Clause], effort: u64, progress: &dyn Fn(f64)) -> Attempt<'a> {
        let (setup, settings) = (task.setup, &task.setup.program.problem().settings);
        let given = (!kept.is_empty()).then(|| setup.program.with_theory(setup.target, kept));
        if given.as_ref().is_some_and(|given| Report::of(&task, given, usize::MAX, true).wrong[0].is_empty()) {
            return Attempt { task, kept, found: None, notes: Vec::new() };
        }
        let examples = task.positives.len() + task.negatives.len();
        let spare = (examples / EXAMPLES_PER_MISTAKE).min(settings.noise.unwrap_or(usize::MAX)).min(1);
        let untyped = setup.bias.inferred.then(|| directions::untyped(&task));
        let language = directions::language(&task, untyped.as_ref());
        let mut search = Search::new(task.clone(), &language, kept, given.as_ref());
        let affordable = (settings.memory_limit as u64).saturating_mul(WORK_PER_MEGABYTE);
        let work = if settings.max_program.is_some() { affordable } else { effort.min(affordable) };
        let limits = Limits { size: settings.max_program.unwrap_or(LARGEST_PROGRAM), work, spare: 0 };
        let mut found = search.run(limits, progress);
        let reached = settings.max_program.unwrap_or(search.reached);
        if search.work() >= affordable {
            search.refusals.insert("memory_limit");
        } else if found.is_none() && spare > 0 {
            found = search.run(Limits { work: work.min(effort) / 4, spare, ..limits }, &|_| {});
        }
        if let Some(found) = found.as_mut().filter(|_| !kept.is_empty()) {
            found.drop_clauses_covered_by(kept, &task);
        }
        let value = |key| match key {
            "max_body" => settings.max_body,
            "max_vars" => settings.max_vars,
            "max_clauses" => settings.max_clauses,
            "memory_limit" => settings.memory_limit,
            _ => reached,
        };
        let keys = search.refusals.iter().copied().chain(setup.interrupt.check().is_ok().then_some("max_program"));
        let notes = keys.unique().map(|key| Note::Limit { key, value: value(key) }).collect();
        Attempt { task, kept, found, notes }
    }

    /// Whether covering might do better. On structures it has only thresholds and constants to add, since this
    /// search tries rules without recursion too.
    pub fn has_rival(&self) -> bool {
        let bias = self.task.setup.bias;
        let names_constants = bias.body.iter().flat_map(|mode| &mode.slots).any(|slot| slot.sign == Sign::Constant);
        let fits = self.found.as_ref().is_some_and(|found| found.mistakes == 0);
        !fits || self.task.is_relational() || !bias.continuous.is_empty() || names_constants && !bias.inferred
    }

    pub fn is_ambiguous(&self) -> bool {
        self.found.as_ref().is_some_and(|found| !found.is_settled)
    }

    /// The program, unless the rival's clauses are as right and as short, or more right.
    pub fn rather_than(&self, rival: Option<&[Clause]>) -> Option<&[Clause]> {
        let (found, setup) = (self.found.as_ref()?, self.task.setup);
        let Some(other) = rival else { return Some(&found.clauses) };
        let size = |clauses: &[Clause]| clauses.iter().map(|clause| 1 + clause.body.len()).sum::<usize>();
        let rival = Report::of(
            &self.task,
            &setup.program.with_theory(setup.target, &[self.kept, other].concat()),
            found.mistakes,
            true,
        );
        let is_vaguer = self.task.is_function && rival.ambiguity > 0.0 && found.is_settled;
        let loses =
            !rival.is_broken && !is_vaguer && (rival.mistakes(), size(other)) <= (found.mistakes, size(&found.clauses));
        (!loses).then_some(&found.clauses)
    }

    pub fn trace(&self, clauses: &[Clause], examples: &Examples) -> Vec<Step> {
        let setup = self.task.setup;
        let program = setup.program.with_theory(setup.target, &[self.kept, clauses].concat());
        clauses.iter().flat_map(|clause| trace::steps(setup, &program, clause, examples)).collect()
    }
}

#[cfg(test)]
mod tests;
