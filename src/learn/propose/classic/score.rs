//! Information gain over bindings, and determinate literals.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::climb::{Climb, Growing};
use crate::data::Term;
use crate::learn::conditions::{Literal, Matches};
use crate::learn::cover::{Bindings, Halt, Orders, Probe, Projection, refinements_by_input};
use crate::learn::measure::{Mass, information_gain};
use crate::learn::tuning::classic::{
    LEADERS, MANY_LITERALS, MAX_DETERMINATE_DEPTH, MAX_WORKING_VARS, SAMPLED_BINDINGS, SCREENED_BINDINGS,
};

/// Literals, grouped by the variables that they read.
type Groups = Vec<(Vec<usize>, Vec<Literal>)>;

pub(super) struct Scored {
    pub literal: Literal,
    pub gain: f64,
    /// Of bindings.
    pub mass: Mass,
    /// Whether each positive binding has exactly one extension, and each negative at most one.
    pub is_determinate: bool,
    pub orders: Orders,
}

impl Climb<'_> {
    pub(super) fn mass_of(&self, bindings: &Bindings) -> Mass {
        let positives = bindings.examples.partition_point(|&position| self.window.is_positive(position as usize));
        Mass { positive: positives as f64, negative: (bindings.len() - positives) as f64 }
    }

    /// The literals that may follow. With many bindings, only the determinate ones and those that lead on a sample.
    pub(super) fn score_all(&self, rule: &Growing, bindings: &Bindings) -> Vec<Scored> {
        let whole = self.mass_of(bindings);
        let mut groups = refinements_by_input(self.engine, &rule.body, &[]);
        if groups.iter().map(|(_, literals)| literals.len()).sum::<usize>() > MANY_LITERALS {
            self.screen(&mut groups, rule.body.types.len(), bindings);
        }
        if let Some(sample) = self.sample(rule, whole) {
            let ranked =
                self.score(rule, &groups, &sample, whole).into_iter().sorted_by(|a, b| b.gain.total_cmp(&a.gain));
            let leaders = ranked.enumerate().filter(|(rank, scored)| *rank < LEADERS || scored.is_determinate);
            let shape = |literal: &Literal| literal.reopened().negation(|var| var < rule.body.types.len());
            let kept: FxHashSet<Literal> = leaders.map(|(_, scored)| shape(&scored.literal)).collect();
            groups.iter_mut().for_each(|(_, literals)| literals.retain(|literal| kept.contains(&shape(literal))));
        }
        self.score(rule, &groups, bindings, whole)
    }

    /// The positions of the determinate literals that bring something new, the nearest first.
    pub(super) fn determinate(&self, bindings: &Bindings, rule: &Growing, scored: &[Scored]) -> Vec<usize> {
        let (bound, positives) = (rule.body.types.len(), self.mass_of(bindings).positive as usize);
        let column = |var: usize| (0..positives).map(|row| bindings.row(row)[var]).collect_vec();
        let old: FxHashSet<Vec<Term>> = (0..bound).map(column).collect();
        let (mut new, mut vars, mut chosen) = (FxHashSet::default(), bound, Vec::new());
        let depth = |&at: &usize| rule.body.depth_of(&scored[at].literal);
        for at in scored.iter().positions(|scored| scored.is_determinate).sorted_by_key(depth) {
            let literal = &scored[at].literal;
            // Code would take an output apart in ways that hide how to build it.
            if self.engine.language.form(literal).table().is_none() && self.engine.language.reads_output(literal, bound)
            {
                continue;
            }
            let Some(columns) = self.outputs(literal, bound, bindings, positives) else { continue };
            let is_informative = !columns.iter().any(|column| old.contains(column))
                && !columns.iter().all(|column| column.iter().all_equal())
                && !columns.iter().all(|column| new.contains(column));
            let is_allowed = depth(&at) <= MAX_DETERMINATE_DEPTH && vars + columns.len() <= MAX_WORKING_VARS;
            if is_informative && is_allowed && !rule.only_repeats_itself(literal) {
                vars += columns.len();
                new.extend(columns);
                chosen.push(at);
            }
        }
        chosen
    }

    /// The values of each new variable on the positive bindings. Code can build new values without end, and FOIL
    /// knows only the constants of each type, so a literal that goes beyond those has none.
    fn outputs(&self, literal: &Literal, bound: usize, bindings: &Bindings, rows: usize) -> Option<Vec<Vec<Term>>> {
        let (probe, mut buffer) = (Probe::new(self.engine, literal, |var| var < bound), Vec::new());
        let column = |&(slot, _): &(usize, usize)| {
            let known = &self.constants[&self.engine.language.form(literal).types[slot]];
            let value = |row| Some(probe.rows(bindings.row(row), &mut buffer).ok()?.next()?[slot]);
            (0..rows).map(value).map(|value| value.filter(|value| known.is_empty() || known.contains(value))).collect()
        };
        probe.outputs.iter().map(column).collect()
    }

    /// Drops the literals on several variables that match none of a few positive bindings.
    fn screen(&self, groups: &mut Groups, bound: usize, bindings: &Bindings) {
        let positives = self.mass_of(bindings).positive as usize;
        let matches_some = |literal: &Literal| {
            let (probe, mut buffer) = (Probe::new(self.engine, literal, |var| var < bound), Vec::new());
            let mut rows = (0..positives).step_by(positives.div_ceil(SCREENED_BINDINGS));
            rows.any(|row| probe.rows(bindings.row(row), &mut buffer).is_ok_and(|mut rows| rows.next().is_some()))
        };
        groups
            .par_iter_mut()
            .filter(|(read, _)| read.len() > 1)
            .for_each(|(_, literals)| literals.retain(matches_some));
    }

    /// The bindings of some of the examples, if there are many.
    fn sample(&self, rule: &Growing, whole: Mass) -> Option<Bindings> {
        if whole.total() <= 4.0 * SAMPLED_BINDINGS {
            return None;
        }
        let (mut among, mut rng) = (self.window.empty_set(), fastrand::Rng::with_seed(self.engine.settings.seed));
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            rule.among.ones().partition(|&at| self.window.is_positive(at));
        for (examples, rows) in [(positives, whole.positive), (negatives, whole.negative)] {
            let count = (examples.len() as f64 * SAMPLED_BINDINGS / rows).max(32.0) as usize;
            among.extend(rng.choose_multiple(examples.iter().copied(), count.min(examples.len())));
        }
        self.bindings(&rule.body.literals, &among)
    }

    /// Scores literals without extending the bindings, which stand for `whole`.
    fn score(&self, rule: &Growing, groups: &Groups, bindings: &Bindings, whole: Mass) -> Vec<Scored> {
        let own = self.mass_of(bindings);
        let positive = Mass { positive: whole.positive / own.positive, negative: 0.0 };
        let negative = Mass { positive: 0.0, negative: whole.negative / own.negative };
        let score_group = |(read, literals): &(Vec<usize>, Vec<Literal>)| {
            let projection = Projection::new(bindings, read);
            let mut masses = vec![Mass::default(); projection.key_count()];
            for (row, &key) in projection.keys.iter().enumerate() {
                masses[key as usize] += if (row as f64) < own.positive { positive } else { negative };
            }
            let literals = literals.iter().take_while(|_| !self.engine.budget.is_interrupted());
            let scored = literals.flat_map(|literal| self.score_literal(rule, literal, &projection, &masses, whole));
            scored.flatten().collect_vec()
        };
        let groups = groups.par_iter().with_min_len(1 + 4096 / bindings.len());
        groups.filter(|(_, literals)| !literals.is_empty()).flat_map_iter(score_group).collect()
    }

    /// With the best constant of each series, and negated. `masses` holds the bindings of each key.
    fn score_literal(
        &self,
        rule: &Growing,
        literal: &Literal,
        projection: &Projection,
        masses: &[Mass],
        whole: Mass,
    ) -> Result<Vec<Scored>, Halt> {
        let (language, bound) = (self.engine.language, rule.body.types.len());
        let orders = rule.orders & self.engine.orders_after(literal, bound, projection.bindings);
        let (mut matches, mut scored) = (Matches::new(literal), Vec::new());
        let (condition, opens) = (&*language.form(literal).condition, literal.opens_beyond(bound));
        // Quinlan's FOIL has no condition that takes several goals.
        if orders != 0 && condition.goal_count(false) <= 1 {
            let probe = Probe::new(self.engine, literal, |var| var < bound);
            probe
                .each_match(projection, opens || !literal.open_slots().is_empty(), |row, key| matches.add(row, key))?;
        }
        let fillings = matches.fillings(condition, &|key| masses[key as usize]);
        for series in fillings.series() {
            let mut last_key = None;
            let add = |(matched, extended): &mut (Mass, Mass), key: u32| {
                let is_new = last_key.replace(key) != Some(key);
                *matched += masses[key as usize] * f64::from(is_new);
                *extended += masses[key as usize] * f64::from(is_new || opens);
            };
            let gain = |(matched, extended): (Mass, Mass)| information_gain(matched.positive, whole, extended);
            let Some((run, (matched, extended))) = fillings.best(series, Default::default(), add, gain) else {
                continue;
            };
            let (literal, rest) = (fillings.literal(&run), whole - matched);
            if language.may_negate(&literal) && rest.positive > 0.5 {
                let literal = literal.negation(|var| var < bound);
                scored.push(Scored { literal, gain: gain((rest, rest)), mass: rest, is_determinate: false, orders });
            }
            if matched.positive > 0.5 {
                let is_determinate = opens && rest.positive < 0.5 && extended == matched;
                scored.push(Scored {
                    literal,
                    gain: gain((matched, extended)),
                    mass: extended,
                    is_determinate,
                    orders,
                });
            }
        }
        Ok(scored)
    }
}
