//! Deals the examples of all targets into folds.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::data::{Pred, Relation, Term};
use crate::learn::Examples;
use crate::problem::{ClassPlaces, Row};

/// Examples about one subject are in one fold, whatever their target. So neither a repeated example nor another
/// target's label gives an answer away.
pub(super) struct Split {
    pub targets: Vec<(Pred, Examples)>,
    folds: FxHashMap<Row, usize>,
}

/// What one example says of its subject.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stratum {
    target: usize,
    is_negative: bool,
    class: Term,
}

impl Split {
    /// Subjects with the same labels and classes are dealt round the folds. The examples' order does not matter.
    pub fn new(targets: Vec<(Pred, Examples)>, count: usize, seed: u64) -> Split {
        let mut strata = FxHashMap::<Row, Vec<Stratum>>::default();
        for (target, (_, examples)) in targets.iter().enumerate() {
            let places = &examples.class_places;
            for (rows, is_negative) in [(&examples.positives, false), (&examples.negatives, true)] {
                for row in rows.rows() {
                    let stratum = Stratum { target, is_negative, class: places.class(row) };
                    strata.entry(places.subject(row)).or_default().push(stratum);
                }
            }
        }
        for own in strata.values_mut() {
            own.sort_unstable();
            own.dedup();
        }
        let mut subjects = strata.into_iter().sorted_unstable().collect_vec();
        fastrand::Rng::with_seed(seed).shuffle(&mut subjects);
        subjects.sort_by(|(_, a), (_, b)| a.cmp(b));
        let folds = subjects.into_iter().map(|(subject, _)| subject).zip((0..count).cycle()).collect();
        Split { targets, folds }
    }

    /// The positives and the negatives outside the fold.
    pub fn training(&self, examples: &Examples, fold: usize) -> [Relation; 2] {
        self.part(examples, |own| own != fold)
    }

    pub fn held_out(&self, examples: &Examples, fold: usize) -> Examples {
        let [positives, negatives] = self.part(examples, |own| own == fold).map(Arc::new);
        Examples { positives, negatives, is_held_out: true, ..examples.clone() }
    }

    fn part(&self, examples: &Examples, is_wanted: impl Fn(usize) -> bool) -> [Relation; 2] {
        [&examples.positives, &examples.negatives].map(|rows| {
            let kept = rows.rows().filter(|row| is_wanted(self.folds[&examples.class_places.subject(row)]));
            Relation::from_rows(rows.arity(), kept)
        })
    }
}
