//! A rule that covers no positive.

use crate::check::{Diagnostic, Judgement, Report, edits};
use crate::data::Label;
use crate::problem::Rule;

pub fn check(judgement: &Judgement, report: &mut Report) {
    let &Judgement { program, problem, target, .. } = judgement;
    let positives = &judgement.coverage[Label::Pos as usize];
    let held_out = &judgement.coverage[Label::TestPos as usize];
    // A base case may serve only the deeper steps of proofs, and any rule may serve a caller.
    let is_called = program.callers(target).any(|caller| caller != target);
    if positives.theory.proved.is_empty() || is_called || program.is_recursive(target) && positives.theory.count() > 0 {
        return;
    }
    // A cut serves by shutting out the later rules, and a default is there for the cases that are not listed.
    let class_places = problem.class_places(target, &program.clauses(target));
    let has_other_use = |rule: &Rule| rule.has_cut() || rule.is_default(&class_places);
    let covers_nothing = |at: usize| {
        [positives, held_out].iter().all(|own| own.rules[at].count() == 0 && own.rules[at].unknown_count() == 0)
    };
    let rules = problem.rules(target).iter().enumerate();
    let idle = rules.filter(|&(at, rule)| covers_nothing(at) && !has_other_use(rule));
    report.add_all(idle.map(|(_, rule)| {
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

    #[test]
    fn a_rule_that_serves_in_another_way_is_not_idle() {
        marks("covers-nothing", "pos(p(a, y)). neg(p(b, y)). q(b). p(X, K) :- q(X), !, K = n. p(_, y).", expect![""]);
        marks("covers-nothing", "pos(p(a)). test_pos(p(b)). q(b). p(a). p(X) :- q(X).", expect![""]);
        marks("covers-nothing", "pos(p(a)). q(b). p(a). p(X) :- q(X). r(X) :- \\+ p(X).", expect![""]);
    }
}
