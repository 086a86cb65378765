//! Which predicates call which.

use crate::data::{Goal, OrderedSet, Pattern, Pred};
use crate::prove::{Program, goal_arguments};

impl Program {
    /// Visits the predicate of a goal, then those of the goals inside it, as under `\+` or `findall/3`.
    /// `None` stands for a goal that is only known at run time.
    pub fn each_call(&self, goal: &Goal, visit: &mut impl FnMut(Option<Pred>)) {
        let mut pending = vec![goal.clone()];
        while let Some(goal) = pending.pop() {
            visit(Some(goal.pred()));
            if self.defines(goal.pred()) {
                continue;
            }
            let first = pending.len();
            for (position, extra) in goal_arguments(goal.pred()) {
                match &goal.args[position] {
                    Pattern::Var(_) => visit(None),
                    Pattern::Ground(term) if term.as_callable().is_none() => {}
                    closure => {
                        let mut inner = Goal::from_pattern(closure);
                        inner.args.extend(std::iter::repeat_n(Pattern::Var(0), extra));
                        pending.push(inner);
                    }
                }
            }
            pending[first..].reverse();
        }
    }

    /// The predicates that the goals name, at any depth.
    pub fn called_by<'a>(&self, goals: impl IntoIterator<Item = &'a Goal>) -> OrderedSet<Pred> {
        let mut callees = OrderedSet::default();
        goals.into_iter().for_each(|goal| self.each_call(goal, &mut |callee| callees.extend(callee)));
        callees
    }

    /// Whether one of the goals calls a variable, and so might reach any predicate.
    pub(in crate::prove) fn calls_unknown(&self, goals: &[Goal]) -> bool {
        let mut is_unknown = false;
        goals.iter().for_each(|goal| self.each_call(goal, &mut |callee| is_unknown |= callee.is_none()));
        is_unknown
    }

    fn callees(&self, pred: Pred) -> OrderedSet<Pred> {
        self.called_by(self.clauses(pred).into_iter().flat_map(|clause| &clause.body))
    }

    /// The roots and every predicate that they can reach.
    pub fn below(&self, roots: impl IntoIterator<Item = Pred>, through_targets: bool) -> OrderedSet<Pred> {
        let (mut reached, mut next) = (OrderedSet::from_iter(roots), 0);
        while let Some(&pred) = reached.get_index(next) {
            if through_targets || !self.is_target(pred) {
                reached.extend(self.callees(pred));
            }
            next += 1;
        }
        reached
    }

    pub fn is_recursive(&self, pred: Pred) -> bool {
        self.below(self.callees(pred), true).contains(&pred)
    }

    pub(in crate::prove) fn recursive_below(&self, root: Pred) -> Vec<Pred> {
        let mut open = self.below([root], true);
        // What calls nothing that is still open is on no cycle, which spares a long chain the test below.
        for pred in open.clone().into_iter().rev() {
            if self.callees(pred).is_disjoint(&open) {
                open.swap_remove(&pred);
            }
        }
        open.into_iter().filter(|&pred| self.is_recursive(pred)).collect()
    }
}
