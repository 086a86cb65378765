use std::collections::BTreeSet;

use super::holding;
use crate::sandbox::{FAMILY, Sandbox};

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
