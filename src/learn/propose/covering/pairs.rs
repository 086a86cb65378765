//! Two first steps that gain only together, such as "it is blue's turn" and "red has just moved".
//!
//! No greedy step finds those, but their covers are bitsets, so all pairs of simple ones are cheap to try.

use itertools::Itertools;

use super::Remainder;
use crate::learn::conditions::Literal;
use crate::learn::cover::{CoverCache, Refinement};
use crate::learn::tuning::{Effort, PAIRED_NEGATIVES, PAIRED_POSITIVES};

pub(super) fn pairs(cache: &CoverCache, remainder: &Remainder, effort: &Effort) -> Vec<Refinement> {
    let (window, total) = (&*cache.window, remainder.total);
    let enough = PAIRED_POSITIVES * total.positive;
    let splits = |step: &&Refinement| {
        let mass = remainder.mass_of(&step.cover.examples);
        mass.positive >= enough && mass.negative > 0.0 && mass.negative <= PAIRED_NEGATIVES * total.negative
    };
    let simplest = cache.first_steps().filter(splits).sorted_by(|a, b| a.bits.total_cmp(&b.bits));
    let simplest = simplest.unique_by(|step| &step.cover.examples).take(effort.paired);
    let simplest = simplest.map(|step| (step, &step.cover.examples & &remainder.examples)).collect_vec();
    let alone = simplest.iter().map(|(step, left)| remainder.promise(window.mass(left), step.bits));
    let best_alone = alone.fold(0.0, f64::max);
    cache.engine.budget.spend(simplest.len().pow(2) * (1 + window.words() / 16));
    let mut promising = Vec::new();
    for [(a, a_left), (b, b_left)] in simplest.iter().array_combinations() {
        let Some(mass) = window.mass_if(a_left, b_left, |positive| positive >= enough / 2.0) else { continue };
        let promise = remainder.promise(mass, a.bits + b.bits);
        if promise > best_alone && a.cover.orders & b.cover.orders != 0 {
            promising.push((promise, *a, *b));
        }
    }
    let best = promising.into_iter().k_largest_by(1 + effort.width / 2, |a, b| a.0.total_cmp(&b.0));
    best.map(|(_, a, b)| join(a, b, cache.engine.language.head.len())).collect()
}

fn join(a: &Refinement, b: &Refinement, head: usize) -> Refinement {
    let own_vars = a.literals.iter().flat_map(Literal::vars).map(|var| var + 1).fold(head, usize::max) - head;
    let second = b.literals.iter().map(|literal| literal.renamed(|var| if var < head { var } else { var + own_vars }));
    let literals = a.literals.iter().cloned().chain(second).collect();
    Refinement { literals, cover: a.cover.and(&b.cover), bits: a.bits + b.bits }
}
