use std::collections::BTreeSet;

use foil::data::Pred;
use foil::prove::builtins;

use super::holding;
use crate::sandbox::{FAMILY, Run, Sandbox};

#[test]
fn an_existing_file_is_replaced_only_when_asked() {
    let sandbox = holding(&[("p.foil", FAMILY), ("out.pl", "mine")]);
    sandbox.foil("convert p.foil --to prolog -o out.pl").gives(1, "--force");
    assert_eq!(sandbox.read("out.pl"), "mine");
    sandbox.foil("convert p.foil --to prolog -o out.pl --force").gives(0, "modes and settings");
    assert!(sandbox.read("out.pl").starts_with("daughter(A, B) :- "));
}

#[test]
fn converting_twice_changes_nothing_more() {
    let rules =
        ":- set(noise, 0).\n:- dynamic rich/1.\nkind(a, x).\nkind(X, y) :- \\+ rich(X), X \\== - .\nkind(b, \"z\").\n";
    let sandbox = holding(&[("p.foil", &format!("{FAMILY}:- include('more.pl').")), ("more.pl", rules)]);
    sandbox.foil("convert p.foil --to foil -o once.foil").gives(0, "");
    let once = sandbox.statements("once.foil");
    assert_eq!(BTreeSet::from_iter(&once), BTreeSet::from_iter(&sandbox.statements("p.foil")));
    assert!(
        once.join("\n").contains("kind(a, x).\nkind(X, y) :- \\+ rich(X), X \\== (-).\nkind(b, \"z\")."),
        "{once:#?}"
    );
}

#[test]
fn a_link_is_relative_to_the_new_file() {
    let sandbox = holding(&[("data/it's.csv", "size,ok\n1,yes\n2,no\n"), ("work/keep", "")]);
    sandbox.foil("convert data/it's.csv --target ok --to foil --link -o work/p.foil").gives(0, "");
    assert!(sandbox.read("work/p.foil").starts_with(":- table_file(it_s, '../data/it\\'s.csv', [target(ok)])."));
    sandbox.foil("check work/p.foil").gives(0, "0 errors");
}

#[test]
fn a_folder_in_no_format_says_what_is_expected() {
    holding(&[("p/notes.txt", "")]).foil("check p").gives(1, "a Popper folder");
    Sandbox::new(":- import(golem, 'p.foil').").foil("check p.foil").gives(1, "the formats are popper");
}

#[test]
#[ignore = "needs swipl"]
fn the_prolog_program_runs_by_itself() {
    let sandbox = Sandbox::new(
        "link('Å', b). link(b, 'Å'). length(b, 2).\nreach(X, Y) :- reach(X, Z), link(Z, Y).\nreach(X, Y) :- link(X, Y).\n\
         pos(near(b)). pos(good('Å')). neg(good(b)).\n\
         good(X) :- reach(X, X), link(X, Y), near(Y), length(Y, 2), \\+ banned(X).\nnear(b).\n",
    );
    sandbox.foil("convert p.foil --to prolog -o p.pl").gives(0, "");
    let goal = "forall(pos(Goal), Goal), forall(neg(Goal), \\+ Goal), write(right)";
    let output = sandbox.command("swipl").args(["-g", goal, "-t", "halt", "p.pl"]).output().expect("swipl is on PATH");
    assert_eq!((&output.stdout[..], String::from_utf8_lossy(&output.stderr).as_ref()), (&b"right"[..], ""));
}

#[test]
#[ignore = "needs swipl"]
fn the_prolog_program_calls_the_problems_own_built_ins() {
    let is_control = |name: &str| [",", ";", "|", "->", "*->", "\\+", ":"].contains(&name);
    let others = [("dynamic", 1), ("table", 1), ("rational", 1), ("open", 3), ("halt", 1), ("thread_self", 1)];
    let preds = builtins().into_iter().chain(others.map(|(name, arity)| Pred::new(name, arity)));
    let preds: Vec<Pred> = preds.filter(|pred| pred.arity > 0 && !is_control(pred.name.as_atom().unwrap())).collect();
    let mut faults = Vec::new();
    // `call/1` is also what the export calls the others through.
    let (alone, rest): (Vec<Pred>, Vec<Pred>) = preds.iter().partition(|&&pred| pred == Pred::new("call", 1));
    for group in [alone, rest] {
        let mut problem = String::from("pos(t(0, c)).\nt(none, X) :- absent(X).\n");
        for (number, pred) in group.iter().enumerate() {
            let goal = |first: &str| format!("{}({first}{})", pred.name, ", k".repeat(pred.arity - 1));
            let (fact, call) = (goal("c"), goal("X"));
            problem += &format!("{fact}.\nt({number}, X) :- item(X), {call}, \\+ (item(X), \\+ {call}).\n");
        }
        let sandbox = Sandbox::new(problem + "item(b). item(c).\n");
        sandbox.foil("convert p.foil --to prolog -o p.pl").gives(0, "");
        let goal = "system:(forall(user:t(N, X), format('~w ~w~n', [N, X])), halt)";
        let run = Run::from(sandbox.command("swipl").args(["-g", goal, "p.pl"]).output().expect("swipl is on PATH"));
        assert_eq!(run.err, "");
        assert_eq!(run.out.lines().filter(|line| line.ends_with('b')).count(), 0, "{run:?}");
        let is_found = |number: usize| run.out.lines().any(|line| line == format!("{number} c"));
        faults.extend((0..group.len()).filter(|&number| !is_found(number)).map(|number| group[number].to_string()));
    }
    assert!(faults.is_empty(), "{faults:?}");
}
