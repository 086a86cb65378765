//! The default search: rounds of growing effort, until more is unlikely to pay.
//!
//! Each round searches a window of the examples. Its theory is then judged on all of them, and the
//! next window is richer in the examples that were got wrong.

use std::sync::Arc;

use super::calibrate::better_weight;
use super::cost::usual_weight;
use super::covering::Round;
use super::polish::Changes;
use super::select::Pool;
use super::{Effort, Found, Lattice, Pick, Watch};
use crate::learn::engine::{Bits, Engine, Window};

/// How often one effort is repeated for a theory that fits its window but not all the examples.
const MAX_REPEATS: usize = 4;
/// Judging a window's runners-up on all examples may cost about this many proofs.
const JUDGED_EXAMPLES: usize = 200_000;
const MAX_RUNNERS_UP: usize = 48;
/// A round takes about this many times the work of the one before.
const GROWTH: u64 = 6;
/// The most work that the search may reach, by whether the last round shortened the theory.
const WORK_WHILE_PAYING: u64 = 120_000_000;
const WORK_WHILE_IDLE: u64 = 10_000_000;
/// The same once the theory makes no mistakes, and can only get shorter.
const WORK_WHILE_SHORTENING: u64 = 8_000_000;
const WORK_WHILE_PERFECT: u64 = 2_000_000;

struct Rounds<'a, 'w> {
    engine: &'a Engine<'a>,
    watch: &'w Watch<'w>,
    rng: fastrand::Rng,
    /// On all the examples.
    judge: Lattice<'a>,
    everything: Arc<Window>,
    pool: Pool,
    /// The examples that some window's theory got wrong.
    hard: Bits,
    last_sample: Option<Lattice<'a>>,
    max_work: u64,
}

pub(super) fn search<'a>(engine: &'a Engine<'a>, watch: &Watch) -> (Vec<Found>, Lattice<'a>) {
    let mut judge = Lattice::complete(engine);
    let (everything, rng) = (judge.window.clone(), fastrand::Rng::with_seed(engine.settings.seed));
    let (pool, hard) = (Pool::new(&mut judge, &[], usual_weight(&everything)), everything.empty_set());
    let mut rounds =
        Rounds { engine, watch, rng, judge, everything, pool, hard, last_sample: None, max_work: WORK_WHILE_PAYING };
    let mut ran = 0;
    while ran < Effort::ROUNDS.len() && rounds.pays(ran) && !(ran == 1 && rounds.fits_poorly()) {
        ran += 1;
    }
    if rounds.fits_poorly() && !engine.is_interrupted() {
        if let Some(weight) = better_weight(engine, &rounds.everything) {
            (rounds.pool.weight, ran) = (weight, 0);
            rounds.max_work = engine.work() + WORK_WHILE_PAYING;
        }
        _ = (ran + 1..Effort::ROUNDS.len()).take_while(|&number| rounds.pays(number)).count();
    }
    (rounds.pool.theory(), rounds.last_sample.unwrap_or(rounds.judge))
}

impl Rounds<'_, '_> {
    fn length(&self) -> f64 {
        self.pool.length(&self.everything, &self.pool.chosen)
    }

    fn fits_poorly(&self) -> bool {
        self.pool.fits_poorly(&self.everything)
    }

    /// Whether the mistakes look like noise, on enough examples for a rare rule to have shown.
    /// A recursive rule gains nothing until it is complete, so there a near miss is no sign of noise.
    fn is_only_noise(&self) -> bool {
        let enough = 2 * Effort::ROUNDS[0].window.iter().sum::<usize>();
        self.last_sample.as_ref().is_none_or(|sample| sample.window.all.len() > enough)
            && !self.engine.language.is_recursive()
            && self.pool.leaves_only_noise(&self.everything)
    }

