//! A goal that a rule can lose without changing what it means.

use itertools::Itertools;

use super::logic::Logic;
use crate::check::{Diagnostic, Report, edits};
use crate::data::{Clause, Goal, Pattern};
use crate::prove::{Interrupt, Program};

/// These bind nothing, so asking one again tells nothing new.
const TESTS: [&str; 11] = ["\\+", "not", "<", ">", "=<", ">=", "=:=", "=\\=", "\\=", "==", "\\=="];

pub fn check(program: &Program, interrupt: &Interrupt, report: &mut Report) {
    let (problem, logic) = (program.problem(), Logic::new(program));
    for &target in &problem.targets {
        let (is_counted, is_ordered) = (logic.is_counted(target), logic.is_ordered(target));
        let rules = problem.rules(target).iter().take_while(|_| interrupt.check().is_ok());
        report.add_all(rules.filter_map(|rule| {
            let is_redundant = |&position: &usize| {
                repeats_a_test(&rule.clause, position)
                    || !is_counted && follows_from_others(&logic, &rule.clause, position, is_ordered)
            };
            let position = (0..rule.clause.body.len()).rev().find(is_redundant)?;
            let message = "the rule means the same without this goal";
            Some(
                Diagnostic::warning("redundant-literal", rule.goal_place(Some(position)), message)
                    .with_fix(edits::remove_goal(problem, "Remove this goal", rule, position)),
            )
        }));
    }
}

fn repeats_a_test(clause: &Clause, position: usize) -> bool {
    let is_test = |goal: &&Goal| goal.name.as_atom().is_some_and(|name| TESTS.contains(&name));
    clause.body[..position].iter().rev().take_while(is_test).contains(&clause.body[position])
}

/// Whether the pure goals that have run by the next impure one imply this one. If the order of answers counts,
/// only earlier goals may.
fn follows_from_others(logic: &Logic, clause: &Clause, position: usize, is_ordered: bool) -> bool {
    let body = &clause.body;
    let has_twin = body.iter().filter(|goal| goal.pred() == body[position].pred()).count() > 1;
    if !has_twin || !logic.is_pure(&body[position]) {
        return false;
    }
    let following = body[position + 1..].iter().take_while(|goal| !is_ordered && logic.is_pure(goal));
    let (run, rest) = body.split_at(position + 1 + following.count());
    let (pure, impure): (Vec<Goal>, Vec<Goal>) = run.iter().cloned().partition(|goal| logic.is_pure(goal));
    // A head that holds every variable that is seen elsewhere keeps the substitution from changing those.
    let elsewhere = impure.iter().chain(rest).chain([&clause.head]);
    let head = Goal { name: clause.head.name, args: elsewhere.flat_map(Goal::variables).map(Pattern::Var).collect() };
    let whole = Clause::new(&head, &pure);
    whole.subsumes(&whole.without(position - impure.len()))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn the_goal_goes_with_its_comma() {
        fixes("redundant-literal", "pos(p(a)). p(A) :- q(A, _), q(A, b).", "pos(p(a)). p(A) :- q(A, b).");
        fixes("redundant-literal", "pos(p(a)). p(A) :-\n  q(A),\n  q(A).", "pos(p(a)). p(A) :-\n  q(A).");
    }

    #[test]
    fn a_goal_is_found_beside_a_cut_or_a_test() {
        fixes(
            "redundant-literal",
            "pos(p(a)). p(A) :- q(A, B), B > 1, q(A, _), !.",
            "pos(p(a)). p(A) :- q(A, B), B > 1, !.",
        );
        fixes("redundant-literal", "pos(p(a)). p(A) :- q(A, B), B > 1, B > 1.", "pos(p(a)). p(A) :- q(A, B), B > 1.");
    }

    #[test]
    fn a_goal_that_only_looks_redundant_is_not_marked() {
        for rules in [
            "p(X) :- not(q(X, _)), not(q(X, b)).",
            "p(X) :- aggregate_all(count, q(X, _), 2), aggregate_all(count, q(X, b), 2).",
            "p(X) :- q(X, _), X > 1, q(X, b).",
            "p(X) :- q(X, _), !, q(X, b).",
            "p(X) :- q(X, _), q(X, b), !.",
            "p(X) :- lacks(X, _), lacks(X, b). lacks(X, Y) :- \\+ q(X, Y).",
            "p(X) :- q(X, b), q(X, _). total(L) :- findall(X, p(X), L).",
        ] {
            marks("redundant-literal", &format!("q(1, a). pos(p(1)). {rules}"), expect![""]);
        }
    }
}
