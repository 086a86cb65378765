//! Looks many literals ahead, on 128 examples at once.
//!
//! `has_car(A, B)` gains nothing by itself, and quicksort gains nothing until its sixth literal. The
//! scout follows such literals outward from a body, keeping for each new variable only a column: its
//! values, each with a mask of the examples that reach it. A test on a column, or two columns that
//! meet, is a chain worth measuring. That one device is lookahead, determinate literals and
//! relational paths. It ignores how variables depend on each other, so it only ever proposes.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Aim, Effort};
use crate::data::{OrderedMap, OrderedSet, Term};
use crate::learn::engine::{Bindings, Bits, Engine, Halt, Mass, Probe, Series, Window};
use crate::learn::language::{Arg, Body, Literal, Role};
use crate::learn::refine::{Scope, refinements};
use crate::problem::Sign;

/// A set of the sampled examples. The positives come first.
type Mask = u128;
type Values = OrderedMap<Term, Mask>;
/// Positions in `Scout::steps`, ascending.
type Chain = SmallVec<[u32; 8]>;

const SAMPLE: usize = Mask::BITS as usize;
/// A column with more values than this for the average example is not followed.
const MAX_SPREAD: usize = 64;
/// Outputs that became no column are numbered from here.
const UNUSED: usize = 1 << 20;

struct Column {
    values: Values,
    /// How many values the examples have in all.
    size: usize,
    /// The steps that give it its values.
    chain: Chain,
    /// Whether it comes from an output of the head, which a program should compute and not read.
    from_output: bool,
    by_example: OnceCell<Vec<SmallVec<[Term; 4]>>>,
}

/// A literal's new variable, before it is known to deserve a column.
struct Sprout {
    step: usize,
    slot: usize,
    column: Column,
}

struct Scout<'a> {
    engine: &'a Engine<'a>,
    aim: &'a Aim<'a>,
    examples: Vec<&'a [Term]>,
    positives: Mask,
    /// What the body covers in the whole window.
    mass: Mass,
    /// The body's own literals.
    prefix: Vec<Literal>,
    /// A variable's number is its position here.
    columns: Vec<Column>,
    types: Vec<Term>,
    /// How many of the variables are the body's own.
    given: usize,
    steps: Vec<Literal>,
    /// For each outcome on the sample, the cheapest chain and its bits.
    chains: OrderedMap<Mask, (f64, Vec<Literal>)>,
    /// For each type, the tests that read one variable of it and nothing else.
    tests: OrderedMap<Term, Rc<[Literal]>>,
    /// Whether to keep short chains that split the examples without gain, to be tried in pairs.
    keeps_splits: bool,
    work: usize,
}

/// Chains of literals to add to `body`, which covers `cover`. Their variables continue its numbering.
pub(super) fn scout(
    engine: &Engine,
    window: &Window,
    aim: &Aim,
    body: &Body,
    cover: &Bits,
    effort: &Effort,
) -> Vec<Vec<Literal>> {
    let Some(mut scout) = Scout::new(engine, window, aim, body, cover, effort) else { return Vec::new() };
    // A recursive rule tends to gain nothing until it is complete, so from the head it needs a far longer look.
    let reach = match (body.parts.is_empty(), engine.language.is_recursive()) {
        (true, true) => crate::learn::knob("REC", 8.0) as usize,
        (true, false) => crate::learn::knob("ROOT", 2.0) as usize,
        _ => 1,
    };
    let (work, columns) = (effort.scout_work * reach, effort.scout_columns * if reach > 2 { 4 } else { 1 });
    let mut fresh = 0;
    for depth in 0..engine.settings.max_depth {
        let w0 = scout.work;
        let budget = |scout: &Scout| scout.work + work.saturating_sub(scout.work) / 3;
        let sprouts = scout.follow(fresh, depth == 0, budget(&scout));
        fresh = scout.columns.len();
        scout.plant(sprouts, columns, budget(&scout));
        if crate::learn::knob("DEBUG", 0.0) > 2.0 {
            eprintln!(
                "        depth {depth} work {} steps {} cols {} chains {}",
                scout.work - w0,
                scout.steps.len(),
                scout.columns.len(),
                scout.chains.len()
            );
        }
        let is_solution = |mask: &Mask| matches!(scout.shares(*mask, 0.0), (0.9.., 0.0)) && depth > 0;
        if scout.chains.keys().any(is_solution) || fresh == scout.columns.len() || engine.is_interrupted() {
            break;
        }
    }
    engine.spend(scout.work);
    let (gainful, splits): (Vec<_>, Vec<_>) = scout.chains.iter().partition(|&(&mask, _)| scout.gains(mask));
    let promise = |&(&mask, (bits, _)): &(&Mask, &(f64, _))| scout.promise(mask, *bits);
    let mut gainful = gainful
        .into_iter()
        .map(|chain| (promise(&chain), chain))
        .sorted_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, chain)| chain);
    let best = gainful.by_ref().take(effort.scout_chains).collect_vec();
    let splits = gainful.chain(splits).filter(|&(&mask, (_, chain))| scout.splits(mask, chain.len()));
    let splits = splits.sorted_by(|a, b| a.1.0.total_cmp(&b.1.0)).take(effort.paired / 2);
    let renumbered = |(_, (_, chain)): (&Mask, &(f64, Vec<Literal>))| {
        let mut numbering: OrderedSet<usize> = (0..scout.given).collect();
        chain.iter().map(|literal| literal.renamed(|var| numbering.insert_full(var).0)).collect()
    };
    best.into_iter().chain(splits).map(renumbered).collect()
}

