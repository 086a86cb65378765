//! Keeping in step with the editor, and pushing what is wrong.

use serde_json::json;

use crate::client::Client;
use crate::problems::{DAUGHTER, FAMILY};

#[test]
fn every_version_gets_a_push_and_a_fix_clears_the_mark() {
    let mut client = Client::start();
    client.open("a.foil", &FAMILY.replace("female(eve).", "female(eve)"));
    assert_eq!(client.diagnostics("a.foil")[0]["code"], "missing-full-stop");
    client.act("a.foil", ")\nparent", "Insert `.`");
    assert_eq!(client.text("a.foil"), FAMILY);
    assert!(client.diagnostics("a.foil").is_empty());
    client.edit("a.foil", 0..0, "\n");
    assert!(client.diagnostics("a.foil").is_empty());
}

#[test]
fn a_burst_of_edits_applies_in_order() {
    let mut client = Client::start();
    client.open("a.foil", "");
    for (at, letter) in format!("{FAMILY}{DAUGHTER}").char_indices() {
        client.edit("a.foil", at..at, &letter.to_string());
        client.ask("textDocument/codeLens", client.document("a.foil"));
    }
    assert!(client.diagnostics("a.foil").is_empty());
    assert!(client.hover("a.foil", DAUGHTER).contains("2/2 positive"));
}

#[test]
fn columns_follow_the_agreed_encoding() {
    for (offered, agreed, column) in [(json!(["utf-8", "utf-16"]), "utf-8", 11), (json!(null), "utf-16", 9)] {
        let mut client = Client::spawn();
        let result = client.initialize(json!({"capabilities": {"general": {"positionEncodings": offered}}}));
        assert_eq!(result["capabilities"]["positionEncoding"], agreed);
        client.open("a.foil", "q(a).\r\np('𝒳'). Big(a).\r\n");
        let start = json!({"line": 1, "character": column});
        assert_eq!(client.diagnostic("a.foil", "capital-name")["range"]["start"], start);

        let change = json!({"range": {"start": start, "end": {"line": 1, "character": column + 1}}, "text": "b"});
        let document = json!({"uri": client.uri("a.foil"), "version": 2});
        client.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        assert_eq!(client.wait(|message| message["params"]["version"] == 2)["params"]["diagnostics"], json!([]));
    }
}

#[test]
fn closing_clears_the_marks_and_opening_brings_them_back() {
    let mut client = Client::start();
    client.open("a.foil", "Big(a).");
    client.diagnostic("a.foil", "capital-name");
    client.close("a.foil");
    client.open("a.foil", "Big(a).");
    client.diagnostic("a.foil", "capital-name");
    client.close("a.foil");
    assert!(client.diagnostics("a.foil").is_empty());
}

#[test]
fn an_included_file_is_followed_on_disk_and_in_its_buffer() {
    let mut client = Client::start_with(json!({"workspace": {"codeLens": {"refreshSupport": true}}}));
    let main = format!("{FAMILY}{DAUGHTER}\n:- include('more.foil').\n");
    client.open("a.foil", &main);
    assert_eq!(client.diagnostics("a.foil").len(), 1);

    client.write("more.foil", "female(tom)");
    client.diagnostic("more.foil", "missing-full-stop");
    client.wait(|message| message["method"] == "workspace/codeLens/refresh");
    assert!(client.hover("a.foil", DAUGHTER).contains("1/3 negative"));

    client.open("more.foil", "female(tom). female(ian).");
    assert!(client.hover("a.foil", DAUGHTER).contains("2/3 negative"));
    assert!(client.hover("more.foil", "female").contains("5 facts"));

    client.close("more.foil");
    assert!(client.hover("a.foil", DAUGHTER).contains("1/3 negative"));
    client.write("more.foil", "% nothing here");
    client.diagnostics_when("more.foil", <[_]>::is_empty);
}

#[test]
fn an_example_that_the_theory_gets_wrong_is_marked() {
    let mut client = Client::start();
    client.open("a.foil", &format!("{FAMILY}daughter(A, _) :- female(A).\n"));
    let marks = client.diagnostics_when("a.foil", |all| all.iter().any(|mark| mark["range"]["start"]["line"] == 8));
    assert_eq!(marks.len(), 1, "{marks:#?}");
}
