//! The examples that a search looks at: all of them, or a weighted sample.

use std::ops::{Add, Range, Sub};
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::data::{Relation, Term};
use crate::learn::task::Case;

/// A set of a window's positions.
pub(in crate::learn) type Bits = FixedBitSet;

const WORD: usize = usize::BITS as usize;
const MAX_GROUPED_VALUES: usize = 8192;

/// How many positives and negatives a set stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::learn) struct Mass {
    pub p: f64,
    pub n: f64,
}

impl Add for Mass {
    type Output = Mass;
    fn add(self, other: Mass) -> Mass {
        Mass { p: self.p + other.p, n: self.n + other.n }
    }
}

impl Sub for Mass {
    type Output = Mass;
    fn sub(self, other: Mass) -> Mass {
        Mass { p: (self.p - other.p).max(0.0), n: (self.n - other.n).max(0.0) }
    }
}

/// Examples of one label that were sampled at one rate. It fills whole words, so it is counted by popcount.
struct Stratum {
    words: Range<usize>,
    weight: f64,
}

pub(in crate::learn) struct ValueGroups {
    /// For each value, a position that has it.
    pub firsts: Vec<usize>,
    /// For each position, the number of its value.
    pub numbers: Vec<u32>,
}

pub(in crate::learn) struct Window {
    tables: [Arc<Relation>; 2],
    /// For each position, its row among the positives or the negatives.
    rows: Vec<u32>,
    /// Those of the positives, then those of the negatives.
    strata: [Vec<Stratum>; 2],
    /// The positions that hold an example.
    pub all: Bits,
    /// Positions before this are positive.
    pub split: usize,
    pub total: Mass,
    /// How many examples one position is evidence for, at least.
    pub scale: f64,
    pub is_complete: bool,
    /// For each head variable, the examples grouped by its value, if values repeat.
    by_value: Vec<OnceLock<Option<ValueGroups>>>,
}

impl Window {
    /// `groups` holds, for the positives and then the negatives, groups of row numbers with how many to draw.
    pub fn new(case: &Case, groups: [Vec<(Vec<u32>, usize)>; 2], rng: &mut fastrand::Rng) -> Window {
        let (mut rows, mut present) = (Vec::new(), Vec::new());
        let mut lay_out = |(mut group, wanted): (Vec<u32>, usize)| {
            let size = group.len();
            if wanted < size {
                for drawn in 0..wanted {
                    group.swap(drawn, rng.usize(drawn..size));
                }
                group.truncate(wanted);
                group.sort_unstable();
            }
            let start = rows.len();
            present.push(start..start + group.len());
            rows.extend(&group);
            rows.resize(rows.len().next_multiple_of(WORD), 0);
            Stratum { words: start / WORD..rows.len() / WORD, weight: size as f64 / group.len().max(1) as f64 }
        };
        let strata = groups.map(|groups| {
            groups.into_iter().filter(|(group, _)| !group.is_empty()).map(&mut lay_out).collect::<Vec<_>>()
        });
        let mut all = Bits::with_capacity(rows.len());
        present.into_iter().for_each(|range| all.insert_range(range));
        let heaviest = |strata: &Vec<Stratum>| strata.iter().map(|stratum| stratum.weight).fold(1.0, f64::max);
        let (split, weights) =
            (strata[0].last().map_or(0, |last| last.words.end * WORD), [heaviest(&strata[0]), heaviest(&strata[1])]);
        let tables = [case.positives.clone(), case.negatives.clone()];
        let mut window = Window {
            tables,
            rows,
            strata,
            all,
            split,
            total: Mass::default(),
            scale: weights[0].min(weights[1]),
            is_complete: weights == [1.0; 2],
            by_value: case.slots.iter().map(|_| OnceLock::new()).collect(),
        };
        window.total = window.mass(&window.all);
        window
    }

    /// At most `wanted` positives and negatives, drawn evenly.
    pub fn sample(case: &Case, wanted: [usize; 2], rng: &mut fastrand::Rng) -> Window {
        let group = |rows: &Relation, wanted| vec![((0..rows.len() as u32).collect(), wanted)];
        Window::new(case, [group(&case.positives, wanted[0]), group(&case.negatives, wanted[1])], rng)
    }

    pub fn complete(case: &Case) -> Window {
        Window::sample(case, [usize::MAX; 2], &mut fastrand::Rng::with_seed(0))
    }

    pub fn empty_set(&self) -> Bits {
        Bits::with_capacity(self.rows.len())
    }

    pub fn words(&self) -> usize {
        self.rows.len() / WORD
    }

    /// The position's row among the case's positives or negatives.
    pub fn row_number(&self, position: usize) -> u32 {
        self.rows[position]
    }

    #[inline]
    pub fn example(&self, position: usize) -> &[Term] {
        self.tables[usize::from(position >= self.split)].row(self.rows[position] as usize)
    }

    pub fn grouped_by(&self, var: usize) -> Option<&ValueGroups> {
        let group = || {
            let (mut seen, mut groups) =
                (FxHashMap::default(), ValueGroups { firsts: Vec::new(), numbers: vec![0; self.rows.len()] });
            for position in self.all.ones() {
                groups.numbers[position] = *seen.entry(self.example(position)[var]).or_insert_with(|| {
                    groups.firsts.push(position);
                    groups.firsts.len() as u32 - 1
                });
                if groups.firsts.len() > MAX_GROUPED_VALUES.min(self.rows.len() / 3) {
                    return None;
                }
            }
            Some(groups)
        };
        self.by_value[var].get_or_init(group).as_ref()
    }

    /// What one position stands for.
    pub fn mass_at(&self, position: usize) -> Mass {
        let mut strata = self.strata.iter().flatten();
        let weight =
            strata.find(|stratum| stratum.words.contains(&(position / WORD))).map_or(0.0, |stratum| stratum.weight);
        if position < self.split { Mass { p: weight, n: 0.0 } } else { Mass { p: 0.0, n: weight } }
    }

    pub fn mass(&self, set: &Bits) -> Mass {
        self.mass_of_both(set, &self.all)
    }

    #[inline]
    pub fn mass_of_both(&self, a: &Bits, b: &Bits) -> Mass {
        Mass { p: self.positives_in_both(a, b), n: self.negatives_in_both(a, b) }
    }

    #[inline]
    pub fn positives_in_both(&self, a: &Bits, b: &Bits) -> f64 {
        weigh(&self.strata[0], a, b)
    }

    #[inline]
    pub fn negatives_in_both(&self, a: &Bits, b: &Bits) -> f64 {
        weigh(&self.strata[1], a, b)
    }
}

#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn weigh(strata: &[Stratum], a: &Bits, b: &Bits) -> f64 {
    let mut total = 0.0;
    for Stratum { words, weight } in strata {
        let mut count = 0;
        for (a, b) in a.as_slice()[words.clone()].iter().zip(&b.as_slice()[words.clone()]) {
            count += (a & b).count_ones();
        }
        total += f64::from(count) * weight;
    }
    total
}
