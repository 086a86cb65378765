//! A problem's background and theory, compiled a predicate at a time as proofs reach them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use parking_lot::Mutex;

use super::builtins::is_control;
use super::cache::Coverages;
use super::compile::{Callee, Code, Part, Procedure, Tabling};
use super::materialise::Materialised;
use crate::data::{Clause, Label, Pattern, Pred, Relation, Term};
use crate::problem::{Predicate, Problem};

/// Cheap to make and to clone.
#[derive(Clone)]
pub struct Program {
    problem: Arc<Problem>,
    /// One for each of the problem's predicates, in their order.
    slots: Arc<[Slot]>,
    /// The slots that [`Program::with_theory`] replaced.
    theories: Vec<(usize, Arc<Slot>)>,
    runs_other_targets: bool,
    /// Shared with the programs of earlier snapshots.
    pub(super) coverages: Arc<Coverages>,
}

#[derive(Default)]
pub(super) struct Slot {
    is_target: bool,
    theory: Option<Vec<Clause>>,
    /// By [`Role`].
    procedures: [OnceLock<Box<Procedure>>; 3],
    pub materialised: Mutex<Option<Materialised>>,
    /// Whether some proof ended only because this was tabled.
    has_looped: AtomicBool,
}

/// What a call to a predicate finds.
#[derive(Clone, Copy)]
enum Role {
    Clauses,
    Positives,
    Both,
}

impl Program {
    /// `previous` lends its coverage and the predicates that it turned into facts, where they cannot have changed.
    pub fn new(problem: Arc<Problem>, previous: Option<&Program>) -> Program {
        let mut slots: Vec<Slot> = problem.predicates.iter().map(|_| Slot::default()).collect();
        for slot in problem.targets.iter().filter_map(|target| problem.predicates.get_index_of(target)) {
            slots[slot].is_target = true;
        }
        let coverages = previous.map(|previous| previous.coverages.clone()).unwrap_or_default();
        let program =
            Program { problem, slots: slots.into(), theories: Vec::new(), runs_other_targets: false, coverages };
        if let Some(previous) = previous {
            program.keep_materialised(previous);
        }
        program
    }

