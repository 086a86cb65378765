//! The derivations that a sketch allows on the examples.

use smallvec::SmallVec;

use crate::data::Term;

/// A call of the target, with one result.
pub(super) type Fact = u32;
pub(super) type Premises = SmallVec<[Fact; 2]>;

/// One use of one clause.
#[derive(Clone)]
pub(super) struct Edge {
    /// A position in the sketch. `None` for what the user's own rules derive.
    pub clause: Option<usize>,
    /// `None` for a step into a recursion that would never end.
    pub fact: Option<Fact>,
    pub premises: Premises,
    /// Where [`Graph::cells`] has the values of the head's inputs, and then of the skeleton's nodes.
    pub values: usize,
}

#[derive(Clone, Default)]
pub(super) struct Graph {
    /// Each comes after the edges that derive its premises.
    pub edges: Vec<Edge>,
    pub cells: Vec<Term>,
    /// For each fact, the first fact of the same call.
    pub calls: Vec<Fact>,
    /// For each positive, its fact if it has one, and how many edges it took to get there.
    pub positives: Vec<(Option<Fact>, usize)>,
    pub negatives: Vec<Fact>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.cells.clear();
        self.calls.clear();
        self.positives.clear();
        self.negatives.clear();
    }

    pub fn positive_facts(&self) -> impl Iterator<Item = Fact> {
        self.positives.iter().filter_map(|&(fact, _)| fact)
    }

    /// Only the edges that a condition may have to keep or remove. `None` if no positive needs some clause.
    pub fn relevant(&self, clauses: usize, is_function: bool) -> Option<Graph> {
        let wanted = self.below(self.positive_facts());
        let serves = |edge: &Edge| edge.fact.is_some_and(|fact| wanted[fact as usize]);
        if !(0..clauses).all(|clause| self.edges.iter().any(|edge| edge.clause == Some(clause) && serves(edge))) {
            return None;
        }
        let unwanted = self.below(self.negatives.iter().copied());
        let mut is_called = vec![false; self.calls.len()];
        (0..wanted.len()).filter(|&fact| wanted[fact]).for_each(|fact| is_called[self.calls[fact] as usize] = true);
        // A rival gives another result, from the same premises, for a call that a positive rests on.
        let is_rival = |edge: &Edge, fact: usize| {
            is_called[self.calls[fact] as usize] && edge.premises.iter().all(|&premise| wanted[premise as usize])
        };
        let matters = |edge: &&Edge| match edge.fact.map(|fact| fact as usize) {
            Some(fact) => wanted[fact] || unwanted[fact] || (is_function && is_rival(edge, fact)),
            None => true,
        };
        let kept_among = |count: usize| self.edges[..count].iter().filter(matters).count();
        Some(Graph {
            edges: self.edges.iter().filter(matters).cloned().collect(),
            positives: self.positives.iter().map(|&(fact, count)| (fact, kept_among(count))).collect(),
            cells: self.cells.clone(),
            calls: self.calls.clone(),
            negatives: self.negatives.clone(),
        })
    }

    /// For each fact, whether it is among `roots` or in a derivation of one.
    fn below(&self, roots: impl Iterator<Item = Fact>) -> Vec<bool> {
        let mut marked = vec![false; self.calls.len()];
        roots.for_each(|fact| marked[fact as usize] = true);
        for edge in self.edges.iter().rev() {
            if edge.fact.is_some_and(|fact| marked[fact as usize]) {
                edge.premises.iter().for_each(|&premise| marked[premise as usize] = true);
            }
        }
        marked
    }
}
