//! A goal that a rule can lose without changing what it means.

use crate::check::{Diagnostic, Report, edits};
use crate::prove::{Interrupt, Program};

pub fn check(program: &Program, interrupt: &Interrupt, report: &mut Report) {
    let rules = program.problem().theory().take_while(|_| interrupt.check().is_ok());
    report.add_all(rules.filter_map(|rule| {
        let position = rule.clause.redundant_goal()?;
        let message = "the rule means the same without this goal";
        Some(
            Diagnostic::warning("redundant-literal", rule.goal_place(Some(position)), message)
                .with_fix(edits::remove_goal("Remove this goal", rule, position)),
        )
    }));
}

#[cfg(test)]
mod tests {
    use crate::check::fixture::fixes;

    #[test]
    fn the_goal_goes_with_its_comma() {
        fixes("redundant-literal", "pos(p(a)). p(A) :- q(A, _), q(A, b).", "pos(p(a)). p(A) :- q(A, b).");
        fixes("redundant-literal", "pos(p(a)). p(A) :-\n  q(A),\n  q(A).", "pos(p(a)). p(A) :-\n  q(A).");
    }
}
