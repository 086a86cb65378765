//! One shape of head, and the examples that have it.

use std::sync::Arc;

use itertools::Itertools;

use super::Examples;
use crate::data::{Goal, OrderedMap, Pattern, Relation, Term};
use crate::problem::{ClassPlaces, Mode, Sign, Slot};

/// A head mode with a constant chosen for each `#`. Rules are learned for one case at a time.
#[derive(Clone)]
pub(in crate::learn) struct Case {
    /// Its variable `i` is slot `i`.
    pub head: Goal,
    pub slots: Vec<Slot>,
    /// The examples as the values of those variables.
    pub positives: Arc<Relation>,
    pub negatives: Arc<Relation>,
}

impl Case {
    pub fn new(head: Goal, slots: Vec<Slot>, examples: &Examples) -> Case {
        let (places, mut negatives) = (&examples.class_places, examples.negatives.clone());
        let class: Option<Vec<Term>> = places.iter().map(|&place| head.args[place].as_ground()).collect();
        if let Some(class) = class.filter(|_| examples.has_classes()) {
            let asked = examples.positives.rows().map(|row| (row, places.with_values(row, &class)));
            let mut all = examples.clone();
            all.add_negatives(asked.filter(|(row, asked)| **row != **asked).map(|(_, asked)| asked).collect());
            negatives = all.negatives;
        }
        Case { positives: examples.positives.matching(&head), negatives: negatives.matching(&head), head, slots }
    }

    /// The heads that `mode` has among `positives`, the rarest first, and their slots.
    pub fn heads(mode: &Mode, positives: &Arc<Relation>) -> (Vec<Goal>, Vec<Slot>) {
        let (constants, variables): (Vec<usize>, Vec<usize>) =
            (0..mode.slots.len()).partition(|&slot| mode.slots[slot].sign == Sign::Constant);
        let mut classes = OrderedMap::<Vec<Term>, usize>::default();
        for row in positives.matching(&mode.template).rows() {
            *classes.entry(constants.iter().map(|&slot| row[slot]).collect()).or_default() += 1;
        }
        classes.sort_by_cached_key(|_, &count| count);
        let head = |class: &Vec<Term>| {
            mode.template.substitute(&mut |slot| match constants.binary_search(&slot) {
                Ok(at) => Pattern::Ground(class[at]),
                Err(constants_before) => Pattern::Var(slot - constants_before),
            })
        };
        (classes.keys().map(head).collect(), variables.iter().map(|&slot| mode.slots[slot]).collect_vec())
    }

    /// The example that a row stands for.
    pub fn example(&self, row: &[Term]) -> Goal {
        self.head.substitute(&mut |slot| Pattern::Ground(row[slot]))
    }
}
