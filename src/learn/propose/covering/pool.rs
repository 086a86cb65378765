//! A pool of rules, and the set of them with the shortest description.
//!
//! Covering is greedy and keeps its early mistakes. Choosing from all the rules that were met undoes them.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Changes, Heuristic, Remainder, polish};
use crate::data::OrderedMap;
use crate::learn::budget::Limit;
use crate::learn::cover::{Bits, Cover, CoverCache, Engine, Orders, Window};
use crate::learn::language::Body;
use crate::learn::measure::{Mass, Measure, Size};
use crate::learn::propose::Entry;
use crate::learn::tuning::{CONVINCING_MARGIN, POOR_FIT, SOUND_MARGIN};

/// A rule, with what it covers in the window at hand.
#[derive(Clone)]
pub struct Candidate {
    pub body: Body,
    pub cover: Cover,
    pub bits: f64,
}

pub(super) struct Pool {
    window: Arc<Window>,
    pub measure: Measure,
    /// The orders in which a theory's recursion may descend.
    pub orders: Orders,
    /// For each cover, the shortest rule that has it.
    rules: OrderedMap<Cover, (Candidate, Size)>,
    /// The best theory so far.
    pub chosen: Vec<usize>,
}

impl Candidate {
    /// Those of the bodies that can be run.
    pub fn run_all(cache: &mut CoverCache, bodies: Vec<Body>) -> Vec<Candidate> {
        cache.run(bodies.iter().flat_map(|body| &body.parts));
        let language = cache.engine.language;
        let run = |body: Body| Some(Candidate { cover: cache.cover(&body)?, bits: language.rule_bits(&body), body });
        bodies.into_iter().filter_map(run).collect()
    }
}

/// A theory as it is offered: base cases first, and then the widest rules.
pub fn entry(rules: &[Candidate], cache: &CoverCache) -> Entry {
    let (engine, window) = (cache.engine, &cache.window);
    let mass = |rule: &Candidate| window.mass(&rule.cover.examples);
    let order = |rule: &&Candidate| (rule.body.is_recursive(engine.language), Reverse(mass(rule).positive as u64));
    let bodies = rules.iter().sorted_by_key(order).map(|rule| rule.body.clone()).collect_vec();
    Entry {
        clauses: bodies.iter().map(|body| engine.language.rule(&engine.head, body)).collect(),
        bodies,
        size: rules.iter().map(|rule| Size::of_rule(rule.bits, mass(rule))).sum(),
        covered: window.union(rules.iter().map(|rule| &rule.cover.examples)),
        ..Entry::default()
    }
}

impl Pool {
    pub fn new(window: Arc<Window>, price: f64, orders: Orders) -> Pool {
        Pool { measure: window.measure(price), window, orders, rules: OrderedMap::default(), chosen: Vec::new() }
    }

    pub fn add(&mut self, rule: Candidate) -> usize {
        let size = Size::of_rule(rule.bits, self.window.mass(&rule.cover.examples));
        match self.rules.get_full(&rule.cover) {
            Some((position, _, (known, _))) if known.bits <= rule.bits => position,
            _ => self.rules.insert_full(rule.cover.clone(), (rule, size)).0,
        }
    }

    /// Runs bodies that were found on any window, and adds those that the settings allow.
    pub fn add_bodies(&mut self, cache: &mut CoverCache, bodies: Vec<Body>) -> Vec<usize> {
        let mut rules = Candidate::run_all(cache, bodies);
        rules.retain(|rule| self.window.mass(&rule.cover.examples).is_allowed(cache.engine.settings));
        rules.into_iter().map(|rule| self.add(rule)).unique().collect()
    }

    pub fn rule(&self, position: usize) -> &Candidate {
        &self.rules[position].0
    }

    pub fn theory(&self) -> Vec<Candidate> {
        self.chosen.iter().map(|&rule| self.rule(rule).clone()).collect()
    }

    pub fn bodies(&self) -> Vec<Body> {
        self.chosen.iter().map(|&rule| self.rule(rule).body.clone()).collect()
    }

    pub fn covered(&self, theory: &[usize]) -> Bits {
        self.window.union(theory.iter().map(|&rule| &self.rule(rule).cover.examples))
    }

    pub fn mass(&self, theory: &[usize]) -> Mass {
        self.window.mass(&self.covered(theory))
    }

    pub fn size(&self, theory: &[usize]) -> Size {
        theory.iter().map(|&rule| self.rules[rule].1).sum()
    }

