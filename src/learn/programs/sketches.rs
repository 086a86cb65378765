//! Sets of actions, in order of size. A sketch becomes a program when its actions get their guards.

use itertools::Itertools;

use super::actions::{Action, Actions};

const MAX_BASES: usize = 2;
const MAX_RECURSIVE: usize = 3;
const MAX_CLAUSES: usize = 4;
/// Beside recursion, a base case computes its result in at most this many calls.
const MAX_BASE_SIZE: usize = 3;

/// Where an action is in [`Actions`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    is_recursive: bool,
    size: usize,
}

pub(super) type Sketch = Vec<(Kind, usize)>;

/// The kind of each action of a sketch, base cases first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Outline(pub Vec<Kind>);

impl Actions {
    fn of_kind(&self, kind: Kind) -> &[Action] {
        &self.0[kind.size][usize::from(kind.is_recursive)]
    }

    pub fn resolve(&self, sketch: &Sketch) -> Vec<&Action> {
        sketch.iter().map(|&(kind, position)| &self.of_kind(kind)[position]).collect()
    }

    /// Every outline that these actions can fill. With `has_base`, the user's own rules may be the base case.
    pub fn outlines(&self, has_base: bool) -> Vec<Outline> {
        let choose = |is_recursive: bool, most: usize| {
            let kinds = (0..self.0.len())
                .map(|size| Kind { is_recursive, size })
                .filter(|&kind| !self.of_kind(kind).is_empty())
                .collect_vec();
            (0..=most)
                .flat_map(|count| kinds.iter().copied().combinations_with_replacement(count).collect_vec())
                .collect_vec()
        };
        let pairs = choose(false, MAX_BASES).into_iter().cartesian_product(choose(true, MAX_RECURSIVE));
        let is_allowed = |(bases, recursive): &(Vec<Kind>, Vec<Kind>)| match recursive.len() {
            0 => !bases.is_empty(),
            count => {
                (has_base || !bases.is_empty())
                    && bases.len() + count <= MAX_CLAUSES
                    && bases.iter().all(|base| base.size <= MAX_BASE_SIZE)
            }
        };
        pairs.filter(is_allowed).map(|(bases, recursive)| Outline([bases, recursive].concat())).collect()
    }
}

impl Outline {
    /// The size of its shortest likely program. Where two clauses compete, each needs a guard.
    pub fn likely_size(&self) -> usize {
        let recursive = self.0.iter().filter(|kind| kind.is_recursive).count();
        let guards = |count: usize| if count > 1 { count } else { 0 };
        self.0.iter().map(|kind| 1 + kind.size).sum::<usize>() + guards(recursive) + guards(self.0.len() - recursive)
    }

    pub fn is_recursive(&self) -> bool {
        self.0.iter().any(|kind| kind.is_recursive)
    }

    /// An upper bound on the number of its sketches.
    pub fn count(&self, actions: &Actions) -> u64 {
        self.0.iter().map(|&kind| actions.of_kind(kind).len() as u64).fold(1, u64::saturating_mul)
    }

    /// One action may appear twice, since it can take different guards.
    pub fn sketches(&self, actions: &Actions) -> impl Iterator<Item = Sketch> {
        let choices = self.0.iter().map(|&kind| (0..actions.of_kind(kind).len()).map(move |position| (kind, position)));
        choices
            .multi_cartesian_product()
            .filter(|sketch| sketch.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 <= pair[1].1))
    }
}
