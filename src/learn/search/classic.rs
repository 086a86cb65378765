//! Quinlan's FOIL: hill-climbing on information gain over bindings, with determinate literals and backing up.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::cost::is_allowed;
use super::expansion::grouped_refinements;
use super::polish::{Changes, polish};
use super::{Aim, Effort, Found, Lattice, Pick, Watch, information_gain};
use crate::learn::engine::{Bindings, Bits, Engine, Limit, Mass, Matches, Orders, Probe, Projection, Window};
use crate::learn::language::{Body, Flat, Literal};
use crate::learn::{Counts, Step};

const MIN_PRECISION: f64 = 0.8;
/// A literal with this share of the greatest possible gain is taken before any determinate one.
const DECISIVE: f64 = 0.8;
/// A literal with this share of the best one's gain is kept to back up to.
const ALTERNATIVE: f64 = 0.8;
const MAX_ALTERNATIVES: usize = 5;
const MAX_BACKUPS: usize = 20;
/// How many literals without gain may follow each other.
const MAX_WEAK: usize = 3;
/// A rule may always take this many bits, in case it completes a perfect theory.
const SHORT_RULE_BITS: f64 = 40.0;
const MIN_BINDINGS: usize = 200_000;

pub(super) fn search<'a>(engine: &'a Engine<'a>, watch: &Watch) -> (Vec<Found>, Lattice<'a>) {
    let mut lattice = Lattice::complete(engine);
    let window = lattice.window.clone();
    let (mut theory, mut live, mut orders) = (Vec::<Found>::new(), window.all.clone(), Orders::MAX);
    let is_justified = |rule: &Found| rule.body.bits() <= listing_bits(&window, window.mass(&rule.cover).p);
    while window.mass(&live).p > 0.0 && engine.allows(Limit::Clauses, theory.len() + 1) && !engine.is_interrupted() {
        (watch.progress)(1.0 - window.mass(&live).p / window.total.p, theory.len());
        let Some(rule) = (Climb { engine, window: &window, live: &live, orders, trace: watch.trace }).rule() else {
            break;
        };
        let Some(rule) = lattice.adopt(&[rule]).pop() else { break };
        // Literals go if the rule then covers no more negatives.
        let mut counted = live.clone();
        rule.cover.ones().filter(|&position| position >= window.split).for_each(|position| counted.remove(position));
        let rule = polish(&mut lattice, &Aim::new(&window, Pick::Pure, counted, orders, 0.0), rule, Changes::Drops);
        rule.cover.ones().take_while(|&position| position < window.split).for_each(|position| live.remove(position));
        orders &= rule.orders;
        theory.push(rule);
    }
    if window.mass(&live).p > 0.0 || theory.iter().any(|rule| window.mass(&rule.cover).n > 0.0) {
        theory.retain(is_justified);
        // The explanation asks the lattice what the modes can tell apart.
        let start = Body::default();
        let bodies = theory.iter().map(|rule| &rule.body).chain([&start]);
        lattice.expand(bodies.map(|body| (body, &window.all)), &Effort::ROUNDS[0]);
    }
    for position in (0..theory.len()).rev() {
        let mut own = theory[position].cover.clone();
        theory
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != position)
            .for_each(|(_, rule)| own.difference_with(&rule.cover));
        if window.mass(&own).p == 0.0 {
            theory.remove(position);
        }
    }
    (theory, lattice)
}

/// The bits that it takes to list `covered` positives among the examples.
fn listing_bits(window: &Window, covered: f64) -> f64 {
    let total = window.total.p + window.total.n;
    total.log2() + (0..covered as usize).map(|taken| ((total - taken as f64) / (taken + 1) as f64).log2()).sum::<f64>()
}

struct Climb<'a> {
    engine: &'a Engine<'a>,
    window: &'a Window,
    /// The uncovered positives and all negatives.
    live: &'a Bits,
    orders: Orders,
    trace: bool,
}

#[derive(Clone)]
struct State {
    flat: Flat,
    /// The examples that may still be covered.
    among: Bits,
    /// Those of the literals that were chosen for their gain.
    bits: f64,
    weak: usize,
    orders: Orders,
    trail: Vec<Step>,
}

#[derive(Clone)]
struct Scored {
    literal: Literal,
    gain: f64,
    /// Of bindings.
    mass: Mass,
    /// Whether each positive binding has exactly one extension, and each negative at most one.
    determinate: bool,
    orders: Orders,
}

