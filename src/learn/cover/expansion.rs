//! Every literal that can follow a body, with the examples that the longer body covers.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Bindings, Bits, Cover, Engine, Halt, Orders, Probe, Projection, Window};
use crate::data::OrderedMap;
use crate::learn::budget::Limit;
use crate::learn::conditions::{Fillings, Literal, Matches};
use crate::learn::language::{Conjunction, Scope, refinements};
use crate::learn::measure::Mass;
use crate::learn::tuning::{MAX_CONSTANTS, MAX_CUTS, MAX_NEGATED_CONSTANTS};

/// One step from a body to a longer one.
#[derive(Clone)]
pub struct Refinement {
    /// One literal, or a chain that ends in a test. New variables continue the body's numbering.
    pub literals: SmallVec<[Literal; 1]>,
    pub cover: Cover,
    pub bits: f64,
}

/// The literals that may follow a body, grouped by the variables that they read.
pub fn refinements_by_input(
    engine: &Engine,
    body: &Conjunction,
    required: &[Range<usize>],
) -> Vec<(Vec<usize>, Vec<Literal>)> {
    let bound = body.types.len();
    let mut groups = OrderedMap::<Vec<usize>, Vec<Literal>>::default();
    for literal in refinements(engine.language, &Scope { types: &body.types, required, fresh_outputs: false }) {
        let is_near = !literal.opens_beyond(bound) || engine.budget.allows(Limit::Depth, body.depth_of(&literal));
        if is_near && !body.literals.contains(&literal) {
            let read = literal.vars().filter(|&var| var < bound).sorted_unstable().dedup().collect();
            groups.entry(read).or_default().push(literal);
        }
    }
    groups.into_iter().collect()
}

/// Each refinement uses a variable from each of `required`, and covers a positive of `among`. Where `max_work` does
/// not reach to all, those that read the fewest variables are kept.
pub fn expand(
    engine: &Engine,
    window: &Window,
    body: &Conjunction,
    required: &[Range<usize>],
    among: &Bits,
    max_work: usize,
) -> Vec<Refinement> {
    let mut groups = refinements_by_input(engine, body, required);
    if groups.is_empty() || engine.budget.is_interrupted() {
        return Vec::new();
    }
    let Some(bindings) = Bindings::new(engine, window, &body.literals, among, max_work / 8) else { return Vec::new() };
    groups.sort_by_key(|(read, _)| read.len());
    // A short body with no more bindings than examples is always worth its full price.
    let is_cheap = bindings.len() <= window.all.len() && body.literals.len() < 2;
    let mut work = 0;
    groups.retain(|(read, literals)| {
        work += bindings.len() * (2 + if read.len() > 1 { literals.len() } else { 0 });
        work <= max_work || read.len() <= 1 || is_cheap
    });
    let expand_group = |(read, literals): &(Vec<usize>, Vec<Literal>)| {
        let projection = Projection::new(&bindings, read);
        let sets = ExampleSets::new(window, &projection);
        engine.budget.spend(2 * bindings.len());
        let mut expander = Expander { engine, window, body, projection, sets, found: Vec::new() };
        for literal in literals.iter().take_while(|_| !engine.budget.is_interrupted()) {
            _ = expander.try_literal(literal);
        }
        expander.found
    };
    groups.par_iter().with_min_len(1 + 4096 / (bindings.len() + 1)).flat_map_iter(expand_group).collect()
}

/// Tries the literals that read the same variables.
struct Expander<'a> {
    engine: &'a Engine<'a>,
    window: &'a Window,
    body: &'a Conjunction,
    projection: Projection<'a>,
    sets: ExampleSets,
    found: Vec<Refinement>,
}

