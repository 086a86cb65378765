use expect_test::{Expect, expect};

use super::*;
use crate::ide::fixture::Fixture;

const BODY: &str = "% 2 rules\nt(A) :- p(A).\nt(A) :- q(A, _).\n";

fn write(text: &str, body: &str) -> String {
    write_for(Pred::new("t", 1), text, body)
}

fn write_for(target: Pred, text: &str, body: &str) -> String {
    let fixture = Fixture::new(text);
    let problem = fixture.snapshot.problem();
    let draft = Draft::new(target, problem.data_fingerprint(), body);
    fixture.edited(&edits(problem, fixture.snapshot.file, &[draft]))
}

fn without_fingerprints(text: &str) -> String {
    text.split_inclusive('\n')
        .map(|line| line.split_once(" data:").map_or(line.into(), |(start, _)| format!("{start}\n")))
        .collect()
}

/// Writes `BODY`, lets the user replace `old` with `new`, and writes another theory.
fn check_rewrite(old: &str, new: &str, expected: Expect) {
    let edited = write("pos(t(a)).\n", BODY).replacen(old, new, 1);
    expected.assert_eq(&without_fingerprints(&write(&edited, "t(A) :- r(A).")));
}

#[test]
fn writing_twice_equals_writing_once() {
    for text in
        ["pos(t(a)).", "pos(t(a)).\r\n", "pos(t(a)).\n\n", "pos(t(a)).\n/* open", "pos(t(a)). % note", "pos(t(a)). q("]
    {
        let once = write(text, BODY);
        assert_eq!(write(&once, BODY), once);
        assert_eq!(Problem::from_text(&once).blocks.iter().filter(|block| block.is_intact).count(), 1, "{once}");
        assert_eq!(once.matches('\r').count(), if text.contains('\r') { once.matches('\n').count() } else { 0 });
    }
}

#[test]
fn a_stored_block_stays_readable() {
    let stored = "\
:- modeh(t(+x)). :- modeb(p(+x)). :- set(noise, 0).
p(a). q(A, b) :- p(A). pos(t(a)). neg(t(b)).
% foil:begin t/1 data:LZ3sl wrote:pp2ShSmgd0G4pld
% 2 rules
t(A) :- p(A).
t('é').
% foil:end
";
    let problem = Problem::from_text(stored);
    assert!(problem.blocks[0].is_intact);
    assert_eq!(problem.blocks[0].data, Some(problem.data_fingerprint()));
    assert_eq!(problem.rules(Pred::new("t", 1)).iter().map(|rule| rule.learned).collect_vec(), [true, true]);
}

