//! Searches for whole recursive programs, and judges them by running them. `docs/programs.md` explains it.
//!
//! `values` holds all that a clause can compute. `skeletons` are clauses without conditions, and a sketch is a set of
//! them. `derive` finds a sketch's `graph` of derivations, and `repair` adds `guards` until only the right ones are
//! left. `search` tries sketches in order of size.

mod caller;
mod clauses;
mod derive;
mod direction;
mod graph;
mod growth;
mod guards;
mod repair;
mod samples;
mod search;
mod skeletons;
mod values;

pub(super) use direction::{Direction, Reading, directions};

use super::{Contest, Strategy};
use crate::data::Term;
use crate::learn::Note;
use crate::learn::conditions::{Form, Source};
use crate::learn::language::Language;
use crate::learn::measure::Mass;
use crate::learn::tuning::programs::{
    EXAMPLES_PER_MISTAKE, FIRST_ALLOWANCE, SHARE, SHARE_ON_FACTS, TOLERANT_SHARE, WORK_PER_MEGABYTE, WORK_PER_SHARE,
};
use crate::learn::tuning::{CONVINCING_MARGIN, WORK_WHILE_EXACT};
use search::Search;

struct Programs<'a> {
    language: &'a Language<'a>,
    direction: &'a Direction,
    /// How many of the examples that it works on a program may get wrong.
    spare: usize,
    share: f64,
    /// It is set up at its first turn, which may never come.
    search: Option<Search<'a>>,
    spent: u64,
}

/// One strategy that trusts every label, and unless the settings forbid that, one that may doubt one.
pub(super) fn strategies<'a>(
    contest: &Contest,
    language: &'a Language<'a>,
    direction: &'a Direction,
) -> Vec<Box<dyn Strategy + 'a>> {
    // Over facts alone, looking recursive calls up usually works, and is far cheaper. Without modes, nobody
    // has asked for recursion.
    let is_code = |form: &Form| matches!(form.source, Source::Prolog) && form.template.name != Term::EQUALS;
    let has_code = language.forms.iter().any(is_code);
    let share = match (has_code, language.task.bias.inferred) {
        (true, _) => SHARE,
        (false, false) => SHARE_ON_FACTS,
        (false, true) => SHARE_ON_FACTS / 4.0,
    };
    let mut variants = vec![(0, share)];
    if contest.window.total.total() >= EXAMPLES_PER_MISTAKE && contest.engine.settings.noise != Some(0) {
        variants.push((1, share * TOLERANT_SHARE));
    }
    let strategy = |(spare, share)| Programs { language, direction, spare, share, search: None, spent: 0 };
    variants.into_iter().map(|variant| Box::new(strategy(variant)) as Box<dyn Strategy>).collect()
}

impl Programs<'_> {
    /// The work that keeps what it has tried within the memory limit.
    fn affordable(&self) -> u64 {
        (self.language.task.settings().memory_limit as u64).saturating_mul(WORK_PER_MEGABYTE)
    }

    fn patience(&self, contest: &Contest) -> u64 {
        let explains_much = contest.measure.label_bits(Mass::default()) > CONVINCING_MARGIN * contest.best.size.bits;
        let usual = match contest.engine.settings.max_program {
            Some(_) if self.spare == 0 => u64::MAX,
            _ => (self.share * WORK_PER_SHARE) as u64,
        };
        let patience = match contest.is_flawless() {
            true if self.spare > 0 => 0,
            true if explains_much && contest.is_recursive(&contest.best.clauses) => 0,
            // Rules of fixed depth can fit any number of examples, so a shorter recursion is still worth a look.
            true if explains_much => WORK_WHILE_EXACT,
            _ => usual,
        };
        patience.min(usual).min(self.affordable())
    }
}

impl Strategy for Programs<'_> {
    fn next_work(&self, contest: &Contest, spent: u64) -> Option<u64> {
        let next = self.search.as_ref().map_or(Some(FIRST_ALLOWANCE as u64), |search| search.next_work(contest));
        next.filter(|_| spent < self.patience(contest))
    }

    fn advance(&mut self, contest: &mut Contest, spent: u64) {
        let (budget, patience) = (&contest.engine.budget, self.patience(contest));
        let before = budget.work();
        (contest.brief.progress)(spent as f64 / patience as f64, contest.best.clauses.len());
        let search = self.search.get_or_insert_with(|| Search::new(contest, self.language, self.direction, self.spare));
        search.run_round(contest, patience - spent);
        self.spent = spent + budget.work() - before;
    }

    fn share(&self) -> f64 {
        self.share
    }

    fn notes(&self) -> Vec<Note> {
        let settings = self.language.task.settings();
        match &self.search {
            _ if self.spent >= self.affordable() => {
                vec![Note::Limit { key: "memory_limit", value: settings.memory_limit }]
            }
            Some(search)
                if self.spare == 0 && self.share >= SHARE_ON_FACTS && self.language.task.interrupt.check().is_ok() =>
            {
                vec![Note::Limit { key: "max_program", value: settings.max_program.unwrap_or(search.size) }]
            }
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests;
