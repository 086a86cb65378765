//! Whether a predicate can be listed: its answers are ground, finite, and the same however it is called.

use super::Bound;
use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred};
use crate::prove::Program;
use crate::prove::builtins::Builtin;
use crate::prove::compile::cuts;

impl Program {
    /// `rests_on` is everything that `pred` can reach.
    pub(in crate::prove) fn is_finite(&self, pred: Pred, rests_on: &OrderedSet<Pred>) -> bool {
        let rules = |pred: Pred| if self.is_target(pred) { Vec::new() } else { self.clauses(pred) };
        let is_opaque = rests_on.iter().flat_map(|&pred| rules(pred)).any(|clause| self.calls_unknown(&clause.body));
        // All are taken to be finite, and dropped until those left rest only on each other.
        let mut finite: OrderedSet<Pred> =
            rests_on.iter().copied().filter(|&pred| self.defines(pred) || Builtin::find(pred).is_none()).collect();
        while !is_opaque && finite.contains(&pred) {
            let before = finite.len();
            // Callees come after their callers, so one pass backwards settles a chain.
            for &pred in rests_on.iter().rev() {
                if !rules(pred).into_iter().all(|clause| self.lists(clause, &finite)) {
                    finite.swap_remove(&pred);
                }
            }
            if finite.len() == before {
                return true;
            }
        }
        false
    }

    fn lists(&self, clause: &Clause, finite: &OrderedSet<Pred>) -> bool {
        let mut walk = Walk { program: self, finite, occurrences: clause.occurrences(), makes_terms: false };
        let mut bound = Bound(vec![false; clause.var_count]);
        let is_sound = clause.body.iter().all(|goal| !cuts(goal) && walk.goal(goal, &mut bound))
            && clause.head.args.iter().all(|arg| bound.has(arg));
        let makes_terms = walk.makes_terms || clause.head.args.iter().any(|arg| matches!(arg, Pattern::Compound(..)));
        // Recursion that makes new terms may never run out of them.
        let recurses = || self.below(self.called_by(&clause.body), false).contains(&clause.head.pred());
        is_sound && !(makes_terms && recurses())
    }
}

struct Walk<'a> {
    program: &'a Program,
    finite: &'a OrderedSet<Pred>,
    occurrences: Vec<usize>,
    makes_terms: bool,
}

impl Walk<'_> {
    /// Whether the goal's answers do not depend on which of the head's arguments are given.
    fn goal(&mut self, goal: &Goal, bound: &mut Bound) -> bool {
        if self.is_closed(&goal.args, bound) {
            return true;
        }
        if self.finite.contains(&goal.pred()) {
            bound.add(&goal.args);
            return true;
        }
        let Some(builtin) = Builtin::find(goal.pred()).filter(|_| !self.program.defines(goal.pred())) else {
            return false;
        };
        let part = |position: usize| Goal::from_pattern(&goal.args[position]);
        match (goal.name.as_atom().unwrap_or_default(), goal.args.len()) {
            (",", 2) => self.goal(&part(0), bound) && self.goal(&part(1), bound),
            ("->", 2) => self.is_closed(&goal.args[..1], bound) && self.goal(&part(1), bound),
            (";", 2) => {
                let mut other = bound.clone();
                let both = self.goal(&part(0), bound) && self.goal(&part(1), &mut other);
                bound.0.iter_mut().zip(other.0).for_each(|(here, there)| *here &= there);
                both
            }
            (name, _) => {
                let fits = |mode: &str| {
                    let given = mode.chars().zip(&goal.args).filter(|&(sign, _)| sign != '?');
                    let given: Vec<Pattern> = given.map(|(_, arg)| arg.clone()).collect();
                    if mode.contains('0') {
                        self.is_closed(&given, bound)
                    } else {
                        given.iter().all(|arg| bound.has(arg))
                    }
                };
                let Some(mode) = builtin.modes.split(' ').find(|mode| mode.contains('?') && fits(mode)) else {
                    return false;
                };
                self.makes_terms |= name != "=" || goal.args.iter().any(|arg| matches!(arg, Pattern::Compound(..)));
                bound.add(mode.chars().zip(&goal.args).filter(|&(sign, _)| sign == '?').map(|(_, arg)| arg));
                true
            }
        }
    }

    /// Whether each variable is bound, or occurs nowhere else in the clause.
    fn is_closed(&self, patterns: &[Pattern], bound: &Bound) -> bool {
        let mut inside = vec![0; self.occurrences.len()];
        patterns.iter().for_each(|pattern| pattern.each_var(&mut |var| inside[var] += 1));
        inside.iter().enumerate().all(|(var, &count)| count == 0 || bound.0[var] || count == self.occurrences[var])
    }
}