impl Climb<'_> {
    fn rule(&self) -> Option<Found> {
        let (engine, language) = (self.engine, &self.engine.language);
        let flat = Flat::of_head(language);
        let mut pending = vec![(
            0.0,
            State { flat, among: self.live.clone(), bits: 0.0, weak: 0, orders: self.orders, trail: Vec::new() },
        )];
        let mut fallback: Option<(f64, State)> = None;
        for _ in 0..=MAX_BACKUPS {
            let Some((_, mut state)) = pending.pop() else { break };
            while let Some(bindings) = Bindings::new(engine, self.window, &state.flat, &state.among, usize::MAX) {
                state.among = bindings.covered.clone();
                let covered = self.window.mass(&state.among);
                let precision = covered.p / (covered.p + covered.n);
                if precision >= engine.settings.min_precision.unwrap_or(MIN_PRECISION)
                    && is_allowed(engine.settings, covered)
                    && (covered.n == 0.0 || fallback.as_ref().is_none_or(|(best, _)| precision > *best))
                {
                    fallback = Some((precision, state.clone()));
                }
                if covered.n == 0.0 || !self.step(&mut state, &bindings, &mut pending) {
                    break;
                }
            }
            if fallback.is_some() || engine.is_interrupted() {
                break;
            }
            pending.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let (_, State { flat, among, orders, trail, .. }) = fallback?;
        Some(Found { body: Body::new(language, flat.literals)?, cover: among, orders, trail: Arc::from(trail) })
    }

    /// Adds the next literal, or several determinate ones, and leaves the close alternatives in `pending`.
    fn step(&self, state: &mut State, bindings: &Bindings, pending: &mut Vec<(f64, State)>) -> bool {
        let (engine, language, bound) = (self.engine, &self.engine.language, state.flat.types.len());
        let positives = bindings.examples.partition_point(|&position| (position as usize) < self.window.split);
        let before = Mass { p: positives as f64, n: (bindings.len() - positives) as f64 };
        let covered = self.window.mass(&state.among);
        let spare_bits = listing_bits(self.window, covered.p).max(SHORT_RULE_BITS) - state.bits;
        let max_bindings = MIN_BINDINGS.max(8 * self.window.all.len()) as f64;
        let score_group =
            |(read, literals): &(Vec<usize>, Vec<Literal>)| self.score(state, bindings, before, read, literals);
        let mut scored: Vec<Scored> =
            grouped_refinements(engine, &state.flat, &[]).par_iter().flat_map_iter(score_group).collect();
        scored.retain(|scored| {
            let vars = scored.literal.vars().map(|var| var + 1).fold(bound, usize::max);
            scored.mass.p + scored.mass.n <= max_bindings
                && language.bits(&scored.literal, &state.flat.types) <= spare_bits
                && engine.allows(Limit::Vars, vars)
        });
        // On a tie, a positive literal, and then one with new variables.
        let opens = |scored: &Scored| scored.literal.vars().any(|var| var >= bound);
        scored.sort_by(|a, b| {
            b.gain.total_cmp(&a.gain).then((a.literal.negated, !opens(a)).cmp(&(b.literal.negated, !opens(b))))
        });
        let best = scored.first().map_or(0.0, |best| best.gain);
        let mut chosen = Vec::new();
        if best < DECISIVE * information_gain(before.p, before, Mass { n: 0.0, ..before }) {
            chosen = self.determinate(bindings, positives, bound, &scored);
        }
        let is_determinate = !chosen.is_empty();
        if !is_determinate {
            let weak = || scored.iter().position(opens).filter(|_| state.weak < MAX_WEAK);
            chosen.extend(if best > 1e-9 { Some(0) } else { weak() });
        }
        let extend = |state: &mut State, chosen: &[usize]| {
            if self.trace {
                let shown = scored.iter().enumerate().filter(|&(at, _)| at < 8 || at == chosen[0]).collect_vec();
                let candidates = shown
                    .iter()
                    .map(|(_, scored)| (vec![scored.literal.clone()], scored.gain, self.examples_after(state, scored)));
                let step = Step::new(
                    engine,
                    &state.flat,
                    covered.into(),
                    candidates,
                    shown.iter().position(|&(at, _)| at == chosen[0]),
                );
                state.trail.push(step);
            }
            for Scored { literal, gain, orders, .. } in chosen.iter().map(|&at| &scored[at]) {
                let added = state.flat.types.len() - bound;
                state.flat.push(language, literal.renamed(|var| if var < bound { var } else { var + added }));
                state.bits += if is_determinate { 0.0 } else { language.bits(literal, &state.flat.types[..bound]) };
                state.weak = if *gain > 1e-9 || is_determinate { 0 } else { state.weak + 1 };
                state.orders &= orders;
            }
        };
        let alternatives = (1..scored.len().min(MAX_ALTERNATIVES))
            .filter(|&at| !is_determinate && scored[at].gain > ALTERNATIVE * best.max(1e-9));
        for at in alternatives {
            let mut alternative = state.clone();
            extend(&mut alternative, &[at]);
            pending
                .push((information_gain(scored[at].mass.p, self.window.mass(self.live), scored[at].mass), alternative));
        }
        let room = engine.settings.max_body.saturating_sub(state.flat.literals.len());
        let goes_on =
            !chosen.is_empty() && engine.allows(Limit::Body, state.flat.literals.len() + 1) && !engine.is_interrupted();
        if goes_on {
            extend(state, &chosen[..chosen.len().min(room.div_ceil(2))]);
        }
        goes_on
    }

    fn examples_after(&self, state: &State, scored: &Scored) -> Counts {
        let mut flat = state.flat.clone();
        flat.push(&self.engine.language, scored.literal.clone());
        Bindings::new(self.engine, self.window, &flat, &state.among, usize::MAX)
            .map_or(Mass::default(), |after| self.window.mass(&after.covered))
            .into()
    }

    /// The determinate literals whose new variables do not just repeat others on the positives.
    fn determinate(&self, bindings: &Bindings, positives: usize, bound: usize, scored: &[Scored]) -> Vec<usize> {
        let mut columns =
            (0..bound).map(|var| (0..positives).map(|row| bindings.row(row)[var]).collect_vec()).collect_vec();
        let mut vars = bound;
        let is_new = |scored: &Scored| {
            let probe = Probe::new(&self.engine.language, &scored.literal, |var| var < bound);
            let (known, mut buffer) = (columns.len(), Vec::new());
            for &(slot, _) in &probe.outputs {
                let value = |row| Some(probe.rows(bindings.row(row), &mut buffer).ok()?.next()?[slot]);
                let column = (0..positives).filter_map(value).collect_vec();
                columns.extend((!columns.contains(&column)).then_some(column));
            }
            vars += if columns.len() > known { probe.outputs.len() } else { 0 };
            columns.len() > known && self.engine.allows(Limit::Vars, vars)
        };
        let determinate = scored.iter().enumerate().filter(|(_, scored)| scored.determinate);
        determinate
            .filter({
                let mut is_new = is_new;
                move |(_, scored)| is_new(scored)
            })
            .map(|(at, _)| at)
            .collect()
    }

    /// Scores the literals that read the variables `read`, without extending the bindings.
    fn score(
        &self,
        state: &State,
        bindings: &Bindings,
        before: Mass,
        read: &[usize],
        literals: &[Literal],
    ) -> Vec<Scored> {
        let (engine, language, bound) = (self.engine, &self.engine.language, state.flat.types.len());
        if engine.is_interrupted() {
            return Vec::new();
        }
        let projection = Projection::new(bindings, read);
        let mut masses = vec![Mass::default(); projection.key_count()];
        for (row, &key) in projection.keys.iter().enumerate() {
            *if (row as f64) < before.p { &mut masses[key as usize].p } else { &mut masses[key as usize].n } += 1.0;
        }
        let mut scored = Vec::new();
        for literal in literals {
            let whole = [&state.flat.literals[..], std::slice::from_ref(literal)].concat();
            let orders = state.orders
                & engine.orders_of_last(&whole, state.among.ones().map(|position| self.window.example(position)));
            let Some(Ok(matches)) = (orders != 0).then(|| Matches::new(engine, literal, bound, &projection, true))
            else {
                continue;
            };
            let mut offer = |literal, kept: f64, mass, determinate| {
                if kept > 0.0 {
                    scored.push(Scored {
                        literal,
                        gain: information_gain(kept, before, mass),
                        mass,
                        determinate,
                        orders,
                    });
                }
            };
            for (literal, keys) in matches.literals {
                let (mut matched, mut extended) = (Mass::default(), Mass::default());
                for key in &keys {
                    let (own, rows) = (masses[key.key as usize], f64::from(key.rows));
                    (matched, extended) = (matched + own, extended + Mass { p: own.p * rows, n: own.n * rows });
                }
                if language.may_negate(&literal) && !keys.is_empty() {
                    offer(literal.negation(bound), before.p - matched.p, before - matched, false);
                }
                let determinate =
                    matched.p == before.p && extended == matched && literal.vars().any(|var| var >= bound);
                offer(literal, matched.p, extended, determinate);
            }
            for series in matches.series.iter().filter(|series| series.opener.is_none()) {
                let mut best = (0.0, None);
                series.sweep(
                    &series.gaps().collect_vec(),
                    Mass::default(),
                    |mass, key| *mass = *mass + masses[key as usize],
                    |gap, above, &mass| {
                        let gain = information_gain(mass.p, before, mass);
                        best = if gain > best.0 { (gain, Some((gap, above, mass))) } else { best };
                    },
                );
                best.1
                    .into_iter()
                    .for_each(|(gap, above, mass)| offer(series.cut(gap, above).remove(0), mass.p, mass, false));
            }
        }
        scored
    }
}
