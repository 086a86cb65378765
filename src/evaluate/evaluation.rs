//! A theory's score on one set of examples.

use std::sync::Arc;

use super::{ClassMatrix, Confusion};
use crate::data::{Clause, Goal, Label, Pred};
use crate::learn::Examples;
use crate::prove::{Coverage, Interrupt, Interruption, Program, Stuck};

#[derive(Clone)]
pub struct Evaluation {
    pub target: Pred,
    pub theory: Confusion,
    pub rules: Vec<(Clause, Confusion)>,
    /// For a target with classes, what each is taken for. Its accuracy is the one to quote.
    pub classes: Option<ClassMatrix>,
    pub examples: Examples,
    /// Of the positives, then of the negatives.
    pub coverage: [Arc<Coverage>; 2],
}

/// On the examples that learning sees, with the negatives that the closed world or other classes add.
pub fn on_training(program: &Program, target: Pred, interrupt: &Interrupt) -> Result<Evaluation, Interruption> {
    Evaluation::new(program, target, Examples::of(program, target, interrupt), [Label::Pos, Label::Neg], interrupt)
}

/// On `test_pos` and `test_neg`, if there are any.
pub fn on_held_out(program: &Program, target: Pred, interrupt: &Interrupt) -> Result<Option<Evaluation>, Interruption> {
    let labels = [Label::TestPos, Label::TestNeg];
    let Some(predicate) = program.problem().predicates.get(&target) else { return Ok(None) };
    let [positives, negatives] = labels.map(|label| predicate.table(Some(label)).relation().clone());
    if positives.is_empty() && negatives.is_empty() {
        return Ok(None);
    }
    let examples = Examples::of(program, target, interrupt).held_out(positives, negatives);
    Evaluation::new(program, target, examples, labels, interrupt).map(Some)
}

impl Evaluation {
    /// `labels` says which kinds of example these are, so that their coverage is kept for the next call.
    pub fn new(
        program: &Program,
        target: Pred,
        examples: Examples,
        labels: [Label; 2],
        interrupt: &Interrupt,
    ) -> Result<Evaluation, Interruption> {
        let positives = program.cached_coverage(target, labels[0], &examples.positives, interrupt)?;
        let negatives = program.cached_coverage(target, labels[1], &examples.negatives, interrupt)?;
        let by_rule = positives.rules.iter().zip(&negatives.rules).map(|(p, n)| Confusion::new(p, n));
        let classes =
            (!examples.class_places.is_empty()).then(|| ClassMatrix::new(program, target, &examples, interrupt));
        Ok(Evaluation {
            target,
            theory: Confusion::new(&positives.theory, &negatives.theory),
            rules: program.clauses(target).into_iter().cloned().zip(by_rule).collect(),
            classes: classes.transpose()?,
            examples,
            coverage: [positives, negatives],
        })
    }

    /// The share of classes that are predicted rightly, or without classes, of examples.
    pub fn accuracy(&self) -> Option<f64> {
        self.classes.as_ref().map_or_else(|| self.theory.accuracy(), ClassMatrix::accuracy)
    }

    /// The first example whose proof did not end, and why.
    pub fn first_unknown(&self) -> Option<(Goal, Stuck)> {
        let mut kinds = self.coverage.iter().zip([&self.examples.positives, &self.examples.negatives]);
        kinds.find_map(|(coverage, rows)| {
            coverage.theory.stuck.map(|(example, stuck)| (Goal::ground(self.target.name, rows.row(example)), stuck))
        })
    }
}
