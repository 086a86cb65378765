//! The search for one rule: a beam of bodies, each step adding a literal or a chain of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::steps::{Node, NumberedStep, prepare};
use super::{Candidate, Heuristic, Remainder};
use crate::learn::cover::{CoverCache, Engine};
use crate::learn::language::Body;
use crate::learn::measure::Mass;
use crate::learn::tuning::{BEAM_PATIENCE, BODY_WORK, Effort, KEPT_PER_HEURISTIC, OPERATOR_BITS};

const HEURISTICS: [Heuristic; 3] = [Heuristic::Consistent, Heuristic::Precise, Heuristic::Shortest];

struct Beam<'a> {
    engine: &'a Engine<'a>,
    remainder: &'a Remainder<'a>,
    effort: &'a Effort,
    /// The good rules met so far.
    found: Vec<Candidate>,
    /// The highest worth among them by each heuristic.
    best: [f64; 3],
    seen: FxHashSet<Body>,
}

/// One node after one step, scored on the remainder.
#[derive(Clone, Copy)]
struct Offer<'a> {
    node: &'a Node,
    step: NumberedStep<'a>,
    mass: Mass,
    bits: f64,
    promise: f64,
    precise_worth: f64,
}

/// Specialises `start`. Returns the good rules that were met on the way.
pub(super) fn search(
    cache: &mut CoverCache,
    remainder: &Remainder,
    effort: &Effort,
    start: Candidate,
) -> Vec<Candidate> {
    let (engine, best) = (cache.engine, [f64::NEG_INFINITY; 3]);
    let mut beam = Beam { engine, remainder, effort, found: Vec::new(), best, seen: FxHashSet::default() };
    beam.keep(cache, start.clone());
    let (mut level, mut idle) = (vec![start], 0);
    while !level.is_empty() && idle < BEAM_PATIENCE && !engine.budget.is_interrupted() {
        let nodes = prepare(cache, remainder, effort, level);
        let offers: Vec<Offer> = nodes.par_iter().flat_map_iter(|node| beam.offers(cache, node)).collect();
        let has_improved = beam.keep_best(cache, &offers);
        let is_on_its_way = beam.to_beat() == f64::NEG_INFINITY && !offers.is_empty();
        idle = if has_improved || is_on_its_way { 0 } else { idle + 1 };
        level = beam.next_level(offers);
    }
    beam.found
}

