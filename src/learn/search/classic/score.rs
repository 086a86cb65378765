//! Information gain over bindings, and determinate literals.

use super::climb::{Climb, State};
use crate::learn::engine::{Bindings, Mass, Matches, Orders, Probe, Projection};
use crate::learn::language::{Flat, Literal};
use crate::learn::search::expansion::grouped_refinements;
use crate::learn::search::information_gain;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub(super) struct Scored {
    pub literal: Literal,
    pub gain: f64,
    /// Of bindings.
    pub mass: Mass,
    /// Whether each positive binding has exactly one extension, and each negative at most one.
    pub determinate: bool,
    pub orders: Orders,
}

/// With many more bindings than this of one label, literals are ranked on a sample of about so many,
const SAMPLED_BINDINGS: f64 = 400.0;
/// and this many of the leaders are then scored exactly.
const LEADERS: usize = 12;
/// Among more literals than this, one on several variables must match one of a few positive bindings to be scored.
const MANY_LITERALS: usize = 1000;
const SCREENED_BINDINGS: usize = 8;
const MAX_DETERMINATE_DEPTH: usize = 4;
const MAX_WORKING_VARS: usize = 52;

impl Climb<'_> {
    pub(super) fn mass_of(&self, bindings: &Bindings) -> Mass {
        let positives = bindings.examples.partition_point(|&position| (position as usize) < self.window.split);
        Mass { p: positives as f64, n: (bindings.len() - positives) as f64 }
    }

    /// The literals that may follow, or with many bindings, the determinate ones and those of most gain.
    pub(super) fn score_all(&self, state: &State, bindings: &Bindings) -> Vec<Scored> {
        let (engine, whole) = (self.engine, self.mass_of(bindings));
        let mut groups = grouped_refinements(engine, &state.flat, &[]);
        if groups.iter().map(|(_, literals)| literals.len()).sum::<usize>() > MANY_LITERALS {
            let (bound, step) = (state.flat.types.len(), (whole.p as usize).div_ceil(SCREENED_BINDINGS));
            let matches_some = |literal: &Literal| {
                let (probe, mut buffer) = (Probe::new(&engine.language, literal, |var| var < bound), Vec::new());
                let mut rows = (0..whole.p as usize).step_by(step);
                rows.any(|row| probe.rows(bindings.row(row), &mut buffer).is_ok_and(|mut rows| rows.next().is_some()))
            };
            groups
                .par_iter_mut()
                .filter(|(read, _)| read.len() > 1)
                .for_each(|(_, literals)| literals.retain(matches_some));
            groups.retain(|(_, literals)| !literals.is_empty());
        }
        let score = |groups: &[(Vec<usize>, Vec<Literal>)], bindings: &Bindings| -> Vec<(usize, Scored)> {
            let score_group = |(number, (read, literals)): (usize, &(Vec<usize>, Vec<Literal>))| {
                let scored = self.score(state, bindings, whole, read, literals).into_iter();
                scored.map(move |(at, scored)| (number << 32 | at, scored))
            };
            groups.par_iter().enumerate().with_min_len(1 + 4096 / bindings.len()).flat_map_iter(score_group).collect()
        };
        if whole.p + whole.n > 4.0 * SAMPLED_BINDINGS {
            let (mut among, mut rng) = (self.window.empty_set(), fastrand::Rng::with_seed(engine.settings.seed));
            let (positives, negatives): (Vec<usize>, Vec<usize>) =
                state.among.ones().partition(|&position| position < self.window.split);
            for (examples, rows) in [(positives, whole.p), (negatives, whole.n)] {
                let count = (examples.len() as f64 * SAMPLED_BINDINGS / rows).max(32.0) as usize;
                among.extend(rng.choose_multiple(examples.iter().copied(), count.min(examples.len())));
            }
            if let Some(sample) = Bindings::new(engine, self.window, &state.flat, &among, usize::MAX) {
                let ranked = score(&groups, &sample).into_iter().sorted_by(|a, b| b.1.gain.total_cmp(&a.1.gain));
                let kept = ranked.enumerate().filter(|(rank, (_, scored))| *rank < LEADERS || scored.determinate);
                let kept: FxHashSet<usize> = kept.map(|(_, (source, _))| source).collect();
                for (number, (_, literals)) in groups.iter_mut().enumerate() {
                    let mut sources = number << 32..;
                    literals.retain(|_| sources.next().is_some_and(|source| kept.contains(&source)));
                }
                groups.retain(|(_, literals)| !literals.is_empty());
            }
        }
        score(&groups, bindings).into_iter().map(|(_, scored)| scored).collect()
    }

    /// The determinate literals whose new variables do not just repeat others on the positives.
    pub(super) fn determinate(
        &self,
        bindings: &Bindings,
        positives: usize,
        flat: &Flat,
        scored: &[Scored],
    ) -> Vec<usize> {
        let bound = flat.types.len();
        let mut columns =
            (0..bound).map(|var| (0..positives).map(|row| bindings.row(row)[var]).collect_vec()).collect_vec();
        let mut vars = bound;
        let mut is_new = |scored: &Scored| {
            let probe = Probe::new(&self.engine.language, &scored.literal, |var| var < bound);
            let (known, mut buffer) = (columns.len(), Vec::new());
            for &(slot, _) in &probe.outputs {
                let value = |row| Some(probe.rows(bindings.row(row), &mut buffer).ok()?.next()?[slot]);
                let column = (0..positives).filter_map(value).collect_vec();
                columns.extend((!columns.contains(&column)).then_some(column));
            }
            vars += if columns.len() > known { probe.outputs.len() } else { 0 };
            columns.len() > known && vars <= MAX_WORKING_VARS
        };
        let depth = |at: &usize| {
            scored[*at].literal.vars().filter_map(|var| flat.depths.get(var)).max().map_or(1, |deepest| deepest + 1)
        };
        let determinate =
            scored.iter().positions(|scored| scored.determinate).filter(|at| depth(at) <= MAX_DETERMINATE_DEPTH);
        determinate.sorted_by_key(depth).filter(|&at| is_new(&scored[at])).collect()
    }

    /// Scores the literals that read the variables `read`, without extending the bindings, which stand
    /// for `before`. Each result comes with the position of its literal.
    fn score(
        &self,
        state: &State,
        bindings: &Bindings,
        before: Mass,
        read: &[usize],
        literals: &[Literal],
    ) -> Vec<(usize, Scored)> {
        let (engine, language, bound) = (self.engine, &self.engine.language, state.flat.types.len());
        if engine.is_interrupted() {
            return Vec::new();
        }
        let projection = Projection::new(bindings, read);
        let mut masses = vec![Mass::default(); projection.key_count()];
        let own = self.mass_of(bindings);
        let weights = [Mass { p: before.p / own.p, n: 0.0 }, Mass { p: 0.0, n: before.n / own.n }];
        for (row, &key) in projection.keys.iter().enumerate() {
            masses[key as usize] = masses[key as usize] + weights[usize::from(row as f64 >= own.p)];
        }
        let mut scored = Vec::new();
        for (position, literal) in literals.iter().enumerate() {
            let orders = state.orders & engine.orders_on(literal, bound, bindings);
            let Some(Ok(matches)) = (orders != 0).then(|| Matches::new(engine, literal, bound, &projection, true))
            else {
                continue;
            };
            let mut offer = |literal, kept: f64, mass, determinate| {
                if kept > 0.5 {
                    scored.push((
                        position,
                        Scored { literal, gain: information_gain(kept, before, mass), mass, determinate, orders },
                    ));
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
                    before.p - matched.p < 0.5 && extended == matched && literal.vars().any(|var| var >= bound);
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
