//! Gathers the steps that the beam's bodies can take: single literals, chains from looking ahead, and pairs.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::pairs::pairs;
use super::{Candidate, Remainder};
use crate::learn::conditions::Literal;
use crate::learn::cover::{Bits, CoverCache, Refinement};
use crate::learn::language::{Body, Language};
use crate::learn::measure::{Mass, information_gain};
use crate::learn::propose::lookahead::{SAMPLE, look_ahead};
use crate::learn::tuning::Effort;

/// A body in the beam.
pub(super) struct Node {
    pub rule: Candidate,
    /// The remainder's examples that it covers, and their mass.
    pub left: Bits,
    pub mass: Mass,
    /// Each set of parts that a literal may join.
    joins: Vec<Body>,
    /// Steps that are numbered for the whole body.
    chains: Vec<Refinement>,
}

/// A step, with the parts whose variables it is numbered for.
#[derive(Clone, Copy)]
pub(super) struct NumberedStep<'a> {
    pub joined: &'a Body,
    pub step: &'a Refinement,
}

/// Makes sure that the cache has every step of these rules.
pub(super) fn prepare(
    cache: &mut CoverCache,
    remainder: &Remainder,
    effort: &Effort,
    rules: Vec<Candidate>,
) -> Vec<Node> {
    let mut nodes = rules.into_iter().map(|rule| Node::new(rule, remainder, effort)).collect_vec();
    let joins = nodes.iter().flat_map(|node| node.joins.iter().map(|body| (body, &node.rule.cover.examples)));
    cache.expand(joins, effort.expansion_work);
    // On very few examples, looking ahead costs little.
    let looking = effort.lookaheads * (SAMPLE / cache.window.all.count_ones(..).max(1)).max(1);
    let chains: Vec<_> =
        nodes.par_iter().take(looking).map(|node| node.chains_ahead(cache, remainder, effort)).collect();
    cache.run(chains.iter().flatten().flat_map(|(_, added, _)| &added.parts));
    for (node, chains) in nodes.iter_mut().zip(chains) {
        for (chain, added, bits) in chains {
            let is_independent = (added.bits() - Body::default().bits() - bits).abs() < 1e-9;
            if let ([part], true) = (&added.parts[..], is_independent) {
                cache.add_shortcut(part);
            } else if let Some(cover) = cache.cover(&added) {
                node.chains.push(Refinement { literals: chain.into(), cover, bits });
            }
        }
        if node.rule.body.parts.is_empty() {
            node.chains.extend(pairs(cache, remainder, effort));
        }
    }
    nodes
}

impl Node {
    fn new(rule: Candidate, remainder: &Remainder, effort: &Effort) -> Node {
        let open = rule.body.parts.iter().filter(|part| part.own_vars > 0).map(Arc::clone);
        let subsets = (0..=effort.joined_parts).flat_map(|size| open.clone().combinations(size));
        let joins = subsets.map(|parts| Body { parts }).collect();
        let left = &rule.cover.examples & &remainder.examples;
        Node { mass: remainder.mass_of(&left), left, joins, chains: Vec::new(), rule }
    }

    /// Every step that it may take.
    pub fn steps<'n>(
        &'n self,
        cache: &'n CoverCache,
        remainder: &Remainder,
        effort: &Effort,
    ) -> impl Iterator<Item = NumberedStep<'n>> {
        let listed = self.joins.iter().flat_map(|joined| {
            let steps = cache.refinements(joined, &self.rule.cover.examples, effort.expansion_work).unwrap_or_default();
            steps.iter().map(move |step| NumberedStep { joined, step })
        });
        let shortcuts = cache.shortcuts().map(|step| NumberedStep { joined: &self.joins[0], step });
        let chains = self.chains.iter().map(|step| NumberedStep { joined: &self.rule.body, step });
        let orders = self.rule.cover.orders & remainder.orders;
        listed.chain(shortcuts).chain(chains).filter(move |numbered| numbered.step.cover.orders & orders != 0)
    }

    /// The body after a step.
    pub fn body_after(&self, language: &Language, NumberedStep { joined, step }: NumberedStep) -> Option<Body> {
        let mut body = joined.extended(language, &step.literals)?;
        for part in self.rule.body.parts.iter().filter(|part| !joined.parts.contains(part)) {
            body.insert(part.clone());
        }
        Some(body)
    }

    /// Unless one step is decisive: each chain, the parts that it adds or changes, and the bits that it adds.
    fn chains_ahead(
        &self,
        cache: &CoverCache,
        remainder: &Remainder,
        effort: &Effort,
    ) -> Vec<(Vec<Literal>, Body, f64)> {
        let needed = effort.decisive * information_gain(self.mass.positive, self.mass, self.mass.without_negatives());
        let is_decisive = |NumberedStep { step, .. }| {
            let is_wide = |positive| positive >= effort.decisive * self.mass.positive;
            let mass = cache.window.mass_if(&self.left, &step.cover.examples, is_wide);
            // One that ends the rule at the price of some positives leaves no chance to do better.
            let mass = mass.filter(|mass| mass.negative > 0.0 || mass.positive == self.mass.positive);
            mass.is_some_and(|mass| information_gain(mass.positive, self.mass, mass) >= needed)
        };
        if self.steps(cache, remainder, effort).any(is_decisive) {
            return Vec::new();
        }
        let body = &self.rule.body;
        let describe = |chain: Vec<Literal>| {
            let longer = body.extended(cache.engine.language, &chain)?;
            Some((chain, longer.without_parts(&body.parts.iter().collect_vec()), longer.bits() - body.bits()))
        };
        let chains = look_ahead(cache.engine, &cache.window, remainder, body, &self.left, effort);
        chains.into_iter().filter_map(describe).collect()
    }
}