#[test]
fn layout_is_not_a_change() {
    check_rewrite(
        "% 2 rules\nt(A) :- p(A).\n",
        "  %  2 rules \n\nt( A ):-\n    p(A). ",
        expect![[r#"
        pos(t(a)).

        % foil:begin t/1
        t(A) :- r(A).
        % foil:end
    "#]],
    );
}

#[test]
fn a_changed_rule_moves_above_the_block() {
    check_rewrite(
        "p(A).",
        "p(A),\n    s(A).  % mine",
        expect![[r#"
        pos(t(a)).

        t(A) :- p(A),
            s(A).  % mine
        % foil:begin t/1
        t(A) :- r(A).
        % foil:end
    "#]],
    );
}

#[test]
fn a_copied_rule_is_the_users() {
    check_rewrite(
        "t(A) :- p(A).\n",
        "t(A) :- p(A).\nt(A) :- p(A).\n",
        expect![[r#"
        pos(t(a)).

        t(A) :- p(A).
        % foil:begin t/1
        t(A) :- r(A).
        % foil:end
    "#]],
    );
}

#[test]
fn words_on_a_marker_become_a_comment() {
    check_rewrite(
        "% foil:end",
        "% foil:end of story",
        expect![[r#"
        pos(t(a)).

        %% of story
        % foil:begin t/1
        t(A) :- r(A).
        % foil:end
    "#]],
    );
}

#[test]
fn a_block_without_its_end_stops_at_the_users_text() {
    check_rewrite(
        "\n% foil:end",
        " p(b).\nq(b, c).",
        expect![[r#"
        pos(t(a)).

        % foil:begin t/1
        t(A) :- r(A).
        % foil:end
         p(b).
        q(b, c).
    "#]],
    );
}

#[test]
fn a_block_without_fingerprints_is_all_the_users() {
    let text = write("pos(t(a)).\n% foil:begin t/1\nt(A) :- p(A).\n% foil:end\n", "t(A) :- r(A).");
    expect![[r#"
        pos(t(a)).
        t(A) :- p(A).
        % foil:begin t/1
        t(A) :- r(A).
        % foil:end
    "#]]
    .assert_eq(&without_fingerprints(&text));
}

#[test]
fn a_new_block_goes_above_what_is_being_typed() {
    expect![[r#"
        pos(t(a)).
        % foil:begin t/1
        t(_).
        % foil:end

        pos(t("#]]
    .assert_eq(&without_fingerprints(&write("pos(t(a)).\npos(t(", "t(_).")));
}

#[test]
fn a_block_is_replaced_in_the_file_that_holds_it() {
    let files =
        format!("%- main.foil\n:- include('rules.foil').\npos(t(a)).\n%- rules.foil\n{}", write("", BODY).trim_start());
    expect![[r#"
        %- main.foil
        :- include('rules.foil').
        pos(t(a)).
        %- rules.foil
        % foil:begin t/1
        t(_).
        % foil:end
    "#]]
    .assert_eq(&without_fingerprints(&write(&files, "t(_).")));
}

#[test]
fn only_what_learning_reads_changes_the_data_fingerprint() {
    let fingerprint = |more: &str| Problem::from_text(&format!("p(a). pos(t(a)). {more}")).data_fingerprint();
    for same in ["% note", "t(A) :- p(A).", "t(b).", "test_pos(t(c)).", ":- table p/1."] {
        assert_eq!(fingerprint(same), fingerprint(""), "{same}");
    }
    for other in ["p(b).", "neg(t(b)).", "q(A) :- p(A).", ":- modeb(p(+x)).", ":- set(noise, 0)."] {
        assert_ne!(fingerprint(other), fingerprint(""), "{other}");
    }
}

#[test]
fn random_typing_in_a_block_is_never_lost() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let mut text = write("pos(t(a)).\n", BODY);
        for _ in 0..rng.usize(1..4) {
            let typed =
                rng.choice(["z", " ", "\n", "'", "/**/", "/*", "% ", "p(z).", ".", "(", "\n% foil:end\n"]).unwrap();
            text.insert_str(rng.usize(0..=text.len()), typed);
            text.insert(rng.usize(0..=text.len()), '~');
        }
        let written = write(&text, "t(_).");
        assert_eq!(written.matches('~').count(), text.matches('~').count(), "{text}\n----\n{written}");
    }
}

/// The server resends a block until it sees it, so one that hid in the text would be written without end.
#[test]
fn a_block_can_be_seen_in_any_text_that_it_is_written_into() {
    let pieces =
        ["p(a)", ".", " ", "\n", "'", "\\", "/*", "*/", "%", "(", ":-", "0'", "% foil:end", "% foil:begin t/1"];
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..3000 {
        let text: String = (0..rng.usize(0..9)).map(|_| rng.choice(pieces).unwrap()).collect();
        let draft = Draft::new(Pred::new("t", 1), Problem::from_text(&text).data_fingerprint(), "t(_).");
        let written = write(&text, "t(_).");
        assert!(draft.is_in(&Document::parse(written.as_str().into())), "{text:?} became {written:?}");
    }
}

#[test]
fn a_new_block_does_not_split_a_line() {
    assert!(write("p(a).\n  p(b,\nc). p(d). p(", BODY).ends_with("% foil:end\n\n  p(b,\nc). p(d). p("));
}

#[test]
fn order_changes_the_data_fingerprint_only_where_a_rule_could_tell() {
    let is_noticed = |first: &str, second: &str, rest: &str| {
        let fingerprint = |text: String| Problem::from_text(&text).data_fingerprint();
        fingerprint(format!("{first} {second} {rest}")) != fingerprint(format!("{second} {first} {rest}"))
    };
    assert!(is_noticed("g(X, hi) :- v(X), !.", "g(_, lo).", ""));
    assert!(is_noticed("g(X, hi) :- v(X), !.", "g(a, lo).", ""));
    assert!(is_noticed("v(a).", "v(b).", "w(X) :- v(X). first(X) :- once(w(X))."));
    assert!(is_noticed("w(X) :- v(X).", "w(X) :- u(X).", "all(L) :- findall(X, w(X), L)."));
    assert!(is_noticed("v(a).", "v(b).", "first(G) :- (G -> true). f(X) :- first(v(X))."));
    assert!(!is_noticed("w(X) :- v(X).", "w(X) :- \\+ u(X).", "v(a). v(b)."));
    assert!(!is_noticed("v(a).", "v(b).", "n(N) :- aggregate_all(count, v(_), N)."));
    assert!(!is_noticed("v(a).", "u(b).", "first(X) :- v(X), u(X), !."));
}

#[test]
fn a_note_follows_its_rule_into_the_new_block_or_names_it() {
    let noted = write("pos(t(a)).\n", BODY).replace("p(A).", "p(A).  % sure").replace("_).", "_). /* odd */ % very");
    let again = write(&noted, "t(A) :- r(A).\nt(A) :- p(A).");
    expect![[r#"
        pos(t(a)).

        % No longer learned: t(A) :- q(A, _). /* odd */ % very
        % foil:begin t/1
        t(A) :- r(A).
        t(A) :- p(A).  % sure
        % foil:end
    "#]]
    .assert_eq(&without_fingerprints(&again));
    assert_eq!(write(&again, "t(A) :- r(A).\nt(A) :- p(A)."), again);
}

#[test]
fn a_helper_is_the_learners_until_a_rule_of_the_users_calls_it() {
    let body = ":- table h/1.\nh(A) :- p(A), g(A).\ng(A) :- q(A).\nother(A) :- r(A).\nt(A) :- h(A), other(A).";
    let written = write("pos(t(a)).\n", body);
    let problem = Problem::from_text(&written);
    assert!(problem.all_rules().all(|rule| rule.learned));
    assert!(!problem.blocks[0].is_stale(problem.data_fingerprint()));
    expect![[r#"
        pos(t(a)).

        :- table h/1.
        h(A) :- p(A), g(A).
        g(A) :- q(A).
        t(A) :- h(A).
        % foil:begin t/1
        t(_).
        % foil:end
    "#]]
    .assert_eq(&without_fingerprints(&write(&written.replace(", other(A).", "."), "t(_).")));
}

const CLASSES: &str = ":- modeh(k(+item, #kind)).\n";
const LIST: &str = "k(A, B) :- p(A), !, B = one.\nk(A, B) :- q(A), !, B = two.\nk(_, three).";

fn write_list(text: &str, body: &str) -> String {
    write_for(Pred::new("k", 2), text, body)
}

/// Checks the text after the modes, and that writing the same list again changes nothing.
fn check_list(text: &str, expected: Expect) {
    let body = "k(A, B) :- r(A), !, B = four.";
    let written = write_list(text, body);
    expected.assert_eq(without_fingerprints(&written).trim_start_matches(CLASSES).trim_start());
    assert_eq!(write_list(&written, body), written);
}

#[test]
fn an_edited_default_goes_below_the_block() {
    let edited = write_list(CLASSES, LIST).replace("k(_, three).", "% the rest\nk(_Item, three). % sure");
    check_list(
        &edited,
        expect![[r#"
        % foil:begin k/2
        k(A, B) :- r(A), !, B = four.
        % foil:end
        % the rest
        k(_Item, three). % sure
    "#]],
    );
}

#[test]
fn an_edited_rule_of_a_list_takes_those_before_it_along() {
    check_list(
        &write_list(CLASSES, LIST).replace("q(A), !", "q(A), s(A), !"),
        expect![[r#"
        k(A, B) :- p(A), !, B = one.
        k(A, B) :- q(A), s(A), !, B = two.
        % foil:begin k/2
        k(A, B) :- r(A), !, B = four.
        % foil:end
    "#]],
    );
}

#[test]
fn a_new_block_goes_above_a_default_with_or_without_modes() {
    check_list(
        "pos(k(a, one)).\n% the rest\nk(_, three).\np(a).\n",
        expect![[r#"
        pos(k(a, one)).
        % foil:begin k/2
        k(A, B) :- r(A), !, B = four.
        % foil:end
        % the rest
        k(_, three).
        p(a).
    "#]],
    );
    check_list(
        &format!("{CLASSES}p(a).\nk(_, three)."),
        expect![[r#"
        p(a).
        % foil:begin k/2
        k(A, B) :- r(A), !, B = four.
        % foil:end
        k(_, three)."#]],
    );
}

#[test]
fn the_block_comes_after_the_users_rules_and_before_their_default() {
    let block = write_list(CLASSES, LIST).replace(CLASSES, "");
    check_list(
        &format!("{CLASSES}k(_, five). % mine{block}k(X, six) :- s(X).\n"),
        expect![[r#"
        k(X, six) :- s(X).

        % foil:begin k/2
        k(A, B) :- r(A), !, B = four.
        % foil:end
        k(_, five). % mine
    "#]],
    );
}
