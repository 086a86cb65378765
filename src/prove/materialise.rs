//! Turns finite predicates into facts.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::heap::Cells;
use super::machine::Machine;
use super::stuck::{Halt, MachineResult};
use super::{Interrupt, Program, Stuck};
use crate::data::{OrderedSet, Pred, Relation, Term};
use crate::problem::Row;

/// Listing a predicate may take a few proofs' steps, and this many for each fact that it rests on.
const STEPS_PER_FACT: u64 = 32;
const PROOFS: u64 = 4;
/// About what a listed row takes beside its terms, until the listing is done.
const ROW_BYTES: usize = 64;
/// How often a thread that waits for another's listing looks whether it is still wanted.
const WAKE: Duration = Duration::from_millis(10);

/// Empty until the predicate has been tried.
pub(super) type ListedOnce = Mutex<Option<Listed>>;

#[derive(Clone)]
pub(super) enum Listed {
    Rows(Arc<Relation>),
    OnDemand,
}

impl Program {
    /// A predicate's facts: those in the files, or all that its rules give if they are finite and the same
    /// however it is called. So a target's are what its rules derive, and an undefined predicate has none.
    /// `None` for one that must be called on demand, and if interrupted.
    pub fn relation(&self, pred: Pred, interrupt: &Interrupt) -> Option<Arc<Relation>> {
        let Some(slot) = self.position(pred).filter(|_| self.defines(pred)) else {
            let is_undefined = !super::is_builtin(pred) && !super::is_unsupported(pred);
            return is_undefined.then(|| Arc::new(Relation::new(pred.arity)));
        };
        let predicate = &self.problem().predicates[slot];
        if predicate.rules.is_empty() && !self.is_target(pred) {
            return Some(predicate.facts.relation().clone());
        }
        if !self.is_finite(pred) {
            return None;
        }
        let mut known = loop {
            match self.listing(slot).try_lock_for(WAKE) {
                Some(known) => break known,
                None => interrupt.check().ok()?,
            }
        };
        if known.is_none() {
            interrupt.check().ok()?;
            *known = match self.list(pred, interrupt) {
                Ok(rows) => Some(Listed::Rows(Arc::new(rows))),
                Err(Stuck::Interrupted(_)) => None,
                Err(_) => Some(Listed::OnDemand),
            };
        }
        match known.as_ref()? {
            Listed::Rows(rows) => Some(rows.clone()),
            Listed::OnDemand => None,
        }
    }

    /// The distinct answers of a call with no argument bound.
    pub fn list(&self, pred: Pred, interrupt: &Interrupt) -> Result<Relation, Stuck> {
        let problem = self.problem();
        let fact_count = |pred: Pred| match problem.predicates.get(&pred) {
            Some(_) if self.is_target(pred) => self.clauses(pred).len(),
            Some(predicate) => predicate.facts.len(),
            None => 0,
        };
        let facts: usize = self.below([pred]).into_iter().map(fact_count).sum();
        let mut prover = self.prover(interrupt);
        prover.set_steps(
            problem.settings.proof_steps.saturating_mul(PROOFS).saturating_add(facts as u64 * STEPS_PER_FACT),
        );
        let row_bytes = ROW_BYTES + pred.arity * size_of::<Term>();
        let callee = self.resolve(pred);
        let rows = prover.attempt(pred, |machine| {
            let args = machine.heap.variables(pred.arity);
            let (mut rows, mut found) = (OrderedSet::default(), machine.solve(callee, pred.name, args)?);
            while found {
                rows.insert(row(machine, args)?);
                if rows.len() * row_bytes > machine.heap.budget.bytes {
                    return Err(Halt::Memory);
                }
                found = machine.next_solution()?;
            }
            Ok(rows)
        })?;
        Ok(Relation::from_rows(pred.arity, rows))
    }

    /// Takes over the listings of `previous` that rest on nothing that has changed.
    pub(super) fn keep_materialised(&self, previous: &Program) {
        let mut listed = Vec::new();
        for (earlier, &pred) in previous.problem().predicates.keys().enumerate() {
            // One that another thread is still listing is not waited for.
            if let Some(kept) = previous.slot(earlier).listing.try_lock().and_then(|known| known.clone()) {
                listed.push((pred, kept));
            }
        }
        if listed.is_empty() {
            return;
        }
        let affected = self.affected_since(previous.problem());
        listed.retain(|(pred, _)| !affected.contains(pred));
        for pred in self.below(listed.iter().map(|&(pred, _)| pred)) {
            if previous.has_looped(pred) {
                self.note_loop(pred);
            }
        }
        for (pred, kept) in listed {
            if let Some(slot) = self.position(pred) {
                *self.slot(slot).listing.lock() = Some(kept);
            }
        }
    }
}

fn row(machine: &mut Machine, args: Cells) -> MachineResult<Row> {
    args.iter().map(|arg| machine.heap.intern(arg)).collect()
}
