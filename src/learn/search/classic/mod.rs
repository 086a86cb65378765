//! Quinlan's FOIL: hill-climbing on information gain over bindings, with determinate literals and backing up.

mod climb;
mod score;

use super::polish::{Changes, polish};
use super::{Aim, Effort, Found, Lattice, Pick, Watch};
use crate::learn::engine::{Engine, Limit, Orders, Window};
use crate::learn::language::Body;
use climb::Climb;

pub(super) fn search<'a>(engine: &'a Engine<'a>, watch: &Watch) -> (Vec<Found>, Lattice<'a>) {
    let mut lattice = Lattice::complete(engine);
    let window = lattice.window.clone();
    let (mut theory, mut live, mut orders) = (Vec::<Found>::new(), window.all.clone(), Orders::MAX);
    let is_justified = |rule: &Found| rule.body.bits() <= listing_bits(&window, window.mass(&rule.cover).p);
    while window.mass(&live).p > 0.0 && engine.allows(Limit::Clauses, theory.len() + 1) && !engine.is_interrupted() {
        (watch.progress)(1.0 - window.mass(&live).p / window.total.p, theory.len());
        let Some(rule) = (Climb { engine, window: &window, live: &live, orders, trace: watch.trace }).rule() else {
            break;
        };
        let Some(rule) = lattice.adopt(&[rule]).pop() else { break };
        // Literals go if the rule then covers no more negatives.
        let mut counted = live.clone();
        rule.cover.ones().filter(|&position| position >= window.split).for_each(|position| counted.remove(position));
        let rule = polish(&mut lattice, &Aim::new(&window, Pick::Pure, counted, orders, 0.0), rule, Changes::Drops);
        let (literals, vars) = rule.body.printed_size(&engine.language);
        if !(engine.allows(Limit::Body, literals) & engine.allows(Limit::Vars, vars)) {
            break;
        }
        rule.cover.ones().take_while(|&position| position < window.split).for_each(|position| live.remove(position));
        orders &= rule.orders;
        theory.push(rule);
    }
    if window.mass(&live).p > 0.0 || theory.iter().any(|rule| window.mass(&rule.cover).n > 0.0) {
        theory.retain(is_justified);
        // The explanation asks the lattice what the modes can tell apart.
        let start = Body::default();
        let bodies = theory.iter().map(|rule| &rule.body).chain([&start]);
        lattice.expand(bodies.map(|body| (body, &window.all)), &Effort::ROUNDS[0]);
    }
    for position in (0..theory.len()).rev() {
        let mut own = theory[position].cover.clone();
        theory
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != position)
            .for_each(|(_, rule)| own.difference_with(&rule.cover));
        if window.mass(&own).p == 0.0 {
            theory.remove(position);
        }
    }
    (theory, lattice)
}

/// The bits that it takes to list `covered` positives among the examples.
fn listing_bits(window: &Window, covered: f64) -> f64 {
    let total = window.total.p + window.total.n;
    total.log2() + (0..covered as usize).map(|taken| ((total - taken as f64) / (taken + 1) as f64).log2()).sum::<f64>()
}
