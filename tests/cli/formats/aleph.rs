use super::holding;

const MODES: &str = "\
:- modeh(1, ripe(+fruit)).
:- modeb(1, soft(+fruit)).
:- modeb(*, red(+fruit)).
:- determination(ripe/1, red/1).
";
const FACTS: &str = "red(f1). red(f2). soft(f1). soft(f2).\n";
const POSITIVES: &str = "ripe(f1).\nripe(f2).\n";
const NEGATIVES: &str = "ripe(f3).\nripe(f4).\n";

#[test]
fn three_files_with_consults_and_determinations() {
    let background = ":- [modes, 'data/facts'].\n:- use_module(library(lists)).\n";
    let files =
        [("p.b", background), ("modes.pl", MODES), ("data/facts.pl", FACTS), ("p.f", POSITIVES), ("p.n", NEGATIVES)];
    let sandbox = holding(&files);
    sandbox.learns("p.b", &["ripe(A) :- red(A)."]);
    sandbox.foil("check p.b").gives(0, "no determination allows them: `soft/1`").gives(0, "modes.pl:2:4");
    assert_eq!(sandbox.statements("p.f"), sandbox.statements("p.b"));
}

#[test]
fn one_file_with_sections() {
    let text = format!(
        ":- use_module(library(aleph)).\n:- aleph.\n{MODES}:- begin_bg.\n{FACTS}:- end_bg.\n\
         :- begin_in_pos.\n{POSITIVES}:- end_in_pos.\n:- begin_in_neg.\n{NEGATIVES}:- end_in_neg.\nsoft(f9).\n"
    );
    let sandbox = holding(&[("p.pl", &text)]);
    sandbox.stands_for("p.pl", &["pos(ripe(f2)).", "neg(ripe(f3)).", "soft(f9)."], &["aleph", "begin"]);
    sandbox.learns("p.pl", &["ripe(A) :- red(A)."]);
    let with_carriage_returns = format!("% Fruit\n{text}").replace('\n', "\r");
    holding(&[("p.pl", &with_carriage_returns)]).learns("p.pl", &["ripe(A) :- red(A)."]);
}

#[test]
fn shared_settings_carry_over_and_the_others_are_named_once() {
    let settings = ":- set(i, 3), set(clauselength, 5), set(minacc, 0.7), set(noise, 2), set(minpos, 2).\n\
        :- set(nodes, 10), set(search, bf), set(nodes, 20), set(test_neg, 'held.n').\nprune((_ :- _)).\n";
    let sandbox = holding(&[("p.b", &format!("{settings}{MODES}{FACTS}")), ("p.f", POSITIVES), ("held.n", NEGATIVES)]);
    let present = ["max_depth, 3", "max_body, 4", "min_precision, 0.7", "noise, 2", "min_positives, 2"];
    let present = present.map(|setting| format!(":- set({setting})."));
    sandbox.stands_for("p.b", &present.each_ref().map(String::as_str), &["nodes", "prune"]);
    sandbox.stands_for("p.b", &["test_neg(ripe(f3))."], &[]);
    let run = sandbox.foil("check p.b");
    run.gives(0, "no counterpart: `nodes` and `search`").gives(0, "`prune/1`");
    assert_eq!(run.out.matches("no counterpart").count(), 1);
}

#[test]
fn the_dependent_argument_is_a_class() {
    let background = ":- set(dependent, 2).\n:- modeh(bin(+item, -kind)).\n:- modeb(not(glass(+item))).\nglass(i1).\n";
    let sandbox = holding(&[("p.b", background), ("p.f", "bin(i1, green). bin(i2, blue).")]);
    sandbox.stands_for("p.b", &[":- modeh(bin(+item, #kind)).", ":- modeb(glass(+item))."], &[]);
}

#[test]
fn a_comparison_with_a_constant_means_thresholds() {
    let background = ":- modeh(1, heavy(+box)).\n:- modeb(1, kg(+box, -mass)).\n:- modeb(1, at_least(+mass, #mass)).\n\
        :- lazy_evaluate(at_least/2).\nat_least(X, Y) :- number(X), number(Y), !, X >= Y.\nat_least(X, X).\n\
        kg(a, 90). kg(b, 70). kg(c, 20). kg(d, 30).\n";
    let sandbox = holding(&[("p.b", background), ("p.f", "heavy(a). heavy(b)."), ("p.n", "heavy(c). heavy(d).")]);
    sandbox.stands_for("p.b", &[":- continuous(mass)."], &["modeb(at_least"]);
    sandbox.foil("learn p.b").gives(0, "heavy(A) :- kg(A, B), B >");
}

#[test]
fn mode_declares_both_a_head_and_a_body() {
    let background = ":- mode(*, has(+any, +list)).\n:- mode(1, ((+list) = ([-any|-list]))).\n\
        :- determination(has/2, has/2).\n:- determination(has/2, '='/2).\n";
    let present = [":- modeh(has(+any, +list)).", ":- modeb(has(+any, +list)).", ":- modeb(+list = [-any|-list])."];
    holding(&[("p.b", background), ("p.f", "has(1, [1]).")]).stands_for("p.b", &present, &["modeh(+list"]);
}

#[test]
fn mistakes_point_into_the_file_that_has_them() {
    let sandbox = holding(&[
        ("p.b", &format!(":- [gone, p].\n{MODES}{FACTS}")),
        ("p.f", "ripe(f1).\nripe(F2).\n"),
        ("p.n", "ripe(f3.\n"),
    ]);
    sandbox.foil("check p.b").gives(1, "cannot consult gone").gives(1, "p.f:2:6").gives(1, "p.n:1:");
}
