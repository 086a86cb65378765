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

impl Limit {
    /// The setting's key and value.
    pub fn value(self, settings: &Settings) -> (&'static str, usize) {
        match self {
            Limit::Vars => ("max_vars", settings.max_vars),
            Limit::Body => ("max_body", settings.max_body),
            Limit::Depth => ("max_depth", settings.max_depth),
            Limit::Clauses => ("max_clauses", settings.max_clauses),
        }
    }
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
    /// The shortest body whose join was too large, as text, and whether more memory would do.
    skipped: Mutex<Option<(String, bool)>>,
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
        let allowed = size <= limit.value(self.settings).1;
        if !allowed {
            self.refused.fetch_or(1 << limit as u8, Relaxed);
        }
        allowed
    }

    /// The limits that refused a candidate.
    pub fn refusals(&self) -> impl Iterator<Item = Limit> {
        let all = [Limit::Vars, Limit::Body, Limit::Depth, Limit::Clauses];
        all.into_iter().filter(|&limit| self.refused.load(Relaxed) & 1 << limit as u8 != 0)
    }

    pub fn skip(&self, flat: &Flat, for_memory: bool) {
        let skipped = (self.language.clause(&self.case.head, flat).to_string(), for_memory);
        let mut known = self.skipped.lock();
        if known.as_ref().is_none_or(|known| (skipped.0.len(), &skipped) < (known.0.len(), known)) {
            *known = Some(skipped);
        }
    }

    pub fn skipped(&self) -> Option<(String, bool)> {
        self.skipped.lock().clone()
    }
}
