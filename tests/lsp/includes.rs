//! Files that are part of one problem or of several.

use serde_json::json;

use crate::client::Client;

const FACTS: &str = "red(plum). pos(ripe(plum)). neg(ripe(lime)).\n";
const PART: &str = "one/data/raw/facts.pl";

fn main_including(path: &str) -> String {
    format!(":- modeh(ripe(+fruit)). :- modeb(red(+fruit)).\n:- include('{path}').\nripe(A) :- red(A).\n")
}

/// Only the part is open.
fn with_part(mut client: Client, others: &[(&str, &str)]) -> Client {
    client.write("one/main.foil", &main_including("data/raw/facts.pl"));
    client.write(PART, FACTS);
    for (name, text) in others {
        client.write(name, text);
    }
    client.open(PART, FACTS);
    client
}

#[test]
fn a_part_far_below_its_closed_problem_belongs_to_it_and_says_so() {
    let mut without_workspace = Client::spawn();
    without_workspace.initialize(json!({"capabilities": {"window": {"showDocument": {"support": true}}}}));
    let mut client = with_part(without_workspace, &[]);
    assert!(client.hover(PART, "ripe(plum)").contains("red(plum)"));
    let lens = client.lenses(PART).pop().unwrap();
    assert_eq!(lens["title"], "Part of ../../main.foil");
    client.request("workspace/executeCommand", lens);
    let shown = client.wait(|message| message["method"] == "window/showDocument");
    assert_eq!(shown["params"]["uri"], client.uri("one/main.foil"));
}

#[test]
fn a_rename_reaches_every_problem_that_shares_a_changed_file() {
    let through_rules = main_including("rules.pl");
    let through_more = main_including("../two/more.pl");
    let unrelated = format!("{}{FACTS}", main_including("none.pl"));
    let others = [
        ("two/main.foil", &*through_rules),
        ("two/rules.pl", ":- include('../one/data/raw/facts.pl'). :- include('more.pl').\n"),
        ("two/more.pl", "red(cherry).\n"),
        ("three/main.foil", &through_more),
        ("unrelated.foil", &unrelated),
        (".history/main.foil", &main_including("../one/data/raw/facts.pl")),
    ];
    let mut client = with_part(Client::start(), &others);
    assert_eq!(client.lenses(PART).pop().unwrap()["title"], "Part of ../../main.foil (and of 1 other problem)");
    let edit = client.rename(PART, "red", "crimson")["result"].take();
    assert!(client.apply(&edit));
    let changed = [PART, "one/main.foil", "two/main.foil", "two/more.pl", "three/main.foil"];
    assert_eq!(edit["documentChanges"].as_array().unwrap().len(), changed.len());
    for name in changed {
        let before = std::fs::read_to_string(client.path(name)).unwrap();
        assert_eq!(client.text(name), before.replace("red", "crimson"));
    }
}

#[test]
fn a_rename_that_would_break_another_problem_is_refused() {
    let other = format!("{}crimson(rose).\n", main_including("one/data/raw/facts.pl"));
    let mut client = with_part(Client::start(), &[]);
    client.hover(PART, "red");
    client.write("later.foil", &other);
    let refusal = client.rename(PART, "red", "crimson")["error"]["message"].take();
    let expected = "later.foil shares a file with this problem, and there `crimson` is already used, at later.foil:4";
    assert!(refusal.as_str().unwrap().ends_with(expected), "{refusal}");
}

#[test]
fn a_folder_that_joins_the_workspace_is_searched() {
    let mut client = Client::spawn();
    client.initialize(json!({"capabilities": {}}));
    client.write("problems/main.foil", &main_including("../data/facts.pl"));
    client.write("data/facts.pl", FACTS);
    client.write("data/script.pl", "print 1;");
    let uris = json!({"uris": [client.uri("data/script.pl"), client.uri("data/facts.pl")]});
    assert_eq!(client.request("foil/included", uris.clone()), json!([]));
    let added = json!([{"uri": client.uri("problems"), "name": "problems"}]);
    client.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": added, "removed": []}}));
    assert_eq!(client.request("foil/included", uris), json!([client.uri("data/facts.pl")]));
}

#[test]
fn an_imported_file_is_not_edited_at_the_offsets_of_the_disk() {
    let mut client = Client::start();
    client.write("task/bias.pl", "head_pred(ripe, 1). body_pred(red, 1).");
    client.write("task/bk.pl", "red(plum).");
    client.write("task/exs.pl", "pos(ripe(plum)). neg(ripe(lime)).");
    client.open("main.foil", ":- import(popper, 'task').\nripe(plum).\n");
    client.open("task/bk.pl", "% new\nred(plum).");
    let refusal = client.rename("main.foil", "plum", "damson");
    assert!(refusal["error"]["message"].as_str().is_some_and(|why| why.contains("bk.pl")), "{refusal}");
}
