//! What one target's theory proves. It is worked out once, for all the checks that need it.

use crate::data::{Label, Pred};
use crate::problem::Problem;
use crate::prove::{Coverage, Interrupt, Program};

pub(super) struct Judgement<'a> {
    pub program: &'a Program,
    pub problem: &'a Problem,
    pub target: Pred,
    /// Of the listed examples, indexed by [`Label`].
    pub coverage: Vec<Coverage>,
}

impl<'a> Judgement<'a> {
    /// `None` if the target has no rules, or the proofs are interrupted.
    pub fn of(program: &'a Program, target: Pred, interrupt: &Interrupt) -> Option<Judgement<'a>> {
        let problem = program.problem();
        let predicate = problem.predicates.get(&target).filter(|predicate| !predicate.rules.is_empty())?;
        let cover = |label| program.coverage(target, predicate.table(Some(label)).relation(), interrupt).ok();
        Some(Judgement {
            program,
            problem,
            target,
            coverage: Label::ALL.into_iter().map(cover).collect::<Option<_>>()?,
        })
    }
}
