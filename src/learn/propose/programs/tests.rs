use fastrand::Rng;
use itertools::Itertools;

use crate::data::Term;
use crate::learn::{Counts, Note, Run, Theory, learn};
use crate::prove::{Interrupt, Program, Provability};
use crate::syntax::parse_clause;

/// Each background predicate's mode and definition.
const BACKGROUND: [(&str, &str); 16] = [
    ("head(+list, -int)", "head([H|_], H)."),
    ("tail(+list, -list)", "tail([_|T], T)."),
    ("empty(-list)", "empty([])."),
    ("cons(+int, +list, -list)", "cons(H, T, [H|T])."),
    ("snoc(+list, +int, -list)", "snoc(L, X, M) :- append(L, [X], M)."),
    ("zero(-int)", "zero(0)."),
    ("one(-int)", "one(1)."),
    ("inc(+int, -int)", "inc(A, B) :- B is A + 1."),
    ("dec(+int, -int)", "dec(A, B) :- succ(B, A)."),
    ("less_one(+int, -int)", "less_one(A, B) :- B is A - 1."),
    ("positive(+int)", "positive(A) :- A > 0."),
    ("add(+int, +int, -int)", "add(A, B, C) :- C is A + B."),
    ("times(+int, +int, -int)", "times(A, B, C) :- C is A * B."),
    ("geq(+int, +int)", "geq(A, B) :- A >= B."),
    ("even(+int)", "even(A) :- 0 is A mod 2."),
    ("element(+list, -int)", "element(L, X) :- member(X, L)."),
];

fn background(names: &str) -> String {
    let wanted =
        BACKGROUND.iter().filter(|(mode, _)| names.split(' ').any(|name| mode.starts_with(&format!("{name}("))));
    wanted.map(|(mode, rule)| format!(":- modeb({mode}). {rule}\n")).collect()
}

fn problem(mode: &str, names: &str, rest: &str) -> String {
    format!(":- modeh(f({mode})). :- modeb(f({mode})).\n{}{rest}", background(names))
}

fn learned(text: &str) -> Theory {
    let program = Program::from_text(text);
    learn(&program, &program.problem().targets, &Run { trace: true, ..Run::default() }).remove(0)
}

fn rules(text: &str) -> String {
    learned(text).rules.iter().map(|rule| &rule.clause).join("\n")
}

fn list(rng: &mut Rng, length: usize) -> Vec<i64> {
    (0..length).map(|_| rng.i64(1..30)).collect()
}

/// Learns from eight short cases, and checks the program on longer ones, with its output both given and unbound.
/// `case` takes a size, and gives the inputs and the output. Each negative has another case's output.
fn check_function(mode: &str, names: &str, case: impl Fn(&mut Rng, usize) -> (String, String)) -> String {
    let rng = &mut Rng::with_seed(7);
    let (training, held_out) =
        ([2, 3, 3, 4, 4, 5, 6, 7].map(|size| case(rng, size)), [1, 2, 8, 9, 10, 11].map(|size| case(rng, size)));
    let examples = |cases: &[(String, String)]| {
        let others = cases.iter().zip(cases.iter().cycle().skip(3)).filter(|(own, other)| own.1 != other.1);
        let negatives = others.map(|((inputs, _), (_, output))| format!("neg(f({inputs}, {output}))."));
        cases.iter().map(|(inputs, output)| format!("pos(f({inputs}, {output})).")).chain(negatives).join("\n")
    };
    let rules = rules(&problem(mode, names, &examples(&training)));
    let (program, interrupt) = (Program::from_text(&problem(mode, names, &rules)), Interrupt::default());
    for (inputs, output) in &held_out {
        let goal = parse_clause(&format!("f({inputs}, X).")).unwrap().head;
        let answers = program.prover(&interrupt).answers(&goal, &[None], 9).unwrap();
        assert_eq!(answers.concat().iter().join("; "), *output, "f({inputs}, X) by {rules}");
        let row = goal.args.iter().map(|arg| arg.as_ground().unwrap_or(answers[0][0])).collect_vec();
        assert_eq!(program.prover(&interrupt).proves(goal.pred(), &row), Provability::Proved);
    }
    rules
}

