//! Every value that a few literals can compute from the head's inputs.
//!
//! A node is a variable together with the calls that give it its value. Its level is the number of those calls, not
//! counting the selectors, which only take an input apart and which nearly every clause uses.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::data::Term;
use crate::learn::conditions::Literal;

pub(super) type CallId = u32;
/// Sorted, which is also an order in which they can run.
pub(super) type Calls = SmallVec<[CallId; 8]>;

pub(super) struct Call {
    /// Its variables are nodes.
    pub literal: Literal,
    pub is_recursive: bool,
    /// Whether it is printed as no goal at all.
    pub is_unwritten: bool,
    pub inputs: SmallVec<[usize; 4]>,
    pub outputs: Range<usize>,
    /// The same for calls that differ only in their nodes.
    pub shape: u32,
    /// This call and all that it rests on.
    pub needs: Calls,
    /// The recursive calls among those.
    pub recursions: Calls,
    /// For a recursive call: an argument's node, and the input that it is usually smaller than.
    pub descents: SmallVec<[(usize, usize); 2]>,
}

pub(super) struct Node {
    pub ty: Term,
    /// `None` for an input of the head. Those are the first nodes.
    pub call: Option<CallId>,
    /// One bit for each input that it depends on, so a constant has none.
    pub sources: u64,
    pub depth: usize,
}

#[derive(Default)]
pub(super) struct Values {
    pub nodes: Vec<Node>,
    pub calls: Vec<Call>,
    /// How many of the first calls are selectors.
    pub selectors: usize,
    /// The nodes that are built on, the lowest level first.
    pub distinct: Vec<usize>,
    /// For each level, the calls that can fail and so can serve as a condition.
    pub tests: Vec<Vec<CallId>>,
}

pub(super) fn union(a: &[CallId], b: &[CallId]) -> Calls {
    a.iter().merge(b).dedup().copied().collect()
}

impl Values {
    pub fn call(&self, id: CallId) -> &Call {
        &self.calls[id as usize]
    }

    /// The highest level that has been built.
    pub fn top(&self) -> usize {
        self.tests.len() - 1
    }

    pub fn level(&self, calls: &[CallId]) -> usize {
        calls.iter().filter(|&&call| call as usize >= self.selectors).count()
    }

    pub fn needs(&self, node: usize) -> &[CallId] {
        self.nodes[node].call.map_or(&[], |call| &self.call(call).needs)
    }

    pub fn needs_of_all(&self, nodes: &[usize]) -> Calls {
        nodes.iter().fold(Calls::new(), |calls, &node| union(&calls, self.needs(node)))
    }

    /// The nodes that these calls give values to.
    pub fn outputs(&self, calls: &[CallId]) -> impl Iterator<Item = usize> {
        calls.iter().flat_map(|&call| self.call(call).outputs.clone())
    }

    /// The distinct nodes up to `node` that reach at most `level` together with it.
    pub fn partners(&self, node: usize, level: usize, work: &mut u64) -> Vec<usize> {
        let (own, is_earlier) = (self.needs(node), |other: &usize| *other <= node);
        let room = level - self.level(own);
        if room == 0 {
            let selected = self.distinct.iter().copied().take_while(|&other| self.level(self.needs(other)) == 0);
            let within = self.outputs(own).filter(|other| self.distinct.binary_search(other).is_ok());
            return selected.merge(within).dedup().take_while(is_earlier).collect();
        }
        let is_added = |call: &&CallId| **call as usize >= self.selectors && !own.contains(call);
        let earlier = self.distinct.iter().copied().take_while(is_earlier).inspect(|_| *work += 1);
        earlier.filter(|&other| self.needs(other).iter().filter(is_added).count() <= room).collect()
    }
}
