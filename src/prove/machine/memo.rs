//! Remembers how the rest of a rule's body turned out for given values, so that a join is not walked
//! again for each binding of variables that no longer matter, nor for each example.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Alternative, Machine, SOLVED};
use crate::data::Term;
use crate::prove::heap::Cell;

/// An outcome that took fewer steps is quicker to find again than to store.
const WORTH_STEPS: u64 = 48;

/// The checkpoint, by the address of the steps after it, and its variables' values.
type Key = (usize, SmallVec<[Term; 4]>);

#[derive(Default)]
pub(super) struct ProvedCalls(FxHashMap<Key, bool>);

impl ProvedCalls {
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(Key, bool)>()
    }
}

impl<'p> Machine<'p> {
    pub(super) fn checkpoint(&mut self, live: &'p [usize]) -> bool {
        if !self.memo.0.is_empty()
            && let Some(&proved) = self.key(live).and_then(|key| self.memo.0.get(&key))
        {
            self.at.steps = &SOLVED;
            return proved;
        }
        self.push(Alternative::Remember(live, self.heap.budget.spent()));
        true
    }

    /// The machine must stand where the checkpoint left it.
    pub(super) fn remember(&mut self, live: &[usize], since: u64, proved: bool) {
        if self.heap.budget.spent() - since >= WORTH_STEPS {
            self.memo.0.extend(self.key(live).map(|key| (key, proved)));
        }
    }

    /// Undoes the solution, since a key is made of the values from before it.
    pub(super) fn remember_success(&mut self, began: u64) {
        while self.heap.budget.spent() - began >= WORTH_STEPS
            && let Some(choice) = self.choices.pop_if(|choice| !matches!(choice.other, Alternative::Uncut))
        {
            if let Alternative::Remember(live, since) = choice.other {
                self.restore(&choice);
                self.remember(live, since, true);
            }
        }
    }

    fn key(&self, live: &[usize]) -> Option<Key> {
        let vars = self.frames[self.at.frame as usize].vars;
        let values = live.iter().map(|&var| match self.heap.resolve(Cell::Var(vars + var as u32)) {
            Cell::Term(term) => Some(term),
            _ => None,
        });
        Some((self.at.steps.as_ptr().addr(), values.collect::<Option<_>>()?))
    }
}
