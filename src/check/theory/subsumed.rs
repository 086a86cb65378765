//! A rule that another θ-subsumes, and so adds nothing.

use crate::check::{Diagnostic, Report, edits};
use crate::prove::{Interrupt, Program, cuts};

pub fn check(program: &Program, interrupt: &Interrupt, report: &mut Report) {
    let problem = program.problem();
    for rules in problem.targets.iter().map(|&target| problem.rules(target)) {
        // With a cut, a later rule does not stand in for an earlier one.
        let is_ordered = rules.iter().any(|rule| rule.clause.body.iter().any(cuts));
        let general: Vec<_> = rules.iter().enumerate().filter(|(_, rule)| rule.clause.var_count > 0).collect();
        let running = rules.iter().enumerate().take_while(|_| interrupt.check().is_ok());
        report.add_all(running.filter_map(|(at, rule)| {
            let (_, by) = general.iter().find(|&&(other, by)| {
                let may_replace = || other < at || other > at && !is_ordered && !rule.clause.subsumes(&by.clause);
                by.clause.subsumes(&rule.clause) && may_replace()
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

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::marks;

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
}
