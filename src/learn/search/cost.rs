//! What rules are worth, in bits.
//!
//! A theory's length is that of its rules plus that of the labels given its predictions. The
//! shortest theory wins, which is how one set of defaults serves clean and noisy data.

use crate::learn::engine::{Bits, Mass, Orders, Window};
use crate::problem::Settings;

/// Many bodies mean the same, so counting their literals' bits overstates their length.
const RULE_WEIGHT: f64 = 0.5;
/// Added to each pure rule in ranking them, to favour a wide rule over a very short one.
const PURE_RULE_BITS: f64 = 24.0;
/// Added to each rule of a theory with mistakes: of all the rules that were tried, some fit the noise.
const DOUBT_BITS: f64 = 6.0;
/// Labels that take fewer bits than this make rules cheaper.
const FEW_LABEL_BITS: f64 = 16.0;
/// The odds on data being free of noise: a theory without mistakes may be this much longer.
pub(super) const PERFECTION_BITS: f64 = 8.0;

/// A theory without mistakes and with no more body literals than this wins however few the examples.
pub(super) const SHORT_THEORY: usize = 7;
/// More than such a theory takes.
pub(super) const SHORT_THEORY_BITS: f64 = 64.0;

/// The bits that tell `mass`'s positives from its negatives.
fn label_bits(mass: Mass) -> f64 {
    let term = |count: f64| if count > 0.0 { count * count.log2() } else { 0.0 };
    term(mass.p + mass.n) - term(mass.p) - term(mass.n)
}

/// Quinlan's gain: `kept` positives, times the bits that each gains in going from `before` to `after`.
pub(in crate::learn) fn information_gain(kept: f64, before: Mass, after: Mass) -> f64 {
    let precision = |mass: Mass| mass.p / (mass.p + mass.n);
    if after.p > 0.0 { kept * (precision(after) / precision(before)).log2() } else { 0.0 }
}

/// The length of a theory that covers `covered` with rules of `rule_length`.
///
/// The labels are priced by the theory's Matthews correlation, as if it predicted as many positives
/// as there are. Their plain entropy would reward lumping many negatives in with a few positives.
pub(super) fn theory_length(window: &Window, covered: Mass, rule_length: f64) -> f64 {
    let (total, correlation) = (window.total, correlation(window.total, covered).max(0.0));
    let wrong = total.p * total.n / (total.p + total.n).max(1.0) * (1.0 - correlation).max(0.0);
    let labels = label_bits(Mass { p: total.p - wrong, n: wrong }) + label_bits(Mass { p: wrong, n: total.n - wrong });
    labels / window.scale + rule_length - if is_perfect(window, covered) { PERFECTION_BITS } else { 0.0 }
}

/// What a theory's `rules` take beyond their literals, given what it covers.
pub(super) fn doubt_bits(window: &Window, covered: Mass, rules: usize) -> f64 {
    if is_perfect(window, covered) { 0.0 } else { DOUBT_BITS * rules as f64 }
}

/// The Matthews correlation of predicting `covered` to be positive.
pub(super) fn correlation(total: Mass, covered: Mass) -> f64 {
    let missed = total - covered;
    let spread = ((covered.p + covered.n) * (missed.p + missed.n) * total.p * total.n).sqrt();
    if spread > 0.0 { (covered.p * missed.n - covered.n * missed.p) / spread } else { 0.0 }
}

/// What one bit of a rule weighs against one bit of the labels. A handful of examples could pay for no rule at all.
pub(super) fn usual_weight(window: &Window) -> f64 {
    RULE_WEIGHT * (label_bits(window.total) / FEW_LABEL_BITS).clamp(0.25, 1.0)
}

pub(super) fn is_perfect(window: &Window, covered: Mass) -> bool {
    window.total.p - covered.p < 0.5 && covered.n < 0.5
}

/// Whether the settings allow a rule that covers `mass`.
pub(super) fn is_allowed(settings: &Settings, mass: Mass) -> bool {
    mass.p >= settings.min_positives as f64
        && settings.noise.is_none_or(|noise| mass.n <= noise as f64)
        && settings.min_precision.is_none_or(|least| mass.p >= least * (mass.p + mass.n))
}

/// How the next rule is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::learn) enum Pick {
    /// Of the rules that cover no negative, the one with the most positives for each bit.
    Pure,
    /// A wide rule, with a steep price on negatives.
    Precise,
    /// The rule that shortens the theory most.
    Shortest,
}

/// The rule that is wanted next, given the others.
pub(in crate::learn) struct Aim<'a> {
    window: &'a Window,
    pub pick: Pick,
    /// The examples that the other rules leave uncovered.
    pub live: Bits,
    pub total: Mass,
    /// The orders in which the other rules' recursion descends.
    pub orders: Orders,
    /// What covering one positive saves, on average.
    bits_per_positive: f64,
    length_before: f64,
    weight: f64,
}

impl<'a> Aim<'a> {
    pub fn new(window: &'a Window, pick: Pick, live: Bits, orders: Orders, weight: f64) -> Aim<'a> {
        let total = window.mass(&live);
        let bits_per_positive = label_bits(Mass { n: total.n.max(1.0), ..total }) / total.p.max(1.0) / window.scale;
        let length_before = theory_length(window, window.total - total, 0.0);
        Aim { window, pick, live, total, orders, bits_per_positive, length_before, weight }
    }

    /// How near to a good rule a body is, by information gain.
    #[inline]
    pub fn promise(&self, mass: Mass, bits: f64) -> f64 {
        let most = information_gain(1.0, self.total, Mass { p: 1.0, n: 0.0 }).max(1e-9);
        self.bits_per_positive * information_gain(mass.p, self.total, mass) / most - self.weight * bits
    }

    #[inline]
    pub fn worth(&self, pick: Pick, mass: Mass, bits: f64) -> f64 {
        let saved = match pick {
            Pick::Pure => {
                let can_pay = self.bits_per_positive * mass.p * self.window.scale + PERFECTION_BITS
                    > self.weight * bits
                    || self.window.total.p <= SHORT_THEORY as f64;
                return if mass.n == 0.0 && can_pay { mass.p / (bits + PURE_RULE_BITS) } else { f64::NEG_INFINITY };
            }
            Pick::Precise => {
                let prior = self.total.p / (self.total.p + self.total.n.max(1.0));
                let precision = (mass.p + prior * self.window.scale) / (mass.p + mass.n + self.window.scale);
                self.bits_per_positive * mass.p * ((precision - prior) / (1.0 - prior)).max(0.0).powi(3)
            }
            Pick::Shortest => {
                let covered = self.window.total - self.total + mass;
                self.length_before
                    - theory_length(self.window, covered, self.weight * doubt_bits(self.window, covered, 1))
            }
        };
        saved - self.weight * bits
    }
}
