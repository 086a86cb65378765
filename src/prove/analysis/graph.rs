//! Calls as a graph. Each question about it takes linear time and no recursion.

use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::data::{OrderedSet, Pred};

pub(in crate::prove) struct CallGraph {
    /// Every predicate that calls or is called. Its position here is its node.
    preds: OrderedSet<Pred>,
    calls: DiGraph<(), ()>,
    /// For each node, its group of predicates that call each other. Callees' groups have the lower numbers.
    groups: Vec<usize>,
}

impl CallGraph {
    /// From pairs of a caller and its callee.
    pub fn new(pairs: impl Iterator<Item = (Pred, Pred)>) -> CallGraph {
        let mut preds = OrderedSet::default();
        let mut node = |pred| NodeIndex::new(preds.insert_full(pred).0);
        let edges: Vec<_> = pairs.map(|(caller, callee)| (node(caller), node(callee))).collect();
        let calls = DiGraph::from_edges(edges);
        let mut groups = vec![0; preds.len()];
        for (group, members) in kosaraju_scc(&calls).into_iter().enumerate() {
            for member in members {
                groups[member.index()] = group;
            }
        }
        CallGraph { preds, calls, groups }
    }

    /// The predicates whose rules name `pred`.
    pub fn callers(&self, pred: Pred) -> impl Iterator<Item = Pred> {
        let node = self.preds.get_index_of(&pred).map(NodeIndex::new);
        let callers = node.into_iter().flat_map(|node| self.calls.neighbors_directed(node, Direction::Incoming));
        callers.map(|caller| self.preds[caller.index()])
    }

    /// Whether `caller`'s call of `callee` can lead back to `caller`.
    pub fn leads_back(&self, caller: Pred, callee: Pred) -> bool {
        self.group(caller).is_some() && self.group(caller) == self.group(callee)
    }

    /// No predicate calls one of a higher group. `None` if it neither calls nor is called.
    pub fn group(&self, pred: Pred) -> Option<usize> {
        self.preds.get_index_of(&pred).map(|node| self.groups[node])
    }
}
