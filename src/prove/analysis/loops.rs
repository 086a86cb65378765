//! Recursion that does not end in plain Prolog.

use super::CallGraph;
use super::calls::closure;
use crate::data::{Clause, OrderedSet, Pattern, Pred};
use crate::prove::Program;

/// A goal that leads back to its own rule with nothing used up, as in left recursion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    /// A position in [`Program::clauses`].
    pub rule: usize,
    /// A position in the rule's body.
    pub goal: usize,
}

impl Program {
    /// Where plain Prolog would loop whatever the data. Loops over cycles in the data are found by
    /// proof: see [`crate::prove::Coverage::tabled`].
    pub fn loops(&self, pred: Pred) -> Vec<Loop> {
        let rules = self.clauses(pred).into_iter().enumerate().filter_map(|(rule, clause)| {
            let loops = |&goal: &usize| match clause.body[goal].pred() {
                callee if callee == pred => stalls(clause, goal),
                callee => goal == 0 && stalls(clause, goal) && self.stalled_calls().leads_back(pred, callee),
            };
            (0..clause.body.len()).find(loops).map(|goal| Loop { rule, goal })
        });
        rules.collect()
    }

    /// The calls that rules make first of all, with nothing used up.
    pub(in crate::prove) fn find_stalled_calls(&self) -> CallGraph {
        let clauses = self.problem().predicates.keys().flat_map(|&pred| self.clauses(pred));
        let stalled = clauses.filter(|clause| stalls(clause, 0));
        CallGraph::new(stalled.map(|clause| (clause.head.pred(), clause.body[0].pred())))
    }

    /// The other predicates that the clauses reach and that end only when tabled: those declared so,
    /// those that loop whatever the data, and those that have looped in a proof or while being listed.
    pub fn needs_tabling(&self, clauses: &[Clause]) -> Vec<Pred> {
        let heads: OrderedSet<Pred> = clauses.iter().map(|clause| clause.head.pred()).collect();
        let callees = self.called_by(clauses.iter().flat_map(|clause| &clause.body));
        let reached = closure(callees, |pred| if heads.contains(&pred) { &[] } else { self.callees(pred) }.to_vec());
        let others = reached.into_iter().filter(|pred| !heads.contains(pred));
        others.filter(|&pred| self.has_looped(pred) || !self.loops(pred).is_empty()).collect()
    }
}

/// Whether each argument of the goal is one of the head's, or a variable that nothing has bound yet.
fn stalls(clause: &Clause, position: usize) -> bool {
    let Some(goal) = clause.body.get(position) else { return false };
    let mut seen = vec![false; clause.var_count];
    clause.goals().take(position + 1).for_each(|earlier| earlier.each_var(&mut |var| seen[var] = true));
    let is_guarded = clause.body[..position].iter().any(|goal| matches!(goal.name.as_atom(), Some("var" | "nonvar")));
    let stays = |(column, arg): (usize, &Pattern)| match arg {
        Pattern::Var(var) if !seen[*var] => true,
        // After a test such as `A < B`, swapping arguments can be progress.
        Pattern::Var(_) if position == 0 => clause.head.args.contains(arg),
        _ => clause.head.args.get(column) == Some(arg),
    };
    !is_guarded && goal.args.iter().enumerate().all(stays)
}
