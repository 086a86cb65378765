//! A rule that covers no positive.

use crate::check::{Diagnostic, Judgement, Report, edits};
use crate::data::Label;
use crate::problem::Rule;

pub fn check(judgement: &Judgement, report: &mut Report) {
    let &Judgement { program, problem, target, .. } = judgement;
    let positives = &judgement.coverage[Label::Pos as usize];
    // A rule may serve by failing after a cut, and a base case may serve only the deeper steps of proofs.
    let fails = |rule: &Rule| rule.clause.body.iter().any(|goal| matches!(goal.name.as_atom(), Some("fail" | "false")));
    if positives.theory.proved.is_empty() || program.is_recursive(target) && positives.theory.count() > 0 {
        return;
    }
    let rules = problem.rules(target).iter().zip(&positives.rules);
    let idle = rules.filter(|(rule, covered)| covered.count() == 0 && covered.stuck.is_none() && !fails(rule));
    report.add_all(idle.map(|(rule, _)| {
        Diagnostic::warning(
            "covers-nothing",
            rule.goal_place(None),
            "this rule covers no positive example; loosen it, or remove it",
        )
        .with_fix(edits::remove_statement(problem, "Remove this rule", rule.place))
    }));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn an_idle_rule_is_removed() {
        let text = "pos(p(a)). q(a). r(b).\np(X) :- q(X).\n";
        fixes("covers-nothing", &format!("{text}p(X) :- r(X).\n"), text);
    }

    #[test]
    fn a_base_case_is_not_idle() {
        marks("covers-nothing", "pos(even([a, b])). even([]). even([_, _|T]) :- even(T).", expect![""]);
    }
}
