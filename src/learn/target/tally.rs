//! Counts a theory by proof.

use crate::data::{Clause, Goal, Relation, Term};
use crate::learn::engine::Bits;
use crate::learn::language::Setup;
use crate::learn::task::Examples;
use crate::learn::{Counts, Note};
use crate::prove::Interrupt;
use itertools::Itertools;
use std::time::Duration;

/// How many examples a note lists.
const LISTED: usize = 3;
const GRACE: Duration = Duration::from_secs(2);

/// What proof says of a theory.
pub(super) struct Tally {
    pub rules: Vec<Counts>,
    /// The rows of the positives and of the negatives that are proved.
    pub covered: [Bits; 2],
    pub unknown: usize,
    /// Whether a proof of the target ended only because it was tabled.
    pub loops: bool,
}

impl Tally {
    /// Gets some more time after an interruption, so that the best theory so far has true counts.
    pub(super) fn by_proof(setup: Setup, clauses: &[Clause], examples: &Examples) -> Tally {
        let program = setup.program.with_theory(setup.target, clauses);
        let prove = |interrupt: &Interrupt| {
            let prove = |rows| program.coverage(setup.target, rows, interrupt).ok();
            Some([prove(&examples.positives)?, prove(&examples.negatives)?])
        };
        let Some([positives, negatives]) =
            prove(setup.interrupt).or_else(|| prove(&Interrupt::default().within(GRACE)))
        else {
            let unknown = examples.positives.len() + examples.negatives.len();
            return Tally {
                rules: vec![Counts::default(); clauses.len()],
                covered: Default::default(),
                unknown,
                loops: false,
            };
        };
        let rules = positives
            .rules
            .iter()
            .zip(&negatives.rules)
            .map(|(p, n)| Counts { positives: p.count(), negatives: n.count() })
            .collect();
        let unknown = positives.theory.unknown.count_ones(..) + negatives.theory.unknown.count_ones(..);
        let loops = [&positives, &negatives].iter().any(|coverage| coverage.tabled.contains(&setup.target))
            || !program.loops(setup.target).is_empty();
        Tally { rules, covered: [positives.theory.proved, negatives.theory.proved], unknown, loops }
    }

    pub(super) fn counts(&self) -> Counts {
        counts_of(&self.covered)
    }

    pub(super) fn mistakes(&self, examples: &Examples) -> usize {
        examples.positives.len() - self.counts().positives + self.counts().negatives
    }

    pub(super) fn notes(&self, name: Term, examples: &Examples, is_ordered: bool) -> Vec<Note> {
        let list = |rows: &Relation, covered: &Bits, wanted: bool| {
            let mut listed = (0..rows.len()).filter(|&row| covered.contains(row) == wanted);
            let first = listed.by_ref().take(LISTED).map(|row| Goal::ground(name, rows.row(row))).collect_vec();
            (!first.is_empty()).then(|| (first.len() + listed.count(), first))
        };
        let missed =
            list(&examples.positives, &self.covered[0], false).map(|(count, first)| Note::Uncovered { count, first });
        // With one class each, every wrong class is also a missed positive.
        let wrong = list(&examples.negatives, &self.covered[1], true)
            .filter(|_| !is_ordered)
            .map(|(count, first)| Note::CoveredNegatives { count, first });
        missed
            .into_iter()
            .chain(wrong)
            .chain((self.unknown > 0).then_some(Note::Unknown { count: self.unknown }))
            .collect()
    }
}
pub(super) fn counts_of(covered: &[Bits; 2]) -> Counts {
    Counts { positives: covered[0].count_ones(..), negatives: covered[1].count_ones(..) }
}
