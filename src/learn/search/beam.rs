//! The search for one rule: a beam of bodies, each step adding a literal or a scout's chain.

use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cost::is_allowed;
use super::expansion::Candidate;
use super::pairs::pairs;
use super::scout::scout;
use super::{Aim, Effort, Found, Lattice, Pick, information_gain};
use crate::learn::engine::{Engine, Limit, Mass};
use crate::learn::language::{Body, Literal};
use crate::learn::{Counts, Step};

/// The search ends after this many steps that find no better rule.
const PATIENCE: usize = 2;
/// Each step keeps this many finished rules by each way of picking them.
const KEPT_PER_PICK: usize = 2;
/// What building a body costs, in rows visited.
const ACCEPT_WORK: usize = 200;
const TRACED_CANDIDATES: usize = 8;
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

/// A candidate for one node.
#[derive(Clone, Copy)]
struct Offer<'a> {
    node: &'a Node,
    /// The parts whose variables the candidate is numbered for; `None` for all.
    joined: Option<&'a [usize]>,
    candidate: &'a Candidate,
    mass: Mass,
    bits: f64,
    promise: f64,
    precise: f64,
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
                    && self.aim.worth(self.aim.pick, Mass { n: 0.0, ..offer.mass }, offer.bits + 4.0)
                        > to_beat.max(if self.aim.pick == Pick::Pure { 0.0 } else { crate::learn::knob("FLOOR", 0.0) })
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

    /// Makes sure that the lattice has every candidate of these bodies.
    fn prepare(&self, lattice: &mut Lattice, level: Vec<Found>) -> Vec<Node> {
        let (engine, window) = (lattice.engine, lattice.window.clone());
        let node = |rule: Found| {
            let open = rule.body.parts.iter().positions(|part| part.own_vars > 0).collect_vec();
            let subsets =
                (0..=self.effort.joined_parts.min(open.len())).flat_map(|size| open.iter().copied().combinations(size));
            let joins = subsets.map(|subset| {
                (subset.clone(), Body { parts: subset.iter().map(|&part| rule.body.parts[part].clone()).collect() })
            });
            Node {
                mass: window.mass_of_both(&rule.cover, &self.aim.live),
                joins: joins.collect(),
                chains: Vec::new(),
                rule,
            }
        };
        let mut nodes = level.into_iter().map(node).collect_vec();
        let joins = nodes.iter().flat_map(|node| node.joins.iter().map(|(_, body)| (body, &node.rule.cover)));
        lattice.expand(joins, self.effort);
        let scouted = |node: &Node| {
            let (body, live) = (&node.rule.body, &node.rule.cover & &self.aim.live);
            let most = information_gain(node.mass.p, node.mass, Mass { p: 1.0, n: 0.0 });
            let is_decisive = |(_, candidate): (_, &Candidate)| {
                let (p, needed) = (window.positives_in_both(&live, &candidate.cover), self.effort.decisive);
                let gain = |n| information_gain(p, node.mass, Mass { p, n });
                p >= needed * node.mass.p && gain(window.negatives_in_both(&live, &candidate.cover)) >= needed * most
            };
            if self.candidates(lattice, node).any(is_decisive) {
                return Vec::new();
            }
            let chains = scout(engine, &window, self.aim, body, &live, self.effort).into_iter();
            chains.filter_map(|chain| Some((body.extended(&engine.language, &chain)?, chain))).collect_vec()
        };
        // On very few examples a scout costs little.
        let scouts = self.effort.scouts * (128 / window.all.count_ones(..).max(1)).max(1);
        let scouted: Vec<_> = nodes.par_iter().take(scouts).map(scouted).collect();
        let new_parts = |node: &Node, body: &Body| {
            body.parts.iter().filter(|part| !node.rule.body.parts.contains(part)).cloned().collect_vec()
        };
        let parts = nodes
            .iter()
            .zip(&scouted)
            .flat_map(|(node, chains)| chains.iter().flat_map(|(body, _)| new_parts(node, body)));
        lattice.measure(parts.collect_vec().iter());
        for (node, chains) in nodes.iter_mut().zip(scouted) {
            for (body, chain) in chains {
                let parts = new_parts(node, &body);
                if body.parts.len() > node.rule.body.parts.len() && parts.len() == 1 {
                    lattice.remember(&parts[0]);
                } else if let Some((cover, orders)) = lattice.cover(parts.iter()) {
                    node.chains.push(Candidate {
                        literals: chain.into(),
                        cover,
                        orders,
                        bits: body.bits() - node.rule.body.bits(),
                    });
                }
            }
            if node.rule.body.parts.is_empty() {
                node.chains.extend(pairs(lattice, self.aim, self.effort));
            }
        }
        nodes
    }

    /// Every step that the node may take, with the parts that it is numbered for.
    fn candidates<'n>(
        &self,
        lattice: &'n Lattice,
        node: &'n Node,
    ) -> impl Iterator<Item = (Option<&'n [usize]>, &'n Candidate)> {
        let listed = node.joins.iter().map(|(parts, body)| {
            (Some(&parts[..]), lattice.expansion(body, &node.rule.cover, self.effort).unwrap_or_default())
        });
        let groups = listed.chain([(Some(&[][..]), &lattice.library[..]), (None, &node.chains[..])]);
        let all = groups.flat_map(|(joined, candidates)| candidates.iter().map(move |candidate| (joined, candidate)));
        all.filter(|(_, candidate)| candidate.orders & node.rule.orders & self.aim.orders != 0)
    }

    /// The node's best candidates that raise its precision, and some that only change its bindings.
    fn offers<'n>(&self, lattice: &'n Lattice, node: &'n Node) -> (Vec<Offer<'n>>, Vec<Offer<'n>>) {
        let (window, live, bits) = (&lattice.window, &node.rule.cover & &self.aim.live, node.rule.body.bits());
        let (mut gainful, mut neutral, mut work) = (Vec::new(), Vec::new(), 0);
        let head = lattice.engine.language.head.len();
        for (joined, candidate) in self.candidates(lattice, node) {
            work += 2 + window.words() / 8;
            let p = window.positives_in_both(&live, &candidate.cover);
            if p == 0.0 {
                continue;
            }
            let (mass, bits) =
                (Mass { p, n: window.negatives_in_both(&live, &candidate.cover) }, bits + candidate.bits);
            let list = match &candidate.literals[..] {
                _ if mass.p * node.mass.n > mass.n * node.mass.p => &mut gainful,
                [only] if mass == node.mass && only.vars().any(|var| var >= head) => &mut neutral,
                _ => continue,
            };
            let (promise, precise) = (self.aim.promise(mass, bits), self.aim.worth(Pick::Precise, mass, bits));
            list.push(Offer { node, joined, candidate, mass, bits, promise, precise });
        }
        lattice.engine.spend(work);
        let few = 4 + 2 * self.effort.width;
        let leaders = |offers: &[Offer<'n>], score: &dyn Fn(&Offer) -> f64| {
            best_first(offers.iter(), score).take(few).copied().collect_vec()
        };
        let scores: [&dyn Fn(&Offer) -> f64; 3] = [&|offer| offer.promise, &|offer| offer.precise, &|offer| {
            self.aim.worth(Pick::Pure, offer.mass, offer.bits)
        }];
        let gainful = scores
            .iter()
            .flat_map(|score| leaders(&gainful, score))
            .unique_by(|offer| std::ptr::from_ref(offer.candidate));
        (gainful.collect(), leaders(&neutral, &|offer| offer.promise))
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

