use super::*;
use crate::ide::fixture::Fixture;

const PROBLEM: &str = "\n%- data\n:- modeh(t(+person)). :- modeb(owns(+person, -pet)). :- modeb(kind(+pet, #kind)).
    person(eve). owns(ann, rex). owns('Bo', tib). kind(rex, dog). kind(tib, 3). pos(t(al)).";

fn complete(text: &str) -> (Fixture, Option<Completions>) {
    let fixture = Fixture::new(&format!(":- include(data).\n{text}{PROBLEM}"));
    let found = completions(&fixture.snapshot, fixture.offset, false);
    (fixture, found)
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(complete(text).1.iter().flat_map(|found| &found.items).map(|item| &item.label).join(" "), expected);
}

#[test]
fn constants_have_the_arguments_type() {
    check("neg(t($0", "eve al 'Bo' ann");
    check("neg(t(a$0)).", "al ann");
    check("kind(rex, $0", "3 dog");
    check("owns('B$0", "'Bo'");
}

#[test]
fn without_a_mode_the_arguments_own_constants_come_first() {
    check("lives(x, den).\nlives(y, d$0", "den dog");
}

#[test]
fn variables_of_another_type_are_left_out() {
    check("t(Who) :- owns(Who, Pet), kind($0, Later).", "Pet Later rex tib");
}

#[test]
fn a_body_takes_predicates_and_an_example_takes_targets_first() {
    check("t(A) :-\n    owns(A, _),\n    $0", "owns kind person t A");
    check("t(A) :- findall(B, $0", "owns kind person t A B");
    check("pos($0", "t owns kind person");
}

#[test]
fn a_line_after_a_missing_full_stop_starts_a_statement() {
    let labels = complete("t(A) :- person(A)\nne$0").1.unwrap().items.into_iter().map(|item| item.label).collect_vec();
    assert!(labels.contains(&"neg".into()) && labels.contains(&"modeb".into()));
}

#[test]
fn directives_take_types_settings_and_values() {
    check(":- modeb(likes(+person, -$0", "person pet kind");
    check(":- continuous($0).", "person pet kind");
    check(":- set(search, $0", "default classic");
    check(":- set($0", &SETTINGS.iter().map(|setting| setting.key).join(" "));
    check(":- mo$0", &DIRECTIVES.iter().map(|directive| directive.0).join(" "));
}

#[test]
fn comments_and_numbers_take_nothing() {
    check("% see ow$0", "");
    check("/* ow$0 */", "");
    check("kind(rex, 1$0", "");
}

#[test]
fn the_whole_word_is_replaced_and_brackets_are_added_once() {
    let (fixture, found) = complete("t(A) :- o$0wn(A, _).");
    let found = found.unwrap();
    assert_eq!((fixture.text(fixture.snapshot.place(found.span)).as_str(), &found.items[0].frame), ("own", &None));
    let named = complete("t(A) :- o$0").1.unwrap().items.into_iter().find(|item| item.label == "owns");
    assert_eq!(named.unwrap().frame, Some(("", "(${1:person}, ${2:pet})".into())));
}

#[test]
fn a_path_replaces_what_is_between_its_quotes() {
    let (fixture, found) = complete(":- include('a/$0b.pl').");
    assert_eq!(fixture.text(fixture.snapshot.place(found.unwrap().span)), "a/b.pl");
}

#[test]
fn typing_a_neck_opens_no_list() {
    let Fixture { snapshot, offset } = Fixture::new("p(a). t(A) :-$0");
    assert!(completions(&snapshot, offset, true).is_none());
}

#[test]
fn many_constants_give_a_partial_list() {
    let found = complete(&((0..5000).map(|n| format!("person(p{n}).\n")).join("") + "pos(t(p$0")).1.unwrap();
    assert_eq!((found.items.len(), found.is_partial), (MAX_CONSTANTS, true));
}
