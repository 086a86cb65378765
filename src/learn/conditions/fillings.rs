//! One pass over the data finds every way to fill a literal's open constants.
//!
//! The caller numbers the things that it tests, such as bindings or examples. Those numbers are *keys*.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Condition, Literal};
use crate::data::{OrderedSet, Term};
use crate::learn::measure::Mass;

/// A row that a key matched, as its value in the open slot.
#[derive(Clone, Copy)]
pub struct Match {
    pub value: Term,
    pub key: u32,
}

/// The rows that a literal has matched so far.
#[derive(Clone)]
pub struct Matches {
    literal: Literal,
    open: SmallVec<[usize; 2]>,
    found: Vec<Match>,
    /// With several open slots, a match's value is a position here.
    tuples: OrderedSet<SmallVec<[Term; 2]>>,
}

/// The literals that the matches suggest. Each passes one run of the matches.
pub struct Fillings<'a> {
    condition: &'a dyn Condition,
    matches: Matches,
    pub runs: Vec<Range<usize>>,
}

impl Matches {
    pub fn new(literal: &Literal) -> Matches {
        Matches {
            literal: literal.clone(),
            open: literal.open_slots(),
            found: Vec::new(),
            tuples: OrderedSet::default(),
        }
    }

    #[inline]
    pub fn add(&mut self, row: &[Term], key: u32) {
        let value = match self.open[..] {
            [] => Term::NIL,
            [slot] => row[slot],
            _ => Term::int(self.tuples.insert_full(self.open.iter().map(|&slot| row[slot]).collect()).0 as i64),
        };
        self.found.push(Match { value, key });
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// `mass_of` gives the examples that a key stands for.
    pub fn fillings<'a>(mut self, condition: &'a dyn Condition, mass_of: &dyn Fn(u32) -> Mass) -> Fillings<'a> {
        let runs = match (self.found.len(), self.open.len()) {
            (0, _) => Vec::new(),
            (count, 0) => Vec::from_iter(Some(0..count)),
            _ => condition.propose(&mut self.found, mass_of),
        };
        Fillings { condition, matches: self, runs }
    }
}

impl Fillings<'_> {
    pub fn literal(&self, run: &Range<usize>) -> Literal {
        let Matches { literal, open, found, tuples } = &self.matches;
        if open.is_empty() {
            return literal.clone();
        }
        let constant = self.condition.constant(found, run.clone());
        match constant.as_int() {
            Some(position) if open.len() > 1 => literal.filled(&tuples[position as usize]),
            _ => literal.filled(&[constant]),
        }
    }

    /// A key comes once for each row that it matched.
    pub fn keys(&self, run: Range<usize>) -> impl Iterator<Item = u32> {
        self.matches.found[run].iter().map(|found| found.key)
    }

    /// The runs, in groups within which each holds the one before.
    pub fn series(&self) -> impl Iterator<Item = &[Range<usize>]> {
        self.runs.chunk_by(|a, b| a.start == b.start)
    }

    /// For each run of a series, the keys that it adds to the one before.
    pub fn steps<'s>(
        &'s self,
        series: &'s [Range<usize>],
    ) -> impl Iterator<Item = (&'s Range<usize>, impl Iterator<Item = u32>)> {
        let starts = series.iter().take(1).map(|run| run.start).chain(series.iter().map(|run| run.end));
        series.iter().zip(starts).map(|(run, start)| (run, self.keys(start..run.end)))
    }

    /// The run of a series with the highest finite score. `add` adds a key to a total.
    pub fn best<T: Copy>(
        &self,
        series: &[Range<usize>],
        mut total: T,
        mut add: impl FnMut(&mut T, u32),
        score: impl Fn(T) -> f64,
    ) -> Option<(Range<usize>, T)> {
        let (mut best, mut best_score) = (None, f64::NEG_INFINITY);
        for (run, keys) in self.steps(series) {
            keys.for_each(|key| add(&mut total, key));
            let score = score(total);
            if score > best_score {
                (best, best_score) = (Some((run.clone(), total)), score);
            }
        }
        best
    }
}

/// Brings equal values together, in order of their first appearance, and returns each value's run.
pub(super) fn group_by_value(matches: &mut [Match]) -> Vec<Range<usize>> {
    let mut numbers = FxHashMap::default();
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut numbered = Vec::with_capacity(matches.len());
    for &found in matches.iter() {
        let number = *numbers.entry(found.value).or_insert(runs.len());
        runs.resize(numbers.len(), 0..0);
        runs[number].end += 1;
        numbered.push((number, found));
    }
    let mut start = 0;
    for run in &mut runs {
        let count = run.end;
        *run = start..start;
        start += count;
    }
    for (number, found) in numbered {
        matches[runs[number].end] = found;
        runs[number].end += 1;
    }
    runs
}