fn check_on_a_list<T: std::fmt::Debug>(output: &str, names: &str, function: impl Fn(&[i64]) -> T) -> String {
    check_function(&format!("+list, -{output}"), &format!("head tail empty {names}"), |rng, size| {
        let items = list(rng, size);
        (format!("{items:?}"), format!("{:?}", function(&items)))
    })
}

#[test]
fn sum() {
    assert_eq!(
        check_on_a_list("int", "zero one add times", |items| items.iter().sum::<i64>()),
        "f(A, B) :- empty(A), zero(B).\nf(A, B) :- head(A, C), tail(A, D), f(D, E), add(C, E, B)."
    );
}

#[test]
fn maximum_by_comparing_with_the_recursive_result() {
    check_on_a_list("int", "geq", |items| *items.iter().max().unwrap());
}

#[test]
fn last_element() {
    check_on_a_list("int", "zero inc even", |items| items[items.len() - 1]);
}

#[test]
fn duplicate_each_element() {
    check_on_a_list("list", "cons", |items| items.iter().flat_map(|&item| [item, item]).collect_vec());
}

#[test]
fn reverse() {
    check_on_a_list("list", "cons snoc", |items| items.iter().copied().rev().collect_vec());
}

#[test]
fn add_one_to_each_element() {
    check_on_a_list("list", "cons inc dec", |items| items.iter().map(|item| item + 1).collect_vec());
}

#[test]
fn a_filter_takes_two_recursive_clauses_and_a_negation() {
    let rules =
        check_on_a_list("list", "cons even", |items| items.iter().copied().filter(|item| item % 2 == 1).collect_vec());
    assert_eq!(rules.lines().count(), 3);
}

#[test]
fn append() {
    check_function("+list, +list, -list", "head tail empty cons", |rng, size| {
        let (front, back) = (list(rng, size), list(rng, 1 + size % 3));
        (format!("{front:?}, {back:?}"), format!("{:?}", [front, back].concat()))
    });
}

#[test]
fn take_the_first_few() {
    check_function("+list, +int, -list", "head tail empty cons zero dec", |rng, size| {
        let (items, count) = (list(rng, size + 1), rng.usize(1..=size));
        (format!("{items:?}, {count}"), format!("{:?}", &items[..count]))
    });
}

#[test]
fn factorial_gets_the_guard_that_makes_it_end() {
    let rules = check_function("+int, -int", "zero one less_one positive times", |_, size| {
        (size.to_string(), (1..=size).product::<usize>().to_string())
    });
    assert!(rules.contains("positive("), "{rules}");
}

#[test]
fn fibonacci_calls_itself_twice() {
    check_function("+int, -int", "zero one dec add", |_, size| {
        (size.to_string(), (0..size).fold((0, 1), |(a, b), _| (b, a + b)).0.to_string())
    });
}

#[test]
fn peano_addition() {
    let number = |value: usize| format!("{}z{}", "s(".repeat(value), ")".repeat(value));
    let example = |label, [a, b, c]: [usize; 3]| format!("{label}(plus({}, {}, {})).", number(a), number(b), number(c));
    let text = [
        ":- modeh(plus(+n, +n, -n)). :- modeb(plus(+n, +n, -n)).
         :- modeb(zero(+n)). :- modeb(before(+n, -n)). :- modeb(after(+n, -n)).
         zero(z). before(s(N), N). after(N, s(N))."
            .into(),
        [[2, 3, 5], [4, 2, 6], [3, 5, 8]].map(|row| example("pos", row)).join(" "),
        [[2, 3, 4], [3, 1, 3]].map(|row| example("neg", row)).join(" "),
    ];
    let found = rules(&text.join("\n"));
    assert_eq!(found.matches('(').count(), 6, "{found}");
    let program = Program::from_text(&format!("{}\n{found}", text[0]));
    let goal = parse_clause(&format!("plus({}, {}, X).", number(9), number(0))).unwrap().head;
    let answers = program.prover(&Interrupt::default()).answers(&goal, &[None], 9).unwrap();
    assert_eq!(answers.concat().iter().map(Term::to_string).collect_vec(), [number(9)]);
}

