//! Grows one rule, a literal at a time, and backs up from dead ends.

use super::listing_bits;
use super::score::Scored;
use crate::learn::engine::{Bindings, Bits, Engine, Limit, Mass, Orders, Query, Window};
use crate::learn::language::{Body, Flat, Literal};
use crate::learn::search::cost::is_allowed;
use crate::learn::search::{Found, information_gain};
use crate::learn::{Counts, Step};
use itertools::Itertools;
use std::sync::Arc;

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

pub(super) struct Climb<'a> {
    pub engine: &'a Engine<'a>,
    pub window: &'a Window,
    /// The uncovered positives and all negatives.
    pub live: &'a Bits,
    pub orders: Orders,
    pub trace: bool,
}

#[derive(Clone)]
pub(super) struct State {
    pub flat: Flat,
    /// The examples that may still be covered.
    pub among: Bits,
    /// The bits, and the number of literals and of variables, not counting determinate literals. Most of those go again.
    pub bits: f64,
    pub counted: (usize, usize),
    /// The positions of the determinate literals.
    pub determinate: Vec<usize>,
    pub weak: usize,
    pub orders: Orders,
    pub trail: Vec<Step>,
}

impl State {
    /// The literals, less the determinate ones whose variables nothing came to use.
    fn without_idle_literals(&self, head: usize) -> Vec<Literal> {
        let mut kept: Vec<Literal> = Vec::new();
        for (position, literal) in self.flat.literals.iter().enumerate().rev() {
            let first_new =
                self.flat.literals[..position].iter().flat_map(Literal::vars).map(|var| var + 1).fold(head, usize::max);
            let is_used = |var| var >= first_new && kept.iter().flat_map(Literal::vars).contains(&var);
            if !self.determinate.contains(&position) || literal.vars().any(is_used) {
                kept.insert(0, literal.clone());
            }
        }
        kept
    }
}

impl Climb<'_> {
    pub fn rule(&self) -> Option<Found> {
        let (engine, language) = (self.engine, &self.engine.language);
        let flat = Flat::of_head(language);
        let mut pending = vec![(
            0.0,
            State {
                flat,
                among: self.live.clone(),
                bits: 0.0,
                counted: (0, language.head.len()),
                determinate: Vec::new(),
                weak: 0,
                orders: self.orders,
                trail: Vec::new(),
            },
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
        let (_, state) = fallback?;
        let (needed, mut cover) = (state.without_idle_literals(language.head.len()), self.window.empty_set());
        let mut query = Query::new(language, &needed, language.head.len());
        cover.extend(self.live.ones().filter(|&position| query.holds(self.window.example(position)) != Ok(false)));
        let is_as_good = self.window.mass(&cover).n <= self.window.mass(&state.among).n;
        let body = Body::new(language, if is_as_good { needed } else { state.flat.literals })?;
        Some(Found { body, cover, orders: state.orders, trail: Arc::from(state.trail) })
    }

    /// Adds the next literal, or several determinate ones, and leaves the close alternatives in `pending`.
    fn step(&self, state: &mut State, bindings: &Bindings, pending: &mut Vec<(f64, State)>) -> bool {
        let (engine, language, bound) = (self.engine, &self.engine.language, state.flat.types.len());
        let before = self.mass_of(bindings);
        let covered = self.window.mass(&state.among);
        let spare_bits = listing_bits(self.window, covered.p).max(SHORT_RULE_BITS) - state.bits;
        let max_bindings = MIN_BINDINGS.max(8 * self.window.all.len()) as f64;
        let mut scored = self.score_all(state, bindings);
        scored.retain(|scored| {
            let vars = scored.literal.vars().map(|var| var + 1).fold(bound, usize::max);
            scored.mass.p + scored.mass.n <= max_bindings
                && language.bits(&scored.literal, &state.flat.types) <= spare_bits
                && engine.allows(Limit::Vars, state.counted.1 + vars - bound)
        });
        // On a tie, a positive literal, and then one with new variables.
        let opens = |scored: &Scored| scored.literal.vars().any(|var| var >= bound);
        scored.sort_by(|a, b| {
            b.gain.total_cmp(&a.gain).then((a.literal.negated, !opens(a)).cmp(&(b.literal.negated, !opens(b))))
        });
        let best = scored.first().map_or(0.0, |best| best.gain);
        let mut chosen = Vec::new();
        if best < DECISIVE * information_gain(before.p, before, Mass { n: 0.0, ..before }) {
            chosen = self.determinate(bindings, before.p as usize, &state.flat, &scored);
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
                if is_determinate {
                    state.determinate.push(state.flat.literals.len() - 1);
                } else {
                    state.bits += language.bits(literal, &state.flat.types[..bound]);
                    state.counted = (state.counted.0 + 1, state.counted.1 + state.flat.types.len() - bound);
                }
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
        let goes_on = !chosen.is_empty() && engine.allows(Limit::Body, state.counted.0 + 1) && !engine.is_interrupted();
        if goes_on {
            extend(state, &chosen);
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
}