impl Offer<'_> {
    /// The candidate's literals, numbered for the node's whole body.
    fn literals(&self, engine: &Engine) -> Vec<Literal> {
        let Some(joined) = self.joined else { return self.candidate.literals.to_vec() };
        let (head, ranges) = (engine.language.head.len(), self.node.rule.body.ranges(&engine.language).collect_vec());
        let numbers = (0..head)
            .chain(joined.iter().flat_map(|&part| ranges[part].clone()))
            .chain(ranges.last().map_or(head, |last| last.end)..);
        self.candidate
            .literals
            .iter()
            .map(|literal| literal.renamed(|var| numbers.clone().nth(var).unwrap_or(var)))
            .collect()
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

/// Those with a finite score, the highest first and in their own order on a tie.
fn best_first<'o, 'n: 'o>(
    offers: impl Iterator<Item = &'o Offer<'n>>,
    score: impl Fn(&Offer) -> f64,
) -> impl Iterator<Item = &'o Offer<'n>> {
    let offers = offers.collect_vec();
    let ordered = |score: f64| score.to_bits() as i64 ^ ((score.to_bits() as i64 >> 63) as u64 >> 1) as i64;
    let scores = offers.iter().map(|offer| score(offer)).enumerate().filter(|(_, score)| score.is_finite());
    let mut heap: std::collections::BinaryHeap<_> =
        scores.map(|(at, score)| (ordered(score), std::cmp::Reverse(at))).collect();
    std::iter::from_fn(move || heap.pop().map(|(_, at)| offers[at.0]))
}

fn trace(engine: &Engine, chosen: &Offer, offers: &[Offer]) -> Step {
    let (node, is_chosen) = (chosen.node, |offer: &Offer| std::ptr::eq(offer.candidate, chosen.candidate));
    let gain = |offer: &Offer| information_gain(offer.mass.p, node.mass, offer.mass);
    let rivals = best_first(offers.iter().filter(|offer| std::ptr::eq(offer.node, node) && !is_chosen(offer)), gain);
    let shown = best_first(rivals.take(TRACED_CANDIDATES - 1).chain([chosen]), gain).collect_vec();
    let candidates = shown.iter().map(|offer| (offer.literals(engine), gain(offer), Counts::from(offer.mass)));
    let chosen = shown.iter().position(|offer| is_chosen(offer));
    Step::new(engine, &node.rule.body.flat(&engine.language), node.mass.into(), candidates, chosen)
}
