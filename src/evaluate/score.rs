//! A whole theory's confusion matrix, of either kind.

use super::{ClassMatrix, Confusion};
use crate::learn::{Counts, Figures, Totals};
use crate::problem::ClassPlaces;

/// Each figure is `None` where the examples leave it undefined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Score {
    Labelled(Confusion),
    /// Its precision, recall and F1 are means over the classes.
    Classes(ClassMatrix),
}

impl Score {
    pub fn new(figures: &Figures) -> Score {
        let Some(decisions) = &figures.decisions else { return Score::Labelled(Confusion::new(figures, None)) };
        let examples = &figures.examples;
        let actual = examples.positives.rows().map(|row| examples.class_places.class(row));
        Score::Classes(ClassMatrix::new(actual.zip(decisions.classes.iter().copied()), figures.unknown(None)))
    }

    /// With other examples of the same target.
    pub(super) fn plus(mut self, other: &Score) -> Score {
        match (&mut self, other) {
            (Score::Labelled(own), Score::Labelled(other)) => own.add(other),
            (Score::Classes(own), Score::Classes(other)) => own.add(other),
            _ => unreachable!("a target has classes in every fold, or in none"),
        }
        self
    }

    pub fn classes(&self) -> Option<&ClassMatrix> {
        match self {
            Score::Labelled(_) => None,
            Score::Classes(matrix) => Some(matrix),
        }
    }

    pub fn counts(&self) -> Counts {
        match self {
            Score::Labelled(matrix) => Counts { positives: matrix.true_positives, negatives: matrix.false_positives },
            Score::Classes(matrix) => matrix.counts(),
        }
    }

    pub fn totals(&self) -> Totals {
        match self {
            Score::Labelled(matrix) => {
                Totals::Labelled { positives: matrix.positives(), negatives: matrix.negatives() }
            }
            Score::Classes(matrix) => Totals::Rows(matrix.total()),
        }
    }

    pub fn unknown(&self) -> usize {
        match self {
            Score::Labelled(matrix) => matrix.unknown,
            Score::Classes(matrix) => matrix.unknown,
        }
    }

    pub fn accuracy(&self) -> Option<f64> {
        match self {
            Score::Labelled(matrix) => matrix.accuracy(),
            Score::Classes(matrix) => matrix.accuracy(),
        }
    }

    pub fn mcc(&self) -> Option<f64> {
        match self {
            Score::Labelled(matrix) => matrix.mcc(),
            Score::Classes(matrix) => matrix.mcc(),
        }
    }

    pub fn precision(&self) -> Option<f64> {
        self.mean(Confusion::precision)
    }

    pub fn recall(&self) -> Option<f64> {
        self.mean(Confusion::recall)
    }

    pub fn f1(&self) -> Option<f64> {
        self.mean(Confusion::f1)
    }

    fn mean(&self, figure: fn(&Confusion) -> Option<f64>) -> Option<f64> {
        match self {
            Score::Labelled(matrix) => figure(matrix),
            Score::Classes(matrix) => matrix.mean(figure),
        }
    }
}

/// The share of what a rule claims that is right.
pub fn rule_precision(figures: &Figures, rule: usize) -> Option<f64> {
    if !figures.examples.has_classes() {
        return Confusion::new(figures, Some(rule)).precision();
    }
    let Counts { positives: right, negatives: wrong } = figures.counts(Some(rule));
    super::confusion::share(right, right + wrong)
}
