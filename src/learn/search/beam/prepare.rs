//! Gathers the candidates of the beam's bodies: expansions, scouts' chains and pairs.

use super::{Beam, Node};
use crate::learn::engine::Mass;
use crate::learn::language::Body;
use crate::learn::search::expansion::Candidate;
use crate::learn::search::pairs::pairs;
use crate::learn::search::scout::scout;
use crate::learn::search::{Found, Lattice, information_gain};
use itertools::Itertools;
use rayon::prelude::*;

impl Beam<'_> {
    /// Makes sure that the lattice has every candidate of these bodies.
    pub(super) fn prepare(&self, lattice: &mut Lattice, level: Vec<Found>) -> Vec<Node> {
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
    pub(super) fn candidates<'n>(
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
}
