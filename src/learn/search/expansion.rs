//! Every literal that can follow a body, with the examples that the longer body covers.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::data::OrderedMap;
use crate::learn::engine::{Bindings, Bits, Engine, Key, Limit, Matches, Orders, Projection, Series, Window};
use crate::learn::language::{Flat, Literal};
use crate::learn::refine::{Scope, refinements};

/// Of a literal's constants, only this many of the commonest among positives are kept.
const MAX_CONSTANTS: usize = 200;
/// Negating a constant takes a pass of its own, unless each example has one binding.
const MAX_NEGATED_CONSTANTS: usize = 24;
/// Thresholds tried at once. A second step, and polishing, place one more finely.
const MAX_CUTS: usize = 16;

#[derive(Clone)]
pub(in crate::learn) struct Candidate {
    /// One literal, or a chain that ends in a test. New variables continue the body's numbering.
    pub literals: SmallVec<[Literal; 1]>,
    pub cover: Bits,
    pub bits: f64,
    pub orders: Orders,
}

/// The refinements of `flat`, grouped by the variables that they read.
pub(super) fn grouped_refinements(
    engine: &Engine,
    flat: &Flat,
    required: &[Range<usize>],
) -> Vec<(Vec<usize>, Vec<Literal>)> {
    let bound = flat.types.len();
    let mut groups = OrderedMap::<Vec<usize>, Vec<Literal>>::default();
    for literal in refinements(&engine.language, &Scope { types: &flat.types, required, fresh_outputs: false }) {
        let read = literal.vars().filter(|&var| var < bound).sorted_unstable().dedup().collect_vec();
        let depth = 1 + read.iter().map(|&var| flat.depths[var]).max().unwrap_or(0);
        if !flat.literals.contains(&literal)
            && (literal.vars().all(|var| var < bound) || engine.allows(Limit::Depth, depth))
        {
            groups.entry(read).or_default().push(literal);
        }
    }
    groups.into_iter().collect()
}

/// Each candidate uses a variable from each of `required`, and covers a positive of `among`. Where
/// `max_work` does not reach to all, those that read the fewest variables are kept.
pub(in crate::learn) fn expand(
    engine: &Engine,
    window: &Window,
    flat: &Flat,
    required: &[Range<usize>],
    among: &Bits,
    max_work: usize,
) -> Vec<Candidate> {
    let mut groups = grouped_refinements(engine, flat, required);
    let bindings = (!groups.is_empty() && !engine.is_interrupted())
        .then(|| Bindings::new(engine, window, flat, among, max_work / 8));
    let Some(Some(bindings)) = bindings else { return Vec::new() };
    groups.sort_by_key(|(read, _)| read.len());
    let mut work = 0;
    // A body with no more bindings than examples is always worth its full price.
    let is_cheap = bindings.len() <= window.all.len() && flat.literals.len() < 2;
    groups.retain(|(read, literals)| {
        work += bindings.len() * (2 + if read.len() > 1 { literals.len() } else { 0 });
        work <= max_work || read.len() <= 1 || is_cheap
    });
    let score_group = |(read, literals): &(Vec<usize>, Vec<Literal>)| {
        if engine.is_interrupted() {
            return Vec::new();
        }
        let projection = Projection::new(&bindings, read);
        let scorer = Scorer { engine, window, flat, sets: ExampleSets::new(window, &projection), projection };
        engine.spend(2 * bindings.len());
        literals.iter().flat_map(|literal| scorer.candidates(literal)).collect_vec()
    };
    groups.par_iter().with_min_len(1 + 4096 / (bindings.len() + 1)).flat_map_iter(score_group).collect()
}

struct Scorer<'a> {
    engine: &'a Engine<'a>,
    window: &'a Window,
    flat: &'a Flat,
    projection: Projection<'a>,
    sets: ExampleSets,
}

