//! Adds guards to a program until it is right. Each step takes one wrong derivation, and tries every guard
//! that breaks it and keeps the positives.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::bank::Bank;
use super::graph::{Fact, Graph};
use super::guards::{Body, Guards};

/// A program that fits the working examples.
pub(super) struct Fit<'b> {
    pub bodies: &'b [Body],
    pub cost: usize,
    /// Whether each call that a positive rests on has one result.
    pub is_function: bool,
}

pub(super) struct Repair<'r> {
    pub bank: &'r Bank,
    pub graph: &'r Graph,
    pub guards: &'r [Guards],
    pub max_body: usize,
    /// Whether to go on from a program that fits until it gives one result for each call.
    pub seeks_function: bool,
    /// No program may cost more than this.
    pub bound: usize,
    /// The search stops when this is spent.
    pub work_left: u64,
    /// Returns the new bound.
    pub offer: &'r mut dyn FnMut(Fit) -> usize,
    /// The least cost at which each set of removed edges has been reached.
    pub seen: FxHashMap<FixedBitSet, usize>,
    pub hit_max_body: bool,
}

/// For each fact, the first edge that derives it.
type Support = Vec<Option<u32>>;

impl Repair<'_> {
    /// `spare` examples may be left wrong.
    pub fn search(&mut self, bodies: &mut [Body], removed: &FixedBitSet, cost: usize, spare: usize) {
        self.work_left = self.work_left.saturating_sub(8 + self.graph.edges.len() as u64 / 4);
        let support = self.support(removed);
        let is_derived = |fact: Fact| support[fact as usize].is_some();
        let lost = self.graph.positives.iter().filter(|(fact, _)| !fact.is_some_and(is_derived)).count();
        let Some(left) = spare.checked_sub(lost) else { return };
        let endless = (0..self.graph.edges.len()).find(|&edge| self.graph.edges[edge].fact.is_none() && !removed[edge]);
        // If more negatives are derived than can be spared, one of the first few must go.
        let wrong: Vec<Fact> =
            self.graph.negatives.iter().copied().filter(|&fact| is_derived(fact)).take(left + 1).collect();
        let conflict = match endless {
            Some(edge) => vec![edge],
            None if wrong.len() > left => self.derivations(wrong, &support),
            None => {
                let rivals = if self.seeks_function { self.rivals(&support) } else { None };
                self.bound = (self.offer)(Fit { bodies, cost, is_function: self.seeks_function && rivals.is_none() });
                let Some(rivals) = rivals else { return };
                self.derivations(rivals.into(), &support)
            }
        };
        for (clause, guards) in self.guards.iter().enumerate() {
            let own: Vec<usize> =
                conflict.iter().copied().filter(|&edge| self.graph.edges[edge].clause == Some(clause)).collect();
            for (effect, &guard) in guards.by_effect.iter().filter(|_| !own.is_empty()) {
                self.work_left = self.work_left.saturating_sub(1);
                let cost = cost + bodies[clause].cost_of(guard, self.bank);
                if cost > self.bound || self.work_left == 0 || !own.iter().any(|&edge| effect[edge]) {
                    continue;
                }
                let (longer, removed) = (bodies[clause].with(guard, self.bank), removed | effect);
                if longer.literals(self.bank) > self.max_body {
                    self.hit_max_body = true;
                } else if self.seen.get(&removed).is_none_or(|&known| cost < known) {
                    self.seen.insert(removed.clone(), cost);
                    let shorter = std::mem::replace(&mut bodies[clause], longer);
                    self.search(bodies, &removed, cost, spare);
                    bodies[clause] = shorter;
                }
            }
        }
    }

    fn support(&self, removed: &FixedBitSet) -> Support {
        let mut support = vec![None; self.graph.calls.len()];
        for position in removed.zeroes() {
            let edge = &self.graph.edges[position];
            if let Some(fact) =
                edge.fact.filter(|_| edge.premises.iter().all(|&premise| support[premise as usize].is_some()))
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
        let used = self.derivations(self.graph.positives.iter().filter_map(|&(fact, _)| fact).collect(), support);
        used.into_iter().filter_map(|edge| self.graph.edges[edge].fact).find_map(|fact| {
            let first = self.graph.calls[fact as usize];
            let same_call = (first..).take_while(|&other| self.graph.calls.get(other as usize) == Some(&first));
            same_call
                .filter(|&other| other != fact)
                .find(|&other| support[other as usize].is_some())
                .map(|other| [fact, other])
        })
    }
}
