use expect_test::expect;

use crate::sandbox::{FAMILY, Sandbox};

#[test]
fn a_clean_problem_prints_nothing() {
    let run = Sandbox::new(FAMILY).foil("check p.foil");
    assert_eq!(run.gives(0, "0 errors, 0 warnings").out, "");
}

#[test]
fn shows_the_excerpt_the_other_place_and_the_fix() {
    let sandbox = Sandbox::new(":- modeb(pipes(+tank, -tank)).\n:- include('data/pipes.pl').\n");
    sandbox.write("data/pipes.pl", "pipe(t1, t2)\npipe(t2, t3).\n");
    expect![[r#"
        warning[undefined-predicate]: `pipes/2` is not defined; did you mean `pipe/2`?
         --> p.foil:1:10
          |
        1 | :- modeb(pipes(+tank, -tank)).
          |          ^^^^^
          |
         ::: data/pipes.pl:1:1
          |
        1 | pipe(t1, t2)
          | ------------ a similar name is defined here
          |
          = fix: Change to `pipe`
          = fix: Add `dynamic(pipes/2)`

        error[missing-full-stop]: this statement needs a full stop at its end
         --> data/pipes.pl:1:12
          |
        1 | pipe(t1, t2)
          |            ^
          |
          = fix: Insert `.`

    "#]]
    .assert_eq(&sandbox.foil("check p.foil").gives(1, "1 error, 1 warning").out.replace('\\', "/"));
}

#[test]
fn json_counts_columns_in_characters() {
    let found = Sandbox::new("p('é😀', Ann).\r\n").diagnostic("variable-in-fact");
    assert_eq!([&found["line"], &found["column"], &found["end_column"]], [1, 9, 12]);
    assert_eq!([&found["severity"], &found["file"]], ["warning", "p.foil"]);
}

#[test]
fn a_file_that_cannot_be_read_does_not_hide_the_others() {
    Sandbox::new("p(a").foil("check gone.foil p.foil").gives(1, "cannot read gone.foil").gives(1, "unclosed-bracket");
}

#[test]
fn a_circular_include_is_marked_where_it_closes() {
    let sandbox = Sandbox::new(":- include('a.pl').\n:- include('b.pl').\n");
    sandbox.write("a.pl", ":- include('b.pl').\n");
    sandbox.write("b.pl", "p(a).\n:- include('./p.foil').\n");
    assert_eq!(sandbox.codes(), ["circular-include"]);
    assert_eq!(sandbox.diagnostic("circular-include")["file"], "b.pl");
}

#[test]
fn an_include_without_its_extension_gets_it() {
    let sandbox = Sandbox::new(":- include(facts).\n");
    sandbox.write("facts.pl", "p(a).\n");
    sandbox.fix(&sandbox.diagnostic("unreadable-file"));
    assert_eq!(sandbox.read("p.foil"), ":- include('facts.pl').\n");
}

#[test]
fn control_characters_in_a_file_do_not_reach_the_terminal() {
    let run = Sandbox::new("p(a\x1b[2J).\n:- include('\x1b[2J').\n").foil("check p.foil");
    assert!(!run.gives(1, "stray-character").out.contains('\x1b'));
}