impl Beam<'_> {
    fn to_beat(&self) -> f64 {
        self.best[self.remainder.heuristic as usize]
    }

    /// The node's best steps among those that raise its precision.
    fn offers<'n>(&self, cache: &'n CoverCache, node: &'n Node) -> Vec<Offer<'n>> {
        let (remainder, window, node_bits) = (self.remainder, &cache.window, node.rule.body.bits());
        let (mut offers, mut tried) = (Vec::new(), 0);
        for step in node.steps(cache, remainder, self.effort) {
            tried += 1;
            let Some(mass) = window.mass_if(&node.left, &step.step.cover.examples, |_| true) else { continue };
            if mass.positive * node.mass.negative > mass.negative * node.mass.positive {
                let bits = node_bits + step.step.bits;
                let precise_worth = remainder.worth_by(Heuristic::Precise, mass, bits);
                offers.push(Offer { node, step, mass, bits, promise: remainder.promise(mass, bits), precise_worth });
            }
        }
        self.engine.budget.spend(tried * (2 + window.words() / 8));
        let few = 4 + 2 * self.effort.width;
        let consistent_worth = |offer: &Offer| remainder.worth_by(Heuristic::Consistent, offer.mass, offer.bits);
        let mut leaders = best_first(&offers, |offer| offer.promise).take(few).collect_vec();
        leaders.extend(best_first(&offers, |offer| offer.precise_worth).take(few));
        leaders.extend(best_first(&offers, consistent_worth).take(few));
        leaders.into_iter().unique_by(|offer| std::ptr::from_ref(offer.step.step)).collect()
    }

    /// Keeps the best offers by each heuristic. Returns whether the search has moved on.
    fn keep_best(&mut self, cache: &CoverCache, offers: &[Offer]) -> bool {
        let mut has_improved = false;
        for heuristic in HEURISTICS {
            let ranked = best_first(offers, |offer| self.remainder.worth_by(heuristic, offer.mass, offer.bits));
            let allowed = ranked.filter(|offer| offer.mass.is_allowed(self.engine.settings));
            for rule in allowed.filter_map(|offer| self.take(&offer)).take(KEPT_PER_HEURISTIC).collect_vec() {
                has_improved |= self.keep(cache, rule);
            }
        }
        has_improved
    }

    fn keep(&mut self, cache: &CoverCache, rule: Candidate) -> bool {
        let mass = self.remainder.mass_of(&rule.cover.examples);
        if mass.positive == 0.0 || !cache.window.mass(&rule.cover.examples).is_allowed(self.engine.settings) {
            return false;
        }
        let mut has_improved = false;
        for (heuristic, best) in HEURISTICS.into_iter().zip(&mut self.best) {
            let worth = self.remainder.worth_by(heuristic, mass, rule.bits);
            has_improved |= worth > *best && [self.remainder.heuristic, Heuristic::Precise].contains(&heuristic);
            *best = best.max(worth);
        }
        self.found.push(rule);
        has_improved
    }

    /// The most promising and the most precise bodies that could still win.
    fn next_level(&mut self, mut offers: Vec<Offer>) -> Vec<Candidate> {
        let (width, to_beat) = (self.effort.width, self.to_beat().max(0.0));
        offers.retain(|offer| {
            let at_best = self.remainder.worth(offer.mass.without_negatives(), offer.bits + 2.0 * OPERATOR_BITS);
            offer.mass.negative > 0.0 && at_best > to_beat
        });
        let by_promise = best_first(&offers, |offer| offer.promise);
        let (mut level, mut alike) = (Vec::new(), FxHashMap::<u64, usize>::default());
        for offer in by_promise.interleave(best_first(&offers, |offer| offer.precise_worth)) {
            // Bodies that cover the same examples can still differ in their bindings, but a beam of them is no beam.
            let left = &offer.node.left & &offer.step.step.cover.examples;
            let alike = alike.entry(FxBuildHasher.hash_one(left.as_slice())).or_default();
            if *alike <= width / 4
                && let Some(rule) = self.take(&offer)
                && self.seen.insert(rule.body.clone())
            {
                *alike += 1;
                level.push(rule);
            }
            if level.len() == width {
                break;
            }
        }
        level
    }

    /// The longer rule, if the limits allow it.
    fn take(&self, offer: &Offer) -> Option<Candidate> {
        let (language, budget) = (self.engine.language, &self.engine.budget);
        budget.spend(BODY_WORK);
        let body = offer.node.body_after(language, offer.step)?;
        if !budget.allows_rule(body.printed_size(language)) {
            return None;
        }
        Some(Candidate {
            bits: language.rule_bits(&body),
            body,
            cover: offer.node.rule.cover.and(&offer.step.step.cover),
        })
    }
}

/// Those with a finite score, the highest first and in their own order on a tie.
fn best_first<'o, 'n, F: Fn(&Offer) -> f64>(
    offers: &'o [Offer<'n>],
    score: F,
) -> impl Iterator<Item = Offer<'n>> + use<'o, 'n, F> {
    let ordered = |score: f64| if score < 0.0 { -((-score).to_bits() as i64) } else { score.abs().to_bits() as i64 };
    let scores = offers.iter().map(score).enumerate().filter(|(_, score)| score.is_finite());
    let mut heap: BinaryHeap<_> = scores.map(|(at, score)| (ordered(score), Reverse(at))).collect();
    std::iter::from_fn(move || heap.pop().map(|(_, Reverse(at))| offers[at]))
}
