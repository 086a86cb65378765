//! A pool of rules, and the set of them with the shortest description.
//!
//! Covering is greedy and keeps its early mistakes. Choosing from all the rules that were met undoes them.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cost::{SHORT_THEORY, SHORT_THEORY_BITS, correlation, doubt_bits, is_allowed, is_perfect, theory_length};
use super::polish::{Changes, polish};
use super::{Aim, Found, Lattice, Pick};
use crate::learn::engine::{Bits, Engine, Limit, Mass, Orders, Window};

const EPSILON: f64 = 1e-6;
/// A theory whose correlation is below this may be too short rather than its data noisy.
const POOR_FIT: f64 = 0.85;

pub(super) struct Pool {
    /// No two cover the same examples.
    pub rules: Vec<Found>,
    /// Each rule's length.
    bits: Vec<f64>,
    by_cover: FxHashMap<(Bits, Orders), usize>,
    /// The best theory so far.
    pub chosen: Vec<usize>,
    /// What one bit of a rule weighs against one bit of the labels.
    pub weight: f64,
}

impl Pool {
    /// Starts from a theory that was found on any window.
    pub fn new(lattice: &mut Lattice, theory: &[Found], weight: f64) -> Pool {
        let mut pool =
            Pool { rules: Vec::new(), bits: Vec::new(), by_cover: FxHashMap::default(), chosen: Vec::new(), weight };
        pool.chosen = pool.adopt(lattice, theory);
        pool
    }

    /// Adds those of some rules from another window that the settings allow.
    pub fn adopt(&mut self, lattice: &mut Lattice, rules: &[Found]) -> Vec<usize> {
        let adopted = lattice.adopt(rules).into_iter();
        let allowed = adopted.filter(|rule| is_allowed(lattice.engine.settings, lattice.window.mass(&rule.cover)));
        allowed.map(|rule| self.add(&lattice.window, rule)).unique().collect()
    }

    pub fn add(&mut self, window: &Window, rule: Found) -> usize {
        // A rule that few positives support could be any of very many, so it loses its discount for synonyms.
        let bits = rule.body.bits() * (1.0 + 1.0 / window.mass(&rule.cover).p.max(1.0));
        let position = *self.by_cover.entry((rule.cover.clone(), rule.orders)).or_insert(self.rules.len());
        if position == self.rules.len() {
            self.rules.push(rule);
            self.bits.push(bits);
        } else if bits < self.bits[position] {
            (self.rules[position], self.bits[position]) = (rule, bits);
        }
        position
    }

    pub fn theory(&self) -> Vec<Found> {
        self.chosen.iter().map(|&rule| self.rules[rule].clone()).collect()
    }

