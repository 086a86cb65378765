//! What one target's theory proves. It is worked out once, for all the checks that need it.

use std::sync::Arc;

use super::unread;
use crate::data::{Label, Pred};
use crate::problem::Problem;
use crate::prove::{Coverage, Interrupt, Program};

pub(super) struct Judgement<'a> {
    pub program: &'a Program,
    pub problem: &'a Problem,
    pub target: Pred,
    /// Of the listed examples, indexed by [`Label`].
    pub coverage: Vec<Arc<Coverage>>,
}

impl<'a> Judgement<'a> {
    /// `None` if the target has no rules, a statement that it may rely on could not be read, or the proofs are interrupted.
    pub fn of(program: &'a Program, target: Pred, interrupt: &Interrupt) -> Option<Judgement<'a>> {
        let problem = program.problem();
        let predicate = problem.predicates.get(&target).filter(|predicate| !predicate.rules.is_empty())?;
        let unread = unread::names(problem);
        if problem.lacks_a_file()
            || !unread.is_empty() && program.below([target]).iter().any(|pred| unread.contains(&pred.name))
        {
            return None;
        }
        let cover = |label| {
            match predicate.table(Some(label)).relation() {
                // The cache may hold the closed world's negatives, which an empty list must not push out.
                rows if rows.is_empty() => program.coverage(target, rows, interrupt).map(Arc::new).ok(),
                rows => program.cached_coverage(target, label, rows, interrupt).ok(),
            }
        };
        Some(Judgement {
            program,
            problem,
            target,
            coverage: Label::ALL.into_iter().map(cover).collect::<Option<_>>()?,
        })
    }
}
