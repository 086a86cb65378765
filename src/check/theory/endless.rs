//! Recursion that ends here, where it is tabled, but would loop in plain Prolog.

use crate::check::{Diagnostic, Judgement, Report, edits};

pub fn check(judgement: &Judgement, report: &mut Report) {
    let &Judgement { program, problem, target, .. } = judgement;
    if problem.predicates[&target].tabled {
        return;
    }
    let rules = problem.rules(target);
    let mut sites: Vec<_> = program.loops(target).iter().map(|site| (&rules[site.rule], site.goal)).collect();
    let mut why = "it comes back to the same call before anything is used up";
    if sites.is_empty() && judgement.coverage.iter().any(|coverage| coverage.tabled.contains(&target)) {
        let recursive = rules
            .iter()
            .filter_map(|rule| Some((rule, rule.clause.body.iter().position(|goal| goal.pred() == target)?)));
        (sites, why) = (recursive.collect(), "the data has a cycle");
    }
    report.add_all(sites.into_iter().map(|(rule, goal)| {
        let message = format!("plain Prolog would loop on this rule, because {why}; add `:- table {target}.`");
        Diagnostic::warning("endless-recursion", rule.goal_place(Some(goal)), message).with_fix(edits::add_directive(
            problem,
            &format!("table({target})"),
            None,
        ))
    }));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn left_recursion_is_tabled() {
        let text = "e(a, b). pos(p(a, b)). p(A, B) :- p(A, C), e(C, B). p(A, B) :- e(A, B).";
        fixes("endless-recursion", text, &format!(":- table(p/2).\n{text}"));
    }

    #[test]
    fn right_recursion_loops_only_over_a_cycle() {
        let text = "e(a, b). pos(p(a, b)). neg(p(a, c)). p(A, B) :- e(A, B). p(A, B) :- e(A, C), p(C, B).";
        marks("endless-recursion", text, expect![""]);
        marks(
            "endless-recursion",
            &format!("e(b, a). {text}"),
            expect![[r#"
            «p(C, B)» plain Prolog would loop on this rule, because the data has a cycle; add `:- table p/2.`
              fix: Add `table(p/2)`
        "#]],
        );
    }
}
