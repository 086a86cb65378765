//! Tells a theory that is too short from data that is noisy.
//!
//! Both leave many mistakes. But where the labels are clean and merely intricate, rules that do not
//! pay for their length still hold on examples that they have not seen. Held-out folds show that.

use super::cost::correlation;
use super::covering::Round;
use super::select::Pool;
use super::{Effort, Lattice, Watch};
use crate::learn::engine::{Engine, Mass, Window};

const FOLDS: usize = 4;
/// With more examples than this, real regularities pay at the usual price.
const MAX_EXAMPLES: usize = 8192;
const LIGHT_WEIGHT: f64 = 0.15;
/// A much longer theory must raise the held-out correlation by this much,
const MIN_GAIN: f64 = 0.03;
/// and be right where the other is wrong this many standard deviations more often than the reverse.
const MIN_EVIDENCE: f64 = 1.5;
const FOLD_WORK: u64 = 15_000_000;

/// A lower price for rules, if that predicts clearly better than the usual one.
pub(super) fn better_weight(engine: &Engine, everything: &Window) -> Option<f64> {
    let sizes = [engine.case.positives.len(), engine.case.negatives.len()];
    if sizes[0] + sizes[1] > MAX_EXAMPLES || sizes[0].min(sizes[1]) < 4 * FOLDS {
        return None;
    }
    let mut rng = fastrand::Rng::with_seed(engine.settings.seed);
    let shuffled = sizes.map(|size| {
        let mut rows: Vec<u32> = (0..size as u32).collect();
        rng.shuffle(&mut rows);
        rows
    });
    let (mut total, mut covered, mut only_right) = (Mass::default(), [Mass::default(); 2], [0.0; 2]);
    for fold in 0..FOLDS {
        let [mut growing, mut held] = [false, true].map(|is_held| {
            let rows = |rows: &Vec<u32>| {
                rows.iter().enumerate().filter(|(at, _)| (at % FOLDS == fold) == is_held).map(|(_, &row)| row).collect()
            };
            Lattice::new(
                engine,
                Window::new(&engine.case, shuffled.each_ref().map(|all| vec![(rows(all), usize::MAX)]), &mut rng),
            )
        });
        let mut pool = Pool::new(&mut growing, &[], super::cost::usual_weight(everything));
        let predicted = [pool.weight, LIGHT_WEIGHT].map(|weight| {
            pool.weight = weight;
            let quiet = Watch { progress: &|_, _| {}, trace: false };
            Round::new(&mut growing, &mut pool, &Effort::ROUNDS[0], &quiet, (0.0, 0.0), engine.work() + FOLD_WORK)
                .run();
            let mut predicted = held.window.empty_set();
            held.adopt(&pool.theory()).iter().for_each(|rule| predicted |= &rule.cover);
            predicted
        });
        let window = &held.window;
        total = total + window.total;
        for (this, other) in [(0, 1), (1, 0)] {
            covered[this] = covered[this] + window.mass(&predicted[this]);
            let alone = window.mass(&predicted[this]) - window.mass_of_both(&predicted[this], &predicted[other]);
            only_right[this] += alone.p;
            only_right[other] += alone.n;
        }
        let gain = correlation(total, covered[1]) - correlation(total, covered[0]);
        let evidence = (only_right[1] - only_right[0]) / (only_right[0] + only_right[1]).max(1.0).sqrt();
        if gain >= MIN_GAIN && evidence >= if fold + 1 == FOLDS { MIN_EVIDENCE } else { 2.0 } {
            return Some(LIGHT_WEIGHT);
        }
        if evidence < fold as f64 / 2.0 - 0.75 || engine.is_interrupted() {
            break;
        }
    }
    None
}
