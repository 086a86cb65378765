//! Covers the positives a rule at a time, in rounds of growing effort, until more is unlikely to pay.
//!
//! Each round searches a window of the examples. Its rules are then run on all of them, and the next window is
//! richer in the examples that were got wrong.

mod beam;
mod calibrate;
mod pairs;
mod passes;
mod polish;
mod pool;
mod remainder;
mod steps;

use std::sync::Arc;

pub(super) use polish::{Changes, polish};
pub(super) use pool::{Candidate, entry};
pub(super) use remainder::{Heuristic, Remainder};

use super::{Contest, Entry, Strategy};
use crate::learn::cover::{Bits, CoverCache, Engine, Orders, WITHOUT_RECURSION, Window, derived_heads};
use crate::learn::language::Body;
use crate::learn::task::Case;
use crate::learn::tuning::{
    EFFORTS, Effort, FIRST_ROUND_WORK, MAX_REPEATS, ROUND_GROWTH, WORK_WHILE_EXACT, WORK_WHILE_IDLE, WORK_WHILE_PAYING,
};
use crate::problem::Sign;
use passes::Passes;
use pool::Pool;

pub(super) struct Covering<'a> {
    /// On all the examples.
    everything: CoverCache<'a>,
    pool: Pool,
    last_sample: Option<CoverCache<'a>>,
    /// The rows that some sample's theory got wrong.
    hard: Bits,
    rng: fastrand::Rng,
    /// The next round's position among the efforts.
    round: usize,
    last_work: u64,
    /// Whether the last round shortened the theory.
    is_paying: bool,
    /// Whether the next round starts afresh, and so runs whatever it costs.
    is_fresh: bool,
    is_calibrated: bool,
    /// Whether proof bore out what looking recursive calls up had promised.
    is_borne_out: bool,
}

impl<'a> Covering<'a> {
    pub fn new(engine: &'a Engine<'a>, contest: &Contest) -> Covering<'a> {
        Covering {
            everything: CoverCache::new(engine, contest.window.clone()),
            pool: Pool::new(contest.window.clone(), contest.measure.price, Orders::MAX),
            last_sample: None,
            hard: Bits::new(),
            rng: fastrand::Rng::with_seed(contest.engine.settings.seed),
            round: 0,
            last_work: FIRST_ROUND_WORK / ROUND_GROWTH,
            is_paying: true,
            is_fresh: true,
            is_calibrated: false,
            is_borne_out: true,
        }
    }

    /// The most work that the search may reach, by how its theory stands.
    fn patience(&self, contest: &Contest) -> u64 {
        match (contest.is_exact() || self.leaves_only_noise(), self.is_paying) {
            (true, true) if self.pool.is_exact() => WORK_WHILE_IDLE,
            (true, _) => WORK_WHILE_EXACT,
            (false, true) => WORK_WHILE_PAYING,
            (false, false) => WORK_WHILE_IDLE,
        }
    }

    /// On enough examples for a rare rule to have shown. A recursive rule gains nothing until it is complete, so
    /// there a near miss is no sign of noise.
    fn leaves_only_noise(&self) -> bool {
        let has_seen_enough = self.round > 1 || self.last_sample.is_none();
        has_seen_enough && !self.everything.engine.language.allows_recursion() && self.pool.leaves_only_noise()
    }

    fn wants_another_round(&self, contest: &Contest, spent: u64) -> bool {
        let is_affordable = spent + ROUND_GROWTH * self.last_work <= self.patience(contest);
        self.round < EFFORTS.len() && is_affordable && !self.pool.is_convincing()
    }

    fn needs_calibration(&self, contest: &Contest) -> bool {
        !self.is_calibrated && self.pool.fits_poorly() && !contest.is_exact()
    }

    fn run_round(&mut self, contest: &mut Contest) {
        let engine = self.everything.engine;
        let effort = Effort { width: engine.settings.beam.unwrap_or(EFFORTS[self.round].width), ..EFFORTS[self.round] };
        let (length_before, work_before) = (self.pool.length(), engine.budget.work());
        let max_work = work_before + if self.is_fresh { WORK_WHILE_PAYING } else { self.patience(contest) };
        for _ in 0..MAX_REPEATS {
            let (done, progress) = (self.round as f64, contest.brief.progress);
            let progress = |share: f64, rules| progress((done + share) / EFFORTS.len() as f64, rules);
            let passes = Passes { effort: &effort, max_work, progress: &progress };
            let fits_only_a_sample = if contest.window.all.len() <= effort.window * 5 / 4 {
                self.last_sample = None;
                passes.run(&mut self.everything, &mut self.pool);
                false
            } else {
                self.search_sample(&contest.case, passes)
            };
            if engine.budget.is_interrupted() || !(self.derives_new_negatives(contest) || fits_only_a_sample) {
                break;
            }
        }
        let offered = entry(&self.pool.theory(), &self.everything);
        let promised_mistakes = contest.window.mistakes(&offered.covered).count_ones(..);
        let verdict = contest.offer(offered, true);
        self.is_borne_out = !verdict.is_broken && verdict.mistakes.len() <= promised_mistakes;
        self.is_paying = length_before - self.pool.length() > 2.0 + 0.01 * self.pool.length();
        (self.round, self.last_work, self.is_fresh) = (self.round + 1, engine.budget.work() - work_before, false);
    }

    /// Returns whether the sample's theory is exact there, but not on all the examples.
    fn search_sample(&mut self, case: &Case, passes: Passes) -> bool {
        let (everything, pool) = (&mut self.everything, &mut self.pool);
        let window = Arc::new(Window::sample(case, passes.effort.window, &self.hard, &mut self.rng));
        let sample = self.last_sample.insert(CoverCache::new(everything.engine, window.clone()));
        let mut local = Pool::new(window, pool.measure.price, pool.orders);
        local.chosen = local.add_bodies(sample, pool.bodies());
        local.bodies().iter().flat_map(|body| &body.parts).for_each(|part| sample.add_shortcut(part));
        passes.run(sample, &mut local);
        let theory = pool.add_bodies(everything, local.bodies());
        self.hard.grow(case.table.len());
        let mistakes = everything.window.mistakes(&pool.covered(&theory));
        self.hard.extend(mistakes.ones().map(|position| everything.window.row(position) as usize));
        pool.choose(everything.engine, theory);
        // A rule that needs all its literals on a sample needs them on all the examples.
        if !local.is_exact() || !pool.is_exact() {
            pool.polish_chosen(everything, Changes::All);
        }
        local.is_exact() && !pool.is_exact()
    }

    /// In a sampled closed world, what the rules derive beyond the positives joins the negatives.
    fn derives_new_negatives(&mut self, contest: &mut Contest) -> bool {
        let (engine, bodies) = (self.everything.engine, self.pool.bodies());
        let derived = bodies.iter().flat_map(|body| derived_heads(engine, &contest.window, body));
        if !contest.brief.is_sampled || !contest.add_negatives(derived.collect()) {
            return false;
        }
        self.everything = CoverCache::new(engine, contest.window.clone());
        self.pool = Pool::new(contest.window.clone(), contest.measure.price, self.pool.orders);
        self.pool.chosen = self.pool.add_bodies(&mut self.everything, bodies);
        true
    }
}

