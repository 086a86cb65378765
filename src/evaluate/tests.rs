use itertools::Itertools;

use super::*;
use crate::data::{Pred, Term};
use crate::learn::Run;
use crate::problem::Problem;
use crate::prove::{Interrupt, Program};
use crate::syntax::parse_clause;

fn target(program: &Program) -> Pred {
    program.problem().targets[0]
}

fn cells(confusion: Confusion) -> [usize; 4] {
    [confusion.true_positives, confusion.false_negatives, confusion.false_positives, confusion.true_negatives]
}

fn derived(source: &str, data: Option<&str>) -> String {
    let (program, interrupt) = (Program::from_text(source), Interrupt::default());
    let applied = data.map_or(program.clone(), |data| with_data(&program, &Problem::from_text(data)));
    let derived = Predictor::new(&program, &applied, &interrupt).derive(target(&program)).unwrap();
    assert_eq!(derived.incomplete, None);
    derived.rows.rows().map(|row| row.iter().join(" ")).join("; ")
}

const BIRDS: &str = ":- modeh(flies(+bird)). :- modeb(bird(+bird)). :- modeb(heavy(+bird)).
    bird(a). bird(b). bird(c). bird(d). bird(e). heavy(c). heavy(d).
    flies(X) :- \\+ heavy(X), bird(X).
    pos(flies(a)). pos(flies(c)). neg(flies(d)). test_neg(flies(b)). test_pos(flies(e)).";

const BINS: &str = ":- modeh(bin(+item, #kind)). :- modeb(glass(+item)). :- modeb(item(+item)).
    item(i1). item(i2). item(i3). glass(i1). glass(i3).
    bin(A, B) :- glass(A), !, B = green. bin(_, blue).
    pos(bin(i1, green)). pos(bin(i2, blue)). pos(bin(i3, blue)). test_pos(bin(i1, red)).";

#[test]
fn the_figures_follow_their_definitions() {
    let matrix = Confusion { true_positives: 6, false_negatives: 2, false_positives: 1, true_negatives: 3, unknown: 0 };
    let figures = [matrix.accuracy(), matrix.precision(), matrix.recall(), matrix.f1(), matrix.mcc()];
    assert_eq!(figures.map(|figure| format!("{:.3}", figure.unwrap())), ["0.750", "0.857", "0.750", "0.800", "0.478"]);
    let no_negatives = Confusion { true_positives: 3, ..Confusion::default() };
    assert_eq!([no_negatives.precision(), no_negatives.mcc(), no_negatives.recall()], [None, None, Some(1.0)]);
}

#[test]
fn training_and_held_out_examples_are_scored_apart() {
    let (program, interrupt) = (Program::from_text(BIRDS), Interrupt::default());
    let held_out =
        |program: &Program| cells(on_held_out(program, target(program), &interrupt).unwrap().unwrap().theory);
    assert_eq!(cells(on_training(&program, target(&program), &interrupt).unwrap().rules[0].1), [1, 1, 0, 1]);
    assert_eq!(held_out(&program), [1, 0, 1, 0]);
    let test = Problem::from_text("pos(flies(c)). neg(flies(a)). neg(flies(z)).");
    assert_eq!(held_out(&with_held_out(&program, &test)), [0, 1, 1, 1]);
    let moved = with_data(&program, &Problem::from_text("bird(c). bird(z)."));
    assert_eq!(held_out(&with_held_out(&moved, &test)), [1, 0, 1, 1]);
    assert_eq!(missing_facts(&program, &moved), [Pred::new("heavy", 1)]);
}

#[test]
fn classes_are_scored_by_the_first_answer() {
    let (program, interrupt) = (Program::from_text(BINS), Interrupt::default());
    let matrix = on_training(&program, target(&program), &interrupt).unwrap().classes.unwrap();
    assert_eq!((matrix.accuracy(), matrix.count(Term::atom("blue"), Some(Term::atom("green")))), (Some(2.0 / 3.0), 1));
    assert_eq!(cells(on_held_out(&program, target(&program), &interrupt).unwrap().unwrap().theory), [0, 1, 1, 1]);
}