impl<'a> Scout<'a> {
    fn new(
        engine: &'a Engine,
        window: &'a Window,
        aim: &'a Aim,
        body: &Body,
        cover: &Bits,
        effort: &Effort,
    ) -> Option<Scout<'a>> {
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            cover.ones().partition(|&position| position < window.split);
        let mut rng = fastrand::Rng::with_seed(FxBuildHasher.hash_one((
            cover.as_slice(),
            effort.scout_work,
            engine.settings.seed,
        )));
        let mut draw = |from: &[usize], count| {
            let mut drawn = rng.choose_multiple(from.iter().copied(), count);
            rng.shuffle(&mut drawn);
            drawn
        };
        let positives = draw(&positives, SAMPLE - negatives.len().min(SAMPLE / 2));
        let sample = [positives.clone(), draw(&negatives, SAMPLE - positives.len())].concat();
        let mut among = window.empty_set();
        among.extend(sample.iter().copied());
        let flat = body.flat(&engine.language);
        let mut scout = Scout {
            engine,
            aim,
            examples: sample.iter().map(|&position| window.example(position)).collect(),
            positives: Mask::MAX.checked_shr((SAMPLE - positives.len()) as u32)?,
            mass: window.mass(cover),
            prefix: flat.literals,
            columns: Vec::new(),
            given: flat.types.len(),
            types: flat.types,
            steps: Vec::new(),
            chains: OrderedMap::default(),
            tests: OrderedMap::default(),
            keeps_splits: body.parts.is_empty(),
            work: 0,
        };
        let head = &engine.language.head;
        for (var, slot) in head.iter().enumerate() {
            let values = scout.examples.iter().enumerate().map(|(bit, example)| (example[var], 1 << bit));
            scout.columns.push(Column::new(gather(values), Chain::new(), slot.sign == Sign::Out));
        }
        let bits: FxHashMap<usize, usize> = sample.iter().copied().zip(0..).collect();
        for part in &body.parts {
            let bindings = Bindings::new(engine, window, &part.flat, &among, SAMPLE * 1024)?;
            let bit = |row: usize| bits[&(bindings.examples[row] as usize)];
            for var in head.len()..part.flat.types.len() {
                let values = (0..bindings.len()).map(|row| (bindings.row(row)[var], 1 << bit(row)));
                scout.columns.push(Column::new(gather(values), Chain::new(), false));
            }
        }
        Some(scout)
    }

    /// Tries the literals that read a column from `fresh` on, the nearest and then the cheapest first.
    fn follow(&mut self, fresh: usize, is_first: bool, budget: usize) -> Vec<Sprout> {
        let (known, language) = (self.columns.len(), &self.engine.language);
        let required = (!is_first).then_some(fresh..known);
        let literals =
            refinements(language, &Scope { types: &self.types, required: required.as_slice(), fresh_outputs: true });
        self.work += literals.len();
        let is_useful = |literal: &Literal| {
            let compares_columns = language.schema(literal).role == Role::Equality && literal.vars().count() == 2;
            let opens = literal.vars().any(|var| var >= known);
            !compares_columns && (opens || !is_first && literal.vars().count() > 1)
        };
        let with_chain = |literal: Literal| {
            let read = || literal.vars().filter_map(|var| self.columns.get(var));
            let mut chain: Chain = read().flat_map(|column| column.chain.iter().copied()).collect();
            chain.sort_unstable();
            chain.dedup();
            let from_output = read().any(|column| column.from_output);
            (from_output, chain, literal)
        };
        let mut literals = literals.into_iter().filter(is_useful).map(with_chain).collect_vec();
        literals.sort_by_cached_key(|(from_output, chain, literal)| {
            let is_read = |slot: usize| literal.args[slot].var().is_some_and(|var| var < known);
            let values: usize =
                literal.vars().filter_map(|var| self.columns.get(var)).map(|column| column.values.len()).sum();
            (chain.len() + usize::from(*from_output), (values * language.fanout(literal, is_read)).checked_ilog2())
        });
        let mut sprouts = Vec::new();
        for (from_output, chain, literal) in literals {
            if self.work <= budget {
                _ = self.try_literal(&literal, &chain, from_output, budget + budget / 2, &mut sprouts);
                continue;
            }
            // Whether a literal yields one of the head's outputs is far cheaper to see than all that it yields.
            let types = &language.schema(&literal).types;
            let opens = (0..types.len()).filter(|&slot| literal.args[slot].var().is_some_and(|var| var >= known));
            for (slot, (var, output)) in opens.cartesian_product(language.head.iter().enumerate()) {
                if output.sign == Sign::Out && output.ty == types[slot] {
                    let mut closing = literal.clone();
                    closing.args[slot] = Arg::Var(var as u32);
                    _ = self.try_literal(&closing, &chain, true, self.work + 4 * SAMPLE, &mut sprouts);
                }
            }
        }
        sprouts
    }

    fn try_literal(
        &mut self,
        literal: &Literal,
        chain: &Chain,
        from_output: bool,
        budget: usize,
        sprouts: &mut Vec<Sprout>,
    ) -> Result<(), Halt> {
        let (language, known) = (&self.engine.language, self.columns.len());
        let (schema, holes) = (language.schema(literal), literal.holes());
        let read: SmallVec<[usize; 4]> = literal.vars().filter(|&var| var < known).unique().collect();
        if schema.role == Role::Comparison && !holes.is_empty() {
            self.try_thresholds(literal, chain, read[0]);
            return Ok(());
        }
        let combinations: f64 =
            read.iter().map(|&var| (self.columns[var].size as f64 / self.examples.len() as f64).max(1.0)).product();
        if read.len() > 1 && combinations > if schema.role == Role::Comparison { 4.0 } else { MAX_SPREAD as f64 } {
            return Ok(());
        }
        let probe = Probe::new(language, literal, |var| var < known);
        let mut outputs = vec![Values::default(); if holes.is_empty() { probe.outputs.len() } else { 0 }];
        let mut constants = OrderedMap::<SmallVec<[Term; 2]>, Mask>::default();
        let (mut matched, mut unmatched, mut work): (Mask, Mask, usize) = (0, 0, 8);
        let (mut buffer, mut spread, spare) = (Vec::new(), 0, budget.saturating_sub(self.work));
        let positives = self.positives.count_ones();
        let walked = self.each_binding(&read, &mut |binding, mask| {
            // The positives come first. A literal must match one, and a distant one must match many.
            let seen = if read.len() > 1 { mask.trailing_zeros() } else { 0 };
            let is_hopeless = match chain.len() {
                0 | 1 => seen >= positives && matched == 0,
                _ => seen >= positives.min(4) && seen <= positives && 2 * matched.count_ones() + 1 < seen,
            };
            if is_hopeless || work > spare {
                return Err(Halt::Done);
            }
            let (rows, mut found) = (probe.candidates(binding, &mut buffer)?, false);
            let is_test = outputs.is_empty() && holes.is_empty();
            spread += if is_test { 0 } else { rows.len() * mask.count_ones() as usize };
            if spread > MAX_SPREAD * self.examples.len() {
                return Err(Halt::OutOfFuel);
            }
            for row in rows.filter(|row| probe.agrees(row, binding)).take(if is_test { 1 } else { usize::MAX }) {
                (found, work) = (true, work + 2);
                outputs
                    .iter_mut()
                    .zip(&probe.outputs)
                    .for_each(|(values, &(slot, _))| *values.entry(row[slot]).or_default() |= mask);
                if !holes.is_empty() {
                    *constants.entry(holes.iter().map(|&slot| row[slot]).collect()).or_default() |= mask;
                }
            }
            *if found { &mut matched } else { &mut unmatched } |= mask;
            work += 1;
            Ok(())
        });
        self.work += work;
        walked?;
        let step = literal.renamed(|var| if var < known { var } else { UNUSED + self.steps.len() * 64 + var - known });
        if schema.role == Role::Recursion {
            let steps = chain.iter().map(|&step| &self.steps[step as usize]);
            let mut numbering: OrderedSet<usize> = (0..language.head.len()).collect();
            let whole = self
                .prefix
                .iter()
                .chain(steps)
                .chain([&step])
                .map(|literal| literal.renamed(|var| numbering.insert_full(var).0));
            let examples = ones(matched).map(|bit| self.examples[bit]);
            if self.engine.orders_of_last(&whole.collect_vec(), examples) & self.aim.orders == 0 {
                return Ok(());
            }
        }
        constants.iter().for_each(|(constants, &mask)| self.propose(mask, chain, || step.filled(constants)));
        if holes.is_empty() {
            self.propose(matched, chain, || step.clone());
            if read.len() == 1 && language.may_negate(literal) {
                self.propose(unmatched, chain, || literal.negation(known));
            }
        }
        if matched & self.positives != 0 && !outputs.is_empty() {
            let chain: Chain = chain.iter().copied().chain([self.steps.len() as u32]).collect();
            let sprout = |(values, &(slot, _))| Sprout {
                step: self.steps.len(),
                slot,
                column: Column::new(values, chain.clone(), from_output),
            };
            sprouts.extend(outputs.into_iter().zip(&probe.outputs).map(sprout));
            self.steps.push(step);
        }
        Ok(())
    }

    /// Visits each combination of values that the columns `read` take together, with its examples.
    fn each_binding(
        &self,
        read: &[usize],
        visit: &mut impl FnMut(&[Term], Mask) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        fn product(
            lists: &[(usize, &[Term])],
            binding: &mut [Term],
            visit: &mut impl FnMut(&[Term]) -> Result<(), Halt>,
        ) -> Result<(), Halt> {
            let Some((&(var, values), rest)) = lists.split_first() else { return visit(binding) };
            values.iter().try_for_each(|&value| {
                binding[var] = value;
                product(rest, binding, visit)
            })
        }
        let mut binding = vec![Term::NIL; self.columns.len()];
        match *read {
            [] => visit(&binding, Mask::MAX >> (SAMPLE - self.examples.len())),
            [var] => self.columns[var].values.iter().try_for_each(|(&value, &mask)| {
                binding[var] = value;
                visit(&binding, mask)
            }),
            _ => (0..self.examples.len()).try_for_each(|bit| {
                let lists: SmallVec<[_; 4]> =
                    read.iter().map(|&var| (var, self.columns[var].of_example(bit))).collect();
                product(&lists, &mut binding, &mut |binding| visit(binding, 1 << bit))
            }),
        }
    }

    fn try_thresholds(&mut self, open: &Literal, chain: &Chain, var: usize) {
        let values = &self.columns[var].values;
        let series = Series::new(None, open.clone(), values.keys().copied().zip(0..).collect());
        let mut best = [(f64::NEG_INFINITY, 0, 0); 2];
        series.sweep(
            &series.gaps().collect_vec(),
            0,
            |mask, key| *mask |= values[key as usize],
            |gap, above, &mask| {
                let (promise, best) = (self.promise(mask, 0.0), &mut best[usize::from(above)]);
                if promise > best.0 {
                    *best = (promise, gap, mask);
                }
            },
        );
        self.work += 8 * values.len();
        for (above, (_, gap, mask)) in [false, true].into_iter().zip(best) {
            self.propose(mask, chain, || series.cut(gap, above).remove(0));
        }
    }

    /// Tests new variables, proposes where they meet old ones, and makes columns of the most promising.
    fn plant(&mut self, sprouts: Vec<Sprout>, mut room: usize, budget: usize) {
        let positives = self.positives;
        let on_positives = |ty: Term, column: &Column| {
            let hash = |(value, mask): (&Term, &Mask)| {
                if mask & positives == 0 {
                    0
                } else {
                    FxBuildHasher
                        .hash_one((ty, value, mask & positives))
                        .rotate_left(17)
                        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                        >> 3
                }
            };
            column.values.iter().map(hash).fold(0, u64::wrapping_add)
        };
        let mut seen: FxHashSet<u64> =
            self.types.iter().zip(&self.columns).map(|(&ty, column)| on_positives(ty, column)).collect();
        let measured = sprouts.into_iter().map(|sprout| {
            let reached = sprout.column.values.values().fold(0, |all, mask| all | mask);
            let spread = sprout.column.size.div_ceil(reached.count_ones().max(1) as usize);
            let share = 8 * (reached & positives).count_ones() / positives.count_ones();
            ((Reverse(share), sprout.column.chain.len() + usize::from(sprout.column.from_output), spread), sprout)
        });
        for ((.., spread), Sprout { step, slot, column }) in measured.sorted_by_key(|(rank, _)| *rank) {
            let ty = self.engine.language.schema(&self.steps[step]).types[slot];
            for other in 0..self.columns.len() {
                if self.types[other] == ty && !self.columns[other].chain.contains(&(step as u32)) {
                    self.try_link(step, slot, &column, other);
                }
            }
            if spread > MAX_SPREAD || room == 0 && self.work > budget || !seen.insert(on_positives(ty, &column)) {
                continue;
            }
            let (var, chain) = (self.columns.len(), column.chain.clone());
            let unused = std::mem::replace(&mut self.steps[step].args[slot], Arg::Var(var as u32));
            self.columns.push(column);
            self.types.push(ty);
            for test in self.tests_of(ty).iter() {
                _ = self.try_literal(&test.renamed(|_| var), &chain, false, usize::MAX, &mut Vec::new());
            }
            if room == 0 {
                self.steps[step].args[slot] = unused;
                self.columns.pop();
                self.types.pop();
            }
            room = room.saturating_sub(1);
        }
    }

    fn tests_of(&mut self, ty: Term) -> Rc<[Literal]> {
        let tests = self.tests.entry(ty).or_insert_with(|| {
            let scope = Scope { types: &[ty], required: std::slice::from_ref(&(0..1)), fresh_outputs: true };
            refinements(&self.engine.language, &scope).into_iter().filter(|literal| literal.vars().eq([0])).collect()
        });
        tests.clone()
    }

    /// Proposes the step with the variable `other` in place of its output.
    fn try_link(&mut self, step: usize, slot: usize, column: &Column, other: usize) {
        let mut pair = [&column.values, &self.columns[other].values];
        pair.sort_by_key(|values| values.len());
        let mask =
            pair[0].iter().fold(0, |all, (value, mask)| all | pair[1].get(value).map_or(0, |theirs| mask & theirs));
        self.work += pair[0].len() / 4;
        if self.gains(mask) {
            let own = column.chain.iter().filter(|&&earlier| earlier as usize != step);
            let chain: Chain = own.chain(&self.columns[other].chain).copied().sorted_unstable().dedup().collect();
            let mut link = self.steps[step].clone();
            link.args[slot] = Arg::Var(other as u32);
            self.propose(mask, &chain, || link);
        }
    }

    fn propose(&mut self, mask: Mask, chain: &Chain, last: impl FnOnce() -> Literal) {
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
    fn shares(&self, mask: Mask, smoothing: f64) -> (f64, f64) {
        let (positives, kept) =
            (f64::from(self.positives.count_ones()), f64::from((mask & self.positives).count_ones()));
        (
            kept / positives,
            (f64::from(mask.count_ones()) - kept + smoothing) / (self.examples.len() as f64 - positives + smoothing),
        )
    }

    fn gains(&self, mask: Mask) -> bool {
        let (positives, negatives) = self.shares(mask, 0.0);
        positives > negatives
    }

    fn splits(&self, mask: Mask, length: usize) -> bool {
        let (positives, negatives) = self.shares(mask, 0.0);
        self.keeps_splits && length <= 2 && positives >= 0.08 && negatives <= 0.75
    }

    /// Allows for the luck of a small sample, by assuming a negative or two that it did not show.
    fn promise(&self, mask: Mask, bits: f64) -> f64 {
        let unseen = 1.0 - self.examples.len() as f64 / (self.mass.p + self.mass.n);
        let (positives, negatives) = self.shares(mask, 1.5 * unseen);
        self.aim.promise(Mass { p: self.mass.p * positives, n: self.mass.n * negatives }, bits)
    }
}

impl Column {
    fn new(values: Values, chain: Chain, from_output: bool) -> Column {
        Column {
            size: values.values().map(|mask| mask.count_ones() as usize).sum(),
            values,
            chain,
            from_output,
            by_example: OnceCell::new(),
        }
    }

    fn of_example(&self, bit: usize) -> &[Term] {
        &self.by_example.get_or_init(|| {
            let mut lists = vec![SmallVec::new(); SAMPLE];
            self.values.iter().for_each(|(&value, &mask)| ones(mask).for_each(|bit| lists[bit].push(value)));
            lists
        })[bit]
    }
}

fn gather(pairs: impl Iterator<Item = (Term, Mask)>) -> Values {
    let mut values = Values::default();
    pairs.for_each(|(value, mask)| *values.entry(value).or_default() |= mask);
    values
}

fn ones(mask: Mask) -> impl Iterator<Item = usize> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}
