//! Why an example is not covered: the closest rule, and the goal at which it fails.

use super::proof::fill;
use super::{Interrupt, Program, Stuck};
use crate::data::{Clause, Goal, Pred, Term};

/// A failure is followed into this many rules.
const MAX_DEPTH: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct WhyNot {
    /// The closest rule: a position in [`Program::clauses`].
    pub rule: usize,
    /// The goals of its body that hold together, with their values.
    pub held: Vec<Goal>,
    /// The next goal, which is at position `held.len()`, with the values so far.
    pub failed: Goal,
    /// Set if that goal could not be decided.
    pub stuck: Option<Stuck>,
    /// Why that goal fails in turn, if rules define it.
    pub cause: Option<Box<WhyNot>>,
}

impl Program {
    /// For a goal with no proof. `None` if no rule's head matches it, or if interrupted.
    pub fn why_not(&self, pred: Pred, row: &[Term], interrupt: &Interrupt) -> Option<WhyNot> {
        self.closest(&mut vec![Goal::ground(pred.name, row)], interrupt)
    }

    /// Explains the last of the `open` goals.
    fn closest(&self, open: &mut Vec<Goal>, interrupt: &Interrupt) -> Option<WhyNot> {
        let goal = open.last()?.clone();
        let mut best: Option<(f64, WhyNot)> = None;
        for (rule, clause) in self.clauses(goal.pred()).into_iter().enumerate() {
            interrupt.check().ok()?;
            let Some((failure, has_cut)) = self.failure(rule, clause, &goal, interrupt) else { continue };
            // The share of the body that holds, and on a tie the shorter body. A cut settles the matter.
            let closeness = (failure.held.len() as f64 + 0.001) / clause.body.len() as f64;
            if has_cut || best.as_ref().is_none_or(|(best, _)| closeness > *best) {
                best = Some((closeness, failure));
            }
            if has_cut {
                break;
            }
        }
        let (_, mut failure) = best?;
        if failure.stuck.is_none() && open.len() < MAX_DEPTH && !open.contains(&failure.failed) {
            open.push(failure.failed.clone());
            failure.cause = self.closest(open, interrupt).map(Box::new);
        }
        Some(failure)
    }

    /// Where one clause fails, and whether it cuts first. `None` if its head does not match, or it succeeds.
    fn failure(&self, rule: usize, clause: &Clause, goal: &Goal, interrupt: &Interrupt) -> Option<(WhyNot, bool)> {
        let solve = |length: usize| {
            let prefix = Clause { body: clause.body[..length].to_vec(), ..clause.clone() };
            self.solve_clause(&prefix, goal, 1, interrupt).map(|(mut solutions, cut)| (solutions.pop(), cut))
        };
        let (mut values, mut has_cut) = (solve(0).ok()?.0?, false);
        for position in 0..clause.body.len() {
            let stuck = match solve(position + 1) {
                Ok((Some(more), cut)) => {
                    (values, has_cut) = (more, cut);
                    continue;
                }
                result => result.err(),
            };
            let held = clause.body[..position].iter().map(|goal| fill(goal, &values)).collect();
            let failed = fill(&clause.body[position], &values);
            return Some((WhyNot { rule, held, failed, stuck, cause: None }, has_cut));
        }
        None
    }
}