#[test]
fn derives_what_ground_queries_prove() {
    assert_eq!(derived(BIRDS, None), "a; b; e");
    assert_eq!(derived(BIRDS, Some("bird(c). bird(y). heavy(y).")), "c");
    assert_eq!(derived(BINS, Some("item(x). item(y). glass(y).")), "x blue; y green");
    assert_eq!(
        derived("e(a, b). e(b, a). p(X, Y) :- p(X, Z), e(Z, Y). p(X, Y) :- e(X, Y). pos(p(a, b)).", None),
        "a a; a b; b a; b b"
    );
    let doubles = ":- modeh(twice(+n, -m)). n(1). n(4). twice(X, Y) :- Y is 2 * X. pos(twice(1, 2)).";
    assert_eq!(derived(doubles, None), "1 2; 4 8");
}

#[test]
fn a_query_may_leave_any_argument_open() {
    let answers = |source: &str, query: &str| {
        let (program, goal) = (Program::from_text(source), parse_clause(query).unwrap().head);
        Predictor::new(&program, &program, &Interrupt::default()).answer(&goal).unwrap().iter().join(" ")
    };
    assert_eq!(answers(BIRDS, "flies(X)."), "flies(a) flies(b) flies(e)");
    assert_eq!(answers(BIRDS, "flies(c)."), "");
    assert_eq!(answers(BINS, "bin(i3, K)."), "bin(i3, green)");
    assert_eq!(answers(BINS, "bin(I, blue)."), "bin(i2, blue)");
}

fn sizes(label: impl Fn(usize) -> String) -> String {
    (0..60)
        .map(|n| {
            format!("thing(t{n}). {} {}", if n % 3 == 0 { format!("big(t{n}).") } else { String::new() }, label(n))
        })
        .join("\n")
}

#[test]
fn folds_are_stratified_and_test_each_example_once() {
    let labels: [&dyn Fn(usize) -> String; 2] =
        [&|n| format!("{}(p(t{n})).", if n % 3 == 0 { "pos" } else { "neg" }), &|n| {
            if n % 3 == 0 { format!("pos(p(t{n})).") } else { String::new() }
        }];
    for label in labels {
        let program = Program::from_text(&format!(":- modeh(p(+thing)). :- modeb(big(+thing)). {}", sizes(label)));
        let result = cross_validate(&program, target(&program), 5, &Run::default()).unwrap();
        assert!(result.folds.iter().all(|fold| cells(fold.evaluation.theory) == [4, 0, 0, 8]));
        assert!(
            result.folds.iter().all(|fold| (fold.theory.totals.positives, fold.theory.totals.negatives) == (16, 32))
        );
        assert_eq!(
            (cells(result.confusion()), result.spread(Evaluation::accuracy)),
            ([20, 0, 0, 40], Some((1.0, 0.0)))
        );
        assert!(matches!(
            cross_validate(&program, target(&program), 21, &Run::default()),
            Err(FoldError::TooFewExamples { .. })
        ));
    }
}

#[test]
fn a_subjects_classes_stay_in_one_fold() {
    let examples = sizes(|n| format!("pos(size(t{n}, {})).", if n % 3 == 0 { "large" } else { "small" }));
    let program = Program::from_text(&format!(":- modeh(size(+thing, #size)). :- modeb(big(+thing)). {examples}"));
    let result = cross_validate(&program, target(&program), 4, &Run::default()).unwrap();
    assert!(result.folds.iter().all(|fold| cells(fold.evaluation.theory) == [15, 0, 0, 15]));
    assert_eq!(result.classes().map(|matrix| (matrix.total(), matrix.accuracy())), Some((60, Some(1.0))));
}
