//! Turns finite predicates into facts.

use std::sync::Arc;

use super::change::is_unchanged;
use super::heap::Cells;
use super::machine::Machine;
use super::stuck::Run;
use super::{Interrupt, Program, Stuck};
use crate::data::{Label, OrderedSet, Pred, Relation, Term};
use crate::problem::Predicate;

/// Listing a predicate may take a few proofs' steps, and this many for each fact that it rests on.
const STEPS_PER_FACT: u64 = 32;
const PROOFS: u64 = 4;

#[derive(Clone)]
pub(super) struct Materialised {
    /// `None` if it must be called on demand.
    relation: Option<Arc<Relation>>,
    /// Every predicate that it can call, itself too.
    rests_on: Arc<OrderedSet<Pred>>,
}

impl Program {
    /// A predicate's facts: those in the files, or all that its rules give if they are finite and the same
    /// however it is called. A target's are its listed positives, and an undefined predicate has none.
    /// `None` for one that must be called on demand.
    pub fn relation(&self, pred: Pred, interrupt: &Interrupt) -> Option<Arc<Relation>> {
        let Some(slot) = self.position(pred).filter(|_| self.defines(pred)) else {
            let is_undefined = !super::is_builtin(pred) && !super::is_unsupported(pred);
            return is_undefined.then(|| Arc::new(Relation::new(pred.arity)));
        };
        let predicate = &self.problem().predicates[slot];
        if self.is_target(pred) {
            return (!self.runs_other_targets()).then(|| predicate.table(Some(Label::Pos)).relation().clone());
        }
        if predicate.rules.is_empty() {
            return Some(predicate.facts.relation().clone());
        }
        if self.runs_other_targets() && self.below([pred], false).iter().any(|&pred| self.is_target(pred)) {
            return None;
        }
        let mut known = self.slot(slot).materialised.lock();
        if known.is_none() {
            let rests_on = self.below([pred], false);
            let relation = match self.is_finite(pred, &rests_on).then(|| self.list(pred, interrupt)) {
                Some(Err(Stuck::Interrupted(_))) => return None,
                listed => listed.and_then(Result::ok).map(Arc::new),
            };
            *known = Some(Materialised { relation, rests_on: Arc::new(rests_on) });
        }
        known.as_ref()?.relation.clone()
    }

    /// The distinct answers of a call with no argument bound.
    pub fn list(&self, pred: Pred, interrupt: &Interrupt) -> Result<Relation, Stuck> {
        let rests_on = self.below([pred], true);
        let problem = self.problem();
        let size = |predicate: &Predicate| predicate.facts.len() + predicate.table(Some(Label::Pos)).len();
        let facts: usize = rests_on.iter().filter_map(|pred| problem.predicates.get(pred)).map(size).sum();
        let mut prover = self.prover(interrupt);
        prover.set_steps(
            problem.settings.proof_steps.saturating_mul(PROOFS).saturating_add(facts as u64 * STEPS_PER_FACT),
        );
        let callee = self.resolve(pred);
        let rows = prover.attempt(pred, |machine| {
            let args = machine.heap.variables(pred.arity);
            let (mut rows, mut found) = (OrderedSet::default(), machine.solve(callee, pred.name, args)?);
            while found {
                rows.insert(row(machine, args)?);
                found = machine.next_solution()?;
            }
            Ok(rows)
        })?;
        Ok(Relation::from_rows(pred.arity, rows))
    }

    pub(super) fn keep_materialised(&self, previous: &Program) {
        let (old, new) = (previous.problem(), self.problem());
        for (earlier, (pred, _)) in old.predicates.iter().enumerate().filter(|(_, (_, old))| !old.rules.is_empty()) {
            // One that another thread is still listing is not waited for.
            let kept = previous.slot(earlier).materialised.try_lock().and_then(|known| known.clone());
            if let (Some(kept), Some(slot)) = (kept, self.position(*pred))
                && kept.rests_on.iter().all(|&pred| is_unchanged(old, new, pred))
            {
                kept.rests_on.iter().filter(|&&pred| previous.has_looped(pred)).for_each(|&pred| self.note_loop(pred));
                *self.slot(slot).materialised.lock() = Some(kept);
            }
        }
    }
}

fn row(machine: &mut Machine, args: Cells) -> Run<smallvec::SmallVec<[Term; 4]>> {
    args.iter().map(|arg| machine.heap.intern(arg)).collect()
}
