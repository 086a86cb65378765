//! Calls each built-in in every mode and with arguments of every kind, and evaluates each function at the edges.

use itertools::Itertools;

use crate::data::{Goal, Pattern, Pred, Term};
use crate::prove::{Fault, Interrupt, Program, Stuck, builtins, goal_arguments};
use crate::syntax::{Document, Node};

/// Goals that hold.
const GOALS: &str = include_str!("goals.txt");

const VALUES: &str = r#"a. ab. ''. '[]'. []. '12'. ' 12'. 'é'. "ab". "12". "". 0. 1. 2. 12. -1. 97. 1.0. 1.5. 1.0e22. inf. 1 + 1.
    f(a, b). f(_). a-1. [a]. [a, b]. [b, a, b]. [a|_]. [a|b]. [_, _]. [1, 2]. [2, 1.0, 1]. [97, 98]. ['1', '2']. [49, 50].
    [a, 98]. [b-1, a-2]. [f(b), f(a)]. [[a], []]. [[]]. [a, bc]. [1, bc]. ["a", 1]. ["a", "b"]. [1 + 1]. true. fail."#;

const NUMBERS: &str = r#"0. 1. -1. 2. -2. 3. -7. 63. 64. -64. 9007199254740993. 9223372036854775807. -9223372036854775808.
    0.0. -0.0. 0.5. -0.5. 1.0. -1.0. 2.0. 2.5. -2.5. 9007199254740992.0. 9.223372036854775808e18. 1.0e308. 1.0e-308.
    inf. -inf. nan. a. "a". "ab". []. [1]. [a]. [1 + 1]. [1, 2]. _."#;

const NUMERALS: &str = r#"'12%'. '12.'. '+-1'. '--1'. '- 1'. '+12'. '-12'. '12 '. ' 12'. '\n12'. '/**/12'. '12/**/'. '012'.
    '0x1A'. '-0x1A'. '0b2'. '0''a'. '0'''. '1e5'. '1E5'. '1.e5'. '1e'. '1e400'. '.5'. '1.50'. '-0.0'. '1_000'. '1 000'. '1_'.
    '1r3'. '16''FF'. '1.0Inf'. '1.5NaN'. inf. nan. '99999999999999999999'. '(1)'. '1+1'. '1,2'. '1 2'. '12abc'. '-'."#;

const HARNESS: &str = "
    by_key(Order, A-_, B-_) :- compare(Order, A, B).
    never_equal(Order, A-_, B-_) :- (A @< B -> Order = (<) ; Order = (>)).
    outcome(Goal, Outcome) :- findall(Shown, (call(Goal), shown(Goal, Shown)), Outcome).
    shown(Term, Shown) :- copy_term(Term, Shown), term_variables(Shown, Variables), numbered(Variables, 0).
    numbered([], _).
    numbered([v(N)|Rest], N) :- Next is N + 1, numbered(Rest, Next).
";

/// Each statement of `text`, as a function of its tree and of the document that holds it.
fn statements<T>(text: &str, read: impl Fn(&Document, Node) -> T) -> Vec<T> {
    let document = Document::parse(text.into());
    assert_eq!(document.syntax_error(), None);
    document.statements().map(|statement| read(&document, document.tree(statement).unwrap())).collect()
}

/// The terms in `text`, each of which ends in a full stop.
fn terms(text: &str) -> Vec<String> {
    let spaced = text.replace('\n', " ") + " ";
    spaced.split_terminator(". ").map(|term| term.trim().to_owned()).collect()
}

/// The goal with any of its arguments unbound, and at most one replaced by each value.
fn variations(pred: Pred, args: &[String], values: &[String]) -> Vec<String> {
    let name = pred.name;
    // There, calling a list would load files.
    let fits = |value: &str, position| !value.starts_with('[') || goal_arguments(pred).all(|(at, _)| at != position);
    let call = |args: &[&str]| format!("{name}({})", args.iter().map(|arg| format!("({arg})")).join(", "));
    let mut goals = Vec::new();
    for mut chosen in args.iter().map(|arg| [arg.as_str(), "_"]).multi_cartesian_product() {
        goals.push(call(&chosen));
        for position in 0..args.len() {
            let own = chosen[position];
            for value in values.iter().filter(|value| own != "_" && fits(value, position)) {
                chosen[position] = value;
                goals.push(call(&chosen));
            }
            chosen[position] = own;
        }
    }
    goals
}

