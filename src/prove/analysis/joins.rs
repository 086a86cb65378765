//! A better order for a rule's joins, for when only its truth is asked.

use std::borrow::Cow;

use super::Bound;
use crate::data::{Clause, Goal};
use crate::prove::Program;
use crate::prove::compile::cuts;

/// A lookup with fewer rows than this, on average, stays where it was written.
const WIDE: usize = 64;

impl Program {
    /// For a ground head. Among neighbouring goals that only look facts up, a wide one gives way to a narrow one.
    pub(in crate::prove) fn with_narrow_joins<'c>(&self, clause: &'c Clause) -> Cow<'c, Clause> {
        let (mut ordered, mut bound) = (Cow::Borrowed(clause), Bound(vec![false; clause.var_count]));
        bound.add(&clause.head.args);
        let after_cuts = clause.body.iter().rposition(cuts).map_or(0, |position| position + 1);
        for position in 0..clause.body.len() {
            let mut widths = ordered.body[position..].iter().map_while(|goal| self.width(goal, &bound)).enumerate();
            if position >= after_cuts
                && let Some((_, own)) = widths.next().filter(|&(_, width)| width >= WIDE)
                && let Some((offset, _)) = widths.filter(|&(_, width)| width < own / 4).min_by_key(|&(_, width)| width)
            {
                ordered.to_mut().body[position..=position + offset].rotate_right(1);
            }
            bound.add(&ordered.body[position].args);
        }
        ordered
    }

    /// About how many rows the goal finds. `None` unless facts alone define it.
    fn width(&self, goal: &Goal, bound: &Bound) -> Option<usize> {
        let predicate = self.problem().predicates.get(&goal.pred()).filter(|_| self.defines(goal.pred()))?;
        let facts = (predicate.rules.is_empty() && !self.is_target(goal.pred())).then_some(&predicate.facts)?;
        Some(match goal.args.iter().position(|arg| bound.has(arg)) {
            _ if goal.args.iter().all(|arg| bound.has(arg)) => 0,
            Some(column) if facts.len() >= WIDE => facts.len() / facts.relation().index(&[column]).key_count(),
            _ => facts.len(),
        })
    }
}
