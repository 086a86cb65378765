//! Tells a theory that is too short from data that is noisy.
//!
//! Both leave many mistakes. But where the labels are clean and merely intricate, rules that do not pay for their
//! length still hold on examples that they have not seen. Held-out folds show that.

use std::sync::Arc;

use super::Candidate;
use super::passes::Passes;
use super::pool::Pool;
use crate::learn::cover::{Bits, CoverCache, Orders, Window};
use crate::learn::measure::{Mass, Measure};
use crate::learn::propose::Contest;
use crate::learn::tuning::{
    CALIBRATED_EXAMPLES, EFFORTS, FOLD_WORK, FOLDS, LOW_PRICE, LOW_PRICE_EVIDENCE, LOW_PRICE_GAIN, SMALL_TRIAL,
};

/// How one price has done on the folds so far.
#[derive(Clone, Copy, Default)]
struct Record {
    covered: Mass,
    /// The examples that only this price got right.
    wins: f64,
}

/// A lower price for rules, if that predicts clearly better than the usual one.
pub(super) fn better_price(contest: &Contest) -> Option<f64> {
    let (engine, total) = (contest.engine, contest.window.total);
    if total.total() > CALIBRATED_EXAMPLES || total.positive.min(total.negative) < (4 * FOLDS) as f64 {
        return None;
    }
    let is_small = total.positive.min(total.negative) < SMALL_TRIAL;
    let needed = if is_small { 2.0 * LOW_PRICE_EVIDENCE } else { LOW_PRICE_EVIDENCE };
    let (mut tested, mut usual, mut low) = (Mass::default(), Record::default(), Record::default());
    for fold in 0..FOLDS {
        let (growing, held_out) = contest.case.split(fold, FOLDS, engine.settings.seed);
        let [mut growing, mut held_out] =
            [growing, held_out].map(|case| CoverCache::new(engine, Arc::new(Window::complete(&case))));
        let mut pool = Pool::new(growing.window.clone(), contest.measure.price, Orders::MAX);
        let [by_usual, by_low] = [contest.measure.price, LOW_PRICE].map(|price| {
            pool.measure.price = price;
            let max_work = engine.budget.work() + FOLD_WORK;
            Passes { effort: &EFFORTS[0], max_work, progress: &|_, _| {} }.run(&mut growing, &mut pool);
            let rules = Candidate::run_all(&mut held_out, pool.bodies());
            held_out.window.union(rules.iter().map(|rule| &rule.cover.examples))
        });
        tested += held_out.window.total;
        usual.add(&held_out.window, &by_usual, &by_low);
        low.add(&held_out.window, &by_low, &by_usual);
        let measure = Measure::new(tested);
        let gain = measure.correlation(low.covered) - measure.correlation(usual.covered);
        let evidence = (low.wins - usual.wins) / (low.wins + usual.wins).max(1.0).sqrt();
        // Until the last fold, the evidence must be clearer to end the trial either way.
        let doubt = (FOLDS - 1 - fold) as f64;
        if gain >= LOW_PRICE_GAIN && evidence >= needed + doubt.min(0.5) {
            return Some(LOW_PRICE);
        }
        if evidence < (LOW_PRICE_EVIDENCE - doubt) / 2.0 || engine.budget.is_interrupted() {
            break;
        }
    }
    None
}

impl Record {
    fn add(&mut self, window: &Window, own: &Bits, rival: &Bits) {
        self.covered += window.mass(own);
        self.wins += window.mass_of_both(&(own ^ rival), &window.mistakes(rival)).total();
    }
}
