//! A theory's score on one set of examples.

use super::Score;
use crate::data::{Clause, Pred};
use crate::learn::{Examples, Figures};
use crate::prove::{Interrupt, Interruption, Program};

#[derive(Clone)]
pub struct Evaluation {
    pub clauses: Vec<Clause>,
    pub figures: Figures,
    pub score: Score,
}

/// On the examples that learning sees, with any negatives that the closed world adds.
pub fn on_training(program: &Program, target: Pred, interrupt: &Interrupt) -> Result<Evaluation, Interruption> {
    Evaluation::new(program, target, &Examples::of(program, target, interrupt)?, interrupt)
}

/// On the `test_pos` and `test_neg` of `applied`, if there are any. It is `trained`, or that with other data.
pub fn on_held_out(
    trained: &Program,
    applied: &Program,
    target: Pred,
    interrupt: &Interrupt,
) -> Result<Option<Evaluation>, Interruption> {
    if !applied.problem().has_held_out(target) {
        return Ok(None);
    }
    let examples = Examples::listed(trained, target, interrupt)?.held_out(applied.problem(), target);
    Evaluation::new(applied, target, &examples, interrupt).map(Some)
}

impl Evaluation {
    pub(super) fn new(
        program: &Program,
        target: Pred,
        examples: &Examples,
        interrupt: &Interrupt,
    ) -> Result<Evaluation, Interruption> {
        let figures = Figures::count(program, target, examples, interrupt)?;
        let clauses = program.clauses(target).into_iter().cloned().collect();
        Ok(Evaluation { clauses, score: Score::new(&figures), figures })
    }
}
