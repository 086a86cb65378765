//! Keeps the cheapest chain for each outcome on the sample, and says what it promises.

use itertools::Itertools;

use super::Lookahead;
use super::column::{Mask, Path};
use crate::data::OrderedSet;
use crate::learn::conditions::Literal;
use crate::learn::measure::Mass;
use crate::learn::tuning::{Effort, PAIRED_NEGATIVES, PAIRED_POSITIVES, UNSEEN_NEGATIVES};

impl Lookahead<'_> {
    /// Notes that the literals of `path`, and then `last`, hold for the examples of `mask`.
    pub(super) fn note_chain(&mut self, mask: Mask, path: &Path, last: impl FnOnce() -> Literal) {
        // A single literal is run exactly elsewhere.
        let is_useful = !path.is_empty() && (self.gains(mask) || self.splits(mask, path.len() + 1));
        if !is_useful || self.chains.get(&mask).is_some_and(|(_, known)| known.len() <= path.len()) {
            return;
        }
        let chain = self.literals_of(path).cloned().chain([last()]).collect_vec();
        let bits =
            chain.iter().map(|literal| self.engine.language.literal_bits(literal, &self.types[..self.given])).sum();
        if self.chains.get(&mask).is_none_or(|&(known, _)| bits < known) {
            self.chains.insert(mask, (bits, chain));
        }
    }

    /// The most promising chains, and then short ones that may gain in a pair.
    pub(super) fn best_chains(&self, effort: &Effort) -> Vec<Vec<Literal>> {
        let all = self.chains.iter().map(|(&mask, (bits, chain))| (mask, *bits, chain));
        let gainful = all.clone().filter(|&(mask, ..)| self.gains(mask));
        let ranked = gainful.map(|(mask, bits, chain)| (self.promise(mask, bits), chain));
        let best = ranked.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(effort.lookahead_chains).map(|(_, chain)| chain);
        let splitting = all.filter(|&(mask, _, chain)| self.splits(mask, chain.len()));
        let shortest = splitting.sorted_by(|a, b| a.1.total_cmp(&b.1)).take(effort.paired / 2).map(|(.., chain)| chain);
        let renumbered = |chain: &Vec<Literal>| {
            let mut numbering: OrderedSet<usize> = (0..self.given).collect();
            chain.iter().map(|literal| literal.renamed(|var| numbering.insert_full(var).0)).collect()
        };
        best.chain(shortest).unique().map(renumbered).collect()
    }

    /// Whether some chain holds for nearly all the positives, and no negative.
    pub(super) fn has_solution(&self) -> bool {
        self.chains
            .keys()
            .map(|&mask| self.shares(mask, 0.0))
            .any(|share| share.positive >= 0.9 && share.negative == 0.0)
    }

    pub(super) fn gains(&self, mask: Mask) -> bool {
        let share = self.shares(mask, 0.0);
        share.positive > share.negative
    }

    /// Allows for the luck of a small sample, by assuming a negative or two that it did not show.
    pub(super) fn promise(&self, mask: Mask, bits: f64) -> f64 {
        let unseen = 1.0 - self.examples.len() as f64 / self.mass.total();
        let share = self.shares(mask, UNSEEN_NEGATIVES * unseen);
        let mass =
            Mass { positive: self.mass.positive * share.positive, negative: self.mass.negative * share.negative };
        self.remainder.promise(mass, bits)
    }

    /// How many of the sample's positives and negatives `mask` holds.
    pub(super) fn counts(&self, mask: Mask) -> Mass {
        Mass {
            positive: (mask & self.positives).count_ones().into(),
            negative: (mask & !self.positives).count_ones().into(),
        }
    }

    fn splits(&self, mask: Mask, length: usize) -> bool {
        let share = self.shares(mask, 0.0);
        self.body.is_empty() && length <= 2 && share.positive >= PAIRED_POSITIVES && share.negative <= PAIRED_NEGATIVES
    }

    fn shares(&self, mask: Mask, added_negatives: f64) -> Mass {
        let (held, positives) = (self.counts(mask), f64::from(self.positives.count_ones()));
        let negatives = self.examples.len() as f64 - positives + added_negatives;
        Mass { positive: held.positive / positives, negative: (held.negative + added_negatives) / negatives }
    }
}
