//! The examples that other rules leave, and the heuristics that steer the search for one more rule.
//!
//! They only decide what is proposed. The measure chooses among the proposals.

use super::Candidate;
use crate::learn::cover::{Bits, Orders, Window};
use crate::learn::measure::{Mass, Measure, Size, information_gain};
use crate::learn::tuning::{PRECISION_POWER, WIDTH_BITS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// Of the rules that cover no negative, the one with the most positives for each bit.
    Consistent,
    /// A wide rule, with a steep price on negatives.
    Precise,
    /// The rule that shortens the theory most.
    Shortest,
}

pub struct Remainder<'a> {
    window: &'a Window,
    measure: Measure,
    pub heuristic: Heuristic,
    pub examples: Bits,
    pub total: Mass,
    /// The orders in which the other rules' recursion descends.
    pub orders: Orders,
    /// What covering one positive saves, on average.
    bits_per_positive: f64,
    length_before: f64,
}

impl<'a> Remainder<'a> {
    pub fn new(window: &'a Window, measure: Measure, heuristic: Heuristic, examples: Bits, orders: Orders) -> Self {
        let total = window.mass(&examples);
        let label_bits = Mass { negative: total.negative.max(1.0), ..total }.label_bits();
        let bits_per_positive = label_bits / total.positive.max(1.0) / measure.scale;
        let length_before = measure.length(window.total - total, Size::default());
        Remainder { window, measure, heuristic, examples, total, orders, bits_per_positive, length_before }
    }

    /// How near to a good rule a body is, by information gain.
    #[inline]
    pub fn promise(&self, mass: Mass, bits: f64) -> f64 {
        let most = (-self.total.precision().log2()).max(1e-9);
        self.bits_per_positive * information_gain(mass.positive, self.total, mass) / most - self.measure.price * bits
    }

    pub fn mass_of(&self, covered: &Bits) -> Mass {
        self.window.mass_of_both(covered, &self.examples)
    }

    pub fn worth_of(&self, rule: &Candidate) -> f64 {
        self.worth(self.mass_of(&rule.cover.examples), rule.bits)
    }

    #[inline]
    pub fn worth(&self, mass: Mass, bits: f64) -> f64 {
        self.worth_by(self.heuristic, mass, bits)
    }

    /// What a rule of so many bits is worth, if it covers `mass` of the remainder.
    #[inline]
    pub fn worth_by(&self, heuristic: Heuristic, mass: Mass, bits: f64) -> f64 {
        let Measure { scale, price, .. } = self.measure;
        match heuristic {
            Heuristic::Consistent => {
                let at_most = self.bits_per_positive * mass.positive * scale + self.measure.noise_bits();
                let is_usable = mass.negative == 0.0 && at_most > price * bits;
                if is_usable { mass.positive / (bits + WIDTH_BITS) } else { f64::NEG_INFINITY }
            }
            Heuristic::Precise => {
                let prior = self.total.positive / (self.total.positive + self.total.negative.max(1.0));
                let precision = (mass.positive + prior * scale) / (mass.total() + scale);
                let lift = ((precision - prior) / (1.0 - prior)).max(0.0);
                self.bits_per_positive * mass.positive * lift.powi(PRECISION_POWER) - price * bits
            }
            Heuristic::Shortest => {
                let covered = self.window.total - self.total + mass;
                self.length_before - self.measure.length(covered, Size { bits, rules: 1.0 })
            }
        }
    }
}
