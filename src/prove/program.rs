//! A problem's background and theory, compiled a predicate at a time as proofs reach them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::analysis::{CallGraph, Calls};
use super::builtins::is_control;
use super::cache::Coverages;
use super::compile::{Callee, Code, DefinitionPart, Procedure, Tabling};
use super::materialise::ListedOnce;
use crate::data::{Clause, OrderedSet, Pattern, Pred, Relation, Term};
use crate::problem::{Predicate, Problem};

/// Cheap to make and to clone. A call to a target runs its rules, and never sees its examples.
#[derive(Clone)]
pub struct Program {
    problem: Arc<Problem>,
    /// One for each of the problem's predicates, in their order.
    slots: Arc<[Definition]>,
    /// The slots that [`Program::with_theory`] replaced.
    theories: FxHashMap<usize, Arc<Definition>>,
    derived: Arc<ProgramAnalyses>,
    /// Shared with the programs of earlier snapshots.
    pub(super) coverages: Arc<Coverages>,
}

/// What follows from one predicate's own clauses.
#[derive(Default)]
pub(super) struct Definition {
    is_target: bool,
    theory: Option<Vec<Clause>>,
    procedure: OnceLock<Box<Procedure>>,
    pub calls: OnceLock<Calls>,
    /// Holds for every program in which it reaches no replaced theory.
    pub listing: ListedOnce,
    /// Whether some proof ended only because this was tabled.
    has_looped: AtomicBool,
}

/// What follows from all the clauses together, and so is worked out again for each replaced theory.
#[derive(Default)]
struct ProgramAnalyses {
    call_graph: OnceLock<CallGraph>,
    stalled_calls: OnceLock<CallGraph>,
    unlistable: OnceLock<OrderedSet<Pred>>,
    /// The predicates that reach a replaced theory, each with its own listing.
    listings: OnceLock<FxHashMap<Pred, ListedOnce>>,
}

impl Program {
    /// `previous` lends its coverage and the predicates that it turned into facts, where they cannot have changed.
    pub fn new(problem: Arc<Problem>, previous: Option<&Program>) -> Program {
        let mut slots: Vec<Definition> = problem.predicates.iter().map(|_| Definition::default()).collect();
        for slot in problem.targets.iter().filter_map(|target| problem.predicates.get_index_of(target)) {
            slots[slot].is_target = true;
        }
        // What a replaced theory proves says nothing about the problem's own rules.
        let coverages = previous
            .filter(|previous| previous.theories.is_empty())
            .map(|previous| previous.coverages.clone())
            .unwrap_or_default();
        let program = Program {
            problem,
            slots: slots.into(),
            theories: FxHashMap::default(),
            derived: Arc::default(),
            coverages,
        };
        if let Some(previous) = previous {
            program.keep_materialised(previous);
        }
        program
    }

    #[cfg(test)]
    pub fn from_text(text: &str) -> Program {
        Program::new(Arc::new(Problem::from_text(text)), None)
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// This program with `clauses` as the whole of the target's theory. Whatever calls the target sees them.
    pub fn with_theory(&self, target: Pred, clauses: &[Clause]) -> Program {
        self.with_theories([(target, clauses.to_vec())])
    }

    /// As [`Program::with_theory`], for several targets at once.
    pub fn with_theories(&self, theories: impl IntoIterator<Item = (Pred, Vec<Clause>)>) -> Program {
        let mut program = Program { coverages: Arc::default(), derived: Arc::default(), ..self.clone() };
        for (target, clauses) in theories {
            if !program.is_target(target) {
                program.add_target(target);
            }
            let position = program.position(target).expect("a target has a position");
            let slot = Definition { is_target: true, theory: Some(clauses), ..Definition::default() };
            program.theories.insert(position, Arc::new(slot));
        }
        program
    }

    fn add_target(&mut self, target: Pred) {
        let mut problem = Problem::clone(&self.problem);
        problem.predicate_mut(target).facts = Relation::new(target.arity).into();
        problem.targets.push(target);
        let Program { problem, slots, .. } = Program::new(Arc::new(problem), None);
        (self.problem, self.slots) = (problem, slots);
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

    pub(super) fn call_graph(&self) -> &CallGraph {
        self.derived.call_graph.get_or_init(|| {
            let callers = self.problem.predicates.keys();
            CallGraph::new(callers.flat_map(|&pred| self.callees(pred).iter().map(move |&callee| (pred, callee))))
        })
    }

    pub(super) fn stalled_calls(&self) -> &CallGraph {
        self.derived.stalled_calls.get_or_init(|| self.find_stalled_calls())
    }

    pub(super) fn is_finite(&self, pred: Pred) -> bool {
        !self.derived.unlistable.get_or_init(|| self.find_unlistable()).contains(&pred)
    }

    /// Where the rows of the predicate at `position` are kept, once its rules have been run.
    pub(super) fn listing(&self, position: usize) -> &ListedOnce {
        let own = self.derived.listings.get_or_init(|| {
            let replaced = self.theories.keys().map(|&slot| self.pred_at(slot));
            self.above(replaced).into_iter().map(|pred| (pred, ListedOnce::default())).collect()
        });
        own.get(&self.pred_at(position)).unwrap_or(&self.slots[position].listing)
    }

    fn pred_at(&self, position: usize) -> Pred {
        self.problem.predicates.keys()[position]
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
    pub(super) fn slot(&self, slot: usize) -> &Definition {
        self.theories.get(&slot).map_or(&self.slots[slot], |theory| theory)
    }

    #[inline]
    pub(super) fn procedure(&self, position: usize) -> &Procedure {
        self.slot(position).procedure.get_or_init(|| Box::new(self.compile(position)))
    }

    fn compile(&self, position: usize) -> Procedure {
        let (pred, predicate) = (self.pred_at(position), &self.problem.predicates[position]);
        let parts = if self.is_target(pred) { self.theory_parts(pred) } else { self.background_parts(predicate) };
        let tabling = match parts.iter().any(|part| matches!(part, DefinitionPart::Rule(_))) {
            false => Tabling::Never,
            true if predicate.tabled => Tabling::Always,
            true => Tabling::OnNeed,
        };
        Procedure { pred, parts, tabling }
    }

    fn rule(&self, clause: &Clause) -> DefinitionPart {
        DefinitionPart::Rule(Code::new(clause, &|pred| self.resolve(pred)))
    }

    fn theory_parts(&self, target: Pred) -> Vec<DefinitionPart> {
        let mut parts = Vec::new();
        for (are_facts, run) in &self.clauses(target).into_iter().chunk_by(|clause| as_fact(clause).is_some()) {
            if are_facts {
                parts.push(DefinitionPart::Facts(Arc::new(Relation::from_rows(target.arity, run.filter_map(as_fact)))));
            } else {
                parts.extend(run.map(|clause| self.rule(clause)));
            }
        }
        parts
    }

    fn background_parts(&self, predicate: &Predicate) -> Vec<DefinitionPart> {
        let all = predicate.facts.relation();
        let facts = |rows: Range<usize>| match rows.len() {
            0 => None,
            len if len == all.len() => Some(DefinitionPart::Facts(all.clone())),
            _ => Some(DefinitionPart::Facts(Arc::new(Relation::from_rows(all.arity(), rows.map(|row| all.row(row)))))),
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
    if !clause.body.is_empty() {
        return None;
    }
    clause.head.args.iter().map(Pattern::as_ground).collect()
}
