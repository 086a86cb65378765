//! Sets of actions. A sketch becomes a program when its actions get their guards.

use itertools::Itertools;

use super::actions::{Action, Actions, Kind};

const MAX_BASES: usize = 2;
const MAX_RECURSIVE: usize = 3;
const MAX_CLAUSES: usize = 4;
/// Beside recursion, a base case computes its result in at most this many calls.
const MAX_BASE_SIZE: usize = 3;

/// Each action's kind, and its position among those of that kind.
pub(super) type Sketch = Vec<(Kind, usize)>;

/// The kind of each action of a sketch, in order, so that base cases come first.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Outline(pub Vec<Kind>);

impl Actions {
    pub fn resolve(&self, sketch: &Sketch) -> Vec<&Action> {
        sketch.iter().map(|(kind, position)| &self.0[kind][*position]).collect()
    }

    /// Every outline of at most this likely size. With `has_base`, the user's own rules may be the base case.
    pub fn outlines(&self, size: usize, has_base: bool) -> Vec<Outline> {
        let (mut outlines, mut next) = (vec![Outline::default()], 0);
        while let Some(Outline(kinds)) = outlines.get(next).cloned() {
            let is_open =
                |kind: &&Kind| kinds.last() <= Some(kind) && (has_base || !kinds.is_empty() || !kind.is_recursive);
            let longer = self.0.keys().filter(is_open).map(|&kind| Outline([&kinds[..], &[kind]].concat()));
            outlines.extend(longer.filter(|outline| outline.likely_size() <= size && outline.is_allowed()));
            next += 1;
        }
        outlines.split_off(1)
    }
}

impl Outline {
    fn bases(&self) -> &[Kind] {
        &self.0[..self.0.partition_point(|kind| !kind.is_recursive)]
    }

    fn is_allowed(&self) -> bool {
        let (bases, recursive) = (self.bases(), self.0.len() - self.bases().len());
        let are_small = recursive == 0 || bases.iter().all(|base| base.size <= MAX_BASE_SIZE);
        bases.len() <= MAX_BASES && recursive <= MAX_RECURSIVE && self.0.len() <= MAX_CLAUSES && are_small
    }

    /// The size of its shortest likely program. Where clauses compete, each needs a guard.
    pub fn likely_size(&self) -> usize {
        let guards = [self.bases().len(), self.0.len() - self.bases().len()].into_iter().filter(|&count| count > 1);
        self.0.iter().map(|kind| 1 + kind.size).chain(guards).sum()
    }

    pub fn is_recursive(&self) -> bool {
        self.bases().len() < self.0.len()
    }

    /// An upper bound on the number of its sketches.
    pub fn count(&self, actions: &Actions) -> u64 {
        self.0.iter().map(|kind| actions.0[kind].len() as u64).fold(1, u64::saturating_mul)
    }

    /// One action may appear twice, since it can take different guards.
    pub fn sketches(&self, actions: &Actions) -> impl Iterator<Item = Sketch> + use<> {
        let choices = self.0.iter().map(|&kind| std::iter::repeat(kind).zip(0..actions.0[&kind].len()));
        choices.multi_cartesian_product().filter(|sketch| sketch.is_sorted())
    }
}
