//! Keeps the cheapest chain for each outcome on the sample, and says what it promises.

use super::Scout;
use super::column::{Chain, Mask};
use crate::learn::engine::Mass;
use crate::learn::language::Literal;
use itertools::Itertools;

impl Scout<'_> {
    pub(super) fn propose(&mut self, mask: Mask, chain: &Chain, last: impl FnOnce() -> Literal) {
        // A single literal is measured exactly elsewhere.
        if chain.is_empty()
            || !(self.gains(mask) || self.splits(mask, chain.len() + 1))
            || self.chains.get(&mask).is_some_and(|(_, known)| known.len() <= chain.len())
        {
            return;
        }
        let literals = chain.iter().map(|&step| self.steps[step as usize].clone()).chain([last()]).collect_vec();
        let bits = literals.iter().map(|literal| self.engine.language.bits(literal, &self.types[..self.given])).sum();
        if self.chains.get(&mask).is_none_or(|&(known, _)| bits < known) {
            self.chains.insert(mask, (bits, literals));
        }
    }

    /// The shares of the sample's positives and negatives that `mask` holds.
    pub(super) fn shares(&self, mask: Mask, smoothing: f64) -> (f64, f64) {
        let (positives, kept) =
            (f64::from(self.positives.count_ones()), f64::from((mask & self.positives).count_ones()));
        (
            kept / positives,
            (f64::from(mask.count_ones()) - kept + smoothing) / (self.examples.len() as f64 - positives + smoothing),
        )
    }

    pub(super) fn gains(&self, mask: Mask) -> bool {
        let (positives, negatives) = self.shares(mask, 0.0);
        positives > negatives
    }

    pub(super) fn splits(&self, mask: Mask, length: usize) -> bool {
        let (positives, negatives) = self.shares(mask, 0.0);
        self.keeps_splits && length <= 2 && positives >= 0.08 && negatives <= 0.75
    }

    /// Allows for the luck of a small sample, by assuming a negative or two that it did not show.
    pub(super) fn promise(&self, mask: Mask, bits: f64) -> f64 {
        let unseen = 1.0 - self.examples.len() as f64 / (self.mass.p + self.mass.n);
        let (positives, negatives) = self.shares(mask, 1.5 * unseen);
        self.aim.promise(Mass { p: self.mass.p * positives, n: self.mass.n * negatives }, bits)
    }
}
