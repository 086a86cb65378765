//! Which arguments a rule needs bound.

use rustc_hash::FxHashSet;

use super::Bound;
use crate::data::{Goal, Pattern, Pred};
use crate::prove::Program;
use crate::prove::builtins::Builtin;

/// Calls are followed this deep.
const MAX_DEPTH: usize = 32;

/// A built-in that would be called with an unbound variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnboundInput {
    /// The argument, of the predicate asked about, that needs a value.
    pub argument: usize,
    pub builtin: Pred,
    /// The predicate whose rule calls the built-in, with the positions of that rule, of the goal in its body,
    /// and of the variable. `None` if the predicate asked about is the built-in.
    pub site: Option<(Pred, usize, usize, usize)>,
}

impl Program {
    /// Why `pred` cannot be called with only these arguments bound. In doubt, it can.
    pub fn unbound_input(&self, pred: Pred, given: &[bool]) -> Option<UnboundInput> {
        InputWalk { program: self, seen: FxHashSet::default() }.call(pred, given, 0)
    }
}

struct InputWalk<'a> {
    program: &'a Program,
    seen: FxHashSet<(Pred, Vec<bool>)>,
}

impl InputWalk<'_> {
    fn call(&mut self, pred: Pred, given: &[bool], depth: usize) -> Option<UnboundInput> {
        if !self.program.defines(pred) {
            let missing = |mode: &str| mode.chars().zip(given).position(|(sign, &given)| sign == '+' && !given);
            let missing: Option<Vec<usize>> = Builtin::find(pred)?.modes.split(' ').map(missing).collect();
            return Some(UnboundInput { argument: missing?[0], builtin: pred, site: None });
        }
        if depth > MAX_DEPTH || !self.seen.insert((pred, given.to_vec())) {
            return None;
        }
        for (rule, clause) in self.program.clauses(pred).into_iter().enumerate() {
            let mut bound = Bound(vec![false; clause.var_count]);
            bound.add(clause.head.args.iter().zip(given).filter(|(_, given)| **given).map(|(arg, _)| arg));
            for (position, goal) in clause.body.iter().enumerate() {
                // A rule that asks whether a variable is bound knows what it is doing, and so do those after it.
                if self.tests_binding(goal) {
                    return None;
                }
                let Some((var, found)) = self.goal(goal, &mut bound, depth) else { continue };
                let holds_var =
                    |arg: &Pattern| !Bound((0..clause.var_count).map(|other| other != var).collect()).has(arg);
                if let Some(argument) = clause.head.args.iter().position(holds_var) {
                    return Some(UnboundInput {
                        argument,
                        site: found.site.or(Some((pred, rule, position, var))),
                        ..found
                    });
                }
            }
        }
        None
    }

    /// The variable that the goal needs, if any. The goal is taken to bind all of its variables.
    fn goal(&mut self, goal: &Goal, bound: &mut Bound, depth: usize) -> Option<(usize, UnboundInput)> {
        let found = match (goal.name.as_atom(), &goal.args[..]) {
            (Some("," | ";" | "->" | "*->" | "\\+"), parts) => {
                parts.iter().find_map(|part| self.goal(&Goal::from_pattern(part), bound, depth))
            }
            _ => {
                let given: Vec<bool> = goal.args.iter().map(|arg| bound.has(arg)).collect();
                let found = self.call(goal.pred(), &given, depth + 1);
                // A list of unbound variables is a fine input for the list predicates.
                let is_list = |arg: &Pattern| matches!(arg, Pattern::Compound(crate::data::Term::CONS, _));
                let found = found.filter(|found| !is_list(&goal.args[found.argument]));
                found.and_then(|found| Some((bound.first_unbound(&goal.args[found.argument])?, found)))
            }
        };
        bound.add(&goal.args);
        found
    }

    fn tests_binding(&self, goal: &Goal) -> bool {
        let callees = self.program.called_by([goal]);
        callees.iter().any(|pred| matches!(pred.name.as_atom(), Some("var" | "nonvar" | "ground")))
    }
}
