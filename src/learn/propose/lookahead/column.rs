//! One variable's values across the sampled examples.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::data::{OrderedMap, Term};

/// A set of the sampled examples. The positives come first.
pub(super) type Mask = u128;
pub(super) type Values = OrderedMap<Term, Mask>;
/// Positions among the openers, ascending.
pub(super) type Path = SmallVec<[u32; 8]>;

pub const SAMPLE: usize = Mask::BITS as usize;

pub(super) struct Column {
    pub values: Values,
    /// How many values the examples have in all.
    pub size: usize,
    /// The literals that give it its values.
    pub path: Path,
    /// Whether it comes from an output of the head, which a rule should compute and not read.
    pub from_output: bool,
    by_example: OnceCell<Vec<SmallVec<[Term; 4]>>>,
}

impl Column {
    pub fn new(values: Values, path: Path, from_output: bool) -> Column {
        let size = values.values().map(|mask| mask.count_ones() as usize).sum();
        Column { values, size, path, from_output, by_example: OnceCell::new() }
    }

    /// The column of a variable that the body has already.
    pub fn gather(pairs: impl Iterator<Item = (Term, Mask)>, from_output: bool) -> Column {
        let mut values = Values::default();
        for (value, mask) in pairs {
            *values.entry(value).or_default() |= mask;
        }
        Column::new(values, Path::new(), from_output)
    }

    /// How far it is from the head.
    pub fn distance(&self) -> usize {
        self.path.len() + usize::from(self.from_output)
    }

    /// Equal for columns of one type in which each of `examples` has the same values.
    pub fn signature(&self, ty: Term, examples: Mask) -> u64 {
        let pairs = self.values.iter().map(|(&value, mask)| (ty, value, mask & examples)).filter(|pair| pair.2 != 0);
        // Fx is almost linear, so its sums collide, in a way that depends on how terms were numbered.
        pairs.map(|pair| fastrand::Rng::with_seed(FxBuildHasher.hash_one(pair)).u64(..)).fold(0, u64::wrapping_add)
    }

    pub fn of_example(&self, bit: usize) -> &[Term] {
        let by_example = self.by_example.get_or_init(|| {
            let mut lists = vec![SmallVec::new(); SAMPLE];
            for (&value, &mask) in &self.values {
                ones(mask).for_each(|bit| lists[bit].push(value));
            }
            lists
        });
        &by_example[bit]
    }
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
        let dealt = |values: Vec<i64>| values.into_iter().zip(0..).map(|(value, bit)| (Term::int(value), 1 << bit));
        let columns = (0..6).permutations(6).map(|values| Column::gather(dealt(values), false));
        assert_eq!(columns.map(|column| column.signature(Term::NIL, Mask::MAX)).unique().count(), 720);
    }
}
