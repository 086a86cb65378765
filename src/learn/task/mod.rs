//! What is to be learned: the modes in force, and the examples.

mod bias;
mod case;
mod examples;
mod infer;

pub use bias::Bias;
pub(super) use case::{Case, Group, TrainingSet};
pub(super) use examples::Row;
pub use examples::{ClosedWorld, Examples, Totals};

use rustc_hash::FxHashSet;

use crate::data::Pred;
use crate::problem::{Mode, Settings};
use crate::prove::{Interrupt, Program};

/// One target, and all that learning it reads.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub program: &'a Program,
    pub bias: &'a Bias,
    pub target: Pred,
    /// The predicates that the rules must not call: those that depend on the target, or are yet to be learned.
    pub forbidden: &'a FxHashSet<Pred>,
    pub interrupt: &'a Interrupt,
}

impl<'a> Task<'a> {
    pub fn settings(&self) -> &'a Settings {
        &self.program.problem().settings
    }

    pub fn body_modes(&self) -> impl Iterator<Item = &'a Mode> {
        self.bias.body.iter().filter(|mode| !self.forbidden.contains(&mode.pred()))
    }

    /// The bits that it takes to name a predicate.
    pub fn name_bits(&self) -> f64 {
        1.0 + (self.bias.body.len().max(1) as f64).log2()
    }
}