impl Strategy for Covering<'_> {
    fn next_work(&self, contest: &Contest, spent: u64) -> Option<u64> {
        // The search for programs has tried every shorter rule, but for those that take constants from the data.
        let forms = &self.everything.engine.language.forms;
        let takes_constants = forms.iter().flat_map(|form| &form.modes).any(|signs| signs.contains(&Sign::Constant));
        if contest.is_flawless() && contest.best.bodies.is_empty() && !takes_constants {
            return None;
        }
        let has_work = self.is_fresh || self.wants_another_round(contest, spent) || self.needs_calibration(contest);
        let has_fallback = !self.is_borne_out && !contest.is_exact();
        (has_work || has_fallback).then_some(ROUND_GROWTH * self.last_work)
    }

    fn advance(&mut self, contest: &mut Contest, spent: u64) {
        let is_due = self.round > 1 || !self.wants_another_round(contest, spent);
        if !self.is_borne_out {
            // Looking a call up is not proof. Where proof falls short of it, rules without recursion may do better.
            *self = Covering::new(self.everything.engine, contest);
            self.pool.orders = WITHOUT_RECURSION;
        } else if self.needs_calibration(contest) && !self.is_fresh && is_due {
            self.is_calibrated = true;
            let Some(price) = calibrate::better_price(contest) else { return };
            (contest.measure.price, self.pool.measure.price) = (price, price);
            (self.round, self.is_fresh) = (1, true);
        }
        self.run_round(contest);
        self.is_borne_out |= self.pool.orders == WITHOUT_RECURSION;
    }

    fn tried(&self) -> Option<&CoverCache<'_>> {
        Some(self.last_sample.as_ref().unwrap_or(&self.everything))
    }
}

/// Drops the literals and rules that do not pay on the `held_out` examples. Returns the rest as they stand on `case`.
pub fn prune(engine: &Engine, bodies: Vec<Body>, held_out: &Case, case: &Arc<Window>) -> Entry {
    let mut cache = CoverCache::new(engine, Arc::new(Window::complete(held_out)));
    // Examples that the rules have not seen need no price on length, beyond one that breaks ties.
    let mut pool = Pool::new(cache.window.clone(), 0.01, Orders::MAX);
    pool.chosen = pool.add_bodies(&mut cache, bodies);
    pool.choose(engine, Vec::new());
    pool.polish_chosen(&mut cache, Changes::Drops);
    let mut cache = CoverCache::new(engine, case.clone());
    entry(&Candidate::run_all(&mut cache, pool.bodies()), &cache)
}

/// A longer body that covers no negative, and as many positives as can be kept.
pub fn specialise(cache: &mut CoverCache, body: Body) -> Option<Body> {
    let window = cache.window.clone();
    let start = Candidate::run_all(cache, vec![body]).pop()?;
    let remainder =
        Remainder::new(&window, window.measure(0.0), Heuristic::Consistent, window.all.clone(), Orders::MAX);
    let mut found = beam::search(cache, &remainder, &EFFORTS[1], start);
    found.retain(|rule| remainder.worth_of(rule).is_finite());
    found.into_iter().max_by(|a, b| remainder.worth_of(a).total_cmp(&remainder.worth_of(b))).map(|rule| rule.body)
}
