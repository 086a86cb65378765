//! One round on one window: covering passes fill the pool, and the pool chooses.

use rustc_hash::FxHashSet;

use super::cost::{PERFECTION_BITS, SHORT_THEORY};
use super::polish::{Changes, polish};
use super::select::Pool;
use super::{Beam, Effort, Found, Lattice, Pick, Watch};
use crate::learn::engine::{Bits, Limit, Orders};
use crate::learn::language::Body;

pub(super) struct Round<'r, 'a> {
    lattice: &'r mut Lattice<'a>,
    pool: &'r mut Pool,
    effort: &'r Effort,
    watch: &'r Watch<'r>,
    /// The share of the whole search that is done when this round starts, and that it takes.
    progress: (f64, f64),
    /// The engine's work at which the round gives up its optional passes.
    max_work: u64,
    /// The sets of live examples that have been searched, and whether for a pure rule.
    searched: FxHashSet<(Bits, bool)>,
}

impl<'r, 'a> Round<'r, 'a> {
    pub fn new(
        lattice: &'r mut Lattice<'a>,
        pool: &'r mut Pool,
        effort: &'r Effort,
        watch: &'r Watch<'r>,
        progress: (f64, f64),
        max_work: u64,
    ) -> Self {
        Round { lattice, pool, effort, watch, progress, max_work, searched: FxHashSet::default() }
    }

    pub fn run(&mut self) {
        let window = self.lattice.window.clone();
        // Once rules have had to cover negatives, rules that cover none are the less likely answer.
        let expects_noise = self.pool.covered(&window, &self.pool.chosen).n > 0.0;
        if !expects_noise {
            self.cover_exactly();
        }
        if !self.pool.is_perfect(&window) {
            self.cover(Vec::new(), Pick::Precise);
            self.cover(self.pool.chosen.clone(), Pick::Shortest);
        }
        self.pool.settle(self.lattice, Changes::All);
        if self.pool.is_convincing(&window) {
            return;
        }
        if expects_noise && !self.pool.leaves_only_noise(&window) {
            self.cover_exactly();
        }
        self.regrow();
        self.pool.settle(self.lattice, Changes::All);
    }

    fn is_spent(&self) -> bool {
        self.lattice.engine.work() > self.max_work || self.lattice.engine.is_interrupted()
    }

    /// Covers with rules that cover no negative, for as long as finishing so could give the shortest theory.
    fn cover_exactly(&mut self) {
        let (window, mut theory) = (self.lattice.window.clone(), Vec::new());
        let mut left = window.total.p;
        while let Some((rule, _)) = self.next_rule(&theory, Pick::Pure) {
            theory.push(rule);
            let before = std::mem::replace(&mut left, window.total.p - self.pool.covered(&window, &theory).p);
            self.pool.choose(self.lattice, theory.clone());
            let to_finish = self.pool.bits(&[rule]) * left / (before - left);
            let at_best = self.pool.weight * (self.pool.bits(&theory) + to_finish) - PERFECTION_BITS;
            let may_be_short = self.pool.literals(&theory) + (left / (before - left)).ceil() as usize <= SHORT_THEORY;
            if at_best > self.pool.length(&window, &self.pool.chosen) && !may_be_short || self.is_spent() {
                break;
            }
        }
    }

    fn cover(&mut self, mut theory: Vec<usize>, pick: Pick) {
        while !self.is_spent()
            && let Some((rule, worth)) = self.next_rule(&theory, pick)
            && worth > 0.0
        {
            theory.push(rule);
        }
        self.pool.choose(self.lattice, theory);
    }

    /// Searches afresh for each rule, given all the others.
    fn regrow(&mut self) {
        let window = self.lattice.window.clone();
        for rule in self.pool.chosen.clone() {
            let mut theory: Vec<usize> = self.pool.chosen.iter().copied().filter(|&other| other != rule).collect();
            if theory.len() < self.pool.chosen.len() && !theory.is_empty() && !self.is_spent() {
                let pick = if self.pool.is_perfect(&window) { Pick::Pure } else { Pick::Shortest };
                theory.extend(self.next_rule(&theory, pick).map(|(rule, _)| rule));
                self.pool.choose(self.lattice, theory);
            }
        }
    }

    /// The best rule to put beside `theory`, and its worth. All that the search met go into the pool.
    fn next_rule(&mut self, theory: &[usize], pick: Pick) -> Option<(usize, f64)> {
        let (engine, window) = (self.lattice.engine, self.lattice.window.clone());
        let aim = self.pool.aim(&window, theory, pick);
        if aim.total.p == 0.0 || !engine.allows(Limit::Clauses, theory.len() + 1) {
            return None;
        }
        let chosen = self.pool.covered(&window, &self.pool.chosen).p;
        (self.watch.progress)(self.progress.0 + self.progress.1 * chosen / window.total.p, self.pool.chosen.len());
        let start =
            Found { body: Body::default(), cover: window.all.clone(), orders: Orders::MAX, trail: Default::default() };
        if self.searched.insert((aim.live.clone(), pick == Pick::Pure)) {
            let (met, _) = Beam { aim: &aim, effort: self.effort, trace: self.watch.trace }.search(self.lattice, start);
            met.into_iter().for_each(|rule| _ = self.pool.add(&window, rule));
        }
        let best = self.pool.best(&window, &aim, None)?.0;
        let best = polish(self.lattice, &aim, self.pool.rules[best].clone(), Changes::All);
        best.body.parts.iter().for_each(|part| self.lattice.remember(part));
        let worth = aim.worth(pick, window.mass_of_both(&best.cover, &aim.live), best.body.bits());
        Some((self.pool.add(&window, best), worth))
    }
}
