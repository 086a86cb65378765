//! Clauses without their conditions, and sets of them. A sketch becomes a program when its skeletons get guards.

use std::collections::BTreeMap;

use itertools::Itertools;
use smallvec::SmallVec;

use super::caller::Caller;
use super::values::{CallId, Calls, Values, union};
use crate::learn::tuning::programs::{MAX_BASE_CALLS, MAX_BASES, MAX_CLAUSES, MAX_RECURSIONS};

/// What a clause calls, and what it returns.
pub(super) struct Skeleton {
    /// The node for each of the head's outputs.
    pub results: SmallVec<[usize; 2]>,
    pub calls: Calls,
    /// The same calls in three stages: those that need no recursive call, the recursive ones, and the rest.
    pub before: Calls,
    pub recursions: Calls,
    pub after: Calls,
    /// The nodes that the calls give values to.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Shape {
    pub is_recursive: bool,
    pub calls: usize,
    pub level: usize,
}

#[derive(Default)]
pub(super) struct Skeletons(BTreeMap<Shape, Vec<Skeleton>>);

/// Each skeleton's shape, and its position among those of that shape.
pub(super) type Sketch = Vec<(Shape, usize)>;

/// The shapes of a sketch's skeletons, in order, so that base cases come first.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Outline(pub Vec<Shape>);

impl Skeletons {
    /// Adds the skeletons of the values' highest level.
    pub fn grow(&mut self, values: &Values, caller: &mut Caller) {
        for results in result_tuples(values, caller) {
            self.add(&results, values.needs_of_all(&results), values);
        }
        // These make a call that no result needs: any call of a test, or one that a condition reads.
        let recursions = values.calls.iter().filter(|call| call.is_recursive).collect_vec();
        let is_test = caller.direction.outputs.is_empty();
        let extends =
            |shape: &Shape| shape.level < values.top() && (is_test || (!shape.is_recursive && shape.calls <= 2));
        let mut found = Vec::new();
        for smaller in self.0.iter().filter(|(shape, _)| extends(shape)).flat_map(|(_, skeletons)| skeletons) {
            if smaller.recursions.len() == MAX_RECURSIONS || caller.is_spent() {
                continue;
            }
            for call in recursions.iter().filter(|call| smaller.recursions.last() < call.needs.last()) {
                caller.work += 1;
                let calls = union(&smaller.calls, &call.needs);
                if values.level(&calls) == values.top() {
                    found.push((smaller.results.clone(), calls));
                }
            }
        }
        for (results, calls) in found {
            self.add(&results, calls, values);
        }
    }

    fn add(&mut self, results: &[usize], calls: Calls, values: &Values) {
        let (recursions, others): (Calls, Calls) = calls.iter().copied().partition(|&id| values.call(id).is_recursive);
        if values.level(&calls) != values.top() || recursions.len() > MAX_RECURSIONS {
            return;
        }
        let (before, after) = others.into_iter().partition(|&id: &CallId| values.call(id).recursions.is_empty());
        let shape = Shape { is_recursive: !recursions.is_empty(), calls: calls.len(), level: values.top() };
        let nodes = values.outputs(&calls).collect();
        self.0.entry(shape).or_default().push(Skeleton {
            results: results.into(),
            calls,
            before,
            recursions,
            after,
            nodes,
        });
    }

    pub fn of_sketch(&self, sketch: &Sketch) -> Vec<&Skeleton> {
        sketch.iter().map(|(shape, position)| &self.0[shape][*position]).collect()
    }

    /// Every outline of at most this likely size. With `has_base`, the user's own rules may be the base case.
    pub fn outlines(&self, size: usize, has_base: bool) -> Vec<Outline> {
        let (mut outlines, mut next) = (vec![Outline::default()], 0);
        while let Some(Outline(shapes)) = outlines.get(next).cloned() {
            let may_follow = |shape: &&Shape| {
                shapes.last() <= Some(shape) && (has_base || !shapes.is_empty() || !shape.is_recursive)
            };
            let longer = self.0.keys().filter(may_follow).map(|&shape| Outline([&shapes[..], &[shape]].concat()));
            outlines.extend(longer.filter(|outline| outline.likely_size() <= size && outline.is_allowed()));
            next += 1;
        }
        outlines.split_off(1)
    }

    /// An upper bound on the number of an outline's sketches.
    pub fn count(&self, outline: &Outline) -> u64 {
        outline.0.iter().map(|shape| self.0[shape].len() as u64).fold(1, u64::saturating_mul)
    }

    /// One skeleton may appear twice, since it can take different guards.
    pub fn sketches(&self, outline: &Outline) -> impl Iterator<Item = Sketch> + use<> {
        let choices = outline.0.iter().map(|&shape| std::iter::repeat(shape).zip(0..self.0[&shape].len()));
        choices.multi_cartesian_product().filter(|sketch| sketch.is_sorted())
    }
}

impl Outline {
    pub fn is_recursive(&self) -> bool {
        self.bases().len() < self.0.len()
    }

    /// Its literals, the heads included.
    pub fn size(&self) -> usize {
        self.0.iter().map(|shape| 1 + shape.calls).sum()
    }

    /// The size of its shortest likely program. Where clauses compete, each needs a guard.
    pub fn likely_size(&self) -> usize {
        let rivals = [self.bases().len(), self.0.len() - self.bases().len()];
        self.size() + rivals.into_iter().filter(|&count| count > 1).sum::<usize>()
    }

    fn bases(&self) -> &[Shape] {
        &self.0[..self.0.partition_point(|shape| !shape.is_recursive)]
    }

    fn is_allowed(&self) -> bool {
        let has_small_bases = !self.is_recursive() || self.bases().iter().all(|base| base.calls <= MAX_BASE_CALLS);
        self.bases().len() <= MAX_BASES && self.0.len() <= MAX_CLAUSES && has_small_bases
    }
}

/// A node for each output, such that together they may be of the highest level.
fn result_tuples(values: &Values, caller: &mut Caller) -> Vec<Vec<usize>> {
    let types = caller.direction.outputs.iter().map(|&place| caller.language.head[place].ty).collect_vec();
    let fitting = values.distinct.iter().copied().filter(|&node| types.contains(&values.nodes[node].ty));
    match types.len() {
        0 => return vec![Vec::new()],
        1 => return fitting.map(|node| vec![node]).collect(),
        _ => {}
    }
    let mut tuples = Vec::new();
    for last in fitting {
        let partners = values.partners(last, values.top(), &mut caller.work);
        // `last` is the highest node of the tuple, and `first` is the first place that holds it.
        for first in (0..types.len()).take_while(|_| !caller.is_spent()) {
            let choices = |(place, &ty): (usize, _)| {
                let fits = |&node: &usize| {
                    values.nodes[node].ty == ty && (place > first || (node == last) == (place == first))
                };
                partners.iter().copied().filter(fits).collect_vec()
            };
            tuples.extend(types.iter().enumerate().map(choices).multi_cartesian_product());
        }
    }
    tuples
}
