//! What one target's theory proves. It is worked out once, for all the checks that need it.

use std::sync::Arc;

use super::unread;
use crate::data::Pred;
use crate::learn::{Examples, Figures};
use crate::problem::Problem;
use crate::prove::{Coverage, Decisions, Interrupt, Program};

pub(super) struct Judgement<'a> {
    pub program: &'a Program,
    pub problem: &'a Problem,
    pub target: Pred,
    /// Of the listed examples, indexed by [`crate::data::Label`]. A row with a class is covered if it gets that class.
    pub coverage: Vec<Arc<Coverage>>,
    /// For a target with classes, what its positives get, indexed likewise.
    pub decisions: Vec<Option<Arc<Decisions>>>,
}

impl<'a> Judgement<'a> {
    /// `None` if the target has no rules, a statement that it may rely on could not be read, or the proofs are interrupted.
    pub fn of(program: &'a Program, target: Pred, interrupt: &Interrupt) -> Option<Judgement<'a>> {
        let problem = program.problem();
        if problem.rules(target).is_empty() {
            return None;
        }
        let unread = unread::names(problem);
        if problem.lacks_a_file()
            || !unread.is_empty() && program.below([target]).iter().any(|pred| unread.contains(&pred.name))
        {
            return None;
        }
        let interrupt = &interrupt.for_counting(problem.settings.time_limit);
        let training = Examples::listed(program, target, interrupt).ok()?;
        let (mut coverage, mut decisions) = (Vec::new(), Vec::new());
        for examples in [&training, &training.held_out(problem, target)] {
            let figures = Figures::count(program, target, examples, interrupt).ok()?;
            coverage.extend([figures.right, figures.negatives]);
            decisions.extend([figures.decisions, None]);
        }
        Some(Judgement { program, problem, target, coverage, decisions })
    }
}
