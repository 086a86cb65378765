//! A target with no positives, and examples with no target.

use crate::check::{Diagnostic, Fix, MAX_PER_CODE, Report, closest, places, spelling, unread};
use crate::data::{Label, Pred};
use crate::problem::{Place, Problem};
use crate::syntax::Span;

pub fn check(problem: &Problem, report: &mut Report) {
    if problem.lacks_a_file() {
        return;
    }
    let count = |pred, label: Label| problem.predicates.get(&pred).map_or(0, |found| found.table(Some(label)).len());
    let has_examples = |pred| Label::ALL.into_iter().any(|label| count(pred, label) > 0);
    let unread = unread::names(problem);
    let strays: Vec<Pred> = problem
        .predicates
        .keys()
        .copied()
        .filter(|&pred| has_examples(pred) && !problem.targets.contains(&pred))
        .collect();
    // A file with held-out examples and no others is there to be evaluated, not learned from.
    let is_test_only = |pred| count(pred, Label::Neg) == 0 && has_examples(pred);
    for &target in problem.targets.iter().filter(|&&target| count(target, Label::Pos) == 0 && !is_test_only(target)) {
        // Examples under another arity have a diagnostic of their own.
        if strays.iter().all(|stray| stray.name != target.name) && !unread.contains(&target.name) {
            report.add_all(no_positives(problem, target));
        }
    }
    let is_named = |pred: &Pred| problem.targets.iter().any(|target| target.name == pred.name);
    let strays = strays
        .iter()
        .filter(|pred| !is_named(pred) && !unread.contains(&pred.name) && pred.name.as_atom() != Some("-"));
    report.add_all(strays.filter_map(|&pred| no_target(problem, pred)));
}

fn no_positives(problem: &Problem, target: Pred) -> Option<Diagnostic> {
    let place = places::target(problem, target)?;
    let message = format!("`{target}` has no positive examples; add some as `pos({}(...)).`", target.name);
    let diagnostic = Diagnostic::warning("no-positives", place, message);
    let facts: Vec<_> =
        problem.rules(target).iter().filter(|rule| rule.clause.body.is_empty() && rule.clause.var_count == 0).collect();
    let mut fix = Fix { title: "Turn its facts into positive examples".into(), edits: Vec::new() };
    for atom in facts.iter().take(MAX_PER_CODE).map(|fact| fact.goal_place(None)) {
        fix.edits.push((atom.at(Span::empty(atom.span.start)), "pos(".into()));
        fix.edits.push((atom.at(Span::empty(atom.span.end)), ")".into()));
    }
    let is_whole = (1..=MAX_PER_CODE).contains(&facts.len());
    Some(
        diagnostic
            .with_related(facts.first().map(|fact| fact.place), "this is a fact, not an example")
            .with_fix(is_whole.then_some(fix)),
    )
}

fn no_target(problem: &Problem, pred: Pred) -> Option<Diagnostic> {
    let names: Vec<Place> = places::example_names(problem, pred).take(MAX_PER_CODE).collect();
    let alike = problem.targets.iter().filter(|target| target.arity == pred.arity);
    let guess = closest(pred.name.as_atom()?, alike.filter_map(|&target| Some((target, target.name.as_atom()?))));
    let advice = spelling::guess_or(guess, "declare it with `modeh`");
    let message = format!("`{pred}` has no `modeh`, so its examples are ignored; {advice}");
    let rename = |target: Pred| Fix {
        title: format!("Change to `{}`", target.name),
        edits: names.iter().map(|&place| (place, target.name.to_string())).collect(),
    };
    let diagnostic = Diagnostic::warning("no-target", *names.first()?, message);
    let target = guess.or(problem.targets.first().copied()).and_then(|target| places::target(problem, target));
    Some(diagnostic.with_related(target, "a target is declared here").with_fix(guess.map(rename)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn a_target_needs_positives() {
        marks(
            "no-positives",
            ":- modeh(ripe(+f)). neg(ripe(a)).",
            expect![[r#"
            «ripe» `ripe/1` has no positive examples; add some as `pos(ripe(...)).`
        "#]],
        );
        fixes(
            "no-positives",
            ":- modeh(ripe(+f)). ripe(a). ripe(b).",
            ":- modeh(ripe(+f)). pos(ripe(a)). pos(ripe(b)).",
        );
    }

    #[test]
    fn examples_need_a_target() {
        marks(
            "no-target",
            ":- modeh(ripe(+f)). pos(ripe(a)). pos(tasty(a)). neg(tasty(b)).",
            expect![[r#"
            «tasty» `tasty/1` has no `modeh`, so its examples are ignored; declare it with `modeh`
              «ripe» a target is declared here
        "#]],
        );
        fixes(
            "no-target",
            ":- modeh(ripe(+f)). pos(rpie(a)). neg(rpie(b)).",
            ":- modeh(ripe(+f)). pos(ripe(a)). neg(ripe(b)).",
        );
    }
}
