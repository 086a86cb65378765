//! Lenses, hints and commands, as the editor sees them.

use serde_json::{Value, json};

use crate::client::Client;
use crate::problems::{DAUGHTER, FAMILY};

const FILE: &str = "a.foil";

fn with_rule(rule: &str) -> Client {
    let mut client = Client::start();
    client.open(FILE, &format!("{FAMILY}{rule}"));
    client
}

fn click(client: &mut Client, title: &str) -> Value {
    let lens = client.lenses(FILE).into_iter().find(|lens| lens["title"] == title).unwrap();
    client.request("workspace/executeCommand", lens)
}

#[test]
fn a_lens_lists_its_examples_or_says_that_there_are_none() {
    let mut client = with_rule("daughter(A, _) :- female(A).");
    let list = click(&mut client, "1/3 negative");
    assert_eq!(list["position"], client.at(FILE, "daughter(A")["position"]);
    assert_eq!(list["locations"].as_array().unwrap().len(), 1);
    assert_eq!(list["locations"][0]["range"]["start"], client.at(FILE, "neg(daughter(eve")["position"]);

    client.act(FILE, "daughter(A", "List this rule's missed");
    assert_eq!(client.message(), "There are no missed positives.");
    click(&mut client, "Evaluate");
    assert_eq!(client.message(), "daughter/2: 2/2 positive, 1/3 negative, accuracy 80%, MCC 0.67.");
}

#[test]
fn hints_follow_each_literal() {
    let mut client = with_rule(DAUGHTER);
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints =
        client.request("textDocument/inlayHint", json!({"textDocument": {"uri": client.uri(FILE)}, "range": range}));
    assert_eq!([&hints[0]["label"], &hints[1]["label"]], ["2+ 1−", "2+ 0−"]);
    assert_eq!(hints[0]["position"], client.at(FILE, ", parent(B, A)")["position"]);
}

#[test]
fn foil_can_be_run_by_hand() {
    let mut client = with_rule("daughter(A, B) :- ");
    for after in [", ", "."] {
        let end = client.text(FILE).len();
        let params = json!({"textDocument": {"uri": client.uri(FILE)}, "position": client.position(FILE, end)});
        let best = client.request("textDocument/completion", params)["items"][0]["textEdit"]["newText"].take();
        client.edit(FILE, end..end, &format!("{}{after}", best.as_str().unwrap()));
    }
    assert_eq!(client.text(FILE), format!("{FAMILY}{DAUGHTER}"));
}

#[test]
fn a_rule_is_refined_in_one_edit_and_a_stale_one_is_reported() {
    let mut client = with_rule("daughter(A, B) :- female(A).");
    client.act(FILE, "daughter(A", "Specialise");
    client.accept_edit();
    assert_eq!(client.message(), "The rule now covers 2/2 positive, 0/3 negative.");
    assert_eq!(client.text(FILE), format!("{FAMILY}{DAUGHTER}"));

    client.act(FILE, "daughter(A", "Generalise");
    let request = client.next_edit();
    client.edit(FILE, 0..0, "\n");
    let applied = client.apply(&request["params"]["edit"]);
    client.reply_to_edit(&request, applied);
    assert!(client.message().contains("Try again"));
}

#[test]
fn only_the_kinds_of_action_asked_for_are_offered() {
    let mut client = with_rule("Big(a).");
    let at = client.at(FILE, "Big")["position"].take();
    let context = json!({"diagnostics": [], "only": ["quickfix"]});
    let params =
        json!({"textDocument": {"uri": client.uri(FILE)}, "range": {"start": at, "end": at}, "context": context});
    let actions = client.request("textDocument/codeAction", params);
    assert_eq!(Vec::from_iter(actions.as_array().unwrap().iter().map(|action| &action["title"])), ["Change to `big`"]);
}

#[test]
fn a_name_cannot_become_a_link_in_a_message() {
    let mut client = Client::start();
    client.open(FILE, "p(a). pos('[x](command:y)'(a)). neg('[x](command:y)'(b)).");
    let message = client.learn(FILE);
    assert!(message.contains("[x] (command:y)"), "{message}");
}

#[test]
fn a_table_becomes_a_problem_that_learns() {
    let mut client = Client::start();
    client.write("fruit.csv", &format!("colour,ripe\n{}", "red,yes\ngreen,no\n".repeat(5)));
    let table = client.uri("fruit.csv");
    assert!(client.command("foil.importTargets", json!({"uri": table})).as_array().unwrap().contains(&json!("ripe")));
    let new = client.command("foil.import", json!({"uri": table, "target": "ripe"}));
    assert_eq!(new["uri"], client.uri("fruit.foil"));
    assert!(!client.path("fruit.foil").exists());
    client.open("fruit.foil", new["text"].as_str().unwrap());
    let message = client.learn("fruit.foil");
    assert!(message.contains(" positive, 0/"), "{message}");
}

fn titles(client: &mut Client) -> Vec<String> {
    client.lenses(FILE).iter().map(|lens| lens["title"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_rule_among_many_classes_is_counted_on_its_rows() {
    let rows: String = (0..100_000).map(|row| format!("pos(k(r{row}, c{})).\n", row % 1000)).collect();
    let mut client = Client::start();
    client.open(FILE, &format!(":- modeh(k(+row, #class)).\nk(_, c7).\n{rows}"));
    assert!(titles(&mut client).ends_with(&["100/100000 right".into(), "99900 wrong".into()]));
}

#[test]
fn hints_of_an_ordered_rule_count_the_rows_that_reach_it() {
    let mut client = Client::start();
    client.open(
        FILE,
        ":- modeh(k(+row, #class)). p(1). q(1). q(2). q(3). pos(k(1, a)). pos(k(2, b)). pos(k(3, a)). pos(k(4, a)).
        k(X, a) :- p(X).
        k(X, K) :- q(X), !, K = b.",
    );
    let range = json!({"start": {"line": 2, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints =
        client.request("textDocument/inlayHint", json!({"textDocument": {"uri": client.uri(FILE)}, "range": range}));
    assert_eq!(hints[0]["label"], "1+ 1−");
    let wrong = click(&mut client, "1 wrong");
    assert_eq!(wrong["locations"][0]["range"]["start"], client.at(FILE, "pos(k(3")["position"]);
}

#[test]
fn a_lens_says_when_the_time_limit_stopped_its_count() {
    let mut client =
        with_rule(":- set(proof_steps, 1000000000000). :- set(time_limit, 0.01).\ndaughter(_, _) :- repeat, fail.");
    assert_eq!(titles(&mut client).last().unwrap(), "not counted within the time limit");
}