    pub fn from_text(text: &str) -> Program {
        Program::new(Arc::new(Problem::from_text(text)), None)
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// This program with `clauses` as the whole of the target's theory.
    pub fn with_theory(&self, target: Pred, clauses: &[Clause]) -> Program {
        let Some(slot) = self.position(target).filter(|&slot| self.slots[slot].is_target) else {
            let mut problem = Problem::clone(&self.problem);
            problem.predicate_mut(target).facts = Relation::new(target.arity).into();
            problem.targets.push(target);
            let Program { problem, slots, .. } = Program::new(Arc::new(problem), None);
            return Program { problem, slots, ..self.clone() }.with_theory(target, clauses);
        };
        let mut program = Program { coverages: Arc::default(), ..self.clone() };
        program.theories.retain(|&(other, _)| other != slot);
        program
            .theories
            .push((slot, Arc::new(Slot { is_target: true, theory: Some(clauses.into()), ..Slot::default() })));
        program
    }

    /// For new cases: a call to another target finds what its theory proves, as well as its listed positives.
    pub fn running_other_targets(&self) -> Program {
        Program { runs_other_targets: true, ..self.clone() }
    }

    /// A target's theory, or a background predicate's clauses other than ground facts.
    pub fn clauses(&self, pred: Pred) -> Vec<&Clause> {
        match self.position(pred).and_then(|slot| self.slot(slot).theory.as_ref()) {
            Some(theory) => theory.iter().collect(),
            None => self.problem.rules(pred).iter().map(|rule| &rule.clause).collect(),
        }
    }

    pub fn is_target(&self, pred: Pred) -> bool {
        self.position(pred).is_some_and(|slot| self.slots[slot].is_target)
    }

    /// Whether calls go to the file's own definition, which replaces any built-in.
    pub fn defines(&self, pred: Pred) -> bool {
        self.defined_slot(pred).is_some()
    }

    pub(super) fn runs_other_targets(&self) -> bool {
        self.runs_other_targets
    }

    pub(super) fn has_looped(&self, pred: Pred) -> bool {
        self.position(pred).is_some_and(|slot| self.slot(slot).has_looped.load(Ordering::Relaxed))
    }

    pub(super) fn note_loop(&self, pred: Pred) {
        if let Some(slot) = self.position(pred) {
            self.slot(slot).has_looped.store(true, Ordering::Relaxed);
        }
    }

    pub(super) fn position(&self, pred: Pred) -> Option<usize> {
        self.problem.predicates.get_index_of(&pred)
    }

    fn defined_slot(&self, pred: Pred) -> Option<usize> {
        let (slot, _, predicate) = self.problem.predicates.get_full(&pred)?;
        ((predicate.is_defined() || self.slots[slot].is_target) && !is_control(pred)).then_some(slot)
    }

    pub(super) fn resolve(&self, pred: Pred) -> Callee {
        self.defined_slot(pred).map_or_else(|| Callee::builtin(pred), Callee::Defined)
    }

    #[inline]
    pub(super) fn slot(&self, slot: usize) -> &Slot {
        self.theories.iter().find(|(replaced, _)| *replaced == slot).map_or(&self.slots[slot], |(_, theory)| theory)
    }

    /// What a call finds while `subject` is being proved.
    #[inline]
    pub(super) fn procedure(&self, position: usize, subject: Option<Pred>) -> &Procedure {
        let slot = self.slot(position);
        let entry = || self.problem.predicates.get_index(position).expect("a slot is a predicate's position");
        let role = match () {
            _ if !slot.is_target || subject == Some(*entry().0) => Role::Clauses,
            _ if self.runs_other_targets => Role::Both,
            _ => Role::Positives,
        };
        slot.procedures[role as usize].get_or_init(|| Box::new(self.compile(*entry().0, entry().1, role)))
    }

    fn compile(&self, pred: Pred, predicate: &Predicate, role: Role) -> Procedure {
        let mut parts = Vec::new();
        if !matches!(role, Role::Clauses) {
            parts.push(Part::Facts(predicate.table(Some(Label::Pos)).relation().clone()));
        }
        if !matches!(role, Role::Positives) {
            parts.extend(if self.is_target(pred) { self.theory_parts(pred) } else { self.background_parts(predicate) });
        }
        let tabling = match parts.iter().any(|part| matches!(part, Part::Rule(_))) {
            false => Tabling::Never,
            true if predicate.tabled => Tabling::Always,
            true => Tabling::OnNeed,
        };
        Procedure { pred, parts, tabling }
    }

    fn rule(&self, clause: &Clause) -> Part {
        Part::Rule(Code::new(clause, &|pred| self.resolve(pred)))
    }

    fn theory_parts(&self, target: Pred) -> Vec<Part> {
        let mut parts = Vec::new();
        for (are_facts, run) in &self.clauses(target).into_iter().chunk_by(|clause| as_fact(clause).is_some()) {
            if are_facts {
                parts.push(Part::Facts(Arc::new(Relation::from_rows(target.arity, run.filter_map(as_fact)))));
            } else {
                parts.extend(run.map(|clause| self.rule(clause)));
            }
        }
        parts
    }

    fn background_parts(&self, predicate: &Predicate) -> Vec<Part> {
        let all = predicate.facts.relation();
        let facts = |rows: Range<usize>| match rows.len() {
            0 => None,
            len if len == all.len() => Some(Part::Facts(all.clone())),
            _ => Some(Part::Facts(Arc::new(Relation::from_rows(all.arity(), rows.map(|row| all.row(row)))))),
        };
        let (mut parts, mut done) = (Vec::new(), 0);
        for rule in &predicate.rules {
            let before = rule.facts_before.clamp(done, all.len());
            parts.extend(facts(done..before));
            parts.push(self.rule(&rule.clause));
            done = before;
        }
        parts.extend(facts(done..all.len()));
        parts
    }
}

/// The arguments of a ground fact.
pub(super) fn as_fact(clause: &Clause) -> Option<Vec<Term>> {
    clause.body.is_empty().then(|| clause.head.args.iter().map(Pattern::as_ground).collect())?
}
