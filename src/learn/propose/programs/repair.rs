//! Adds guards to a program until it is right. Each step takes one wrong derivation, and tries every guard that
//! breaks it and keeps the positives.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::graph::{Fact, Graph};
use super::guards::{GuardedClause, Guards};
use super::values::Values;
use crate::learn::budget::{Budget, Limit};

/// A program that fits the working examples.
pub(super) struct Fit<'b> {
    pub clauses: &'b [GuardedClause],
    pub cost: usize,
    /// Whether each call that a positive rests on has one result.
    pub is_function: bool,
}

pub(super) struct Repair<'r> {
    pub values: &'r Values,
    pub graph: &'r Graph,
    pub guards: &'r [Guards],
    pub budget: &'r Budget<'r>,
    /// Whether to go on from a program that fits until it gives one result for each call.
    pub seeks_function: bool,
    /// How many examples may be left wrong.
    pub spare: usize,
    pub max_cost: usize,
    pub work_left: u64,
    /// Returns the new `max_cost`.
    pub offer: &'r mut dyn FnMut(Fit) -> usize,
    /// The least cost at which each set of removed edges has been reached.
    pub seen: FxHashMap<FixedBitSet, usize>,
}

/// For each fact, the first edge that derives it.
type Support = Vec<Option<u32>>;

impl Repair<'_> {
    pub fn search(&mut self, clauses: &mut [GuardedClause], removed: &FixedBitSet, cost: usize) {
        self.work_left = self.work_left.saturating_sub(8 + self.graph.edges.len() as u64 / 4);
        let Some(conflict) = self.conflict(clauses, removed, cost) else { return };
        for (clause, guards) in self.guards.iter().enumerate() {
            let own: Vec<usize> =
                conflict.iter().copied().filter(|&edge| self.graph.edges[edge].clause == Some(clause)).collect();
            for (effect, &guard) in guards.by_effect.iter().filter(|_| !own.is_empty()) {
                self.work_left = self.work_left.saturating_sub(1);
                let cost = cost + clauses[clause].cost_of(guard, self.values);
                if cost > self.max_cost || self.work_left == 0 || !own.iter().any(|&edge| effect[edge]) {
                    continue;
                }
                let (longer, removed) = (clauses[clause].with(guard, self.values), removed | effect);
                let is_cheaper = self.seen.get(&removed).is_none_or(|&known| cost < known);
                if is_cheaper && self.budget.allows(Limit::Body, longer.goal_count(self.values)) {
                    self.seen.insert(removed.clone(), cost);
                    let shorter = std::mem::replace(&mut clauses[clause], longer);
                    self.search(clauses, &removed, cost);
                    clauses[clause] = shorter;
                }
            }
        }
    }

    /// Edges of which one must go. A program that fits is offered first. `None` if there is nothing more to mend.
    fn conflict(&mut self, clauses: &[GuardedClause], removed: &FixedBitSet, cost: usize) -> Option<Vec<usize>> {
        let (graph, support) = (self.graph, self.support(removed));
        let is_derived = |fact: Fact| support[fact as usize].is_some();
        let lost = graph.positives.iter().filter(|(fact, _)| !fact.is_some_and(is_derived)).count();
        let spare = self.spare.checked_sub(lost)?;
        if let Some(endless) = removed.zeroes().find(|&edge| graph.edges[edge].fact.is_none()) {
            return Some(vec![endless]);
        }
        // If more negatives are derived than can be spared, one of the first few must go.
        let wrong: Vec<Fact> =
            graph.negatives.iter().copied().filter(|&fact| is_derived(fact)).take(spare + 1).collect();
        if wrong.len() > spare {
            return Some(self.derivations(wrong, &support));
        }
        let rivals = if self.seeks_function { self.rivals(&support) } else { None };
        self.max_cost = (self.offer)(Fit { clauses, cost, is_function: self.seeks_function && rivals.is_none() });
        Some(self.derivations(rivals?.into(), &support))
    }

    fn support(&self, removed: &FixedBitSet) -> Support {
        let mut support = vec![None; self.graph.calls.len()];
        for position in removed.zeroes() {
            let edge = &self.graph.edges[position];
            if let Some(fact) = edge.fact
                && edge.premises.iter().all(|&premise| support[premise as usize].is_some())
            {
                support[fact as usize].get_or_insert(position as u32);
            }
        }
        support
    }

    /// The edges of one derivation of each fact.
    fn derivations(&self, mut facts: Vec<Fact>, support: &Support) -> Vec<usize> {
        let mut edges = FixedBitSet::with_capacity(self.graph.edges.len());
        while let Some(fact) = facts.pop() {
            if let Some(edge) = support[fact as usize].filter(|&edge| !edges.put(edge as usize)) {
                facts.extend(&self.graph.edges[edge as usize].premises);
            }
        }
        edges.ones().collect()
    }

    /// Two results of one call that a positive rests on.
    fn rivals(&self, support: &Support) -> Option<[Fact; 2]> {
        let used = self.derivations(self.graph.positive_facts().collect(), support);
        used.into_iter().filter_map(|edge| self.graph.edges[edge].fact).find_map(|fact| {
            let first = self.graph.calls[fact as usize];
            let mut same_call = (first..).take_while(|&other| self.graph.calls.get(other as usize) == Some(&first));
            Some([fact, same_call.find(|&other| other != fact && support[other as usize].is_some())?])
        })
    }
}
