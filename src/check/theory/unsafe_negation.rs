//! A negation that runs before its variable is bound, and so asks another question than it seems to.

use crate::check::{Diagnostic, Report, edits};
use crate::data::Goal;
use crate::problem::{Problem, Rule};
use crate::syntax::{Span, with_names};

pub fn check(problem: &Problem, report: &mut Report) {
    let goals = problem.theory().flat_map(|rule| (0..rule.clause.body.len()).map(move |at| (rule, at)));
    report.add_all(goals.filter_map(|(rule, at)| diagnose(problem, rule, at)));
}

fn is_negative(goal: &Goal) -> bool {
    matches!((goal.name.as_atom(), goal.args.len()), (Some("\\+" | "not"), 1) | (Some("\\=" | "\\=="), 2))
}

fn diagnose(problem: &Problem, rule: &Rule, at: usize) -> Option<Diagnostic> {
    let (body, place) = (&rule.clause.body, || rule.goal_place(Some(at)));
    let binder = |var| body.iter().position(|goal| !is_negative(goal) && goal.variables().contains(&var));
    let own = body.get(at).filter(|goal| is_negative(goal))?.variables();
    let unbound = own.into_iter().filter(|var| !rule.clause.head.variables().contains(var));
    let unbound: Vec<_> = unbound.map(|var| (binder(var), var)).filter(|(by, _)| by.is_none_or(|by| by > at)).collect();
    if let Some(&(Some(later), var)) = unbound.iter().max() {
        let (name, binding) = (rule.name_of(var), rule.goal_place(Some(later)));
        let message =
            format!("`{name}` is not bound yet, so this is about every `{name}`; move it after the goal that binds it");
        // The goal's own comments stay where they are.
        let document = problem.document(place());
        let has_comments = !document.comments_in(place().span).is_empty();
        let goal = if has_comments {
            with_names(&body[at], &|var| rule.name_of(var).into())
        } else {
            document.slice(place().span)
        };
        let mut fix = edits::remove_goal(problem, "Move it after that goal", rule, at);
        if let Some(fix) = &mut fix {
            fix.edits.push((binding.at(Span::empty(binding.span.end)), format!(", {goal}")));
        }
        return Some(
            Diagnostic::warning("unsafe-negation", place(), message)
                .with_related(binding, format!("`{name}` is bound here"))
                .with_fix(fix),
        );
    }
    let is_shared = |var| body.iter().enumerate().any(|(other, goal)| other != at && goal.variables().contains(&var));
    let &(_, var) = unbound.iter().find(|&&(_, var)| is_shared(var) || body[at].args.len() == 2)?;
    let message =
        format!("nothing binds `{}`, since a negation never does; bind it in an earlier goal", rule.name_of(var));
    Some(Diagnostic::warning("unsafe-negation", place(), message))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn the_negation_moves_after_its_binder() {
        fixes(
            "unsafe-negation",
            "pos(p(a)). p(A) :- \\+ r(B), q(A, B), s(B).",
            "pos(p(a)). p(A) :- q(A, B), \\+ r(B), s(B).",
        );
    }

    #[test]
    fn a_variable_of_its_own_is_safe() {
        marks(
            "unsafe-negation",
            "pos(p(a)). p(A) :- \\+ q(A, _). p(A) :- \\+ q(A, B), \\+ r(B). p(A) :- A \\= _.",
            expect![[r#"
                «\+ q(A, B)» nothing binds `B`, since a negation never does; bind it in an earlier goal
                «\+ r(B)» nothing binds `B`, since a negation never does; bind it in an earlier goal
                «A \= _» nothing binds `_`, since a negation never does; bind it in an earlier goal
            "#]],
        );
    }
}