    /// Runs one round, and tells whether the next is worth running.
    fn pays(&mut self, number: usize) -> bool {
        let (engine, effort) = (self.engine, Effort::ROUNDS[number]);
        let effort = &Effort { width: engine.settings.beam.unwrap_or(effort.width), ..effort };
        let progress = (number as f64 / Effort::ROUNDS.len() as f64, 1.0 / Effort::ROUNDS.len() as f64);
        let (length_before, work_before) = (self.length(), engine.work());
        if self.everything.all.len() <= effort.window.iter().sum::<usize>() * 5 / 4 {
            self.last_sample = None;
            Round::new(&mut self.judge, &mut self.pool, effort, self.watch, progress, self.max_work).run();
        } else {
            _ = (0..MAX_REPEATS).take_while(|_| self.fits_only_a_sample(effort, progress)).count();
        }
        let paid = length_before - self.length() > 2.0 + 0.01 * self.length().abs();
        self.max_work = match (self.pool.is_perfect(&self.everything), paid) {
            (false, _) if self.is_only_noise() => WORK_WHILE_PERFECT,
            (false, true) => WORK_WHILE_PAYING,
            (false, false) => WORK_WHILE_IDLE,
            (true, true) => WORK_WHILE_SHORTENING,
            (true, false) => WORK_WHILE_PERFECT,
        };
        let next_work = engine.work() + GROWTH * (engine.work() - work_before);
        next_work <= self.max_work && !self.pool.is_convincing(&self.everything) && !engine.is_interrupted()
    }

    /// Searches a sample and judges the result. Returns whether it is perfect there but not everywhere.
    fn fits_only_a_sample(&mut self, effort: &Effort, progress: (f64, f64)) -> bool {
        let window = draw(self.engine, &self.everything, &self.hard, effort, &mut self.rng);
        let Rounds { engine, judge, pool, everything, .. } = self;
        let lattice = self.last_sample.insert(Lattice::new(engine, window));
        let mut local = Pool::new(lattice, &pool.theory(), pool.weight);
        local.rules.iter().flat_map(|rule| &rule.body.parts).for_each(|part| lattice.remember(part));
        Round::new(lattice, &mut local, effort, self.watch, progress, self.max_work).run();
        let (theory, fits) = (pool.adopt(judge, &local.theory()), local.is_perfect(&lattice.window));
        mark_mistakes(&mut self.hard, everything, &judge.adopt(&local.theory()));
        if !fits && !engine.is_interrupted() {
            pool.adopt(judge, &runners_up(lattice, &local, MAX_RUNNERS_UP.min(JUDGED_EXAMPLES / everything.all.len())));
        }
        pool.choose(judge, theory);
        // A rule that needs all its literals on a sample needs them on all the examples.
        if !fits || !pool.is_perfect(everything) {
            pool.settle(judge, Changes::All);
        }
        fits && !pool.is_perfect(everything) && !engine.is_interrupted()
    }
}

/// Marks the positives that `theory` misses and the negatives that it covers.
fn mark_mistakes(hard: &mut Bits, everything: &Window, theory: &[Found]) {
    let mut wrong = everything.empty_set();
    theory.iter().for_each(|rule| wrong |= &rule.cover);
    wrong.toggle_range(..everything.split);
    wrong &= &everything.all;
    *hard |= &wrong;
}

/// A window in which up to half of each label's examples are hard ones.
fn draw(engine: &Engine, everything: &Window, hard: &Bits, effort: &Effort, rng: &mut fastrand::Rng) -> Window {
    let [positives, negatives] = [&engine.case.positives, &engine.case.negatives].map(|rows| rows.len());
    let room: usize = effort.window.iter().sum();
    let wanted = effort.window[0].max(room.saturating_sub(negatives)).min(positives);
    let groups = |positions: std::ops::Range<usize>, wanted: usize| {
        let (hard, easy): (Vec<u32>, Vec<u32>) =
            (0..positions.len() as u32).partition(|&row| hard[positions.start + row as usize]);
        let from_hard = hard.len().min((wanted / 2).max(wanted.saturating_sub(easy.len())));
        vec![(hard, from_hard), (easy, wanted - from_hard)]
    };
    Window::new(
        &engine.case,
        [groups(0..positives, wanted), groups(everything.split..everything.split + negatives, room - wanted)],
        rng,
    )
}

/// The rules that come nearest to replacing a chosen one, or to joining them.
fn runners_up(lattice: &Lattice, pool: &Pool, count: usize) -> Vec<Found> {
    let window = &lattice.window;
    let mut found = Vec::new();
    for left_out in 0..=pool.chosen.len() {
        let others: Vec<usize> =
            pool.chosen.iter().enumerate().filter(|&(at, _)| at != left_out).map(|(_, &rule)| rule).collect();
        let aim = pool.aim(window, &others, Pick::Shortest);
        let worth =
            |rule: &Found| aim.worth(Pick::Shortest, window.mass_of_both(&rule.cover, &aim.live), rule.body.bits());
        let mut ranked: Vec<_> = pool.rules.iter().map(|rule| (worth(rule), rule)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.extend(ranked.into_iter().take(count / (pool.chosen.len() + 1)).map(|(_, rule)| rule.clone()));
    }
    found
}