impl Expander<'_> {
    /// With each filling of its constants, negated too, and with each test of a value that it gives.
    fn try_literal(&mut self, literal: &Literal) -> Result<(), Halt> {
        let (language, bound) = (self.engine.language, self.body.types.len());
        let orders = self.engine.orders_after(literal, bound, self.projection.bindings);
        if orders == 0 {
            return Ok(());
        }
        let (form, probe) = (language.form(literal), Probe::new(self.engine, literal, |var| var < bound));
        let has_constants = !literal.open_slots().is_empty();
        let mut tests = Vec::new();
        for &(slot, var) in probe.outputs.iter().filter(|_| !has_constants) {
            tests.extend(language.value_tests(var, form.types[slot]).map(|test| (slot, Matches::new(&test), test)));
        }
        let mut matches = Matches::new(literal);
        probe.each_match(&self.projection, has_constants || !tests.is_empty(), |row, key| {
            matches.add(row, key);
            tests.iter_mut().for_each(|(slot, values, _)| values.add(&[row[*slot]; 2], key));
        })?;
        self.add_fillings(None, literal, matches, orders);
        for (_, values, test) in tests {
            self.engine.budget.spend(4 * values.len());
            self.add_fillings(Some(literal), &test, values, orders);
        }
        Ok(())
    }

    fn add_fillings(&mut self, opener: Option<&Literal>, literal: &Literal, matches: Matches, orders: Orders) {
        let (language, window, bound) = (self.engine.language, self.window, self.body.types.len());
        let condition = &*language.form(literal).condition;
        let mut fillings = matches.fillings(condition, &|key| self.sets.masses[key as usize]);
        fillings.runs = if condition.is_graded() { self.spread_cuts(&fillings) } else { self.commonest(&fillings) };
        let negates =
            language.may_negate(literal) && (self.sets.one_key_each || fillings.runs.len() <= MAX_NEGATED_CONSTANTS);
        for series in fillings.series() {
            let (mut cover, mut passed) = (window.empty_set(), 0);
            for (run, keys) in fillings.steps(series) {
                passed += keys.dedup().map(|key| self.sets.add(&mut cover, key)).count();
                self.engine.budget.spend(window.words() + run.len() / series.len());
                let (filled, filters) = (fillings.literal(run), passed < self.projection.key_count());
                if filters && negates {
                    let rest = self.cover_of_others(fillings.keys(run.clone()), &cover);
                    self.add([filled.negation(|var| var < bound)].into(), rest, orders);
                }
                if filters || opener.is_some() || filled.opens_beyond(bound) {
                    self.add(opener.cloned().into_iter().chain([filled]).collect(), cover.clone(), orders);
                }
            }
        }
    }

    fn add(&mut self, literals: SmallVec<[Literal; 1]>, examples: Bits, orders: Orders) {
        if examples.minimum().is_some_and(|first| self.window.is_positive(first)) {
            let bits =
                literals.iter().map(|literal| self.engine.language.literal_bits(literal, &self.body.types)).sum();
            self.found.push(Refinement { literals, cover: Cover { examples, orders }, bits });
        }
    }

    /// The examples with a key that is not among `matched`, which ascend and cover `cover`.
    fn cover_of_others(&self, matched: impl Iterator<Item = u32>, cover: &Bits) -> Bits {
        if self.sets.one_key_each {
            return &self.projection.bindings.covered ^ cover;
        }
        let (mut matched, mut others) = (matched.dedup().peekable(), self.window.empty_set());
        for key in 0..self.projection.key_count() as u32 {
            if matched.next_if_eq(&key).is_none() {
                self.sets.add(&mut others, key);
            }
        }
        others
    }

    fn mass_of(&self, keys: impl Iterator<Item = u32>) -> Mass {
        keys.map(|key| self.sets.masses[key as usize]).sum()
    }

    /// The constants that most positives have.
    fn commonest(&self, fillings: &Fillings) -> Vec<Range<usize>> {
        let mut runs = fillings.runs.clone();
        if runs.len() > MAX_CONSTANTS {
            runs.sort_by_cached_key(|run| -(self.mass_of(fillings.keys(run.clone())).positive as i64));
            runs.truncate(MAX_CONSTANTS);
        }
        runs
    }

    /// A few runs of each series, spread over the examples and over the places where the label changes.
    fn spread_cuts(&self, fillings: &Fillings) -> Vec<Range<usize>> {
        let mut kept = Vec::new();
        for series in fillings.series() {
            let added = fillings.steps(series).map(|(_, keys)| self.mass_of(keys)).collect_vec();
            let (mut cuts, mut passed) = (Vec::new(), 0.0);
            for (at, run) in series.iter().enumerate() {
                passed += added[at].total();
                let around = added.get(at + 1).map(|&next| added[at] + next);
                if around.is_none_or(|mass| mass.positive > 0.0 && mass.negative > 0.0) {
                    cuts.push((run, passed));
                }
            }
            let (half, last) = (MAX_CUTS / 2, cuts.len() - 1);
            let at_share = |step: usize| cuts.partition_point(|cut| cut.1 < passed * step as f64 / (half + 1) as f64);
            let by_examples = (1..=half).map(|step| at_share(step).min(last));
            let by_changes = (0..half).map(|step| last * step / (half - 1));
            let chosen =
                if last < MAX_CUTS { (0..=last).collect_vec() } else { by_examples.chain(by_changes).collect() };
            kept.extend(chosen.into_iter().sorted_unstable().dedup().map(|at| cuts[at].0.clone()));
        }
        kept
    }
}

/// The examples that each key of a projection occurs in.
struct ExampleSets {
    /// Key `k` has `examples[starts[k]..starts[k + 1]]`.
    starts: Vec<u32>,
    examples: Vec<u32>,
    /// The same as bitsets, where keys are so few that those are quicker.
    dense: Vec<Bits>,
    masses: Vec<Mass>,
    one_key_each: bool,
}

impl ExampleSets {
    fn new(window: &Window, projection: &Projection) -> ExampleSets {
        let pairs = || projection.keys.iter().zip(&projection.bindings.examples).dedup();
        let mut starts = vec![0u32; projection.key_count() + 2];
        pairs().for_each(|(&key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut examples = vec![0; starts[starts.len() - 1] as usize];
        let mut masses = vec![Mass::default(); projection.key_count()];
        for (&key, &example) in pairs() {
            examples[starts[key as usize + 1] as usize] = example;
            starts[key as usize + 1] += 1;
            masses[key as usize] += window.mass_at(example as usize);
        }
        let one_key_each = examples.len() == projection.bindings.covered.count_ones(..);
        let mut sets = ExampleSets { starts, examples, dense: Vec::new(), masses, one_key_each };
        if projection.key_count() * (window.words() + 8) < sets.examples.len() {
            let mut dense = vec![window.empty_set(); projection.key_count()];
            dense.iter_mut().zip(0..).for_each(|(set, key)| sets.add(set, key));
            sets.dense = dense;
        }
        sets
    }

    #[inline]
    fn add(&self, set: &mut Bits, key: u32) {
        let key = key as usize;
        if let Some(dense) = self.dense.get(key) {
            return set.union_with(dense);
        }
        for &example in &self.examples[self.starts[key] as usize..self.starts[key + 1] as usize] {
            set.insert(example as usize);
        }
    }
}
