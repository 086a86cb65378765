//! A better order for a rule's joins, for when only its truth is asked.

use std::borrow::Cow;

use super::Bound;
use crate::data::{Clause, Goal};
use crate::prove::Program;
use crate::prove::compile::{Callee, cuts};

/// A lookup with fewer rows than this, on average, stays where it was written.
const WIDE: usize = 64;

impl Program {
    /// For a ground head. A wide lookup among facts gives way to a later one that is narrow.
    pub(in crate::prove) fn with_narrow_joins<'c>(&self, clause: &'c Clause) -> Cow<'c, Clause> {
        let (mut ordered, mut bound) = (Cow::Borrowed(clause), Bound(vec![false; clause.var_count]));
        bound.add(&clause.head.args);
        let after_cuts = clause.body.iter().rposition(cuts).map_or(0, |position| position + 1);
        for position in 0..clause.body.len() {
            if position >= after_cuts
                && let Some(own) = self.width(&ordered.body[position], &bound).filter(|&width| width >= WIDE)
                && let Some((_, offset)) =
                    self.narrowest(&ordered.body[position..], &bound).filter(|&(width, _)| width < own / 4)
            {
                ordered.to_mut().body[position..=position + offset].rotate_right(1);
            }
            bound.add(&ordered.body[position].args);
        }
        ordered
    }

    /// The width and position of the best lookup to run first. It may pass other lookups, and tests whose
    /// variables are bound already, since binding more changes neither.
    fn narrowest(&self, goals: &[Goal], bound: &Bound) -> Option<(usize, usize)> {
        let mut as_written = bound.clone();
        let widths = goals.iter().map_while(|goal| {
            let (width, is_test) = (self.width(goal, bound), goal.args.iter().all(|arg| as_written.has(arg)));
            as_written.add(&goal.args);
            (width.is_some() || is_test).then_some(width)
        });
        widths.enumerate().filter_map(|(position, width)| Some((width?, position))).min()
    }

    /// About how many rows the goal finds. `None` unless facts alone define it.
    fn width(&self, goal: &Goal, bound: &Bound) -> Option<usize> {
        let predicate = match self.resolve(goal.pred()) {
            Callee::Defined(slot) => &self.problem().predicates[slot],
            callee => return matches!(callee, Callee::Undefined).then_some(0),
        };
        let facts = (predicate.rules.is_empty() && !self.is_target(goal.pred())).then_some(&predicate.facts)?;
        Some(match goal.args.iter().position(|arg| bound.has(arg)) {
            _ if goal.args.iter().all(|arg| bound.has(arg)) => 0,
            Some(column) if facts.len() >= WIDE => facts.len() / facts.relation().index(&[column]).key_count(),
            _ => facts.len(),
        })
    }
}
