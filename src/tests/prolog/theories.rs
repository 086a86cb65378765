use std::sync::Arc;

use itertools::Itertools;

use crate::data::{Clause, Goal, Pred, Relation};
use crate::evaluate::on_training;
use crate::formats::Files;
use crate::learn::{Examples, Run, Theory, learn};
use crate::problem::Problem;
use crate::prove::{Interrupt, Program};

fn atoms(pred: Pred, rows: &Relation) -> impl Iterator<Item = Goal> {
    rows.rows().map(move |row| Goal::ground(pred.name, row))
}

/// Everything but the targets' clauses.
fn background(problem: &Problem) -> String {
    let mut lines = Vec::new();
    for (&pred, predicate) in problem.predicates.iter().filter(|(pred, _)| !problem.targets.contains(pred)) {
        let facts = atoms(pred, predicate.facts.relation());
        let mut clauses = facts.map(|fact| Clause::new(&fact, &[])).collect_vec();
        for rule in predicate.rules.iter().rev() {
            clauses.insert(rule.facts_before, rule.clause.clone());
        }
        if clauses.is_empty() {
            lines.push(format!(":- dynamic {pred}."));
        }
        lines.extend(clauses.iter().map(Clause::to_string));
    }
    lines.join("\n")
}

/// How many positives and negatives SWI-Prolog proves. An error or an endless proof fails the test.
fn counts_in_prolog(program: &Program, target: Pred, theory: &str) -> String {
    let examples = Examples::of(program, target, &Interrupt::default()).unwrap();
    let listed = |label, rows| atoms(target, rows).map(|atom| format!("example({label}, {atom}).")).join("\n");
    super::swipl(&format!(
        "{theory}\n{}\n{}\n{}
        proved(Label, Count) :- aggregate_all(count, (example(Label, Goal), ends(Goal)), Count).
        ends(Goal) :- call_with_inference_limit(Goal, 1000000, Result), !, assertion(Result \\== inference_limit_exceeded).
        main :- proved(pos, P), proved(neg, N), format('~d ~d', [P, N]).",
        background(program.problem()),
        listed("pos", &examples.positives),
        listed("neg", &examples.negatives),
    ))
}

fn check_learned(program: &Program) {
    let theories = learn(program, &program.problem().targets, &Run::default());
    let text = theories.iter().map(Theory::to_prolog).join("\n");
    for theory in theories {
        let counts = theory.counts.unwrap();
        assert!(!theory.rules.is_empty(), "{text}");
        let reported = format!("{} {}", counts.positives, counts.negatives);
        assert_eq!(counts_in_prolog(program, theory.target, &text), reported, "{text}");
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn the_examples_learned_theories_get_the_reported_counts() {
    let paths =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap().map(|entry| entry.unwrap().path());
    let problems = paths.filter(|path| path.extension().is_some_and(|extension| extension == "foil")).collect_vec();
    assert!(problems.len() >= 3);
    for path in problems {
        check_learned(&Program::new(Arc::new(Files::default().open(&path, None).unwrap()), None));
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn a_learned_rule_over_looping_background_comes_with_its_table_line() {
    for recursion in ["reach(X, Z), pipe(Z, Y)", "pipe(X, Z), reach(Z, Y)"] {
        check_learned(&Program::from_text(&format!(
            ":- modeh(wet(+tank)). :- modeb(reach(+tank, -tank)). :- modeb(spring(+tank)).
            pipe(a, b). pipe(b, a). pipe(b, c). pipe(d, e). pipe(e, d). pipe(f, a). spring(c).
            reach(X, Y) :- {recursion}. reach(X, Y) :- pipe(X, Y).
            pos(wet(a)). pos(wet(b)). pos(wet(f)). neg(wet(d)). neg(wet(e))."
        )));
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn theories_learned_from_noisy_random_data_get_the_reported_counts() {
    for seed in 0..8 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut text =
            ":- modeh(t(+x)). :- modeb(kg(+x, -kg)). :- modeb(tag(+x, #tag)). :- modeb(link(+x, -x)).\n".to_owned();
        for x in 0..60 {
            let (kg, tag, other) = (rng.f64() * 10.0, rng.usize(..3), rng.usize(..60));
            let label = if (kg > 4.0 && tag != 0) != (rng.u8(..12) == 0) { "pos" } else { "neg" };
            text += &format!("kg(x{x}, {kg:.1}). tag(x{x}, g{tag}). link(x{x}, x{other}). {label}(t(x{x})).\n");
        }
        check_learned(&Program::from_text(&text));
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn typed_theories_get_the_reported_counts() {
    let data = "link(a, b). link(b, c). link(c, a). link(c, d). link(e, f). kg(a, 80). kg(b, 20). kg(d, 51.5).
        size(a, small). size(X, big) :- kg(X, W), W > 50, !. size(_, small).
        pos(t(a)). pos(t(b)). pos(t(e)). neg(t(c)). neg(t(d)). neg(t(f)).";
    for theory in [
        "t(X) :- link(X, _).",
        "t(X) :- size(X, small).",
        "t(X) :- size(X, S), S == big.",
        "t(X) :- \\+ kg(X, _), link(_, X). t(a).",
        "t(X) :- kg(X, W), W > 50, !, fail. t(_).",
        "t(X) :- findall(Y, link(X, Y), [_]).",
        "t(X) :- (kg(X, W) -> W < 60 ; link(X, f)).",
        "t(d). t(X) :- link(X, Y), t(Y).",
        "t(X) :- t(Y), link(Y, X). t(b).",
    ] {
        let (program, target) = (Program::from_text(&format!("{data} {theory}")), Pred::new("t", 1));
        let figures = on_training(&program, target, &Interrupt::default()).unwrap().figures;
        let tabled = figures.right.tabled.iter().chain(&figures.wrong.tabled).unique();
        let text = format!("{}\n{theory}", tabled.map(|pred| format!(":- table {pred}.")).join("\n"));
        let reported = format!("{} {}", figures.counts(None).positives, figures.counts(None).negatives);
        assert_eq!((counts_in_prolog(&program, target, &text), figures.unknown(None)), (reported, 0), "{theory}");
    }
}
