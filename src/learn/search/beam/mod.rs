//! The search for one rule: a beam of bodies, each step adding a literal or a scout's chain.

mod offer;
mod prepare;

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cost::is_allowed;
use super::expansion::Candidate;
use super::{Aim, Effort, Found, Lattice, Pick};
use crate::learn::engine::{Engine, Limit, Mass};
use crate::learn::language::Body;
use offer::{Offer, best_first, trace};

/// The search ends after this many steps that find no better rule.
const PATIENCE: usize = 2;
/// Each step keeps this many finished rules by each way of picking them.
const KEPT_PER_PICK: usize = 2;
/// What building a body costs, in rows visited.
const ACCEPT_WORK: usize = 200;
const PICKS: [Pick; 3] = [Pick::Pure, Pick::Precise, Pick::Shortest];

pub(in crate::learn) struct Beam<'a> {
    pub aim: &'a Aim<'a>,
    pub effort: &'a Effort,
    pub trace: bool,
}

struct Node {
    rule: Found,
    /// Of the aim's live examples.
    mass: Mass,
    /// Each set of parts that a literal may join, as positions in the body and as a body.
    joins: Vec<(Vec<usize>, Body)>,
    chains: Vec<Candidate>,
}

impl Beam<'_> {
    /// Specialises `start`. Returns the good rules met on the way, and the position of the aim's choice.
    pub fn search(&self, lattice: &mut Lattice, start: Found) -> (Vec<Found>, Option<usize>) {
        let (engine, window) = (lattice.engine, lattice.window.clone());
        let mut finished = Finished { rules: Vec::new(), best: [(f64::NEG_INFINITY, None); 3] };
        finished.add(
            self.aim,
            engine,
            start.clone(),
            window.mass_of_both(&start.cover, &self.aim.live),
            window.mass(&start.cover),
        );
        let mut seen = FxHashSet::default();
        let (mut level, mut idle) = (vec![start], 0);
        while !level.is_empty() && idle < PATIENCE && !engine.is_interrupted() {
            let nodes = self.prepare(lattice, level);
            let (gainful, neutral): (Vec<_>, Vec<_>) = nodes.par_iter().map(|node| self.offers(lattice, node)).unzip();
            let (gainful, neutral) = (gainful.concat(), neutral.concat());
            let mut improved = false;
            for pick in PICKS {
                let worth = |offer: &Offer| self.aim.worth(pick, offer.mass, offer.bits);
                let allowed = best_first(gainful.iter().filter(|offer| is_allowed(engine.settings, offer.mass)), worth);
                for (offer, rule) in
                    allowed.filter_map(|offer| Some((offer, self.accept(engine, offer, &gainful)?))).take(KEPT_PER_PICK)
                {
                    let whole = window.mass(&rule.cover);
                    improved |= finished.add(self.aim, engine, rule, offer.mass, whole);
                }
            }
            let (to_beat, choice) = finished.best[self.aim.pick as usize];
            idle = if improved || choice.is_none() && !gainful.is_empty() { 0 } else { idle + 1 };
            let could_win = |offer: &&Offer| {
                offer.mass.n > 0.0
                    && self.aim.worth(self.aim.pick, Mass { n: 0.0, ..offer.mass }, offer.bits + 4.0) > to_beat.max(0.0)
            };
            let by_promise = best_first(gainful.iter().filter(could_win), |offer| offer.promise);
            let by_precision = best_first(gainful.iter().filter(could_win), |offer| offer.precise);
            // Bodies that cover the same examples can still differ in their bindings, but a beam of them is no beam.
            let mut twins = FxHashMap::<u64, usize>::default();
            let mut admit = |offer: &Offer| {
                let mut cover = offer.node.rule.cover.clone();
                cover &= &offer.candidate.cover;
                cover &= &self.aim.live;
                let twins = twins.entry(FxBuildHasher.hash_one(cover.as_slice())).or_default();
                let rule = (*twins <= self.effort.width / 4).then(|| self.accept(engine, offer, &gainful))??;
                seen.insert(rule.body.clone()).then(|| *twins += 1).map(|()| rule)
            };
            level = by_promise.interleave(by_precision).filter_map(&mut admit).take(self.effort.width).collect();
            let spare = (self.effort.width - level.len()).min(1 + self.effort.width / 4).max(self.effort.width / 5);
            level.extend(
                best_first(neutral.iter().filter(could_win), |offer| offer.promise).filter_map(admit).take(spare),
            );
        }
        (finished.rules, finished.best[self.aim.pick as usize].1)
    }

    /// The longer body, if the limits allow it.
    fn accept(&self, engine: &Engine, offer: &Offer, rivals: &[Offer]) -> Option<Found> {
        let (language, parent) = (&engine.language, &offer.node.rule);
        engine.spend(ACCEPT_WORK);
        let body = parent.body.extended(language, &offer.literals(engine))?;
        let (literals, vars) = body.printed_size(language);
        if !(engine.allows(Limit::Body, literals) & engine.allows(Limit::Vars, vars)) {
            return None;
        }
        let trail = if self.trace {
            parent.trail.iter().cloned().chain([trace(engine, offer, rivals)]).collect()
        } else {
            Arc::default()
        };
        Some(Found {
            body,
            cover: &parent.cover & &offer.candidate.cover,
            orders: parent.orders & offer.candidate.orders,
            trail,
        })
    }
}

/// The finished rules, and the best so far by each way of picking.
struct Finished {
    rules: Vec<Found>,
    best: [(f64, Option<usize>); 3],
}

impl Finished {
    /// Returns whether it is the best by some pick. `whole` counts also what other rules cover.
    fn add(&mut self, aim: &Aim, engine: &Engine, rule: Found, mass: Mass, whole: Mass) -> bool {
        if !is_allowed(engine.settings, whole) || mass.p == 0.0 {
            return false;
        }
        let mut improved = false;
        for (pick, best) in PICKS.into_iter().zip(&mut self.best) {
            let worth = aim.worth(pick, mass, rule.body.bits());
            if worth > best.0 {
                *best = (worth, Some(self.rules.len()));
                improved |= pick == aim.pick || pick == Pick::Precise;
            }
        }
        self.rules.push(rule);
        improved
    }
}
