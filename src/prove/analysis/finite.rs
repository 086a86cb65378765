//! Whether a predicate can be listed: its answers are ground, finite, and the same however it is called.

use std::cmp::Reverse;

use super::Bound;
use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred};
use crate::prove::Program;
use crate::prove::builtins::Builtin;
use crate::prove::compile::cuts;

impl Program {
    /// The predicates that cannot be listed.
    pub(in crate::prove) fn find_unlistable(&self) -> OrderedSet<Pred> {
        let graph = self.call_graph();
        let mut unlistable = self.above(self.opaque());
        // All are taken to be finite, and dropped until those left rest only on each other.
        let mut pending: OrderedSet<Pred> = self.problem().predicates.keys().copied().collect();
        // Callees are taken first, so that only a predicate on a cycle is looked at twice.
        pending.sort_by_cached_key(|&pred| Reverse(graph.group(pred)));
        while let Some(pred) = pending.pop() {
            if unlistable.contains(&pred) {
                continue;
            }
            if !self.clauses(pred).into_iter().all(|clause| self.lists(clause, &unlistable)) {
                unlistable.insert(pred);
                pending.extend(graph.callers(pred));
            }
        }
        unlistable
    }

    fn lists(&self, clause: &Clause, unlistable: &OrderedSet<Pred>) -> bool {
        let mut walk =
            FinitenessWalk { program: self, unlistable, occurrences: clause.occurrences(), makes_terms: false };
        let mut bound = Bound(vec![false; clause.var_count]);
        let is_sound = clause.body.iter().all(|goal| !cuts(goal) && walk.goal(goal, &mut bound))
            && clause.head.args.iter().all(|arg| bound.has(arg));
        let makes_terms = walk.makes_terms || clause.head.args.iter().any(|arg| matches!(arg, Pattern::Compound(..)));
        // Recursion that makes new terms may never run out of them.
        let leads_back = |callee| self.call_graph().leads_back(clause.head.pred(), callee);
        let recurses = || self.called_by(&clause.body).into_iter().any(leads_back);
        is_sound && !(makes_terms && recurses())
    }
}

struct FinitenessWalk<'a> {
    program: &'a Program,
    unlistable: &'a OrderedSet<Pred>,
    occurrences: Vec<usize>,
    makes_terms: bool,
}

impl FinitenessWalk<'_> {
    /// Whether the goal's answers do not depend on which of the head's arguments are given.
    fn goal(&mut self, goal: &Goal, bound: &mut Bound) -> bool {
        if self.is_closed(&goal.args, bound) {
            return true;
        }
        let Some(builtin) = Builtin::find(goal.pred()).filter(|_| !self.program.defines(goal.pred())) else {
            bound.add(&goal.args);
            return !self.unlistable.contains(&goal.pred());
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
