use itertools::Itertools;

use super::folds::Fold;
use super::*;
use crate::data::{Pred, Term};
use crate::learn::{Counts, Run};
use crate::problem::Problem;
use crate::prove::{Interrupt, Program};
use crate::syntax::parse_clause;

fn target(program: &Program) -> Pred {
    program.problem().targets[0]
}

fn cells(score: &Score) -> [usize; 4] {
    let Score::Labelled(matrix) = score else { panic!("the target has classes") };
    [matrix.true_positives, matrix.false_negatives, matrix.false_positives, matrix.true_negatives]
}

fn training(source: &str) -> Evaluation {
    let program = Program::from_text(source);
    on_training(&program, target(&program), &Interrupt::default()).unwrap()
}

fn validated(source: &str, folds: usize) -> Result<Vec<CrossValidation>, FoldError> {
    let program = Program::from_text(source);
    cross_validate(&program, &program.problem().targets, folds, &Run::default())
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
        |applied: &Program| cells(&on_held_out(&program, applied, target(applied), &interrupt).unwrap().unwrap().score);
    assert_eq!(cells(&training(BIRDS).score), [1, 1, 0, 1]);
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
    let Evaluation { score, figures, .. } = training(BINS);
    let blue_as_green = score.classes().unwrap().count(Term::atom("blue"), Some(Term::atom("green")));
    assert_eq!((score.accuracy(), blue_as_green), (Some(2.0 / 3.0), 1));
    assert_eq!([0, 1].map(|rule| figures.counts(Some(rule))), [counts(1, 1), counts(1, 0)]);
    assert!(figures.examples.negatives.is_empty());
    let held_out = on_held_out(&program, &program, target(&program), &interrupt).unwrap().unwrap();
    assert_eq!(held_out.score.counts(), counts(0, 1));
}

fn counts(positives: usize, negatives: usize) -> Counts {
    Counts { positives, negatives }
}

/// Each word is a row's true class and its predicted one, with `-` for none.
fn class_score(rows: &str) -> Score {
    let mut source = ":- modeh(k(+row, #class)). k(R, K) :- guess(R, K), K \\== (-).".to_owned();
    for (number, row) in rows.split(' ').enumerate() {
        source += &format!(" pos(k({number}, {})). guess({number}, {}).", &row[..1], &row[1..]);
    }
    training(&source).score
}

#[test]
fn classes_get_the_multi_class_figures() {
    let figures = |rows| {
        let score = class_score(rows);
        let figures = [score.accuracy(), score.precision(), score.recall(), score.f1(), score.mcc()];
        figures.map(|figure| figure.map_or("-".into(), |figure| format!("{figure:.3}"))).join(" ")
    };
    assert_eq!(figures("aa aa aa aa aa aa aa aa aa ba"), "0.900 0.450 0.500 0.474 0.000");
    assert_eq!(figures("aa aa ab bb bc cc"), "0.667 0.667 0.722 0.656 0.522");
    assert_eq!(figures("aa a- bb b-"), "0.500 1.000 0.500 0.667 0.447");
    assert_eq!(figures("aa aa"), "1.000 - 1.000 - -");
    let as_labels =
        Confusion { true_positives: 2, false_negatives: 1, false_positives: 1, true_negatives: 3, unknown: 0 };
    assert_eq!(class_score("aa aa ab ba bb bb bb").mcc(), as_labels.mcc());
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
    let overlapping = ":- modeh(k(+i, #c)). g(x). h(x). h(y). k(A, red) :- g(A). k(A, blue) :- h(A). pos(k(x, red)).";
    assert_eq!(derived(overlapping, None), "x red; y blue");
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
        let source = format!(":- modeh(p(+thing)). :- modeb(big(+thing)). {}", sizes(label));
        let result = validated(&source, 5).unwrap().remove(0);
        for fold in &result.folds {
            assert_eq!(cells(fold.score.as_ref().unwrap()), [4, 0, 0, 8]);
            assert_eq!(fold.theory.totals.unwrap().counts(), counts(16, 32));
        }
        assert_eq!(cells(&result.score().unwrap()), [20, 0, 0, 40]);
        assert_eq!(result.spread(Score::accuracy), Some((1.0, 0.0)));
        assert!(matches!(validated(&source, 21), Err(FoldError::TooFewExamples { .. })));
    }
}

#[test]
fn a_target_with_classes_is_validated_beside_one_with_a_closed_world() {
    let examples = sizes(|n| match n % 3 {
        0 => format!("pos(size(t{n}, large)). pos(p(t{n}))."),
        _ => format!("pos(size(t{n}, small))."),
    });
    let modes =
        ":- modeh(size(+thing, #size)). :- modeh(p(+thing)). :- modeb(big(+thing)). :- set(closed_world, true).";
    let results = validated(&format!("{modes} {examples}"), 4).unwrap();
    assert!(results[0].folds.iter().all(|fold| fold.score.as_ref().unwrap().counts() == counts(15, 0)));
    assert_eq!(cells(&results[1].score().unwrap()), [20, 0, 0, 40]);
}

#[test]
fn no_fold_sees_a_held_out_label_of_any_target_whatever_the_order() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut lines = Vec::new();
    for n in 0..40 {
        let label = if rng.bool() { "pos" } else { "neg" };
        lines.push(format!("{label}(a(t{n}))."));
        lines.push(format!("{label}(b(t{n}))."));
    }
    // `a` can only be learned by heart, and `b` asks it.
    let start = ":- modeh(a(+t)). :- modeh(b(+t)). :- modeb(a(+t)). :- set(exceptions, true). b(X) :- a(X).";
    let learned_by_heart = |lines: &[String]| {
        let results = validated(&format!("{start} {}", lines.join(" ")), 4).unwrap();
        for result in &results {
            assert_eq!(result.score().unwrap().counts(), counts(0, 0));
        }
        let facts = |fold: &Fold| fold.theory.clauses().iter().map(ToString::to_string).sorted().collect_vec();
        results[0].folds.iter().map(facts).collect_vec()
    };
    let in_order = learned_by_heart(&lines);
    assert!(in_order.iter().all(|facts| facts.len() > 5));
    rng.shuffle(&mut lines);
    assert_eq!(learned_by_heart(&lines), in_order);
}
