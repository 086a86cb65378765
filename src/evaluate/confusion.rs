//! The confusion matrix, and the figures that follow from it.

use std::iter::Sum;

use crate::prove::Covered;

/// Each figure is `None` where the examples leave it undefined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    pub true_positives: usize,
    pub false_negatives: usize,
    pub false_positives: usize,
    pub true_negatives: usize,
    /// Examples whose proof did not end. They are counted above as not covered.
    pub unknown: usize,
}

pub(super) fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Confusion {
    pub fn new(positives: &Covered, negatives: &Covered) -> Confusion {
        Confusion {
            true_positives: positives.count(),
            false_negatives: positives.proved.len() - positives.count(),
            false_positives: negatives.count(),
            true_negatives: negatives.proved.len() - negatives.count(),
            unknown: positives.unknown.count_ones(..) + negatives.unknown.count_ones(..),
        }
    }

    pub fn positives(&self) -> usize {
        self.true_positives + self.false_negatives
    }

    pub fn negatives(&self) -> usize {
        self.false_positives + self.true_negatives
    }

    pub fn accuracy(&self) -> Option<f64> {
        share(self.true_positives + self.true_negatives, self.positives() + self.negatives())
    }

    /// With no negatives to get wrong it would always be 1, so it is `None`.
    pub fn precision(&self) -> Option<f64> {
        share(self.true_positives, self.true_positives + self.false_positives).filter(|_| self.negatives() > 0)
    }

    pub fn recall(&self) -> Option<f64> {
        share(self.true_positives, self.positives())
    }

    pub fn f1(&self) -> Option<f64> {
        let claimed = self.true_positives + self.false_positives;
        share(2 * self.true_positives, self.positives() + claimed).filter(|_| self.negatives() > 0)
    }

    /// The Matthews correlation. It is 0 for a theory that covers every example, or none.
    pub fn mcc(&self) -> Option<f64> {
        let [tp, fn_, fp, tn] =
            [self.true_positives, self.false_negatives, self.false_positives, self.true_negatives].map(|n| n as f64);
        let spread = ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt();
        let correlation = if spread > 0.0 { (tp * tn - fp * fn_) / spread } else { 0.0 };
        (self.positives() > 0 && self.negatives() > 0).then_some(correlation)
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Confusion>>(parts: I) -> Confusion {
        parts.fold(Confusion::default(), |a, b| Confusion {
            true_positives: a.true_positives + b.true_positives,
            false_negatives: a.false_negatives + b.false_negatives,
            false_positives: a.false_positives + b.false_positives,
            true_negatives: a.true_negatives + b.true_negatives,
            unknown: a.unknown + b.unknown,
        })
    }
}
