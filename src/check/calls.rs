//! The places where a predicate is used.

use crate::data::Pred;
use crate::problem::{Place, Problem};
use crate::prove::goal_arguments;
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub pred: Pred,
    pub goal: Place,
    pub name: Place,
}

/// Each goal that a rule's body calls, those under control such as `;`, `\+` and `findall/3` included.
pub(super) fn in_rules(problem: &Problem) -> Vec<Call> {
    let mut calls = Vec::new();
    for rule in problem.all_rules() {
        let body = rule.node.iter().flat_map(|node| node.head_and_body().1);
        let mut pending: Vec<(&Node, usize)> = body.rev().map(|goal| (goal, 0)).collect();
        while let Some((goal, added)) = pending.pop() {
            let Some((written, name, args)) = goal.as_call() else { continue };
            let pred = Pred { arity: written.arity + added, ..written };
            calls.push(Call { pred, goal: rule.place.at(goal.span), name: rule.place.at(name) });
            if !problem.defines(pred) {
                pending.extend(goal_arguments(pred).filter_map(|(position, added)| Some((args.get(position)?, added))));
            }
        }
    }
    calls
}

/// Each body mode, then each call in a rule.
pub(super) fn in_modes_and_rules(problem: &Problem) -> impl Iterator<Item = Call> {
    let modes = problem.body_modes.iter().map(|declared| Call {
        pred: declared.mode.pred(),
        goal: declared.place.at(declared.atom_span),
        name: declared.place.at(declared.name_span),
    });
    modes.chain(in_rules(problem))
}
