//! Counts a theory by proof.

use crate::data::Clause;
use crate::learn::Counts;
use crate::learn::engine::Bits;
use crate::learn::language::Setup;
use crate::learn::task::{Examples, Figures};
use crate::prove::Interrupt;
use std::time::Duration;

const GRACE: Duration = Duration::from_millis(500);

/// What proof says of a draft. It guides the search, and is never printed.
pub(super) struct Tally {
    /// The rows of the positives and of the negatives that are proved.
    pub covered: [Bits; 2],
}

impl Tally {
    pub(super) fn by_proof(setup: Setup, clauses: &[Clause], examples: &Examples) -> Tally {
        let program = setup.program.with_theory(setup.target, clauses);
        let count = |interrupt: &Interrupt| Figures::count(&program, setup.target, examples, interrupt).ok();
        let figures = count(setup.interrupt).or_else(|| count(&Interrupt::default().within(GRACE)));
        let covered = figures.map(|figures| [figures.right, figures.negatives].map(|side| side.theory.proved.clone()));
        Tally { covered: covered.unwrap_or_default() }
    }

    pub(super) fn counts(&self) -> Counts {
        counts_of(&self.covered)
    }

    pub(super) fn mistakes(&self, examples: &Examples) -> usize {
        examples.positives.len() - self.counts().positives + self.counts().negatives
    }
}

pub(super) fn counts_of(covered: &[Bits; 2]) -> Counts {
    Counts { positives: covered[0].count_ones(..), negatives: covered[1].count_ones(..) }
}
