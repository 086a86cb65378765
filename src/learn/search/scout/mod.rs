//! Looks many literals ahead, on 128 examples at once.
//!
//! `has_car(A, B)` gains nothing by itself, and quicksort gains nothing until its sixth literal. The
//! scout follows such literals outward from a body, keeping for each new variable only a column: its
//! values, each with a mask of the examples that reach it. A test on a column, or two columns that
//! meet, is a chain worth measuring. That one device is lookahead, determinate literals and
//! relational paths. It ignores how variables depend on each other, so it only ever proposes.

mod column;
mod follow;
mod plant;
mod propose;

use std::hash::BuildHasher;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Aim, Effort};
use crate::data::{OrderedMap, OrderedSet, Term};
use crate::learn::engine::{Bindings, Bits, Engine, Mass, Window};
use crate::learn::language::{Body, Literal};
use crate::problem::Sign;
use column::{Chain, Column, Mask, SAMPLE, gather};

/// A column with more values than this for the average example is not followed.
const MAX_SPREAD: usize = 64;
/// Outputs that became no column are numbered from here.
const UNUSED: usize = 1 << 20;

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
        (true, true) => 8,
        (true, false) => 2,
        _ => 1,
    };
    let (work, columns) = (effort.scout_work * reach, effort.scout_columns * if reach > 2 { 4 } else { 1 });
    let mut fresh = 0;
    for depth in 0..engine.settings.max_depth {
        let budget = |scout: &Scout| scout.work + work.saturating_sub(scout.work) / 3;
        let sprouts = scout.follow(fresh, depth == 0, budget(&scout));
        fresh = scout.columns.len();
        scout.plant(sprouts, columns, budget(&scout));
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
}
