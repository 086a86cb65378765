//! How far a theory can be read as logic. Beyond that, a rule or goal that seems to add nothing may still matter.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::{Clause, Goal, Pred, Term};
use crate::problem::{counted, order_sensitive};
use crate::prove::{Program, is_builtin, is_unsupported};

pub(super) struct Logic<'a> {
    program: &'a Program,
    counted: FxHashSet<Term>,
    ordered: FxHashSet<Term>,
    pure: RefCell<FxHashMap<Pred, bool>>,
}

impl<'a> Logic<'a> {
    pub fn new(program: &'a Program) -> Logic<'a> {
        let rules = program.problem().all_rules().map(Arc::as_ref).collect_vec();
        Logic { program, counted: counted(&rules), ordered: order_sensitive(&rules), pure: RefCell::default() }
    }

    /// Whether some caller may count the target's answers, repeats and all.
    pub fn is_counted(&self, target: Pred) -> bool {
        self.counted.contains(&target.name)
    }

    /// Whether the order of the target's answers may decide a class, a cut, or whether a proof ends.
    pub fn is_ordered(&self, target: Pred) -> bool {
        let clauses = self.program.clauses(target);
        let mut reached = self.program.below([target]).into_iter();
        self.ordered.contains(&target.name)
            || !self.program.problem().class_places(target, &clauses).is_empty()
            || reached.any(|pred| self.program.is_recursive(pred))
    }

    /// Whether the goal has the same answers whenever it is called, so whatever is bound by then.
    pub fn is_pure(&self, goal: &Goal) -> bool {
        let mut is_pure = true;
        self.program.each_call(goal, &mut |callee| is_pure &= callee.is_some_and(|pred| self.is_pure_predicate(pred)));
        is_pure
    }

    fn is_pure_predicate(&self, pred: Pred) -> bool {
        let is_logical = |pred: Pred| {
            let is_connective = matches!(pred.name.as_atom(), Some("," | ";" | "=" | "true" | "fail"));
            is_connective || self.program.defines(pred) || !(is_builtin(pred) || is_unsupported(pred))
        };
        let mut known = self.pure.borrow_mut();
        *known.entry(pred).or_insert_with(|| self.program.below([pred]).into_iter().all(is_logical))
    }

    /// Whether each impure goal finds its variables bound by facts, but for those that it alone holds.
    /// The head binds nothing, since a rule may be asked for its answers.
    pub fn binds_in_time(&self, clause: &Clause) -> bool {
        let occurrences = clause.occurrences();
        let mut is_bound = vec![false; clause.var_count];
        for goal in &clause.body {
            let own = goal.variables().into_iter().counts();
            if self.program.defines(goal.pred()) && self.program.clauses(goal.pred()).is_empty() {
                goal.each_var(&mut |var| is_bound[var] = true);
            } else if !self.is_pure(goal) && own.iter().any(|(&var, &count)| !is_bound[var] && count < occurrences[var])
            {
                return false;
            }
        }
        true
    }
}
