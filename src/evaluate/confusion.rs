//! The confusion matrix, and the figures that follow from it.

use crate::learn::Figures;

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
    /// Of one rule, or with `None`, of the whole theory. The examples have no classes.
    pub fn new(figures: &Figures, rule: Option<usize>) -> Confusion {
        let (examples, covered) = (&figures.examples, figures.counts(rule));
        debug_assert!(!examples.has_classes());
        Confusion {
            true_positives: covered.positives,
            false_negatives: examples.positives.len() - covered.positives,
            false_positives: covered.negatives,
            true_negatives: examples.negatives.len() - covered.negatives,
            unknown: figures.unknown(rule),
        }
    }

    pub(super) fn add(&mut self, other: &Confusion) {
        self.true_positives += other.true_positives;
        self.false_negatives += other.false_negatives;
        self.false_positives += other.false_positives;
        self.true_negatives += other.true_negatives;
        self.unknown += other.unknown;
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
