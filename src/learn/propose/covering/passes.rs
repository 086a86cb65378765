//! One round on one window: covering passes fill the pool, and the pool chooses.

use rustc_hash::FxHashSet;

use super::pool::Pool;
use super::{Candidate, Changes, Heuristic, beam, polish};
use crate::learn::budget::Limit;
use crate::learn::cover::{Bits, CoverCache};
use crate::learn::language::Body;
use crate::learn::tuning::Effort;

#[derive(Clone, Copy)]
pub(super) struct Passes<'a> {
    pub effort: &'a Effort,
    /// The work at which the optional passes are given up.
    pub max_work: u64,
    /// Takes the share of the positives that are covered, and the number of rules.
    pub progress: &'a dyn Fn(f64, usize),
}

struct Round<'r, 'a> {
    passes: Passes<'r>,
    cache: &'r mut CoverCache<'a>,
    pool: &'r mut Pool,
    /// The remainders that have been searched, and whether for a consistent rule.
    searched: FxHashSet<(Bits, bool)>,
}

impl Passes<'_> {
    pub fn run(self, cache: &mut CoverCache, pool: &mut Pool) {
        let mut round = Round { passes: self, cache, pool, searched: FxHashSet::default() };
        // Once rules have had to cover negatives, rules that cover none are the less likely answer.
        let expects_noise = round.pool.mass(&round.pool.chosen).negative > 0.0;
        if !expects_noise {
            round.cover_exactly();
        }
        if !round.pool.is_exact() {
            round.cover(Vec::new(), Heuristic::Precise);
            round.cover(round.pool.chosen.clone(), Heuristic::Shortest);
        }
        round.pool.polish_chosen(round.cache, Changes::All);
        if round.pool.is_convincing() {
            return;
        }
        if expects_noise && !round.pool.leaves_only_noise() {
            round.cover_exactly();
        }
        round.regrow();
        round.pool.polish_chosen(round.cache, Changes::All);
    }
}

impl Round<'_, '_> {
    fn is_spent(&self) -> bool {
        let budget = &self.cache.engine.budget;
        budget.work() > self.passes.max_work || budget.is_interrupted()
    }

    /// Covers with consistent rules, for as long as finishing so could give the shortest theory.
    fn cover_exactly(&mut self) {
        let (mut theory, total) = (Vec::new(), self.cache.window.total.positive);
        let mut left = total;
        while let Some((rule, _)) = self.next_rule(&theory, Heuristic::Consistent) {
            theory.push(rule);
            let left_before = std::mem::replace(&mut left, total - self.pool.mass(&theory).positive);
            self.pool.choose(self.cache.engine, theory.clone());
            let to_finish = self.pool.size(&[rule]).bits * left / (left_before - left);
            let at_best = self.pool.measure.price * (self.pool.size(&theory).bits + to_finish);
            if at_best > self.pool.length() || self.is_spent() {
                break;
            }
        }
    }

    fn cover(&mut self, mut theory: Vec<usize>, heuristic: Heuristic) {
        while !self.is_spent()
            && let Some((rule, worth)) = self.next_rule(&theory, heuristic)
            && worth > 0.0
        {
            theory.push(rule);
        }
        self.pool.choose(self.cache.engine, theory);
    }

    /// Searches afresh for each rule, given all the others.
    fn regrow(&mut self) {
        for rule in self.pool.chosen.clone() {
            let mut theory: Vec<usize> = self.pool.chosen.iter().copied().filter(|&other| other != rule).collect();
            if theory.len() < self.pool.chosen.len() && !theory.is_empty() && !self.is_spent() {
                let heuristic = if self.pool.is_exact() { Heuristic::Consistent } else { Heuristic::Shortest };
                theory.extend(self.next_rule(&theory, heuristic).map(|(rule, _)| rule));
                self.pool.choose(self.cache.engine, theory);
            }
        }
    }

    /// The best rule to put beside `theory`, and its worth. All that the search met go into the pool.
    fn next_rule(&mut self, theory: &[usize], heuristic: Heuristic) -> Option<(usize, f64)> {
        let (window, pool) = (self.cache.window.clone(), &mut *self.pool);
        let remainder = pool.remainder(&window, theory, heuristic);
        if remainder.total.positive == 0.0 || !self.cache.engine.budget.allows(Limit::Clauses, theory.len() + 1) {
            return None;
        }
        (self.passes.progress)(pool.mass(&pool.chosen).positive / window.total.positive, pool.chosen.len());
        if self.searched.insert((remainder.examples.clone(), heuristic == Heuristic::Consistent)) {
            let start = Candidate::run_all(self.cache, vec![Body::default()]).pop()?;
            for rule in beam::search(self.cache, &remainder, self.passes.effort, start) {
                pool.add(rule);
            }
        }
        let (best, _) = pool.best(&remainder, None)?;
        let best = polish(self.cache, &remainder, pool.rule(best).clone(), Changes::All);
        best.body.parts.iter().for_each(|part| self.cache.add_shortcut(part));
        let worth = remainder.worth_of(&best);
        Some((pool.add(best), worth))
    }
}
