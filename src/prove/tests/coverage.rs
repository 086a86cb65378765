use super::*;
use crate::data::Label;
use crate::prove::{Coverage, Covered, RuleCoverage};

fn coverage(source: &str, label: Label) -> Coverage {
    let program = Program::from_text(source);
    let target = program.problem().targets[0];
    let examples = program.problem().predicates[&target].table(Some(label)).relation();
    program.coverage(target, examples, &Interrupt::default()).unwrap()
}

fn proof(source: &str, query: &str) -> String {
    let (pred, row) = atom(query);
    let proof = Program::from_text(source).proof(pred, &row, &Interrupt::default()).unwrap().unwrap();
    proof.steps().iter().map(|(depth, step)| format!("{}{}", ">".repeat(*depth), step.goal)).join(" ")
}

const UPSTREAM: &str = "pipe(t1, t2). pipe(t2, t1). pipe(t3, t4).
    upstream(A, B) :- upstream(A, C), pipe(C, B).
    upstream(A, B) :- pipe(A, B).
    pos(upstream(t1, t1)). neg(upstream(t1, t3)).";

const SAFE: &str = "link(n1, n2). link(n2, n3). exit(n3). link(n4, n5).
    safe(A) :- exit(A).
    safe(A) :- link(A, B), safe(B).
    pos(safe(n3)). pos(safe(n4)). pos(safe(n5)). neg(safe(n1)).";

#[test]
fn left_recursion_over_a_cycle_is_covered_and_explained() {
    let (positives, negatives) = (coverage(UPSTREAM, Label::Pos), coverage(UPSTREAM, Label::Neg));
    assert_eq!((positives.theory.count(), negatives.theory.count(), negatives.theory.stuck), (1, 0, None));
    assert_eq!(negatives.tabled, [Pred::new("upstream", 2)]);
    assert_eq!(proof(UPSTREAM, "upstream(t1, t1)"), "upstream(t1, t1) >upstream(t1, t2) >>pipe(t1, t2) >pipe(t2, t1)");
}

#[test]
fn a_recursive_call_is_proved_and_not_looked_up() {
    assert_eq!(coverage(SAFE, Label::Pos).theory.proved.ones().collect_vec(), [0]);
    assert_eq!(coverage(SAFE, Label::Neg).rules.iter().map(RuleCoverage::count).collect_vec(), [0, 1]);
    assert_eq!(proof(SAFE, "safe(n1)"), "safe(n1) >link(n1, n2) >safe(n2) >>link(n2, n3) >>safe(n3) >>>exit(n3)");
}

#[test]
fn counts_are_of_examples_and_not_of_bindings() {
    let source = "stocks(s1, tea). stocks(s1, jam). stocks(s1, oil). stocks(s2, tea).
        trading(A) :- stocks(A, _). pos(trading(s1)). neg(trading(s2)).";
    assert_eq!([Label::Pos, Label::Neg].map(|label| coverage(source, label).rules[0].count()), [1, 1]);
}

#[test]
fn a_call_to_another_target_finds_what_its_rules_derive() {
    let examples = "pos(a(x)). pos(a(y)). pos(b(x)). q(y). a(X) :- b(X).";
    let source = format!("{examples} b(X) :- q(X).");
    assert_eq!(coverage(&source, Label::Pos).theory.proved.ones().collect_vec(), [1]);
    assert_eq!(proof(&source, "a(y)"), "a(y) >b(y) >>q(y)");
    assert_eq!(coverage(examples, Label::Pos).theory.count(), 0);
}

