//! Quinlan's FOIL: hill-climbing on information gain over bindings, with determinate literals and backing up.

mod climb;
mod score;

use rustc_hash::{FxHashMap, FxHashSet};

use super::covering::{Candidate, Changes, Heuristic, Remainder, entry, polish};
use super::{Contest, Entry, Strategy};
use crate::data::Term;
use crate::learn::Step;
use crate::learn::budget::Limit;
use crate::learn::conditions::Source;
use crate::learn::cover::{Bits, CoverCache, Orders, Window};
use crate::learn::language::Body;
use crate::learn::measure::{Size, choice_bits};
use crate::learn::tuning::EFFORTS;
use climb::Climb;

pub(super) struct Classic<'a> {
    cache: CoverCache<'a>,
    constants: Constants,
    is_finished: bool,
}

/// For each type, its constants if code computes its values.
type Constants = FxHashMap<Term, FxHashSet<Term>>;

impl<'a> Classic<'a> {
    pub fn new(contest: &Contest<'a>) -> Classic<'a> {
        let (language, task) = (contest.engine.language, contest.engine.language.task);
        let mut constants = Constants::default();
        for form in &language.forms {
            for &ty in &form.types {
                let known = constants.entry(ty).or_default();
                if known.is_empty() && matches!(form.source, Source::Prolog) {
                    known.extend(task.bias.constants(task.program, ty, task.interrupt));
                }
            }
        }
        Classic { cache: CoverCache::new(contest.engine, contest.window.clone()), constants, is_finished: false }
    }

    /// A rule for some of the positives in `left`, without the literals that exclude no negative.
    fn next_rule(&mut self, left: &Bits, orders: Orders, trace: bool) -> Option<(Candidate, Vec<Step>)> {
        let (engine, window) = (self.cache.engine, self.cache.window.clone());
        let (body, steps) =
            Climb { engine, window: &window, left, orders, constants: &self.constants, trace }.rule()?;
        let rule = Candidate::run_all(&mut self.cache, vec![body]).pop()?;
        let mut counted = left.clone();
        rule.cover.examples.ones().filter(|&at| !window.is_positive(at)).for_each(|at| counted.remove(at));
        let remainder = Remainder::new(&window, window.measure(0.0), Heuristic::Consistent, counted, orders);
        let rule = polish(&mut self.cache, &remainder, rule, Changes::Drops);
        engine.budget.allows_rule(rule.body.printed_size(engine.language)).then_some((rule, steps))
    }
}

impl Strategy for Classic<'_> {
    fn next_work(&self, _contest: &Contest, _spent: u64) -> Option<u64> {
        (!self.is_finished).then_some(0)
    }

    fn advance(&mut self, contest: &mut Contest, _spent: u64) {
        let (budget, window) = (&contest.engine.budget, contest.window.clone());
        let (mut theory, mut left, mut orders) = (Vec::new(), window.all.clone(), Orders::MAX);
        while window.mass(&left).positive > 0.0 && budget.allows(Limit::Clauses, theory.len() + 1) {
            (contest.brief.progress)(1.0 - window.mass(&left).positive / window.total.positive, theory.len());
            let Some((rule, steps)) = self.next_rule(&left, orders, contest.brief.trace) else { break };
            rule.cover.examples.ones().filter(|&at| window.is_positive(at)).for_each(|at| left.remove(at));
            orders &= rule.cover.orders;
            theory.push((rule, steps));
        }
        let covered = |rules: &[(Candidate, _)]| window.union(rules.iter().map(|(rule, _)| &rule.cover.examples));
        if !contest.measure.is_exact(window.mass(&covered(&theory))) {
            theory.retain(|(rule, _)| {
                rule.body.bits() <= listing_bits(&window, window.mass(&rule.cover.examples).positive)
            });
            // The explanation asks the cache what the modes can tell apart.
            let start = Body::default();
            let bodies = theory.iter().map(|(rule, _)| &rule.body).chain([&start]);
            self.cache.expand(bodies.map(|body| (body, &window.all)), EFFORTS[0].expansion_work);
        }
        for position in (0..theory.len()).rev() {
            let others = &covered(&theory[..position]) | &covered(&theory[position + 1..]);
            if window.mass(&others).positive == window.mass(&covered(&theory)).positive {
                theory.remove(position);
            }
        }
        let (rules, steps): (Vec<Candidate>, Vec<Vec<Step>>) = theory.into_iter().unzip();
        // It has its own test of what a rule may cost, and no rival, so only a useless theory loses to none.
        let size = Size { bits: 0.0, rules: rules.len() as f64 };
        contest.offer(Entry { steps: steps.concat(), size, ..entry(&rules, &self.cache) }, true);
        self.is_finished = true;
    }

    fn tried(&self) -> Option<&CoverCache<'_>> {
        Some(&self.cache)
    }
}

/// The bits that it takes to list `covered` positives among the examples.
fn listing_bits(window: &Window, covered: f64) -> f64 {
    window.total.total().log2() + choice_bits(window.total.total(), covered)
}
