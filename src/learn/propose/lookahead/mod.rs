//! Looks many literals ahead, on 128 examples at once.
//!
//! `has_car(A, B)` gains nothing by itself, and quicksort gains nothing until its sixth literal. This follows such
//! literals outward from a body, keeping for each new variable only a column: its values, each with a mask of the
//! examples that reach it. A test on a column, or two columns that meet, ends a chain that is worth running. That one
//! device is lookahead, determinate literals and relational paths. It ignores how variables depend on each other, so
//! it only ever proposes.

mod chains;
mod column;
mod follow;
mod outputs;

use std::hash::BuildHasher;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) use column::SAMPLE;

use super::covering::Remainder;
use crate::data::{OrderedMap, Term};
use crate::learn::conditions::Literal;
use crate::learn::cover::{Bindings, Bits, Engine, Window};
use crate::learn::language::Body;
use crate::learn::measure::Mass;
use crate::learn::tuning::{Effort, MAX_MEAN_ROWS, RECURSIVE_REACH};
use column::{Column, Mask, Path};

struct Lookahead<'a> {
    engine: &'a Engine<'a>,
    remainder: &'a Remainder<'a>,
    examples: Vec<&'a [Term]>,
    positives: Mask,
    /// What the body covers in the whole window.
    mass: Mass,
    /// The body's own literals.
    body: Vec<Literal>,
    /// A variable's number is its position here.
    columns: Vec<Column>,
    types: Vec<Term>,
    /// How many of the variables are the body's own.
    given: usize,
    /// The literals that have given columns their values.
    openers: Vec<Literal>,
    /// For each outcome on the sample, the cheapest chain and its bits.
    chains: OrderedMap<Mask, (f64, Vec<Literal>)>,
    /// For each type, the literals that read one variable of it and nothing else.
    tests: OrderedMap<Term, Rc<[Literal]>>,
    work: usize,
}

/// Chains of literals to add to `body`, which covers `covered`. Their variables continue its numbering.
pub(super) fn look_ahead(
    engine: &Engine,
    window: &Window,
    remainder: &Remainder,
    body: &Body,
    covered: &Bits,
    effort: &Effort,
) -> Vec<Vec<Literal>> {
    let seed = FxBuildHasher.hash_one((covered.as_slice(), effort.lookahead_work, engine.settings.seed));
    let sample = draw(window, covered, &mut fastrand::Rng::with_seed(seed));
    let Some(mut search) = Lookahead::new(engine, window, remainder, body, &sample) else { return Vec::new() };
    search.mass = window.mass(covered);
    // A recursive rule tends to gain nothing until it is complete, so from the head it needs a far longer look.
    let reach = if body.parts.is_empty() && engine.language.allows_recursion() { RECURSIVE_REACH } else { 1 };
    let max_work = effort.lookahead_work * reach * if body.parts.is_empty() { 2 } else { 1 };
    let mut first_new = 0;
    for depth in 0..engine.settings.max_depth {
        let share = |search: &Lookahead| search.work + max_work.saturating_sub(search.work) / 3;
        let outputs = search.follow(first_new, share(&search));
        first_new = search.columns.len();
        search.add_columns(outputs, effort.lookahead_columns * reach, share(&search));
        if (depth > 0 && search.has_solution()) || first_new == search.columns.len() || engine.budget.is_interrupted() {
            break;
        }
    }
    engine.budget.spend(search.work);
    search.best_chains(effort)
}

/// Positions, the positives first. Each label gets half, unless the other needs less.
fn draw(window: &Window, among: &Bits, rng: &mut fastrand::Rng) -> Vec<usize> {
    let (positives, negatives): (Vec<usize>, Vec<usize>) = among.ones().partition(|&at| window.is_positive(at));
    let mut sample = Vec::new();
    for (from, up_to) in [(&positives, SAMPLE - negatives.len().min(SAMPLE / 2)), (&negatives, SAMPLE)] {
        let mut drawn = rng.choose_multiple(from.iter().copied(), up_to - sample.len());
        rng.shuffle(&mut drawn);
        sample.extend(drawn);
    }
    sample
}

impl<'a> Lookahead<'a> {
    fn new(
        engine: &'a Engine,
        window: &'a Window,
        remainder: &'a Remainder,
        body: &Body,
        sample: &[usize],
    ) -> Option<Lookahead<'a>> {
        let (language, head) = (engine.language, engine.language.head.len());
        let examples = sample.iter().map(|&position| window.example(position)).collect_vec();
        let mut columns = Vec::new();
        for var in 0..head {
            let values = examples.iter().enumerate().map(|(bit, example)| (example[var], 1 << bit));
            columns.push(Column::gather(values, language.is_output(var)));
        }
        let bits: FxHashMap<usize, usize> = sample.iter().copied().zip(0..).collect();
        let mut among = window.empty_set();
        among.extend(sample.iter().copied());
        for part in &body.parts {
            let bindings =
                Bindings::new(engine, window, &part.conjunction.literals, &among, SAMPLE * MAX_MEAN_ROWS / 2)?;
            let bit = |row: usize| bits[&(bindings.examples[row] as usize)];
            for var in head..head + part.own_vars {
                columns.push(Column::gather(
                    (0..bindings.len()).map(|row| (bindings.row(row)[var], 1 << bit(row))),
                    false,
                ));
            }
        }
        let positives = sample.iter().filter(|&&position| window.is_positive(position)).count();
        let conjunction = body.conjunction(language);
        Some(Lookahead {
            engine,
            remainder,
            examples,
            positives: Mask::MAX.checked_shr((SAMPLE - positives) as u32)?,
            mass: Mass::default(),
            body: conjunction.literals,
            given: columns.len(),
            columns,
            types: conjunction.types,
            openers: Vec::new(),
            chains: OrderedMap::default(),
            tests: OrderedMap::default(),
            work: 0,
        })
    }

    fn literals_of(&self, path: &Path) -> impl Iterator<Item = &Literal> {
        path.iter().map(|&opener| &self.openers[opener as usize])
    }
}
