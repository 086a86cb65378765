//! What an edit has left as it was.

use super::Program;
use crate::data::{OrderedSet, Pred};
use crate::problem::{Predicate, Problem};

impl Program {
    /// The predicates whose calls may have other answers than in `old`, an earlier snapshot.
    pub fn affected_since(&self, old: &Problem) -> OrderedSet<Pred> {
        let new = self.problem();
        if std::ptr::eq(old, &**new) {
            return OrderedSet::default();
        }
        let old_targets: OrderedSet<Pred> = old.targets.iter().copied().collect();
        let is_changed =
            |&pred: &Pred| self.is_target(pred) != old_targets.contains(&pred) || !is_unchanged(old, new, pred);
        let changed: Vec<Pred> =
            new.predicates.keys().chain(old.predicates.keys()).copied().filter(is_changed).collect();
        if changed.is_empty() {
            return OrderedSet::default();
        }
        self.above(changed.into_iter().chain(self.opaque()))
    }
}

/// Whether a call to `pred` finds the same clauses, under the same limits, in both snapshots.
fn is_unchanged(old: &Problem, new: &Problem, pred: Pred) -> bool {
    let is_same = match (old.predicates.get(&pred), new.predicates.get(&pred)) {
        (Some(old), Some(new)) => new.facts.is_unchanged_from(&old.facts) && has_same_rules(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    is_same && has_same_limits(old, new)
}

pub(super) fn has_same_limits(old: &Problem, new: &Problem) -> bool {
    (old.settings.proof_steps, old.settings.memory_limit) == (new.settings.proof_steps, new.settings.memory_limit)
}

fn has_same_rules(old: &Predicate, new: &Predicate) -> bool {
    (old.rules.len(), old.declared, old.tabled) == (new.rules.len(), new.declared, new.tabled)
        && old.rules.iter().zip(&new.rules).all(|(a, b)| a.clause == b.clause && a.facts_before == b.facts_before)
}
