//! The default search: rounds of growing effort, until more is unlikely to pay.
//!
//! Each round searches a window of the examples. Its theory is then judged on all of them, and the
//! next window is richer in the examples that were got wrong.

use super::covering::{Round, is_convincing};
use super::polish::Changes;
use super::select::Pool;
use super::{Effort, Found, Lattice, Pick, Watch};
use crate::learn::engine::{Bits, Engine, Window};
use crate::learn::knob;

/// How often one effort is repeated for a theory that fits its window but not all the examples.
const MAX_REPEATS: usize = 4;
/// Judging a window's runners-up on all examples may cost about this many proofs.
const JUDGED_EXAMPLES: usize = 400_000;
const MAX_RUNNERS_UP: usize = 48;

pub(super) fn search<'a>(engine: &'a Engine<'a>, watch: &Watch) -> (Vec<Found>, Lattice<'a>) {
    let mut rng = fastrand::Rng::with_seed(engine.settings.seed);
    let mut judge = Lattice::complete(engine);
    let (everything, mut pool) = (judge.window.clone(), Pool::new(&mut judge, &[]));
    let (mut hard, mut last_sample) = (everything.empty_set(), None);
    let max_work = knob("MAXW", 150e6) as u64;
    let mut max_work_now = max_work;
    for (number, effort) in Effort::ROUNDS.iter().enumerate() {
        let effort = &Effort { width: engine.settings.beam.unwrap_or(effort.width), ..*effort };
        let progress = (number as f64 / Effort::ROUNDS.len() as f64, 1.0 / Effort::ROUNDS.len() as f64);
        let (before, work_before) = (pool.length(&everything, &pool.chosen), engine.work());
        if everything.all.len() <= effort.window.iter().sum::<usize>() * 5 / 4 {
            last_sample = None;
            Round {
                lattice: &mut judge,
                pool: &mut pool,
                effort,
                watch,
                progress,
                max_work: max_work_now,
                searched: Default::default(),
            }
            .run();
        } else {
            for _ in 0..MAX_REPEATS {
                let lattice =
                    last_sample.insert(Lattice::new(engine, draw(engine, &everything, &hard, effort, &mut rng)));
                let mut local = Pool::new(lattice, &pool.theory());
                local.rules.iter().flat_map(|rule| &rule.body.parts).for_each(|part| lattice.remember(part));
                Round {
                    lattice,
                    pool: &mut local,
                    effort,
                    watch,
                    progress,
                    max_work: max_work_now,
                    searched: Default::default(),
                }
                .run();
                let theory = pool.adopt(&mut judge, &local.theory());
                let fits = local.is_perfect(&lattice.window);
                mark_mistakes(&mut hard, &everything, &judge.adopt(&local.theory()));
                if !fits && !engine.is_interrupted() {
                    pool.adopt(
                        &mut judge,
                        &runners_up(lattice, &local, MAX_RUNNERS_UP.min(JUDGED_EXAMPLES / everything.all.len())),
                    );
                }
                pool.choose(&judge, theory);
                // A rule that needs all its literals on a window needs them on all the examples.
                if !fits || !pool.is_perfect(&everything) {
                    pool.settle(&mut judge, Changes::All);
                }
                if !fits || pool.is_perfect(&everything) || engine.is_interrupted() {
                    break;
                }
            }
        }
        let after = pool.length(&everything, &pool.chosen);
        let paid = before - after > knob("PAID", 2.0) + knob("PAIDF", 0.01) * after.abs();
        let next_work = engine.work() + 4 * (engine.work() - work_before);
        if knob("DEBUG", 0.0) > 0.0 {
            eprintln!(
                "round {number}: length {after:.1} rules {} {:?} work {}k",
                pool.chosen.len(),
                pool.covered(&everything, &pool.chosen),
                engine.work() / 1000
            );
        }
        let budget = match (pool.is_perfect(&everything), paid) {
            (false, true) => max_work,
            (false, false) => knob("IDLE", 10e6) as u64,
            (true, true) => knob("PPAID", 8e6) as u64,
            (true, false) => knob("PIDLE", 2e6) as u64,
        };
        max_work_now = budget.max(next_work).min(max_work);
        if is_convincing(&judge, &pool)
            || next_work > budget
            || engine.is_interrupted()
            || number as f64 >= knob("ROUNDS", 9.0)
        {
            break;
        }
    }
    (pool.theory(), last_sample.unwrap_or(judge))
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
