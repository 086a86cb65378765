//! The conditions that a clause could take, each as the edges that it removes from a graph.

use fixedbitset::FixedBitSet;

use super::actions::Action;
use super::bank::{Bank, CallId, Calls, union};
use super::caller::Caller;
use super::graph::Graph;
use crate::data::OrderedMap;
use crate::learn::language::Role;

/// What each part adds to a program's cost. A repeated variable and a negation are not free, or chance would
/// find uses for them.
pub(super) const LITERAL: usize = 2;
const SUBSTITUTION: usize = 1;
const NEGATION: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Guard {
    pub call: CallId,
    pub negated: bool,
}

/// A clause: an action's calls, with those that its guards need.
#[derive(Clone)]
pub(super) struct Body {
    pub calls: Calls,
    pub negations: Calls,
}

/// One clause's guards. Those that remove the same edges are merged, and the too specific are left out.
#[derive(Default)]
pub(super) struct Guards {
    pub by_effect: OrderedMap<FixedBitSet, Guard>,
    /// For each level of the bank, the cost up to which its tests have been tried.
    tried: Vec<Option<usize>>,
}

impl Body {
    pub fn new(action: &Action) -> Body {
        Body { calls: action.calls.clone(), negations: Calls::new() }
    }

    pub fn with(&self, guard: Guard, bank: &Bank) -> Body {
        let negations = if guard.negated { union(&self.negations, &[guard.call]) } else { self.negations.clone() };
        Body { calls: union(&self.calls, guard.needs(bank)), negations }
    }

    /// The literals that the printed clause has. An equality is printed as a substitution.
    pub fn literals(&self, bank: &Bank) -> usize {
        self.calls.iter().filter(|&&call| bank.calls[call as usize].role != Role::Equality).count()
            + self.negations.len()
    }

    pub fn cost(&self, bank: &Bank) -> usize {
        LITERAL + self.calls.iter().map(|&call| cost(call, bank)).sum::<usize>() + NEGATION * self.negations.len()
    }

    pub fn cost_of(&self, guard: Guard, bank: &Bank) -> usize {
        let added = guard.needs(bank).iter().filter(|call| !self.calls.contains(call));
        added.map(|&call| cost(call, bank)).sum::<usize>() + NEGATION * usize::from(guard.negated)
    }
}

/// An equality with a constant's variable, as in `zero(A)`, says nothing beyond the literal that makes it.
fn cost(call: CallId, bank: &Bank) -> usize {
    match &bank.calls[call as usize] {
        call if call.role != Role::Equality => LITERAL,
        call if call.inputs.iter().any(|&node| bank.nodes[node].is_constant()) => 0,
        _ => SUBSTITUTION,
    }
}

impl Guard {
    /// The calls that must succeed.
    fn needs(self, bank: &Bank) -> &[CallId] {
        let needs = &bank.calls[self.call as usize].needs;
        &needs[..needs.len() - usize::from(self.negated)]
    }
}

/// What trying a guard on one clause of a graph needs.
pub(super) struct Trial<'t> {
    pub bank: &'t Bank,
    pub graph: &'t Graph,
    pub action: &'t Action,
    pub clause: usize,
    pub inputs: usize,
    /// How many positives may be lost.
    pub spare: usize,
}

impl Guards {
    /// Tries the guards that cost at most `budget` and have not been tried yet, the cheapest first.
    pub fn extend(&mut self, trial: &Trial, budget: usize, caller: &mut Caller, should_stop: &dyn Fn(u64) -> bool) {
        let (bank, body, mut waiting) = (trial.bank, Body::new(trial.action), Vec::new());
        self.tried.resize(bank.tests.len(), None);
        // A test can share at most all the action's calls, and an equality may cost nothing.
        for (level, tests) in bank.tests.iter().enumerate().take(budget / LITERAL + bank.level(&body.calls) + 2) {
            let tried = self.tried[level];
            if tried >= Some(budget.min((level + bank.selectors) * LITERAL + NEGATION)) {
                continue;
            }
            self.tried[level] = Some(budget);
            caller.work += tests.len() as u64 / 2;
            for &id in tests.iter().filter(|id| !body.calls.contains(id)) {
                let call = &bank.calls[id as usize];
                if call.recursions.iter().all(|recursion| body.calls.contains(recursion)) {
                    let signs = [false, true]
                        .into_iter()
                        .filter(|&negated| !negated || caller.language.negation && call.role != Role::Comparison);
                    let guards = signs
                        .map(|negated| Guard { call: id, negated })
                        .map(|guard| (body.cost_of(guard, bank), guard));
                    waiting.extend(guards.filter(|&(cost, _)| tried < Some(cost) && cost <= budget));
                }
            }
        }
        waiting.sort_by_key(|&(cost, guard)| (cost, guard.negated));
        let mut holds = vec![false; trial.graph.calls.len()];
        for (cost, guard) in waiting {
            if should_stop(caller.work) {
                return;
            }
            if let Some(removed) = trial.effect(guard, &mut holds, caller).filter(|removed| !removed.is_clear()) {
                let known = self.by_effect.entry(removed).or_insert(guard);
                if cost < body.cost_of(*known, bank) {
                    *known = guard;
                }
            }
        }
    }
}

impl Trial<'_> {
    /// The edges that the guard removes. `None`, as soon as that shows, if it loses too many positives.
    fn effect(&self, guard: Guard, holds: &mut [bool], caller: &mut Caller) -> Option<FixedBitSet> {
        let Trial { bank, graph, action, mut spare, .. } = *self;
        let test = &bank.calls[guard.call as usize];
        let missing: Calls = guard.needs(bank).iter().copied().filter(|call| !action.calls.contains(call)).collect();
        let (mut removed, mut positives) = (FixedBitSet::new(), graph.positives.iter().peekable());
        holds.fill(false);
        caller.work += 4;
        for position in 0..=graph.edges.len() {
            while let Some((fact, _)) = positives.next_if(|&&(_, end)| end == position) {
                spare = spare.checked_sub(usize::from(!fact.is_some_and(|fact| holds[fact as usize])))?;
            }
            let Some(edge) = graph.edges.get(position) else { break };
            // A guard that reads a recursive call's result comes too late to stop that call.
            let passes = edge.clause != Some(self.clause) || edge.fact.is_none() && !test.recursions.is_empty() || {
                let nodes = (0..self.inputs).chain(action.nodes.iter().copied());
                nodes.zip(&graph.cells[edge.values..]).for_each(|(node, &value)| caller.values[node] = value);
                caller.work += 1;
                caller.any(&bank.calls, &missing, &mut |caller| !guard.negated || caller.answers(test).count == 0)
            };
            match edge.fact {
                _ if !passes => {
                    removed.grow(graph.edges.len());
                    removed.insert(position);
                }
                Some(fact) => holds[fact as usize] |= edge.premises.iter().all(|&premise| holds[premise as usize]),
                None => {}
            }
        }
        Some(removed)
    }
}
