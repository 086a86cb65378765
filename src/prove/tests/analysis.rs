use super::*;
use crate::prove::analysis::loops::Loop;

fn listed(rules: &str) -> Option<String> {
    let program = Program::from_text(&format!("q(1). q(2). q(3). r(2). e(1, 2). e(2, 1). {rules}"));
    let relation = program.relation(Pred::new("p", 1), &Interrupt::default())?;
    Some(relation.rows().map(|row| row[0]).sorted().join(" "))
}

#[test]
fn finite_predicates_become_facts() {
    for (rules, rows) in [
        ("", ""),
        ("p(X) :- q(X), \\+ r(X).", "1 3"),
        ("p(X) :- q(X), not(e(X, _)).", "3"),
        ("p(Y) :- q(X), X > 1, Y is X * 2.", "4 6"),
        ("p(X) :- (r(X) ; member(X, [7, 8])).", "2 7 8"),
        ("p(N) :- r(X), aggregate_all(count, e(X, _), N).", "1"),
        ("p(1). p(Y) :- p(X), e(X, Y).", "1 2"),
        ("p(X) :- q(X), big(X). big(X) :- X > 2, !.", "3"),
    ] {
        assert_eq!(listed(rules).as_deref(), Some(rows), "{rules}");
    }
}

#[test]
fn a_predicate_whose_answers_depend_on_the_call_is_left_as_rules() {
    for rules in [
        "p(_).",
        "p(X) :- X > 1.",
        "p(X) :- \\+ r(X), q(X).",
        "p(X) :- q(X), !.",
        "p(X) :- (q(X) -> true ; fail).",
        "p(X) :- var(X), X = 1.",
        "p(X) :- memberchk(X, [1, 2]).",
        "p(X) :- first(X). first(X) :- q(X), !.",
        "p(0). p(N) :- p(M), N is M + 1.",
        "p(z). p(s(N)) :- p(N).",
        "p(X) :- q(X), assertz(r(X)).",
    ] {
        assert_eq!(listed(rules), None, "{rules}");
    }
}

#[test]
fn listed_facts_survive_an_edit_elsewhere() {
    let relation = |program: &Program| program.relation(Pred::new("p", 1), &Interrupt::default()).unwrap();
    let first = Program::from_text("q(a). p(X) :- q(X), \\+ r(X).");
    let rows = relation(&first);
    assert!(Arc::ptr_eq(&rows, &relation(&after(&first, "q(a). s(b). p(Y) :- q(Y), \\+ r(Y)."))));
    assert_eq!(relation(&after(&first, "q(a). q(b). p(X) :- q(X), \\+ r(X).")).len(), 2);
    assert_eq!(relation(&after(&first, "q(a). r(a). p(X) :- q(X), \\+ r(X).")).len(), 0);
}

#[test]
fn finds_the_argument_that_a_rule_needs_bound() {
    let needs = |source: &str, given: &[bool]| {
        let found = Program::from_text(source).unbound_input(Pred::new("p", given.len()), given)?;
        Some(format!("{} {}", found.argument, found.builtin))
    };
    assert_eq!(needs("p(W) :- W > 50.", &[false]).unwrap(), "0 (>)/2");
    assert_eq!(needs("p(A, B) :- q(B, A). q(X, Y) :- Y is X + 1.", &[true, false]).unwrap(), "1 (is)/2");
    assert_eq!(needs("p(W) :- W > 50.", &[true]), None);
    assert_eq!(needs("p(W) :- kg(_, W), W > 50.", &[false]), None);
    assert_eq!(needs("p(A, B) :- succ(B, A).", &[true, false]), None);
    assert_eq!(needs("p(A) :- var(A), !, A = 1. p(A) :- A > 0.", &[false]), None);
}

#[test]
fn finds_recursion_that_loops_whatever_the_data() {
    let loops = |source: &str| Program::from_text(source).loops(Pred::new("p", 2));
    assert_eq!(loops("p(A, B) :- e(A, B). p(A, B) :- p(A, C), e(C, B)."), [Loop { rule: 1, goal: 0 }]);
    assert_eq!(loops("p(A, B) :- p(B, A)."), [Loop { rule: 0, goal: 0 }]);
    assert_eq!(loops("p(A, B) :- e(A, _), p(A, B)."), [Loop { rule: 0, goal: 1 }]);
    assert_eq!(loops("p(A, B) :- q(A, B). q(A, B) :- p(B, A)."), [Loop { rule: 0, goal: 0 }]);
    assert_eq!(
        loops("p(A, B) :- e(A, C), p(C, B). p([_|T], N) :- p(T, M), succ(M, N). p(A, B) :- A < B, p(B, A)."),
        []
    );
}

#[test]
fn right_recursion_needs_tabling_only_over_a_cycle() {
    let needs = |edges: &str| {
        let program = Program::from_text(&format!("{edges} p(X, Y) :- e(X, Y). p(X, Y) :- e(X, Z), p(Z, Y)."));
        program.relation(Pred::new("p", 2), &Interrupt::default());
        program.needs_tabling(&[parse_clause("t(A) :- \\+ p(A, A).").unwrap()])
    };
    assert_eq!(needs("e(a, b). e(b, c)."), []);
    assert_eq!(needs("e(a, b). e(b, a)."), [Pred::new("p", 2)]);
}