impl Scorer<'_> {
    fn candidates(&self, literal: &Literal) -> Vec<Candidate> {
        let (language, bound) = (&self.engine.language, self.flat.types.len());
        let orders = self.engine.orders_on(literal, bound, self.projection.bindings);
        let matches = (orders != 0).then(|| Matches::new(self.engine, literal, bound, &self.projection, false));
        let Some(Ok(Matches { mut literals, series })) = matches else { return Vec::new() };
        let mut found = Vec::new();
        let mut offer = |literals: SmallVec<[Literal; 1]>, cover: Bits| {
            if cover.minimum().is_some_and(|first| first < self.window.split) {
                found.push(Candidate {
                    bits: literals.iter().map(|literal| language.bits(literal, &self.flat.types)).sum(),
                    literals,
                    cover,
                    orders,
                });
            }
        };
        if literals.len() > MAX_CONSTANTS {
            literals.sort_by_cached_key(|(_, keys)| {
                Reverse(keys.iter().map(|key| self.sets.positives(key.key, self.window)).sum::<usize>())
            });
            literals.truncate(MAX_CONSTANTS);
        }
        let negates =
            language.may_negate(literal) && (self.sets.one_key_each || literals.len() <= MAX_NEGATED_CONSTANTS);
        for (literal, keys) in literals.into_iter().filter(|(_, keys)| !keys.is_empty()) {
            let filters = keys.len() < self.projection.key_count();
            let cover = self.sets.union(self.window, keys.iter().map(|key| key.key));
            self.engine.spend(self.window.words() + keys.len());
            if filters && negates {
                offer([literal.negation(bound)].into(), self.cover_of_unmatched(&keys, &cover));
            }
            if filters || literal.vars().any(|var| var >= bound) {
                offer([literal].into(), cover);
            }
        }
        for series in series {
            let add = |cover: &mut Bits, key| self.sets.add(cover, key);
            series.sweep(&self.cuts(&series), self.window.empty_set(), add, |gap, above, cover| {
                offer(series.cut(gap, above), cover.clone())
            });
        }
        found
    }

    fn cover_of_unmatched(&self, matched: &[Key], cover: &Bits) -> Bits {
        if self.sets.one_key_each {
            let mut rest = self.projection.bindings.covered.clone();
            rest.difference_with(cover);
            return rest;
        }
        let mut matched = matched.iter().map(|key| key.key).peekable();
        self.sets
            .union(self.window, (0..self.projection.key_count() as u32).filter(|key| matched.next_if_eq(key).is_none()))
    }

    /// Gaps spread evenly over the examples, among those where the label changes.
    fn cuts(&self, series: &Series) -> Vec<usize> {
        let has_one_label = |key| self.sets.only_label(key, self.window);
        let label = |at: usize| has_one_label(series.values[at].1);
        let ties_with = |a: usize, b: usize| series.values.get(b).is_some_and(|other| other.0 == series.values[a].0);
        let changes = |&gap: &usize| {
            label(gap).is_none()
                || label(gap - 1) != label(gap)
                || ties_with(gap, gap + 1)
                || ties_with(gap - 1, gap.wrapping_sub(2))
        };
        let gaps = series.gaps().filter(changes).collect_vec();
        if gaps.len() <= MAX_CUTS {
            return gaps;
        }
        let mut weight_before = vec![0];
        series.values.iter().for_each(|&(_, key)| {
            weight_before.push(weight_before[weight_before.len() - 1] + self.sets.examples(key).len())
        });
        let by_examples = (1..=MAX_CUTS / 2).map(|step| weight_before[series.values.len()] * step / (MAX_CUTS / 2 + 1));
        let by_examples =
            by_examples.map(|weight| gaps.partition_point(|&gap| weight_before[gap] < weight).min(gaps.len() - 1));
        let by_gaps = (0..MAX_CUTS / 2).map(|step| (gaps.len() - 1) * step / (MAX_CUTS / 2 - 1));
        by_examples.chain(by_gaps).sorted_unstable().dedup().map(|at| gaps[at]).collect()
    }
}

/// The examples that each key of a projection occurs in.
struct ExampleSets {
    /// Key `k` has `examples[starts[k]..starts[k + 1]]`, ascending and perhaps with repeats.
    starts: Vec<u32>,
    examples: Vec<u32>,
    /// The same as bitsets, where keys are so few that those are quicker.
    dense: Vec<Bits>,
    one_key_each: bool,
}

impl ExampleSets {
    fn new(window: &Window, projection: &Projection) -> ExampleSets {
        let pairs = || projection.keys.iter().zip(&projection.bindings.examples).dedup();
        let mut starts = vec![0u32; projection.key_count() + 2];
        pairs().for_each(|(&key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut examples = vec![0; starts[starts.len() - 1] as usize];
        for (&key, &example) in pairs() {
            examples[starts[key as usize + 1] as usize] = example;
            starts[key as usize + 1] += 1;
        }
        let one_key_each = examples.len() == projection.bindings.covered.count_ones(..);
        let mut sets = ExampleSets { starts, examples, dense: Vec::new(), one_key_each };
        if projection.key_count() * (window.words() + 8) < sets.examples.len() {
            sets.dense = (0..projection.key_count() as u32).map(|key| sets.union(window, [key].into_iter())).collect();
        }
        sets
    }

    #[inline]
    fn examples(&self, key: u32) -> &[u32] {
        &self.examples[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }

    fn positives(&self, key: u32, window: &Window) -> usize {
        self.examples(key).partition_point(|&example| (example as usize) < window.split)
    }

    /// Whether the key's examples are positive, if they all agree.
    fn only_label(&self, key: u32, window: &Window) -> Option<bool> {
        self.examples(key).iter().map(|&example| (example as usize) < window.split).all_equal_value().ok()
    }

    #[inline]
    fn add(&self, set: &mut Bits, key: u32) {
        match self.dense.get(key as usize) {
            Some(dense) => set.union_with(dense),
            None => self.examples(key).iter().for_each(|&example| set.insert(example as usize)),
        }
    }

    fn union(&self, window: &Window, keys: impl Iterator<Item = u32>) -> Bits {
        let mut set = window.empty_set();
        keys.for_each(|key| self.add(&mut set, key));
        set
    }
}