    /// The aim of one more rule beside `theory`.
    pub fn aim<'w>(&self, window: &'w Window, theory: &[usize], pick: Pick) -> Aim<'w> {
        let mut live = window.all.clone();
        theory.iter().for_each(|&rule| live.difference_with(&self.rules[rule].cover));
        Aim::new(
            window,
            pick,
            live,
            theory.iter().fold(Orders::MAX, |orders, &rule| orders & self.rules[rule].orders),
            self.weight,
        )
    }

    pub fn covered(&self, window: &Window, theory: &[usize]) -> Mass {
        window.total - self.aim(window, theory, Pick::Shortest).total
    }

    pub fn bits(&self, theory: &[usize]) -> f64 {
        theory.iter().map(|&rule| self.bits[rule]).sum()
    }

    pub fn literals(&self, theory: &[usize]) -> usize {
        theory.iter().map(|&rule| self.rules[rule].body.literals().count()).sum()
    }

    pub fn length(&self, window: &Window, theory: &[usize]) -> f64 {
        if theory.iter().fold(Orders::MAX, |orders, &rule| orders & self.rules[rule].orders) == 0 {
            return f64::INFINITY;
        }
        let covered = self.covered(window, theory);
        let is_short_and_perfect = is_perfect(window, covered) && self.literals(theory) <= SHORT_THEORY;
        self.priced(window, covered, self.bits(theory), theory.len())
            - if is_short_and_perfect { SHORT_THEORY_BITS } else { 0.0 }
    }

    /// The length of a theory of so many `rules`, which take `bits` together.
    fn priced(&self, window: &Window, covered: Mass, bits: f64, rules: usize) -> f64 {
        theory_length(window, covered, self.weight * (bits + doubt_bits(window, covered, rules)))
    }

    pub fn is_perfect(&self, window: &Window) -> bool {
        is_perfect(window, self.covered(window, &self.chosen))
    }

    /// Whether the theory has no mistakes, and each rule explains far more than its own length.
    pub fn is_convincing(&self, window: &Window) -> bool {
        self.is_perfect(window) && self.is_well_founded(window, 1.5)
    }

    /// Whether the theory fits well, errs on both labels, and has no doubtful rule.
    pub fn leaves_only_noise(&self, window: &Window) -> bool {
        let covered = self.covered(window, &self.chosen);
        covered.n > 0.0 && covered.p < window.total.p && !self.fits_poorly(window) && self.is_well_founded(window, 0.5)
    }

    pub fn fits_poorly(&self, window: &Window) -> bool {
        correlation(window.total, self.covered(window, &self.chosen)) < POOR_FIT
    }

    /// Whether each rule is very short, or saves `margin` times its bits.
    fn is_well_founded(&self, window: &Window, margin: f64) -> bool {
        let labels =
            |theory: &[usize]| theory_length(window, self.covered(window, theory), self.weight * self.bits(theory));
        let length = labels(&self.chosen);
        self.chosen.iter().all(|&rule| {
            let others = self.chosen.iter().copied().filter(|&other| other != rule).collect_vec();
            let saved = (labels(&others) - length) * window.scale;
            self.rules[rule].body.literals().count() <= 2 || saved > margin * self.bits[rule]
        })
    }

    /// Searches locally from the chosen theory, from nothing and from `start`, and chooses the shortest.
    pub fn choose(&mut self, lattice: &Lattice, start: Vec<usize>) {
        let (engine, window) = (lattice.engine, &*lattice.window);
        let starts = [self.chosen.clone(), start, Vec::new()].into_iter().unique().collect_vec();
        let ends: Vec<_> = starts.into_par_iter().map(|start| self.descend(engine, window, start)).collect();
        self.chosen = ends.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, theory)| theory).unwrap_or_default();
    }

    /// Polishes each chosen rule beside the others, and chooses again.
    pub fn settle(&mut self, lattice: &mut Lattice, changes: Changes) {
        let (window, unpolished) = (lattice.window.clone(), self.chosen.clone());
        for position in 0..self.chosen.len() {
            let mut others = self.chosen.clone();
            let rule = self.rules[others.remove(position)].clone();
            let polished = polish(lattice, &self.aim(&window, &others, Pick::Shortest), rule, changes);
            self.chosen[position] = self.add(&window, polished);
        }
        if self.chosen != unpolished {
            self.choose(lattice, unpolished);
        }
    }

    fn descend(&self, engine: &Engine, window: &Window, mut theory: Vec<usize>) -> (f64, Vec<usize>) {
        self.fill(engine, window, &mut theory, None);
        let (mut length, mut position, mut unchanged) = (self.length(window, &theory), 0, 0);
        while unchanged < theory.len() {
            position = (position + 1) % theory.len();
            let mut trial = theory.clone();
            let removed = trial.remove(position);
            self.fill(engine, window, &mut trial, Some(removed));
            self.trim(window, &mut trial);
            unchanged += 1;
            if self.length(window, &trial) < length - EPSILON {
                (length, theory, unchanged) = (self.length(window, &trial), trial, 0);
            }
        }
        (length, theory)
    }

    /// Adds the rule that shortens the theory most, for as long as one does.
    fn fill(&self, engine: &Engine, window: &Window, theory: &mut Vec<usize>, banned: Option<usize>) {
        loop {
            let aim = self.aim(window, theory, Pick::Shortest);
            engine.spend(self.rules.len() * (8 + window.words() / 8));
            match self.best(window, &aim, banned) {
                Some((rule, worth)) if worth > EPSILON && engine.allows(Limit::Clauses, theory.len() + 1) => {
                    theory.push(rule)
                }
                _ => return,
            }
        }
    }

    /// The rule that is worth most to `aim`, and its worth.
    pub fn best(&self, window: &Window, aim: &Aim, banned: Option<usize>) -> Option<(usize, f64)> {
        let (mut best, mut seen) = ((None, f64::NEG_INFINITY), Vec::<(Mass, f64)>::new());
        for (position, rule) in
            self.rules.iter().enumerate().filter(|&(at, rule)| Some(at) != banned && rule.orders & aim.orders != 0)
        {
            let p = window.positives_in_both(&rule.cover, &aim.live);
            if p == 0.0 {
                continue;
            }
            let (mass, bits) = (Mass { p, n: window.negatives_in_both(&rule.cover, &aim.live) }, self.bits[position]);
            // Most rules are no better in any respect than one already seen, and logarithms are dear.
            if !seen.iter().any(|&(other, other_bits)| other.p >= mass.p && other.n <= mass.n && other_bits <= bits) {
                seen.retain(|&(other, other_bits)| other.p > mass.p || other.n < mass.n || other_bits < bits);
                seen.extend((seen.len() < 12).then_some((mass, bits)));
                let worth = aim.worth(aim.pick, mass, bits);
                best = if worth > best.1 { (Some(position), worth) } else { best };
            }
        }
        Some((best.0?, best.1))
    }

    /// Drops the rules that the others have made needless.
    fn trim(&self, window: &Window, theory: &mut Vec<usize>) {
        let (mut once, mut twice) = (window.empty_set(), window.empty_set());
        for &rule in theory.iter() {
            twice |= &(&once & &self.rules[rule].cover);
            once |= &self.rules[rule].cover;
        }
        let (covered, bits, alone) = (window.mass(&once), self.bits(theory), &once ^ &twice);
        let without = |&rule: &usize| {
            let rest = covered - window.mass_of_both(&self.rules[rule].cover, &alone);
            self.priced(window, rest, bits - self.bits[rule], theory.len() - 1)
        };
        if let Some(position) = theory.iter().map(without).position_min_by(f64::total_cmp)
            && without(&theory[position]) < self.priced(window, covered, bits, theory.len())
        {
            theory.remove(position);
            self.trim(window, theory);
        }
    }
}
