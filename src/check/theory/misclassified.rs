//! The examples that the theory gets wrong, or that no proof settles.

use crate::check::{Diagnostic, Judgement, Report, edits};
use crate::data::{Goal, Label};
use crate::prove::Stuck;
use crate::syntax::RowKind;

pub fn check(judgement: &Judgement, report: &mut Report) {
    let &Judgement { problem, target, .. } = judgement;
    for (label, coverage) in Label::ALL.into_iter().zip(&judgement.coverage) {
        let (theory, kind) = (&coverage.theory, RowKind { pred: target, label: Some(label) });
        let example = label.in_words();
        let rows = problem.rows(kind, 0).enumerate().take(theory.proved.len());
        let wrong = rows.filter(|&(at, _)| theory.proved[at] != label.is_positive() && !theory.unknown[at]);
        report.add_all(wrong.map(|(at, (place, row))| {
            let atom = Goal::ground(target.name, row);
            if let Some(decisions) = &judgement.decisions[label as usize]
                && let Some((class, rule)) = decisions.classes[at].zip(decisions.rule(at))
            {
                let message = format!("the theory gives the {example} `{atom}` the class `{class}`");
                return Diagnostic::info("uncovered-positive", place, message)
                    .with_related(Some(problem.rules(target)[rule].place), "by this rule");
            }
            if label.is_positive() {
                return Diagnostic::info("uncovered-positive", place, format!("no rule covers the {example} `{atom}`"));
            }
            let rule =
                coverage.rules.iter().position(|rule| rule.proves(at)).map(|rule| problem.rules(target)[rule].place);
            Diagnostic::info("covered-negative", place, format!("the theory covers the {example} `{atom}`"))
                .with_related(rule, "by this rule")
        }));
        let Some((first, stuck)) = theory.stuck else { continue };
        report.add_all(problem.rows(kind, first).take(1).map(|(place, _)| {
            let others = match theory.unknown.count_ones(..) - 1 {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let more_steps =
                edits::set(problem, "proof_steps", &problem.settings.proof_steps.saturating_mul(10).to_string());
            Diagnostic::warning(
                "unknown-coverage",
                place,
                format!("it is unknown whether the theory covers this example{others}: {stuck}"),
            )
            .with_fix((stuck == Stuck::Budget).then_some(more_steps))
        }));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::marks;

    #[test]
    fn wrong_examples_are_marked_once_there_is_a_theory() {
        let examples = "q(a). q(c). pos(p(a)). pos(p(b)). neg(p(c)). neg(p(d)). test_pos(p(e)).";
        marks("uncovered-positive", examples, expect![""]);
        marks(
            "uncovered-positive",
            &format!("{examples} p(X) :- q(X)."),
            expect![[r#"
            «pos(p(b)).» no rule covers the positive `p(b)`
            «test_pos(p(e)).» no rule covers the held-out positive `p(e)`
        "#]],
        );
        marks(
            "covered-negative",
            &format!("{examples} p(X) :- q(X)."),
            expect![[r#"
            «neg(p(c)).» the theory covers the negative `p(c)`
              «p(X) :- q(X).» by this rule
        "#]],
        );
    }

    #[test]
    fn a_proof_that_raises_an_error_is_neither() {
        let text = "pos(p(a)). pos(p(b)). p(X) :- X > 1.";
        marks("uncovered-positive", text, expect![""]);
        marks(
            "unknown-coverage",
            text,
            expect![[r#"
            «pos(p(a)).» it is unknown whether the theory covers this example and 1 more: `(>)/2` was given something that is not a number
        "#]],
        );
    }
}
