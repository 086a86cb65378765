//! Two first steps that gain only together, such as "it is blue's turn" and "red has just moved".
//!
//! No greedy step finds those, but their covers are bitsets, so all pairs of simple ones are cheap to try.

use itertools::Itertools;

use super::expansion::Candidate;
use super::{Aim, Effort, Lattice};
use crate::learn::engine::Bits;

pub(super) fn pairs(lattice: &Lattice, aim: &Aim, effort: &Effort) -> Vec<Candidate> {
    let (window, head) = (&*lattice.window, lattice.engine.language.head.len());
    let splitting = lattice.first_steps().filter_map(|single| {
        let mass = window.mass_of_both(&single.cover, &aim.live);
        (mass.p >= aim.total.p / 16.0 && mass.n > 0.0 && mass.n <= aim.total.n * 0.8).then_some((single, mass))
    });
    let simplest = splitting
        .sorted_by(|a, b| a.0.bits.total_cmp(&b.0.bits))
        .unique_by(|(single, _)| &single.cover)
        .take(effort.paired);
    let simplest: Vec<(&Candidate, Bits, f64)> =
        simplest.map(|(single, mass)| (single, &single.cover & &aim.live, aim.promise(mass, single.bits))).collect();
    let best_single = simplest.iter().map(|&(.., promise)| promise).fold(0.0, f64::max);
    lattice.engine.spend(simplest.len().pow(2) * (1 + window.words() / 16));
    let promising = simplest.iter().array_combinations().filter_map(|[(a, a_live, _), (b, b_live, _)]| {
        let p = window.positives_in_both(a_live, b_live);
        let promise = |n| aim.promise(crate::learn::engine::Mass { p, n }, a.bits + b.bits);
        let both = (p >= aim.total.p / 32.0 && a.orders & b.orders != 0)
            .then(|| promise(window.negatives_in_both(a_live, b_live)))?;
        (both > best_single).then_some((both, *a, *b))
    });
    let join = |(_, a, b): (f64, &Candidate, &Candidate)| {
        let own = a.literals.iter().flat_map(|literal| literal.vars()).map(|var| var + 1).fold(head, usize::max) - head;
        let second = b.literals.iter().map(|literal| literal.renamed(|var| if var < head { var } else { var + own }));
        Candidate {
            literals: a.literals.iter().cloned().chain(second).collect(),
            cover: &a.cover & &b.cover,
            bits: a.bits + b.bits,
            orders: a.orders & b.orders,
        }
    };
    promising.k_largest_by(1 + effort.width / 2, |a, b| a.0.total_cmp(&b.0)).map(join).collect()
}
