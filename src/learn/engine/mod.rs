//! Runs candidate literals over the examples, by index probes and bitsets, without building their joins.

mod bindings;
mod descent;
mod matches;
mod probe;
mod query;
mod window;

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

pub(super) use bindings::{Bindings, Projection};
pub(super) use descent::Orders;
pub(super) use matches::{Key, Matches, Series};
pub(super) use probe::{Halt, Probe};
pub(super) use query::Query;
pub(super) use window::{Bits, Mass, Window};

use super::language::{Flat, Language, Setup};
use super::task::Case;
use crate::problem::Settings;

/// A setting that can refuse candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Vars,
    Body,
    Depth,
    Clauses,
}

/// One case being learned: everything that a search reads, and what it leaves for the explanation.
pub(super) struct Engine<'a> {
    pub language: Language<'a>,
    pub case: Case,
    pub settings: &'a Settings,
    descent: descent::Descent,
    /// Rows visited. Budgets are in these and never in time, so results repeat.
    work: AtomicU64,
    refused: AtomicU8,
    /// The shortest body whose join was too large, as text.
    skipped: Mutex<Option<String>>,
}

impl<'a> Engine<'a> {
    pub fn new(language: Language<'a>, case: Case) -> Engine<'a> {
        let Setup { program, .. } = language.setup;
        let descent = descent::Descent::new(&language, &case);
        let settings = &program.problem().settings;
        Engine { language, case, settings, descent, work: 0.into(), refused: 0.into(), skipped: None.into() }
    }

    pub fn is_interrupted(&self) -> bool {
        self.language.setup.interrupt.check().is_err()
    }

    pub fn spend(&self, work: usize) {
        self.work.fetch_add(work as u64, Relaxed);
    }

    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Whether `size` is within a limit. A refusal is remembered.
    pub fn allows(&self, limit: Limit, size: usize) -> bool {
        let allowed = size <= self.value_of(limit).1;
        if !allowed {
            self.refused.fetch_or(1 << limit as u8, Relaxed);
        }
        allowed
    }

    fn value_of(&self, limit: Limit) -> (&'static str, usize) {
        match limit {
            Limit::Vars => ("max_vars", self.settings.max_vars),
            Limit::Body => ("max_body", self.settings.max_body),
            Limit::Depth => ("max_depth", self.settings.max_depth),
            Limit::Clauses => ("max_clauses", self.settings.max_clauses),
        }
    }

    /// The key and value of each limit that refused a candidate.
    pub fn refusals(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let all = [Limit::Vars, Limit::Body, Limit::Depth, Limit::Clauses];
        all.into_iter()
            .filter(|&limit| self.refused.load(Relaxed) & 1 << limit as u8 != 0)
            .map(|limit| self.value_of(limit))
    }

    pub fn skip(&self, flat: &Flat) {
        let text = self.language.clause(&self.case.head, flat).to_string();
        let mut skipped = self.skipped.lock();
        if skipped.as_ref().is_none_or(|known| (text.len(), &text) < (known.len(), known)) {
            *skipped = Some(text);
        }
    }

    pub fn skipped(&self) -> Option<String> {
        self.skipped.lock().clone()
    }
}
