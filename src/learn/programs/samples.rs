//! Made-up calls of the target, on which two expressions are compared.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::task::Task;
use crate::data::Term;

pub(super) const SAMPLES: usize = 32;
const EXAMPLES: usize = 8;

pub(super) struct Samples {
    /// For each input, its value in each sample.
    pub inputs: Vec<Vec<Term>>,
    /// For each output, values that a recursive call might return.
    results: Vec<Vec<Term>>,
}

impl Samples {
    /// The examples' own inputs, and mixtures of their parts.
    pub fn new(task: &Task) -> Samples {
        let mut rng = fastrand::Rng::with_seed(task.setup.program.problem().settings.seed);
        let within = |&place: &usize| task.values_within(place, EXAMPLES).into_iter().collect_vec();
        let column = |place: &usize| {
            let mut values = within(place);
            values.sort_by_cached_key(|value| value.magnitude());
            // The smallest values are the likeliest to tell two expressions apart, so they come up more often.
            let drawn =
                (0..).map(|draw| values[rng.usize(..values.len().min(if draw % 4 == 0 { 3 } else { usize::MAX }))]);
            task.positives.rows().take(EXAMPLES).map(|row| row[*place]).chain(drawn).take(SAMPLES).collect()
        };
        Samples { inputs: task.inputs.iter().map(column).collect(), results: task.outputs.iter().map(within).collect() }
    }

    /// Stands in for the program that is not known yet. Recursive calls that are different get unrelated results.
    pub fn result(&self, output: usize, call: usize, sample: usize) -> Term {
        self.results[output][pick(self.results[output].len(), (output, call, sample))]
    }
}

/// An arbitrary number below `count` that is the same in every run.
pub(super) fn pick(count: usize, key: impl std::hash::Hash) -> usize {
    fastrand::Rng::with_seed(FxBuildHasher.hash_one(key)).usize(..count)
}
