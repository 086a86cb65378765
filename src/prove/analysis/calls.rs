//! Which predicates call which.

use crate::data::{Goal, OrderedSet, Pattern, Pred};
use crate::prove::{Program, goal_arguments};

/// What one predicate's rules call.
pub(in crate::prove) struct Calls {
    callees: Vec<Pred>,
    /// Whether one calls a variable, and so might reach any predicate.
    is_opaque: bool,
}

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

    fn calls(&self, pred: Pred) -> Option<&Calls> {
        let calls = self.slot(self.position(pred)?).calls.get_or_init(|| {
            let clauses = self.clauses(pred);
            let callees = self.called_by(clauses.iter().flat_map(|clause| &clause.body));
            let is_opaque = clauses.iter().any(|clause| self.calls_unknown(&clause.body));
            Calls { callees: callees.into_iter().collect(), is_opaque }
        });
        Some(calls)
    }

    /// The predicates that `pred`'s own rules name.
    pub fn callees(&self, pred: Pred) -> &[Pred] {
        self.calls(pred).map_or(&[], |calls| &calls.callees)
    }

    /// The predicates whose own rules name `pred`.
    pub fn callers(&self, pred: Pred) -> impl Iterator<Item = Pred> {
        self.call_graph().callers(pred)
    }

    /// The roots and every predicate that they can reach.
    pub fn below(&self, roots: impl IntoIterator<Item = Pred>) -> OrderedSet<Pred> {
        closure(roots, |pred| self.callees(pred).iter().copied())
    }

    /// The roots and every predicate that can reach one of them.
    pub fn above(&self, roots: impl IntoIterator<Item = Pred>) -> OrderedSet<Pred> {
        closure(roots, |pred| self.callers(pred))
    }

    /// The predicates that call a variable, and so might reach any other.
    pub(in crate::prove) fn opaque(&self) -> impl Iterator<Item = Pred> {
        let preds = self.problem().predicates.keys().copied();
        preds.filter(|&pred| self.calls(pred).is_some_and(|calls| calls.is_opaque))
    }

    pub fn is_recursive(&self, pred: Pred) -> bool {
        self.callees(pred).iter().any(|&callee| self.call_graph().leads_back(pred, callee))
    }

    pub(in crate::prove) fn recursive_below(&self, root: Pred) -> Vec<Pred> {
        self.below([root]).into_iter().filter(|&pred| self.is_recursive(pred)).collect()
    }
}

/// The roots, and all that `next` leads to from them, breadth first.
pub(super) fn closure<I: IntoIterator<Item = Pred>>(
    roots: impl IntoIterator<Item = Pred>,
    next: impl Fn(Pred) -> I,
) -> OrderedSet<Pred> {
    let mut reached = OrderedSet::from_iter(roots);
    let mut visited = 0;
    while let Some(&pred) = reached.get_index(visited) {
        reached.extend(next(pred));
        visited += 1;
    }
    reached
}
