//! What a rule covers. Runs bodies over examples by index probes and bitsets, without building their joins.

mod bindings;
mod cache;
mod calls;
mod expansion;
mod forwards;
mod probe;
mod query;
mod termination;
#[cfg(test)]
mod tests;
mod window;

use parking_lot::RwLock;

pub(super) use bindings::{Bindings, Projection};
pub(super) use cache::{Cover, CoverCache};
pub(super) use calls::{Answers, CallCache, run_call};
pub(super) use expansion::{Refinement, expand, refinements_by_input};
pub(super) use forwards::derived_heads;
pub(super) use probe::{Halt, Probe};
pub(super) use query::Query;
pub(super) use termination::{Orders, Termination, WITHOUT_RECURSION};
pub(super) use window::{Bits, Window};

use super::budget::{Budget, Skipped};
use super::conditions::Literal;
use super::language::Language;
use crate::data::Goal;
use crate::problem::Settings;

/// What every thread needs in order to run bodies for one head.
pub(super) struct Engine<'a> {
    pub language: &'a Language<'a>,
    pub head: Goal,
    pub settings: &'a Settings,
    pub budget: Budget<'a>,
    pub termination: Termination,
    calls: RwLock<CallCache>,
}

impl<'a> Engine<'a> {
    pub fn new(language: &'a Language<'a>, head: Goal) -> Engine<'a> {
        let termination = Termination::new(language, &head);
        let (settings, budget) = (language.task.settings(), Budget::new(&language.task));
        Engine { language, head, settings, budget, termination, calls: RwLock::default() }
    }

    fn note_skipped(&self, literals: &[Literal], for_memory: bool) {
        let rule = self.language.clause(&self.head, literals).to_string();
        self.budget.note_skipped(Skipped { rule, for_memory });
    }
}