/// Each goal has the same answers in the same order here and there, or ends in an error or never in both.
/// We may raise an error where there is no answer anyway, and refuse up to `refusals` goals in a hundred.
fn compare(goals: &[String], refusals: usize) {
    let rules = goals.iter().enumerate().map(|(at, goal)| format!("case{at}(X) :- outcome(({goal}), X).")).join("\n");
    let program = Program::from_text(&format!(":- set(proof_steps, 4000).\n{HARNESS}\n{rules}"));
    assert_eq!(program.problem().sources[0].document.syntax_error(), None);
    let interrupt = Interrupt::default();
    let mut cases = Vec::new();
    for (at, goal) in goals.iter().enumerate() {
        let query = Goal { name: Term::atom(&format!("case{at}")), args: vec![Pattern::Var(0)] };
        let ours = match program.prover(&interrupt).answers(&query, &[None], 1) {
            Ok(answers) => answers[0][0].to_string(),
            Err(Stuck::Unsupported(_) | Stuck::Error(_, Fault::Overflow | Fault::UnsupportedFunction)) => continue,
            // There are no constraints here.
            Err(Stuck::Instantiation(pred)) if pred == Pred::new("dif", 2) => continue,
            Err(Stuck::Instantiation(_) | Stuck::Error(..) | Stuck::Budget) => "error".into(),
            Err(stuck) => panic!("{goal}: {stuck}"),
        };
        cases.push(format!("case(({goal}), {ours})."));
    }
    assert!(100 * (goals.len() - cases.len()) <= refusals * goals.len(), "{} of {} ran", cases.len(), goals.len());
    let differences = super::swipl(&format!(
        r#"{HARNESS}
        % Loading a library on first use would count as inferences.
        :- forall(member(L, [aggregate, apply, backcomp, quintus, arithmetic, dif, error, lists, ordsets, pairs, sort, yall]), use_module(library(L))).
        {}
        theirs(Goal, Result) :-
            catch(call_with_inference_limit(outcome(Goal, All), 4000, End), Error, All = error),
            % Here, a predicate with no definition is false.
            \+ subsumes_term(error(existence_error(procedure, _), _), Error),
            (End == inference_limit_exceeded -> Result = error ; Result = All).
        main :- forall((case(Goal, Ours), theirs(Goal, Theirs), Ours \== Theirs, Ours-Theirs \== error-[]),
            format('~q: ours ~q, theirs ~q~n', [Goal, Ours, Theirs])).
        "#,
        cases.join("\n")
    ));
    assert!(differences.is_empty(), "{} of {} differ:\n{differences}", differences.lines().count(), cases.len());
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn builtins_agree_in_every_mode() {
    let values = terms(VALUES);
    let goals = statements(GOALS, |document, goal| {
        let (pred, _, args) = goal.as_call().unwrap();
        variations(pred, &args.iter().map(|arg| document.slice(arg.span)).collect_vec(), &values)
    });
    compare(&goals.concat().into_iter().unique().collect_vec(), 10);
}

#[test]
fn every_builtin_with_arguments_is_varied() {
    let varied = statements(GOALS, |_, goal| goal.as_call().unwrap().0);
    let is_covered_elsewhere = |pred: &Pred| {
        let names = ", ; | -> *-> ^ : >> call catch throw write writeq writeln print tab format";
        pred.arity == 0 || names.split(' ').contains(&pred.name.as_atom().unwrap())
    };
    let left = builtins().into_iter().filter(|pred| !varied.contains(pred) && !is_covered_elsewhere(pred));
    assert_eq!(left.collect_vec(), []);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn arithmetic_agrees_at_the_edges() {
    let listing =
        "main :- forall((current_arithmetic_function(F), functor(F, N, A), A < 3), format('~q ~w~n', [N, A])).";
    let numbers = terms(NUMBERS);
    let mut goals = Vec::new();
    for function in super::swipl(listing).lines() {
        let (name, arity) = function.split_once(' ').unwrap();
        for args in std::iter::repeat_n(&numbers, arity.parse().unwrap()).multi_cartesian_product() {
            let brackets = if args.is_empty() { String::new() } else { format!("({})", args.iter().join(", ")) };
            goals.push(format!("_ is {name}{brackets}"));
        }
    }
    for (left, right) in numbers.iter().cartesian_product(&numbers) {
        goals.extend(["<", "=<", "=:=", "=\\=", ">", ">="].map(|test| format!("{left} {test} {right}")));
        goals.push(format!("A is {left}, B is {right}, compare(_, A, B)"));
    }
    compare(&goals, 25);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn numbers_are_read_and_written_alike() {
    let mut goals = Vec::new();
    for text in terms(NUMERALS) {
        goals.push(format!("atom_number({text}, _)"));
        goals.push(format!("atom_string({text}, S), number_string(_, S)"));
        goals.push(format!("atom_codes({text}, C), number_codes(_, C)"));
        goals.push(format!("atom_codes({text}, C), name(_, C)"));
    }
    for number in terms(NUMBERS).into_iter().chain(terms("1.0e14. 1.0e15. 1.5e16. 1.0e-4. 1.0e-5. 0.1 + 0.2.")) {
        goals.push(format!("N is {number}, atom_string(N, _)"));
    }
    goals.push("upcase_atom('straße ǆ', _), downcase_atom('İΣΑΣ', _)".into());
    compare(&goals, 15);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn aggregates_agree_on_items_of_every_kind() {
    let lists = "[]. [1]. [1, 1.0]. [1.0, 1]. [2, 1, 2]. [1 + 1]. [1 + 2, 2]. [b, a]. [a, 1]. [1, a]. [f(b), f(a)]. [pi, e]. [\"b\", \"a\"]. [_].";
    let specs = ["count", "count(Y)", "sum(Y)", "max(Y)", "min(Y)", "max(Y, N)", "min(Y, N)", "bag(Y)", "set(Y)"];
    let mut goals = Vec::new();
    for (spec, list) in specs.into_iter().cartesian_product(terms(lists)) {
        goals.push(format!("aggregate_all({spec}, nth1(N, {list}, Y), _)"));
        goals.push(format!("aggregate({spec}, N^nth1(N, {list}, Y), _)"));
    }
    compare(&goals, 33);
}
