//! The examples that a search looks at: all of them, or a weighted sample.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::data::{Relation, Term};
use crate::learn::Counts;
use crate::learn::measure::{Mass, Measure};
use crate::learn::task::{Case, Group};

/// A set of a window's positions.
pub type Bits = FixedBitSet;

pub(super) const WORD: usize = usize::BITS as usize;

pub struct Window {
    table: Arc<Relation>,
    /// For each position, its row in the table.
    rows: Vec<u32>,
    positives: Vec<Stratum>,
    negatives: Vec<Stratum>,
    /// The positions that hold an example.
    pub all: Bits,
    /// Positions before this are positive.
    pub split: usize,
    pub total: Mass,
    /// For each head variable, the examples grouped by its value, if values repeat.
    by_value: Vec<OnceLock<Option<ValueGroups>>>,
}

/// Examples of one label and one weight. It fills whole words, so it is counted by popcount.
struct Stratum {
    words: Range<usize>,
    weight: f64,
}

pub(super) struct ValueGroups {
    /// For each value, a position that has it.
    pub firsts: Vec<usize>,
    /// For each position, the number of its value.
    pub numbers: Vec<u32>,
}

impl Window {
    pub fn complete(case: &Case) -> Window {
        Window::new(case, &case.groups)
    }

    /// At most `room` examples. The `hard` rows of the table get as much room as the others, and so does each
    /// weight. Positives get three eighths, unless either label needs less.
    pub fn sample(case: &Case, room: usize, hard: &Bits, rng: &mut fastrand::Rng) -> Window {
        let for_positives = (room * 3 / 8).max(room.saturating_sub(case.count(false))).min(case.count(true));
        let mut drawn = Vec::new();
        for (is_positive, mut room) in [(true, for_positives), (false, room - for_positives)] {
            let mut groups = Vec::new();
            for group in case.groups.iter().filter(|group| group.is_positive == is_positive) {
                let (hard, easy) = group.rows.iter().partition(|&&row| hard.contains(row as usize));
                groups.extend([Group { rows: hard, ..*group }, Group { rows: easy, ..*group }]);
            }
            groups.sort_by_key(|group| group.rows.len());
            for (waiting, group) in (1..=groups.len()).rev().zip(groups) {
                let count = group.rows.len().min(room.div_ceil(waiting));
                room -= count;
                drawn.push(draw(group, count, rng));
            }
        }
        Window::new(case, &drawn)
    }

    fn new(case: &Case, groups: &[Group]) -> Window {
        let (mut rows, mut all) = (Vec::new(), Bits::new());
        let [positives, negatives] = [true, false].map(|is_positive| {
            let mut strata = Vec::new();
            for group in groups.iter().filter(|group| group.is_positive == is_positive && !group.rows.is_empty()) {
                let start = rows.len();
                rows.extend(&group.rows);
                rows.resize(rows.len().next_multiple_of(WORD), 0);
                all.grow(rows.len());
                all.insert_range(start..start + group.rows.len());
                strata.push(Stratum { words: start / WORD..rows.len() / WORD, weight: group.weight });
            }
            strata
        });
        let total = Mass { positive: weigh(&positives, &all, &all), negative: weigh(&negatives, &all, &all) };
        let split = positives.last().map_or(0, |last| last.words.end * WORD);
        let by_value = (0..case.table.arity()).map(|_| OnceLock::new()).collect();
        Window { table: case.table.clone(), rows, positives, negatives, all, split, total, by_value }
    }

    /// The measure for these examples, at a given price for rules.
    pub fn measure(&self, price: f64) -> Measure {
        let heaviest = |strata: &[Stratum]| strata.iter().map(|stratum| stratum.weight).fold(1.0, f64::max);
        Measure { total: self.total, scale: heaviest(&self.positives).min(heaviest(&self.negatives)), price }
    }

    pub fn empty_set(&self) -> Bits {
        Bits::with_capacity(self.rows.len())
    }

    pub fn union<'b>(&self, sets: impl Iterator<Item = &'b Bits>) -> Bits {
        let mut union = self.empty_set();
        sets.for_each(|set| union |= set);
        union
    }

    /// The positives that `covered` lacks, and the negatives that it holds.
    pub fn mistakes(&self, covered: &Bits) -> Bits {
        let mut wrong = covered.clone();
        wrong.toggle_range(..self.split);
        wrong &= &self.all;
        wrong
    }

    pub fn words(&self) -> usize {
        self.rows.len() / WORD
    }

    pub fn is_positive(&self, position: usize) -> bool {
        position < self.split
    }

    /// The position's row in the case's table.
    pub fn row(&self, position: usize) -> u32 {
        self.rows[position]
    }

    #[inline]
    pub fn example(&self, position: usize) -> &[Term] {
        self.table.row(self.rows[position] as usize)
    }

    /// `None` if fewer than three examples share the average value.
    pub(super) fn grouped_by(&self, var: usize) -> Option<&ValueGroups> {
        let group = || {
            let mut groups = ValueGroups { firsts: Vec::new(), numbers: vec![0; self.rows.len()] };
            let mut seen = FxHashMap::default();
            for position in self.all.ones() {
                groups.numbers[position] = *seen.entry(self.example(position)[var]).or_insert_with(|| {
                    groups.firsts.push(position);
                    groups.firsts.len() as u32 - 1
                });
                if groups.firsts.len() > (self.rows.len() / 3).min(1 << 13) {
                    return None;
                }
            }
            Some(groups)
        };
        self.by_value[var].get_or_init(group).as_ref()
    }

    #[inline]
    pub fn mass_at(&self, position: usize) -> Mass {
        let strata = if self.is_positive(position) { &self.positives } else { &self.negatives };
        let stratum = strata.iter().find(|stratum| position / WORD < stratum.words.end);
        let weight = stratum.map_or(0.0, |stratum| stratum.weight);
        let positive = if self.is_positive(position) { weight } else { 0.0 };
        Mass { positive, negative: weight - positive }
    }

    /// Whatever their weights.
    pub fn counts(&self, set: &Bits) -> Counts {
        Counts { positives: set.count_ones(..self.split), negatives: set.count_ones(self.split..) }
    }

    pub fn mass(&self, set: &Bits) -> Mass {
        self.mass_of_both(set, &self.all)
    }

    #[inline]
    pub fn mass_of_both(&self, a: &Bits, b: &Bits) -> Mass {
        Mass { positive: weigh(&self.positives, a, b), negative: weigh(&self.negatives, a, b) }
    }

    /// The same, unless the positives are not `enough`, which is quicker to see.
    #[inline]
    pub fn mass_if(&self, a: &Bits, b: &Bits, enough: impl FnOnce(f64) -> bool) -> Option<Mass> {
        let positive = weigh(&self.positives, a, b);
        if positive > 0.0 && enough(positive) {
            return Some(Mass { positive, negative: weigh(&self.negatives, a, b) });
        }
        None
    }
}

/// `count` of the group's rows, weighted to stand for all.
fn draw(mut group: Group, count: usize, rng: &mut fastrand::Rng) -> Group {
    let size = group.rows.len();
    if count < size {
        for drawn in 0..count {
            group.rows.swap(drawn, rng.usize(drawn..size));
        }
        group.rows.truncate(count);
        group.rows.sort_unstable();
        group.weight *= size as f64 / count.max(1) as f64;
    }
    group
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
