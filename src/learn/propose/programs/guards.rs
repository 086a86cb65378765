//! The conditions that a clause could take, each as the edges that it removes from a graph.

use fixedbitset::FixedBitSet;

use super::caller::Caller;
use super::graph::Graph;
use super::skeletons::Skeleton;
use super::values::{CallId, Calls, Values, union};
use crate::data::OrderedMap;
use crate::learn::tuning::programs::{LITERAL_COST, NEGATION_COST, SUBSTITUTION_COST};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Guard {
    call: CallId,
    negated: bool,
}

/// A skeleton's calls, with those that its guards need.
#[derive(Clone)]
pub(super) struct GuardedClause {
    pub calls: Calls,
    pub negations: Calls,
}

/// One clause's guards. Those that remove the same edges are merged, and the too specific are left out.
#[derive(Default)]
pub(super) struct Guards {
    pub by_effect: OrderedMap<FixedBitSet, Guard>,
    /// For each level of the values, the cost up to which its tests have been tried.
    tried: Vec<Option<usize>>,
}

/// One clause of a graph, on which guards are tried.
pub(super) struct GuardSite<'s> {
    pub values: &'s Values,
    pub graph: &'s Graph,
    pub skeleton: &'s Skeleton,
    pub clause: usize,
    /// How many positives may be lost.
    pub spare: usize,
}

impl GuardedClause {
    pub fn new(skeleton: &Skeleton) -> GuardedClause {
        GuardedClause { calls: skeleton.calls.clone(), negations: Calls::new() }
    }

    pub fn with(&self, guard: Guard, values: &Values) -> GuardedClause {
        let negations = if guard.negated { union(&self.negations, &[guard.call]) } else { self.negations.clone() };
        GuardedClause { calls: union(&self.calls, guard.needs(values)), negations }
    }

    /// The goals that the printed clause has.
    pub fn goal_count(&self, values: &Values) -> usize {
        self.calls.iter().filter(|&&call| !values.call(call).is_unwritten).count() + self.negations.len()
    }

    /// The order in which programs are tried. It is a quick stand-in for their bits.
    pub fn cost(&self, values: &Values) -> usize {
        let calls: usize = self.calls.iter().map(|&call| cost(call, values)).sum();
        LITERAL_COST + calls + NEGATION_COST * self.negations.len()
    }

    pub fn cost_of(&self, guard: Guard, values: &Values) -> usize {
        let added = guard.needs(values).iter().filter(|call| !self.calls.contains(call));
        added.map(|&call| cost(call, values)).sum::<usize>() + NEGATION_COST * usize::from(guard.negated)
    }
}

/// Meeting a constant's variable, as in `zero(A)`, says nothing beyond the literal that makes it.
fn cost(call: CallId, values: &Values) -> usize {
    match values.call(call) {
        call if !call.is_unwritten => LITERAL_COST,
        call if call.inputs.iter().any(|&node| values.nodes[node].sources == 0) => 0,
        _ => SUBSTITUTION_COST,
    }
}

impl Guard {
    /// The calls that must succeed.
    fn needs(self, values: &Values) -> &[CallId] {
        let needs = &values.call(self.call).needs;
        &needs[..needs.len() - usize::from(self.negated)]
    }
}

impl Guards {
    /// Tries the guards that cost at most `max_cost` and have not been tried yet, the cheapest first.
    pub fn extend(&mut self, site: &GuardSite, max_cost: usize, caller: &mut Caller) {
        let bare = GuardedClause::new(site.skeleton);
        let mut waiting = self.untried(site.values, &bare, max_cost, caller);
        waiting.sort_by_key(|&(cost, guard)| (cost, guard.negated));
        let mut holds = vec![false; site.graph.calls.len()];
        for (number, (cost, guard)) in waiting.into_iter().enumerate() {
            if number % 16 == 0 && caller.is_spent() {
                return;
            }
            if let Some(removed) = site.effect(guard, &mut holds, caller).filter(|removed| !removed.is_clear()) {
                let known = self.by_effect.entry(removed).or_insert(guard);
                if cost < bare.cost_of(*known, site.values) {
                    *known = guard;
                }
            }
        }
    }

    /// Each with its cost.
    fn untried(
        &mut self,
        values: &Values,
        bare: &GuardedClause,
        max_cost: usize,
        caller: &mut Caller,
    ) -> Vec<(usize, Guard)> {
        let mut untried = Vec::new();
        self.tried.resize(values.tests.len(), None);
        // A test can share at most all the skeleton's calls, and its last call may cost nothing.
        for (level, tests) in
            values.tests.iter().enumerate().take(max_cost / LITERAL_COST + values.level(&bare.calls) + 2)
        {
            let (tried, dearest) = (self.tried[level], (level + values.selectors) * LITERAL_COST + NEGATION_COST);
            if tried >= Some(max_cost.min(dearest)) {
                continue;
            }
            self.tried[level] = Some(max_cost);
            caller.work += tests.len() as u64 / 2;
            for &id in tests.iter().filter(|id| !bare.calls.contains(id)) {
                let call = values.call(id);
                if !call.recursions.iter().all(|recursion| bare.calls.contains(recursion)) {
                    continue;
                }
                for negated in [false, true] {
                    let guard = Guard { call: id, negated };
                    let cost = bare.cost_of(guard, values);
                    if tried < Some(cost) && cost <= max_cost && (!negated || caller.language.may_negate(&call.literal))
                    {
                        untried.push((cost, guard));
                    }
                }
            }
        }
        untried
    }
}

impl GuardSite<'_> {
    /// The edges that the guard removes. `None`, as soon as that shows, if it loses too many positives.
    fn effect(&self, guard: Guard, holds: &mut [bool], caller: &mut Caller) -> Option<FixedBitSet> {
        let GuardSite { values, graph, skeleton, mut spare, .. } = *self;
        let test = values.call(guard.call);
        let missing: Calls =
            guard.needs(values).iter().copied().filter(|call| !skeleton.calls.contains(call)).collect();
        let (mut removed, mut positives) = (FixedBitSet::new(), graph.positives.iter().peekable());
        holds.fill(false);
        caller.work += 4;
        for position in 0..=graph.edges.len() {
            while let Some((fact, _)) = positives.next_if(|&&(_, end)| end == position) {
                spare = spare.checked_sub(usize::from(!fact.is_some_and(|fact| holds[fact as usize])))?;
            }
            let Some(edge) = graph.edges.get(position) else { break };
            // A guard that reads a recursive call's result comes too late to stop that call.
            if edge.clause == Some(self.clause) && (edge.fact.is_some() || test.recursions.is_empty()) {
                let nodes = (0..caller.direction.inputs.len()).chain(skeleton.nodes.iter().copied());
                nodes.zip(&graph.cells[edge.values..]).for_each(|(node, &value)| caller.values[node] = value);
                caller.work += 1;
                if !caller.any(&values.calls, &missing, &mut |caller| !guard.negated || !caller.holds(test)) {
                    removed.grow(graph.edges.len());
                    removed.insert(position);
                    continue;
                }
            }
            if let Some(fact) = edge.fact {
                holds[fact as usize] |= edge.premises.iter().all(|&premise| holds[premise as usize]);
            }
        }
        Some(removed)
    }
}
