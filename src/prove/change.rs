//! What an edit has left as it was.

use crate::data::{Label, Pred};
use crate::problem::{Predicate, Problem};

/// Whether a call to `pred` finds the same clauses, under the same limits, in both snapshots.
/// For a target that includes its listed positives.
pub fn is_unchanged(old: &Problem, new: &Problem, pred: Pred) -> bool {
    let is_target = new.targets.contains(&pred);
    let is_same = match (old.predicates.get(&pred), new.predicates.get(&pred)) {
        (Some(old), Some(new)) if is_target => {
            new.table(Some(Label::Pos)).is_unchanged_from(old.table(Some(Label::Pos)))
        }
        (Some(old), Some(new)) => new.facts.is_unchanged_from(&old.facts) && has_same_rules(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    is_same && is_target == old.targets.contains(&pred) && has_same_limits(old, new)
}

pub(super) fn has_same_limits(old: &Problem, new: &Problem) -> bool {
    (old.settings.proof_steps, old.settings.memory_limit) == (new.settings.proof_steps, new.settings.memory_limit)
}

pub(super) fn has_same_rules(old: &Predicate, new: &Predicate) -> bool {
    (old.rules.len(), old.declared, old.tabled) == (new.rules.len(), new.declared, new.tabled)
        && old.rules.iter().zip(&new.rules).all(|(a, b)| a.clause == b.clause && a.facts_before == b.facts_before)
}
