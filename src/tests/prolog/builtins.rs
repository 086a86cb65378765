use fastrand::Rng;
use itertools::Itertools;

use crate::data::{Goal, Pattern, Pred, Term};
use crate::prove::{Interrupt, Program, Stuck, builtins, is_builtin, is_unsupported};

/// Each line is a body that may bind `X`.
const QUERIES: &str = include_str!("queries.txt");

/// Checks that each `name(X)` has the same distinct answers in the same order, or raises an error, in both.
fn compare(source: &str, names: &[String]) {
    let program = Program::from_text(source);
    let expectation = |name: &String| {
        let goal = Goal { name: Term::atom(name), args: vec![Pattern::Var(0)] };
        assert!(program.defines(goal.pred()), "{name} does not parse");
        match program.prover(&Interrupt::default()).answers(&goal, &[None], 1000) {
            Ok(answers) => format!("ours({name}, {}).", Term::list(&answers.concat(), Term::NIL)),
            Err(Stuck::Instantiation(_) | Stuck::Error(..)) => format!("ours({name}, error)."),
            Err(Stuck::NonGround) => format!("ours({name}, unbound)."),
            Err(stuck) => panic!("{name}: {stuck}"),
        }
    };
    let differences = super::swipl(&format!(
        "{source}\n{}
        theirs(Name, Result) :- catch(with_output_to(string(_), findall(X, call(Name, X), All)), _, All = error),
            (All == error -> Result = error ; ground(All) -> list_to_set(All, Result) ; Result = unbound).
        main :- forall((ours(Name, Ours), theirs(Name, Theirs), Ours \\== Theirs),
            (listing(Name/1), format('ours ~q, theirs ~q~n', [Ours, Theirs]))).",
        names.iter().map(expectation).join("\n")
    ));
    assert!(differences.is_empty(), "{differences}");
}

fn queries() -> (String, Vec<String>) {
    let names = (0..QUERIES.lines().count()).map(|line| format!("q{line}")).collect_vec();
    let rules = names.iter().zip(QUERIES.lines()).map(|(name, body)| format!("{name}(X) :- {body}.")).join("\n");
    (format!("age(ann, 30). age(bob, 25). age(cy, 30). double(A, B) :- B is 2 * A.\n{rules}"), names)
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn builtins_give_the_same_answers() {
    let (source, names) = queries();
    compare(&source, &names);
}

#[test]
fn every_builtin_is_compared_and_documented() {
    let (source, names) = queries();
    let program = Program::from_text(&source);
    let called = program.below(names.iter().map(|name| Pred::new(name, 1)));
    // A goal `a | b` is read as `a ; b`.
    let is_compared = |pred: &Pred| *pred == Pred::new("|", 2) || called.iter().any(|other| other.name == pred.name);
    assert_eq!(builtins().into_iter().filter(|pred| !is_compared(pred)).collect_vec(), []);
    let manual = include_str!("../../../docs/background.md").replace("\\|", "|");
    let is_documented = |pred: &Pred| manual.contains(&format!("`{}`", pred.name.as_atom().unwrap()));
    assert_eq!(builtins().into_iter().filter(|pred| !is_documented(pred)).collect_vec(), []);
}

/// A goal over `X`, `Y` and the predicates below `level`, with every control construct.
fn goal(rng: &mut Rng, level: usize, depth: usize) -> String {
    let var = *rng.choice(&["X", "Y"]).unwrap();
    let kind = rng.usize(..if depth == 0 { 7 } else { 16 });
    let (callee, number) = (rng.usize(..level), rng.usize(..4));
    let mut inner = || goal(rng, level, depth.saturating_sub(1));
    match kind {
        0..=2 => format!("p{callee}({var})"),
        3 => format!("{var} = {number}"),
        4 => "!".into(),
        5 => format!("member({var}, [{number}, 1, 2])"),
        6 => "X \\== Y".into(),
        7 | 8 => format!("({}, {})", inner(), inner()),
        9 => format!("({} ; {})", inner(), inner()),
        10 => format!("({} -> {} ; {})", inner(), inner(), inner()),
        11 => format!("({} *-> {} ; {})", inner(), inner(), inner()),
        12 => format!("\\+ {}", inner()),
        13 => format!("call(({}))", inner()),
        14 => format!("aggregate_all(count, {}, {var})", inner()),
        _ => format!("catch(({}, X > 1), _, {})", inner(), inner()),
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn random_programs_with_cuts_give_the_same_answers() {
    let (mut source, mut names) = (String::new(), Vec::new());
    for seed in 0..400 {
        let (rng, mut text) = (&mut Rng::with_seed(seed), "p0(3). p0(1). p0(2).\n".to_owned());
        for level in 1..4 {
            for _ in 0..rng.usize(1..4) {
                text += &format!("p{level}(X) :- {}, {}, p0(X).\n", goal(rng, level, 2), goal(rng, level, 1));
                text += &if rng.u8(..4) == 0 { format!("p{level}({}).\n", rng.usize(..4)) } else { String::new() };
            }
            names.push(format!("s{seed}p{level}"));
        }
        source += &(0..4).fold(text, |text, level| text.replace(&format!("p{level}("), &format!("s{seed}p{level}(")));
    }
    // The optimiser would warn about, and move, tests that it can decide.
    compare(&format!(":- style_check(-no_effect).\n:- set_prolog_flag(optimise_unify, false).\n{source}"), &names);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn what_the_usual_libraries_export_is_run_or_refused() {
    let exported = super::swipl(
        "main :- forall(
            (member(Name, [aggregate, apply, assoc, dif, error, lists, occurs, ordsets, pairs, random, solution_sequences, terms]),
             use_module(library(Name)), absolute_file_name(library(Name), File, [file_type(prolog), access(read)]),
             module_property(Module, file(File)), module_property(Module, exports(All)), member(P/N, All)),
            format('~w ~w~n', [P, N])).",
    );
    let preds = exported.lines().map(|line| line.split_once(' ').unwrap());
    let preds = preds.map(|(name, arity)| Pred::new(name, arity.parse().unwrap())).collect_vec();
    assert!(preds.len() > 100);
    assert_eq!(preds.into_iter().filter(|&pred| !is_builtin(pred) && !is_unsupported(pred)).sorted().collect_vec(), []);
}
