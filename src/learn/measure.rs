//! What a theory is worth: the bits that it takes to write its rules, and then the labels given what it predicts.
//!
//! The shortest theory wins, whoever proposed it. That is how one set of defaults serves clean and noisy data.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub};

use super::tuning::{DOUBT_BITS, FEW_LABEL_BITS, FEW_POSITIVES, LEAST_PRICE_SHARE, NOISE_BITS, RULE_PRICE};
use crate::problem::Settings;

/// The total weight of some positives, and of some negatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Mass {
    pub positive: f64,
    pub negative: f64,
}

/// What some rules take to write.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub bits: f64,
    pub rules: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Measure {
    /// All the examples.
    pub total: Mass,
    /// How many examples each one that was looked at stands for. A sample is only so much evidence.
    pub scale: f64,
    /// What one bit of a rule weighs against one bit of the labels.
    pub price: f64,
}

impl Measure {
    pub fn new(total: Mass) -> Measure {
        let price = RULE_PRICE * (total.label_bits() / FEW_LABEL_BITS).clamp(LEAST_PRICE_SHARE, 1.0);
        Measure { total, scale: 1.0, price }
    }

    /// The length of a theory that covers `covered`.
    #[inline]
    pub fn length(&self, covered: Mass, size: Size) -> f64 {
        if self.is_exact(covered) {
            return self.price * size.bits;
        }
        self.noise_bits() + self.label_bits(covered) / self.scale + self.price * (size.bits + DOUBT_BITS * size.rules)
    }

    /// What the positives' outputs add, where the examples look like a function with so many `values`. Each is picked
    /// from among the theory's answers, which takes `ambiguity` in all, or else from among all the values.
    pub fn output_bits(&self, covered: Mass, ambiguity: f64, values: usize) -> f64 {
        let unexplained = (self.total - covered).positive * (values as f64).log2();
        let is_no_function = ambiguity > 0.0 && self.is_exact(covered);
        unexplained + ambiguity + if is_no_function { self.noise_bits() } else { 0.0 }
    }

    /// What it takes to say that some labels are wrong. People check the few examples that they write by hand.
    pub fn noise_bits(&self) -> f64 {
        NOISE_BITS * (1.0 + 4.0 * FEW_POSITIVES / (FEW_POSITIVES + self.total.positive))
    }

    /// The bits of the labels given the predictions. They are priced by the correlation, as if the theory predicted
    /// as many positives as there are. Plain entropy would reward lumping many negatives in with a few positives.
    pub fn label_bits(&self, covered: Mass) -> f64 {
        let Mass { positive, negative } = self.total;
        let by_chance = positive * negative / self.total.total().max(1.0);
        let wrong = by_chance * (1.0 - self.correlation(covered).clamp(0.0, 1.0));
        let predicted = Mass { positive: positive - wrong, negative: wrong };
        predicted.label_bits() + (self.total - predicted).label_bits()
    }

    /// The Matthews correlation of predicting `covered` to be positive.
    pub fn correlation(&self, covered: Mass) -> f64 {
        let missed = self.total - covered;
        let spread = (covered.total() * missed.total() * self.total.positive * self.total.negative).sqrt();
        let agreement = covered.positive * missed.negative - covered.negative * missed.positive;
        if spread > 0.0 { agreement / spread } else { 0.0 }
    }

    pub fn is_exact(&self, covered: Mass) -> bool {
        self.total.positive - covered.positive < 0.5 && covered.negative < 0.5
    }
}

impl Size {
    /// A rule that few positives support could be any of very many, so its bits count up to twice.
    pub fn of_rule(bits: f64, covered: Mass) -> Size {
        Size { bits: bits * (1.0 + 1.0 / covered.positive.max(1.0)), rules: 1.0 }
    }
}

impl Mass {
    pub fn total(self) -> f64 {
        self.positive + self.negative
    }

    pub fn precision(self) -> f64 {
        self.positive / self.total()
    }

    pub fn without_negatives(self) -> Mass {
        Mass { negative: 0.0, ..self }
    }

    /// The bits that tell its positives from its negatives.
    pub fn label_bits(self) -> f64 {
        choice_bits(self.total(), self.positive)
    }

    /// Whether the settings allow a rule that covers this much.
    pub fn is_allowed(self, settings: &Settings) -> bool {
        self.positive >= settings.min_positives as f64
            && settings.noise.is_none_or(|noise| self.negative <= noise as f64)
            && settings.min_precision.is_none_or(|least| self.precision() >= least)
    }
}

/// About the bits that it takes to name `chosen` things among `all`.
pub(super) fn choice_bits(all: f64, chosen: f64) -> f64 {
    let term = |count: f64| if count > 0.0 { count * count.log2() } else { 0.0 };
    term(all) - term(chosen) - term(all - chosen)
}

/// Quinlan's gain: `kept` positives, times the bits that each gains in going from `before` to `after`.
pub(super) fn information_gain(kept: f64, before: Mass, after: Mass) -> f64 {
    if after.positive > 0.0 { kept * (after.precision() / before.precision()).log2() } else { 0.0 }
}

impl Add for Mass {
    type Output = Mass;
    fn add(self, other: Mass) -> Mass {
        Mass { positive: self.positive + other.positive, negative: self.negative + other.negative }
    }
}

impl AddAssign for Mass {
    fn add_assign(&mut self, other: Mass) {
        *self = *self + other;
    }
}

impl Sub for Mass {
    type Output = Mass;
    fn sub(self, other: Mass) -> Mass {
        Mass {
            positive: (self.positive - other.positive).max(0.0),
            negative: (self.negative - other.negative).max(0.0),
        }
    }
}

impl Mul<f64> for Mass {
    type Output = Mass;
    fn mul(self, factor: f64) -> Mass {
        Mass { positive: self.positive * factor, negative: self.negative * factor }
    }
}

impl Sum for Mass {
    fn sum<I: Iterator<Item = Mass>>(masses: I) -> Mass {
        masses.fold(Mass::default(), Mass::add)
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Size>>(sizes: I) -> Size {
        sizes.fold(Size::default(), |a, b| Size { bits: a.bits + b.bits, rules: a.rules + b.rules })
    }
}
