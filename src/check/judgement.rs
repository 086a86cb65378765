//! What one target's theory proves. It is worked out once, for all the checks that need it.

use std::sync::Arc;

use super::{Report, notes, unread};
use crate::data::{OrderedSet, Pred};
use crate::learn::{Examples, Figures};
use crate::problem::Problem;
use crate::prove::{Coverage, Decisions, Interrupt, Interruption, Program};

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
    /// One for each target that can be judged. One that the time limit stops gets a warning instead.
    pub fn all(program: &'a Program, interrupt: &Interrupt, report: &mut Report) -> Vec<Judgement<'a>> {
        let problem = program.problem();
        if problem.lacks_a_file() {
            return Vec::new();
        }
        let interrupt = &interrupt.for_counting(problem.settings.time_limit);
        let doubtful = relying_on_unread(program);
        let mut judgements = Vec::new();
        for &target in &problem.targets {
            if problem.rules(target).is_empty() || doubtful.contains(&target) {
                continue;
            }
            match Judgement::new(program, target, interrupt) {
                Ok(judgement) => judgements.push(judgement),
                Err(Interruption::TimeLimit) => _ = report.add(notes::not_counted(problem, target)),
                Err(Interruption::Cancelled) => break,
            }
        }
        judgements
    }

    fn new(program: &'a Program, target: Pred, interrupt: &Interrupt) -> Result<Judgement<'a>, Interruption> {
        let problem = program.problem();
        let training = Examples::listed(program, target, interrupt)?;
        let (mut coverage, mut decisions) = (Vec::new(), Vec::new());
        for examples in [&training, &training.held_out(problem, target)] {
            let figures = Figures::count(program, target, examples, interrupt)?;
            coverage.extend([figures.right, figures.negatives]);
            decisions.extend([figures.decisions, None]);
        }
        Ok(Judgement { program, problem, target, coverage, decisions })
    }
}

/// The predicates that may rely on a statement that could not be read.
fn relying_on_unread(program: &Program) -> OrderedSet<Pred> {
    let unread = unread::names(program.problem());
    if unread.is_empty() {
        return OrderedSet::default();
    }
    let used = program.below(program.problem().targets.iter().copied());
    program.above(used.into_iter().filter(|pred| unread.contains(&pred.name)))
}