#[test]
fn whatever_calls_a_replaced_theory_is_listed_from_its_new_rules() {
    let program = Program::from_text("q(x). r(y). r(z). pos(a(w)). a(X) :- q(X). via(X) :- a(X). own(X) :- q(X).");
    let listed = |program: &Program, name| program.relation(Pred::new(name, 1), &Interrupt::default());
    let sizes = |program: &Program| ["a", "via"].map(|name| listed(program, name).map(|rows| rows.len()));
    let with = |rule| program.with_theory(Pred::new("a", 1), &[parse_clause(rule).unwrap()]);
    assert_eq!(sizes(&program), [Some(1), Some(1)]);
    assert_eq!(sizes(&with("a(X) :- r(X).")), [Some(2), Some(2)]);
    assert_eq!(sizes(&with("a(X) :- \\+ r(X).")), [None, None]);
    assert_eq!(sizes(&program.with_theory(Pred::new("a", 1), &[])), [Some(0), Some(0)]);
    assert_eq!(sizes(&program), [Some(1), Some(1)]);
    assert!(Arc::ptr_eq(&listed(&with("a(y)."), "own").unwrap(), &listed(&program, "own").unwrap()));
}

#[test]
fn endless_proofs_take_nothing_from_the_examples_after_them() {
    let rules =
        ":- set(proof_steps, 2000). down(0). down(N) :- N =\\= 0, M is N - 1, down(M). t(X) :- n(X, N), down(N).";
    let examples = (0..30).map(|n| format!("n(e{n}, {}). pos(t(e{n})).", if n < 20 { -1 } else { 100 })).collect_vec();
    for examples in [examples.join(" "), examples.iter().rev().join(" ")] {
        let covered = coverage(&format!("{rules} {examples}"), Label::Pos).theory;
        assert_eq!((covered.count(), covered.unknown.count_ones(..)), (10, 20));
    }
}

#[test]
fn what_one_proof_leaves_for_the_next_does_not_depend_on_the_order_of_examples() {
    let rules = ":- set(proof_steps, 200). :- table t/1. t(0). t(N) :- N > 0, M is N - 1, t(M).";
    let examples = (0..300).map(|n| format!("pos(t({n})).")).collect_vec();
    let counts = [examples.join(" "), examples.iter().rev().join(" ")]
        .map(|examples| coverage(&format!("{rules} {examples}"), Label::Pos).theory.count());
    assert_eq!(counts, [300, 300]);
}

#[test]
fn a_cut_keeps_later_rules_and_facts_from_an_example() {
    let source = "glass(i1). bin(A, B) :- glass(A), !, B = green. bin(_, blue). bin(i1, blue). bin(i3, red).
        pos(bin(i1, green)). pos(bin(i1, blue)). pos(bin(i2, blue)). pos(bin(i3, red)).";
    let rules = coverage(source, Label::Pos).rules;
    assert_eq!(rules.iter().map(|rule| rule.proved().collect_vec()).collect_vec(), [vec![0], vec![2], vec![], vec![3]]);
}

#[test]
fn an_error_ends_the_query_but_a_limit_of_ours_does_not() {
    let source = "p(c). p(X) :- X > 1. p(a) :- true. pos(p(c)). pos(p(a)). pos(p(0)).";
    let Covered { proved, unknown, stuck } = coverage(source, Label::Pos).theory;
    assert_eq!((proved.ones().collect_vec(), unknown.ones().collect_vec()), (vec![0], vec![1]));
    assert!(matches!(stuck, Some((1, Stuck::Error(..)))));
    let slow = ":- set(proof_steps, 100). p(_) :- between(1, 1000, N), N < 0. p(a). pos(p(a)). pos(p(b)).";
    let Covered { proved, stuck, .. } = coverage(slow, Label::Pos).theory;
    assert_eq!((proved.ones().collect_vec(), stuck), (vec![0], Some((1, Stuck::Budget))));
}