#[test]
fn a_test_with_no_output() {
    let examples = "pos(f([3, 8, 3])). pos(f([1, 5, 9, 5, 2])). pos(f([7, 2, 6, 4, 4])). pos(f([9, 1, 8, 2, 6, 8, 3])).
        neg(f([3, 8, 4])). neg(f([1, 5, 9, 6, 2])). neg(f([7, 2, 6, 4, 3, 1, 5])).";
    assert_eq!(
        rules(&problem("+list", "head tail empty element", examples)),
        "f(A) :- head(A, B), tail(A, C), element(C, B).\nf(A) :- tail(A, B), f(B)."
    );
}

#[test]
fn a_relation_is_not_forced_into_a_function() {
    let examples = "pos(f([3, 8, 5], 8)). pos(f([1, 5, 9, 4], 1)). pos(f([7, 2, 6, 4], 4)). pos(f([9, 1, 8, 2, 6], 8)).
        neg(f([3, 8], 4)). neg(f([1, 5, 9], 2)).";
    let text = problem("+list, -int", "head tail empty", examples);
    assert_eq!(rules(&text), "f(A, B) :- head(A, B).\nf(A, B) :- tail(A, C), f(C, B).");
    assert!(matches!(learned(&text).notes[..], [Note::OtherOutputs]));
}

#[test]
fn two_outputs() {
    let examples = "pos(f([1, 2, 3], [1, 3], [2])). pos(f([5, 6, 7, 8], [5, 7], [6, 8])). neg(f([1, 2], [2], [1])).";
    assert_eq!(
        rules(&problem("+list, -list, -list", "head tail empty cons", examples)),
        "f(A, A, A) :- empty(A).\nf(A, B, C) :- head(A, D), tail(A, E), f(E, C, F), cons(D, F, B)."
    );
}

#[test]
fn a_path_through_a_graph_from_a_few_pairs() {
    let text = ":- modeh(above(+p, +p)). :- modeb(above(+p, +p)). :- modeb(boss(+p, -p)).
        boss(a, b). boss(a, c). boss(b, d). boss(d, e). boss(e, f). boss(c, g). boss(g, h). boss(f, i).
        pos(above(a, i)). pos(above(b, f)). pos(above(c, h)). pos(above(a, f)). pos(above(d, e)).
        neg(above(c, e)). neg(above(f, b)). neg(above(b, h)). neg(above(d, d)).";
    assert_eq!(rules(text), "above(A, B) :- boss(A, B).\nabove(A, B) :- boss(A, C), above(C, B).");
}

const TOTALS: &str = "pos(f([4, 1, 7], 12)). pos(f([9, 2], 11)). pos(f([3, 3, 5, 8], 19)).";
const WRONG_TOTALS: &str = "neg(f([4, 1, 7], 11)). neg(f([9, 2], 9)). neg(f([6], 7)).";
const STEP: &str = "f(A, B) :- head(A, C), tail(A, D), f(D, E), add(C, E, B).";

fn totals(rest: &str) -> String {
    problem("+list, -int", "head tail empty zero add", &format!("{TOTALS} {rest}"))
}

#[test]
fn positives_alone_are_enough_for_a_function() {
    assert_eq!(rules(&totals("")), format!("f(A, B) :- empty(A), zero(B).\n{STEP}"));
}

#[test]
fn modes_are_optional() {
    let text = totals(WRONG_TOTALS);
    let without_modes = text.split_inclusive(").").filter(|statement| !statement.contains(":- mode")).join("");
    assert_eq!(rules(&without_modes), format!("f(A, B) :- empty(A), zero(B).\n{STEP}"));
}