    pub fn remainder<'w>(&self, window: &'w Window, theory: &[usize], heuristic: Heuristic) -> Remainder<'w> {
        Remainder::new(window, self.measure, heuristic, &window.all ^ &self.covered(theory), self.orders_of(theory))
    }

    pub fn length(&self) -> f64 {
        self.length_of(&self.chosen)
    }

    pub fn is_exact(&self) -> bool {
        self.measure.is_exact(self.mass(&self.chosen))
    }

    /// Whether the theory has no mistakes, and each rule explains far more than its own length.
    pub fn is_convincing(&self) -> bool {
        self.is_exact() && self.has_margin(CONVINCING_MARGIN)
    }

    /// Whether the theory fits well, errs on both labels, and has no doubtful rule.
    pub fn leaves_only_noise(&self) -> bool {
        let covered = self.mass(&self.chosen);
        let errs_both_ways = covered.negative > 0.0 && covered.positive < self.window.total.positive;
        errs_both_ways && !self.fits_poorly() && self.has_margin(SOUND_MARGIN)
    }

    pub fn fits_poorly(&self) -> bool {
        self.measure.correlation(self.mass(&self.chosen)) < POOR_FIT
    }

    /// Searches locally from the chosen theory, from `start` and from nothing, and chooses the shortest.
    pub fn choose(&mut self, engine: &Engine, start: Vec<usize>) {
        let starts = [self.chosen.clone(), start, Vec::new()].into_iter().unique().collect_vec();
        let ends: Vec<_> = starts.into_par_iter().map(|start| self.improve(engine, start)).collect();
        self.chosen = ends.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, theory)| theory).unwrap_or_default();
    }

    /// Polishes each chosen rule beside the others, and chooses again.
    pub fn polish_chosen(&mut self, cache: &mut CoverCache, changes: Changes) {
        let (window, unpolished) = (self.window.clone(), self.chosen.clone());
        for position in 0..self.chosen.len() {
            let mut others = self.chosen.clone();
            let rule = self.rule(others.remove(position)).clone();
            let polished = polish(cache, &self.remainder(&window, &others, Heuristic::Shortest), rule, changes);
            self.chosen[position] = self.add(polished);
        }
        if self.chosen != unpolished {
            self.choose(cache.engine, unpolished);
        }
    }

    /// The rule that is worth most to the remainder, and its worth.
    pub fn best(&self, remainder: &Remainder, banned: Option<usize>) -> Option<(usize, f64)> {
        let (mut best, mut best_worth) = (None, f64::NEG_INFINITY);
        // Most rules are no better in any respect than one already seen, and logarithms are dear.
        let mut front = Vec::<(Mass, f64)>::new();
        let beats =
            |a: (Mass, f64), b: (Mass, f64)| a.0.positive >= b.0.positive && a.0.negative <= b.0.negative && a.1 <= b.1;
        for (position, (cover, (_, size))) in self.rules.iter().enumerate() {
            let is_usable = Some(position) != banned && cover.orders & remainder.orders != 0;
            let Some(mass) = self.window.mass_if(&cover.examples, &remainder.examples, |_| is_usable) else { continue };
            if front.iter().any(|&known| beats(known, (mass, size.bits))) {
                continue;
            }
            front.retain(|&known| !beats((mass, size.bits), known));
            front.truncate(12);
            front.push((mass, size.bits));
            let worth = remainder.worth(mass, size.bits);
            if worth > best_worth {
                (best, best_worth) = (Some(position), worth);
            }
        }
        Some((best?, best_worth))
    }

    fn orders_of(&self, theory: &[usize]) -> Orders {
        theory.iter().fold(self.orders, |orders, &rule| orders & self.rule(rule).cover.orders)
    }

    fn length_of(&self, theory: &[usize]) -> f64 {
        if self.orders_of(theory) == 0 {
            return f64::INFINITY;
        }
        self.measure.length(self.mass(theory), self.size(theory))
    }

    /// Whether each rule is very short, or saves `margin` times its bits.
    fn has_margin(&self, margin: f64) -> bool {
        let label_bits = self.measure.label_bits(self.mass(&self.chosen));
        self.chosen.iter().all(|&rule| {
            let others = self.chosen.iter().copied().filter(|&other| other != rule).collect_vec();
            let (candidate, size) = &self.rules[rule];
            let is_short = candidate.body.literals().count() <= 2 && candidate.bits == candidate.body.bits();
            is_short || self.measure.label_bits(self.mass(&others)) - label_bits > margin * size.bits
        })
    }

    /// Replaces one rule at a time for as long as that shortens the theory.
    fn improve(&self, engine: &Engine, mut theory: Vec<usize>) -> (f64, Vec<usize>) {
        self.fill(engine, &mut theory, None);
        let (mut length, mut position, mut unchanged) = (self.length_of(&theory), 0, 0);
        while unchanged < theory.len() && !engine.budget.is_interrupted() {
            position = (position + 1) % theory.len();
            let mut trial = theory.clone();
            let removed = trial.remove(position);
            self.fill(engine, &mut trial, Some(removed));
            while let Some(needless) = self.needless_rule(&trial) {
                trial.remove(needless);
            }
            unchanged += 1;
            if self.length_of(&trial) < length - 1e-6 {
                (length, theory, unchanged) = (self.length_of(&trial), trial, 0);
            }
        }
        (length, theory)
    }

    /// Adds the rule that shortens the theory most, for as long as one does.
    fn fill(&self, engine: &Engine, theory: &mut Vec<usize>, banned: Option<usize>) {
        loop {
            engine.budget.spend(self.rules.len() * (8 + self.window.words() / 8));
            match self.best(&self.remainder(&self.window, theory, Heuristic::Shortest), banned) {
                Some((rule, worth)) if worth > 1e-6 && engine.budget.allows(Limit::Clauses, theory.len() + 1) => {
                    theory.push(rule);
                }
                _ => return,
            }
        }
    }

    /// The position of the rule whose loss shortens the theory most, if any does.
    fn needless_rule(&self, theory: &[usize]) -> Option<usize> {
        let (mut once, mut twice) = (self.window.empty_set(), self.window.empty_set());
        for &rule in theory {
            twice |= &(&once & &self.rule(rule).cover.examples);
            once |= &self.rule(rule).cover.examples;
        }
        let (covered, size, alone) = (self.window.mass(&once), self.size(theory), &once ^ &twice);
        let without = |&rule: &usize| {
            let rest = covered - self.window.mass_of_both(&self.rule(rule).cover.examples, &alone);
            self.measure.length(rest, Size { bits: size.bits - self.rules[rule].1.bits, rules: size.rules - 1.0 })
        };
        let position = theory.iter().map(without).position_min_by(f64::total_cmp)?;
        (without(&theory[position]) < self.measure.length(covered, size)).then_some(position)
    }
}
