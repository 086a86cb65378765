//! A rule that another θ-subsumes, and so adds nothing.

use super::logic::Logic;
use crate::check::{Diagnostic, Report, edits};
use crate::problem::Rule;
use crate::prove::{Interrupt, Program};

pub fn check(program: &Program, interrupt: &Interrupt, report: &mut Report) {
    let (problem, logic) = (program.problem(), Logic::new(program));
    for &target in problem.targets.iter().filter(|&&target| !logic.is_counted(target)) {
        let rules = problem.rules(target);
        let is_ordered = logic.is_ordered(target);
        let general: Vec<_> = rules.iter().enumerate().filter(|(_, rule)| rule.clause.var_count > 0).collect();
        let running = rules.iter().enumerate().take_while(|_| interrupt.check().is_ok());
        report.add_all(running.filter_map(|(at, rule)| {
            let (_, by) = general.iter().find(|&&(other, by)| {
                if other < at {
                    return replaces(&logic, by, rule);
                }
                // Of two equal rules, the later one goes. A rule in between could raise an error first.
                let may_wait =
                    || rules[at + 1..other].iter().flat_map(|rule| &rule.clause.body).all(|goal| logic.is_pure(goal));
                other > at && !is_ordered && replaces(&logic, by, rule) && !replaces(&logic, rule, by) && may_wait()
            })?;
            let message = "another rule covers all that this one can, so it adds nothing";
            Some(
                Diagnostic::warning("subsumed-rule", rule.goal_place(None), message)
                    .with_related(by.place, "this rule θ-subsumes it")
                    .with_fix(edits::remove_statement(problem, "Remove this rule", rule.place)),
            )
        }));
    }
}

/// Whether `general`, if it is tried first, leaves `specific` nothing to answer and nothing to cut.
fn replaces(logic: &Logic, general: &Rule, specific: &Rule) -> bool {
    let (wide, narrow) = (&general.clause, &specific.clause);
    if wide.head == narrow.head && narrow.body.starts_with(&wide.body) {
        // After a cut that is always reached, the rule is never tried.
        return wide.body.iter().any(|goal| goal.name.as_atom() == Some("!")) || !specific.has_cut();
    }
    wide.subsumes_given(narrow, &|goal| !logic.is_pure(goal))
        && !specific.has_cut()
        && (wide.body.iter().all(|goal| logic.is_pure(goal))
            || logic.binds_in_time(wide) && logic.binds_in_time(narrow))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn the_narrower_rule_is_marked_and_of_two_equal_ones_the_later() {
        marks(
            "subsumed-rule",
            "pos(p(a)). p(A) :- q(A, b), r(A). p(B) :- q(B, _). p(C) :- q(C, _).",
            expect![[r#"
            «p(A)» another rule covers all that this one can, so it adds nothing
              «p(B) :- q(B, _).» this rule θ-subsumes it
              fix: Remove this rule
            «p(C)» another rule covers all that this one can, so it adds nothing
              «p(B) :- q(B, _).» this rule θ-subsumes it
              fix: Remove this rule
        "#]],
        );
    }

    #[test]
    fn a_rule_that_only_looks_subsumed_is_not_marked() {
        for rules in [
            "p(X) :- n(X), not(q(X, _)). p(X) :- n(X), not(q(X, b)).",
            "p(X) :- n(X), forall(q(X, Y), n(Y)). p(X) :- n(X), n(Y), forall(q(X, Y), n(Y)).",
            "p(X) :- n(X), (q(X, _) -> fail ; true). p(X) :- n(X), (q(X, b) -> fail ; true).",
            "p(X) :- n(X), lacks(X, _). p(X) :- n(X), lacks(X, b). lacks(X, Y) :- \\+ q(X, Y).",
            "p(X) :- X > 1. p(X) :- n(X), X > 1.",
            "p(X) :- n(X). p(X) :- n(X), !. p(_).",
            "p(X) :- q(X, b). p(X) :- q(X, _). first(X) :- once(p(X)).",
            "p(X) :- q(X, _). p(X) :- q(X, b). total(N) :- aggregate_all(count, p(_), N).",
            "p(X) :- q(X, _). p(X) :- q(X, b). total(L) :- all(p(_), L). all(G, L) :- findall(G, G, L).",
        ] {
            marks("subsumed-rule", &format!("n(1). q(1, a). pos(p(1)). {rules}"), expect![""]);
        }
    }

    #[test]
    fn a_negation_or_a_cut_hides_no_rule_that_is_subsumed() {
        let data = "n(1). q(1, a). pos(p(1)). p(X) :- n(X), \\+ q(X, _), !.\n";
        fixes("subsumed-rule", &format!("{data}p(Y) :- n(Y), \\+ q(Y, _), !, n(Y).\n"), data);
        let data = "n(1). q(1, a). pos(p(1)). p(X) :- n(X), \\+ q(X, _).\n";
        fixes("subsumed-rule", &format!("{data}p(X) :- q(_, X), n(X), \\+ q(X, _).\n"), data);
    }
}
