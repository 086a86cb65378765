//! One variable's values across the sampled examples.

use crate::data::{OrderedMap, Term};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::hash::BuildHasher;

/// A set of the sampled examples. The positives come first.
pub(super) type Mask = u128;
pub(super) type Values = OrderedMap<Term, Mask>;
/// Positions in `Scout::steps`, ascending.
pub(super) type Chain = SmallVec<[u32; 8]>;

pub(super) const SAMPLE: usize = Mask::BITS as usize;
pub(super) struct Column {
    pub values: Values,
    /// How many values the examples have in all.
    pub size: usize,
    /// The steps that give it its values.
    pub chain: Chain,
    /// Whether it comes from an output of the head, which a program should compute and not read.
    pub from_output: bool,
    by_example: OnceCell<Vec<SmallVec<[Term; 4]>>>,
}

impl Column {
    pub(super) fn new(values: Values, chain: Chain, from_output: bool) -> Column {
        Column {
            size: values.values().map(|mask| mask.count_ones() as usize).sum(),
            values,
            chain,
            from_output,
            by_example: OnceCell::new(),
        }
    }

    /// Equal for columns of one type in which each of `examples` has the same values.
    pub(super) fn signature(&self, ty: Term, examples: Mask) -> u64 {
        let pairs = self.values.iter().map(|(&value, mask)| (ty, value, mask & examples)).filter(|pair| pair.2 != 0);
        // Fx is almost linear, so its sums collide, in a way that depends on how terms were numbered. The generator is not.
        pairs.map(|pair| fastrand::Rng::with_seed(FxBuildHasher.hash_one(pair)).u64(..)).fold(0, u64::wrapping_add)
    }

    pub(super) fn of_example(&self, bit: usize) -> &[Term] {
        &self.by_example.get_or_init(|| {
            let mut lists = vec![SmallVec::new(); SAMPLE];
            self.values.iter().for_each(|(&value, &mask)| ones(mask).for_each(|bit| lists[bit].push(value)));
            lists
        })[bit]
    }
}

pub(super) fn gather(pairs: impl Iterator<Item = (Term, Mask)>) -> Values {
    let mut values = Values::default();
    pairs.for_each(|(value, mask)| *values.entry(value).or_default() |= mask);
    values
}

pub(super) fn ones(mask: Mask) -> impl Iterator<Item = usize> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn columns_that_deal_the_same_values_differently_have_different_signatures() {
        let column =
            |values: Vec<i64>| gather(values.iter().zip(0..).map(|(&value, bit)| (Term::int(value), 1 << bit)));
        let columns = (0..6).permutations(6).map(|values| Column::new(column(values), Chain::new(), false));
        assert_eq!(columns.map(|column| column.signature(Term::NIL, Mask::MAX)).unique().count(), 720);
    }
}
