//! A candidate for one body of the beam, scored on the examples still to cover.

use super::{Beam, Node};
use crate::learn::engine::{Engine, Mass};
use crate::learn::language::Literal;
use crate::learn::search::expansion::Candidate;
use crate::learn::search::{Lattice, Pick, information_gain};
use crate::learn::{Counts, Step};
use itertools::Itertools;

const TRACED_CANDIDATES: usize = 8;

/// A candidate for one node.
#[derive(Clone, Copy)]
pub(super) struct Offer<'a> {
    pub node: &'a Node,
    /// The parts whose variables the candidate is numbered for; `None` for all.
    pub joined: Option<&'a [usize]>,
    pub candidate: &'a Candidate,
    pub mass: Mass,
    pub bits: f64,
    pub promise: f64,
    pub precise: f64,
}

impl Beam<'_> {
    /// The node's best candidates that raise its precision, and some that only change its bindings.
    pub(super) fn offers<'n>(&self, lattice: &'n Lattice, node: &'n Node) -> (Vec<Offer<'n>>, Vec<Offer<'n>>) {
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
}

impl Offer<'_> {
    /// The candidate's literals, numbered for the node's whole body.
    pub(super) fn literals(&self, engine: &Engine) -> Vec<Literal> {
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

/// Those with a finite score, the highest first and in their own order on a tie.
pub(super) fn best_first<'o, 'n: 'o>(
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

pub(super) fn trace(engine: &Engine, chosen: &Offer, offers: &[Offer]) -> Step {
    let (node, is_chosen) = (chosen.node, |offer: &Offer| std::ptr::eq(offer.candidate, chosen.candidate));
    let gain = |offer: &Offer| information_gain(offer.mass.p, node.mass, offer.mass);
    let rivals = best_first(offers.iter().filter(|offer| std::ptr::eq(offer.node, node) && !is_chosen(offer)), gain);
    let shown = best_first(rivals.take(TRACED_CANDIDATES - 1).chain([chosen]), gain).collect_vec();
    let candidates = shown.iter().map(|offer| (offer.literals(engine), gain(offer), Counts::from(offer.mass)));
    let chosen = shown.iter().position(|offer| is_chosen(offer));
    Step::new(engine, &node.rule.body.flat(&engine.language), node.mass.into(), candidates, chosen)
}