#[test]
fn the_first_answer_decides_a_class_whatever_the_form_of_the_rules() {
    let decided = |rules: &str| {
        let program = Program::from_text(&format!("g(1). g(2). h(2). h(3). m(3, b). m(3, a). {rules} pos(k(1, a))."));
        let rows = atoms(&["k(1, a)", "k(2, b)", "k(3, b)", "k(4, a)"]);
        let decisions = program.decide(Pred::new("k", 2), &rows, &[1], &Interrupt::default()).unwrap();
        let shown = |at: usize| match decisions.classes[at].zip(decisions.rule(at)) {
            Some((class, rule)) => format!("{class}{rule}"),
            None if decisions.right.theory.unknown[at] => "?".into(),
            None => "-".into(),
        };
        (0..rows.len()).map(shown).join(" ")
    };
    assert_eq!(decided("k(X, a) :- g(X). k(X, b) :- h(X)."), "a0 a0 b1 -");
    assert_eq!(decided("k(X, K) :- g(X), !, K = a. k(_, b)."), "a0 a0 b1 b1");
    assert_eq!(decided("k(2, b). k(X, a) :- g(X), !. k(1, b). k(4, a). k(4, b)."), "a1 b0 - a3");
    assert_eq!(decided("k(X, _) :- g(X), !, fail. k(X, K) :- m(X, K). k(_, a)."), "- - b1 a2");
    assert_eq!(decided("k(X, K) :- h(X), K \\== b, K = b. k(X, _) :- g(X)."), "? b0 b0 -");
    assert_eq!(decided("k(X, a) :- m(X, Y), Y > 0. k(_, b)."), "b1 b1 ? b1");
}

#[test]
fn a_self_join_is_walked_once_and_not_for_each_example() {
    let facts = (0..400).map(|n| format!("batch(p{n}, lot0). pos(faulty(p{n})).")).join("\n");
    let rules = "late(P) :- P == p399. part(_). broken(_) :- fail. faulty(A) :- batch(A, B), batch(C, B), part(C), batch(D, B), broken(D).
        faulty(A) :- batch(A, B), batch(C, B), late(C).";
    let coverage = coverage(&format!(":- set(proof_steps, 9000). {facts} {rules}"), Label::Pos);
    assert_eq!(coverage.rules[1].count(), 400);
    assert_eq!((coverage.rules[0].count(), coverage.rules[0].unknown_count()), (0, 0));
}

#[test]
fn a_wide_lookup_waits_for_a_narrow_one() {
    let facts = (0..500).map(|n| format!("batch(p{n}, lot0). next(p{n}, p{}). pos(faulty(p{n})).", 2 * n)).join("\n");
    let source =
        format!(":- set(proof_steps, 20). {facts} faulty(A) :- batch(A, B), batch(C, B), A \\== C, next(A, C).");
    let covered = coverage(&source, Label::Pos).theory;
    assert_eq!((covered.count(), covered.stuck), (249, None));
}

#[test]
fn each_prefix_leaves_fewer_examples() {
    let program = Program::from_text("q(a, 1). q(b, 2). r(2). p(X) :- q(X, Y), r(Y). pos(p(a)).");
    let examples = atoms(&["p(a)", "p(b)", "p(c)"]);
    let prefixes = program.prefix_coverage(Pred::new("p", 1), 0, &examples, &Interrupt::default()).unwrap();
    assert_eq!(prefixes.iter().map(Covered::count).collect_vec(), [3, 2, 1]);
}

#[test]
fn why_not_follows_the_closest_rule_to_the_goal_that_fails() {
    let (pred, row) = atom("safe(n4)");
    let why = Program::from_text(SAFE).why_not(pred, &row, &Interrupt::default()).unwrap();
    assert_eq!(
        (why.rule, why.held[0].to_string(), why.failed.to_string()),
        (1, "link(n4, n5)".into(), "safe(n5)".into())
    );
    assert_eq!(why.cause.unwrap().failed.to_string(), "exit(n5)");
}

#[test]
fn a_replaced_theory_leaves_the_original_alone() {
    let (program, target) = (Program::from_text(SAFE), Pred::new("safe", 1));
    let replaced = program.with_theory(target, &[parse_clause("safe(A) :- link(A, _).").unwrap()]);
    let proves = |program: &Program| program.prover(&Interrupt::default()).proves(target, &[Term::atom("n4")]);
    assert_eq!([proves(&replaced), proves(&program)], [Provability::Proved, Provability::Failed]);
}
