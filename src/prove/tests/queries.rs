use super::*;
use crate::prove::{Fault, Interruption};

#[test]
fn facts_and_rules_answer_in_the_order_written() {
    assert_eq!(ask("p(c). p(X) :- q(X). p(a). q(b). q(c).", "p(X)").unwrap(), "c; b; a");
}

#[test]
fn a_cut_commits_the_clause_and_hides_later_facts() {
    assert_eq!(ask("p(z). p(X) :- q(X), !. p(y). q(a). q(b).", "p(X)").unwrap(), "z; a");
    assert_eq!(ask("p(X) :- (q(X), ! ; X = z). p(y). q(a). q(b).", "p(X)").unwrap(), "a");
    assert_eq!(ask("p(X) :- call((q(X), !)). p(y). q(a). q(b).", "p(X)").unwrap(), "a; y");
    assert_eq!(ask("p(X) :- (!, fail -> X = a ; X = b). p(y).", "p(X)").unwrap(), "b; y");
}

#[test]
fn a_definition_replaces_a_builtin_but_not_inside_the_library() {
    let source = "member(x, y). succ(A, B) :- B is A + 2.";
    assert_eq!(ask(source, "member(X, Y)").unwrap(), "x y");
    assert_eq!(ask(source, "succ(1, X)").unwrap(), "3");
    assert_eq!(ask(source, "subtract([a, b], [a], X)").unwrap(), "[b]");
}

#[test]
fn left_recursion_and_cycles_end() {
    let edges = "e(a, b). e(b, c). e(c, a). e(x, y).";
    for rules in [
        "p(X, Y) :- p(X, Z), e(Z, Y). p(X, Y) :- e(X, Y).",
        "p(X, Y) :- e(X, Z), p(Z, Y). p(X, Y) :- e(X, Y).",
        "p(X, Y) :- e(X, Y). p(X, Y) :- p(X, Z), p(Z, Y).",
        "p(X, Y) :- q(X, Y). q(X, Y) :- G = p(X, Z), call(G), e(Z, Y). q(X, Y) :- e(X, Y).",
    ] {
        let source = format!("{edges} {rules}");
        assert_eq!(ask(&source, "p(b, Y)").unwrap(), "a; b; c", "{rules}");
        assert_eq!(verdict(&source, "p(a, y)"), Provability::Failed, "{rules}");
    }
}

#[test]
fn recursion_that_ends_in_prolog_keeps_its_duplicates() {
    let source = "e(a, b). e(a, c). e(b, d). e(c, d). p(X, Y) :- e(X, Y). p(X, Y) :- e(X, Z), p(Z, Y).";
    assert_eq!(ask(source, "aggregate_all(count, p(a, d), N)").unwrap(), "2");
}

#[test]
fn exponentially_many_paths_are_tabled() {
    let ladder = (0..60).map(|n| format!("e({n}, {m}). e({n}, {m}).", m = n + 1)).join(" ");
    let source = format!(":- set(proof_steps, 20000). {ladder} p(X, Y) :- e(X, Y). p(X, Y) :- e(X, Z), p(Z, Y).");
    assert_eq!(verdict(&source, "p(0, nowhere)"), Provability::Failed);
}

#[test]
fn an_endless_generator_gives_the_answer_that_prolog_finds() {
    let source = ":- set(proof_steps, 20000). nat(0). nat(N) :- nat(M), N is M + 1.";
    assert_eq!(verdict(source, "nat(7)"), Provability::Proved);
    assert_eq!(verdict(source, "nat(-1)"), Provability::Unknown(Stuck::Budget));
}

#[test]
fn what_cannot_be_decided_says_why() {
    let unknown = |source: &str| match verdict(&format!(":- set(proof_steps, 20000). {source}"), "p") {
        Provability::Unknown(stuck) => stuck,
        verdict => panic!("{source}: {verdict:?}"),
    };
    assert_eq!(unknown("p :- X > 1, q(X)."), Stuck::Instantiation(Pred::new(">", 2)));
    assert_eq!(unknown("p :- atom_length(_, _)."), Stuck::Instantiation(Pred::new("atom_length", 2)));
    assert_eq!(unknown("p :- 0 is a mod 2."), Stuck::Error(Pred::new("is", 2), Fault::NotANumber));
    assert_eq!(unknown("p :- _ is 2 ** 200."), Stuck::Error(Pred::new("is", 2), Fault::Overflow));
    assert_eq!(unknown("p :- catch(shell(ls), _, fail)."), Stuck::Unsupported(Pred::new("shell", 1)));
    assert_eq!(unknown("p :- \\+ p."), Stuck::NegativeCycle(Pred::new("p", 0)));
    assert_eq!(unknown("p :- q(0). q(N) :- M is N + 1, q(M)."), Stuck::Budget);
    assert_eq!(unknown("p :- repeat, fail."), Stuck::Budget);
    assert_eq!(unknown("p :- X = f(X), Y = f(Y), X == Y."), Stuck::Budget);
    assert_eq!(unknown("p :- X = f(X), Y = f(Y), msort([X, Y], _)."), Stuck::Budget);
    assert_eq!(unknown("p :- length(_, 100000000000)."), Stuck::Budget);
    assert_eq!(ask("p(_).", "p(X)"), Err(Stuck::NonGround));
}

#[test]
fn memory_and_interrupts_stop_a_proof() {
    let source = ":- set(memory_limit, 1). p :- q([]). q(L) :- q([a|L]).";
    assert_eq!(verdict(source, "p"), Provability::Unknown(Stuck::Memory));
    let interrupt = Interrupt::default();
    interrupt.cancel();
    let verdict = Program::from_text(source).prover(&interrupt).proves(Pred::new("p", 0), &[]);
    assert_eq!(verdict, Provability::Unknown(Stuck::Interrupted(Interruption::Cancelled)));
}

#[test]
fn deep_terms_and_proofs_need_no_native_stack() {
    let source = ":- set(proof_steps, 9000000).
        deep(0, 0). deep(N, T + 1) :- succ(M, N), deep(M, T).
        p(S) :- deep(50000, A), deep(50000, B), A == B, A = B, copy_term(A, C), S is C.";
    let run = std::thread::Builder::new().stack_size(256 << 10).spawn(move || ask(source, "p(S)"));
    assert_eq!(run.unwrap().join().unwrap().unwrap(), "50000");
}

#[test]
fn only_answers_are_interned() {
    use crate::data::Value;
    assert_eq!(ask("p(Y) :- X is 123456.25 * 3, Y is X * 2.", "p(Y)").unwrap(), "740737.5");
    assert_eq!(Term::find(Value::Float(370_368.75)), None);
}

#[test]
fn a_built_term_finds_its_fact_through_the_index() {
    let facts = (0..40).map(|n| format!("at(xy({n}, 0.5), c{n}).")).join(" ");
    let source = format!("{facts} p(N, C) :- H is 1 / 2, at(xy(N, H), C).");
    assert_eq!(ask(&source, "p(7, C)").unwrap(), "c7");
    assert_eq!(ask(&source, "p(N, c9)").unwrap(), "9");
    assert_eq!(ask(&source, "p(77, C)").unwrap(), "");
}
