//! Finds the rules for one case. Both searches use the same operator and the same engine.

mod beam;
mod calibrate;
mod classic;
mod closed_world;
mod cost;
mod covering;
mod effort;
mod expansion;
mod lattice;
mod pairs;
mod polish;
mod rounds;
mod scout;
mod select;

use std::sync::Arc;

pub(super) use beam::Beam;
pub(super) use closed_world::derived_tuples;
pub(super) use cost::{Aim, Pick, information_gain};
pub(super) use effort::Effort;
pub(super) use expansion::expand;
pub(super) use lattice::Lattice;

use super::Step;
use super::engine::{Bits, Engine, Orders};
use super::language::Body;
use crate::problem::Search;

/// A finished body, and what it covers in the window at hand.
#[derive(Clone)]
pub(super) struct Found {
    pub body: Body,
    pub cover: Bits,
    pub orders: Orders,
    /// The steps that led to it, if a trace was asked for.
    pub trail: Arc<[Step]>,
}

/// What a search tells its caller as it goes.
pub(super) struct Watch<'a> {
    /// Takes the share of the search that is done, and the number of rules so far.
    pub progress: &'a (dyn Fn(f64, usize) + Sync),
    pub trace: bool,
}

/// The rules, and the last lattice searched, which knows what was tried.
pub(super) fn find_rules<'a>(engine: &'a Engine<'a>, watch: &Watch) -> (Vec<Found>, Lattice<'a>) {
    match engine.settings.search {
        Search::Default => rounds::search(engine, watch),
        Search::Classic => classic::search(engine, watch),
    }
}

/// Drops the literals and rules that do not pay on `engine`'s examples, which the rules have not seen.
pub(super) fn prune(engine: &Engine, rules: &[Found]) -> Vec<Found> {
    let mut lattice = Lattice::complete(engine);
    // Held-out examples need no price on length, beyond one that breaks ties.
    let mut pool = select::Pool::new(&mut lattice, rules, 0.01);
    pool.choose(&lattice, Vec::new());
    pool.settle(&mut lattice, polish::Changes::Drops);
    pool.theory()
}
