//! Counts a theory by proof. Every figure that is printed or shown comes from here.

use std::sync::Arc;

use super::{Counts, Examples};
use crate::data::{Goal, Label, Pred, Relation};
use crate::prove::{Coverage, Decisions, Interrupt, Interruption, Program, Stuck};

/// What a target's rules make of some examples. With classes, a row counts for the rule that decides it: as a
/// positive if it gets its own class, and as a negative if it gets another.
#[derive(Clone)]
pub struct Figures {
    pub target: Pred,
    pub examples: Examples,
    /// The positives that are proved, or the rows that are decided rightly.
    pub right: Arc<Coverage>,
    /// The negatives that are proved, or the rows that are decided wrongly. Its positions are in [`Figures::wrong_rows`].
    pub wrong: Arc<Coverage>,
    /// The negatives that are proved, with classes too.
    pub negatives: Arc<Coverage>,
    /// For a target with classes.
    pub decisions: Option<Arc<Decisions>>,
}

impl Figures {
    /// Runs the rules that `program` has for the target. If that is interrupted, there are no figures.
    pub fn count(
        program: &Program,
        target: Pred,
        examples: &Examples,
        interrupt: &Interrupt,
    ) -> Result<Figures, Interruption> {
        let [positive, negative] = examples.labels();
        let negatives = program.cached_coverage(target, negative, &examples.negatives, interrupt)?;
        let (right, wrong, decisions) = if examples.has_classes() {
            let places = &examples.class_places;
            let decisions = program.cached_decisions(target, positive, &examples.positives, places, interrupt)?;
            (decisions.right.clone(), decisions.wrong.clone(), Some(decisions))
        } else {
            (program.cached_coverage(target, positive, &examples.positives, interrupt)?, negatives.clone(), None)
        };
        Ok(Figures { target, examples: examples.clone(), right, wrong, negatives, decisions })
    }

    /// The negatives, or with classes, the rows.
    pub fn wrong_rows(&self) -> &Arc<Relation> {
        if self.examples.has_classes() { &self.examples.positives } else { &self.examples.negatives }
    }

    /// The label under which [`Figures::wrong_rows`] are listed.
    pub fn wrong_label(&self) -> Label {
        self.examples.labels()[usize::from(!self.examples.has_classes())]
    }

    /// `right` and `wrong`, each with the examples that its positions are among.
    pub fn sides(&self) -> [(&Coverage, &Relation); 2] {
        [(&self.right, &self.examples.positives), (&self.wrong, self.wrong_rows())]
    }

    /// Of one rule, or with `None`, of the whole theory.
    pub fn counts(&self, rule: Option<usize>) -> Counts {
        let count = |coverage: &Coverage| rule.map_or_else(|| coverage.theory.count(), |at| coverage.rules[at].count());
        Counts { positives: count(&self.right), negatives: count(&self.wrong) }
    }

    /// How many examples have a proof that did not end. They count as not covered.
    pub fn unknown(&self, rule: Option<usize>) -> usize {
        let count = |coverage: &Coverage| match rule {
            Some(rule) => coverage.rules[rule].unknown_count(),
            None => coverage.theory.unknown.count_ones(..),
        };
        count(&self.right) + count(&self.wrong)
    }

    /// The first example whose proof did not end, and why.
    pub fn first_unknown(&self) -> Option<(Goal, Stuck)> {
        self.sides().into_iter().find_map(|(coverage, rows)| {
            let (example, why) = coverage.theory.stuck?;
            Some((Goal::ground(self.target.name, rows.row(example)), why))
        })
    }

    /// Whether a proof of the target ended only because the target was tabled.
    pub fn has_looped(&self) -> bool {
        self.right.tabled.contains(&self.target) || self.negatives.tabled.contains(&self.target)
    }
}