#[test]
fn a_tree_is_summed_over_both_branches() {
    let text = problem(
        "+tree, -int",
        "zero add",
        ":- modeb(leaf(+tree)). :- modeb(node(+tree, -tree, -int, -tree)). leaf(x). node(t(L, N, R), L, N, R).
        pos(f(t(t(x, 3, x), 14, t(x, 29, x)), 46)). pos(f(t(x, 22, t(t(x, 5, x), 11, x)), 38)).
        pos(f(t(t(t(x, 7, x), 31, t(x, 2, x)), 19, x), 59)). neg(f(t(x, 2, x), 3)).",
    );
    let rules = rules(&text);
    assert!(rules.contains("node(A, C, D, E), f(C, F), add(D, F, G), f(E, H), add("), "{rules}");
}

#[test]
fn a_base_case_may_name_constants() {
    let text = ":- modeh(len(+list, -int)). :- modeb(len(+list, -int)). :- modeb(succ(+int, -int)).
        :- modeb(+list = [-any|-list]). :- modeb(+list = []). :- modeb(-int = #int).
        pos(len([a, b], 2)). pos(len([c, d, e, f], 4)). pos(len([a, a, a], 3)). neg(len([a], 2)).";
    assert!(rules(text).starts_with("len([], 0).\n"));
}

#[test]
fn a_hand_written_base_case_is_built_on() {
    let text = problem("+list, -int", "head tail add", &format!("{TOTALS} {WRONG_TOTALS} f([], 0)."));
    assert_eq!(rules(&text), format!("f([], 0).\n{STEP}"));
}

#[test]
fn a_hand_written_recursive_clause_gets_its_base_case() {
    assert_eq!(rules(&totals(&format!("{WRONG_TOTALS} {STEP}"))), format!("{STEP}\nf(A, B) :- empty(A), zero(B)."));
}

fn lengths(rest: &str) -> String {
    let examples = "pos(f([4, 1, 7], 3)). pos(f([9, 2], 2)). pos(f([3, 3, 5, 8, 2], 5)). pos(f([6, 6, 1, 9], 4)).
        neg(f([4, 1, 7], 2)). neg(f([9, 2], 3)). neg(f([3, 3, 5, 8, 2], 4)). neg(f([6, 6, 1, 9], 5)). neg(f([8], 0)).";
    problem("+list, -int", "tail empty zero inc", &format!("{examples} {rest}"))
}

#[test]
fn one_wrong_label_is_reported_and_not_fitted() {
    let theory = learned(&lengths(":- set(max_program, 8). pos(f([7, 4], 31))."));
    assert_eq!((theory.rules.len(), theory.counts.unwrap()), (2, Counts { positives: 4, negatives: 0 }));
    assert!(theory.to_prolog().contains("f([7, 4], 31)"));
    assert!(theory.notes.iter().any(|note| matches!(note, Note::Limit { key: "max_program", value: 8 })));
}

#[test]
fn a_limit_that_shuts_the_program_out_is_named() {
    for (limit, value) in [("max_program", 6), ("max_body", 2), ("max_clauses", 1), ("max_vars", 3)] {
        let theory = learned(&lengths(&format!(":- set(max_program, 7). :- set({limit}, {value}).")));
        let names_it = |note: &Note| matches!(note, Note::Limit { key, .. } if *key == limit);
        assert!(theory.notes.iter().any(names_it), "{limit}: {}", theory.to_prolog());
    }
}

#[test]
fn a_search_with_no_end_stops_at_the_memory_limit() {
    let theory = learned(&lengths(":- set(max_program, 99). :- set(memory_limit, 1). pos(f([7, 4], 31))."));
    assert!(theory.notes.iter().any(|note| matches!(note, Note::Limit { key: "memory_limit", value: 1 })));
}

#[test]
fn the_trace_spells_out_each_clause_beside_its_alternatives() {
    let theory = learned(&totals(WRONG_TOTALS));
    let chosen = theory.trace.iter().map(|step| step.suggestions[step.chosen.unwrap()].goals[0].name).join(" ");
    assert_eq!(chosen, "empty zero head tail f add");
    assert!(theory.trace[5].suggestions.len() > 1);
    assert_eq!(theory.trace[5].suggestions[0].counts, theory.counts.unwrap());
}
