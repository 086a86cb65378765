//! An editor gets only the forms that it has offered to read.

use serde_json::{Value, json};

use crate::client::Client;
use crate::problems::{DAUGHTER, FAMILY};

const FILE: &str = "a.foil";

fn opened(capabilities: Value, text: &str) -> Client {
    let mut client = Client::spawn();
    client.initialize(json!({"capabilities": capabilities}));
    client.open(FILE, text);
    client
}

fn kinds(list: &Value) -> Vec<u64> {
    list.as_array().unwrap().iter().map(|item| item["kind"].as_u64().unwrap()).collect()
}

#[test]
fn rename_is_prepared_only_for_an_editor_that_asks() {
    let offer = |capabilities| {
        Client::spawn().initialize(json!({"capabilities": capabilities}))["capabilities"]["renameProvider"].take()
    };
    assert_eq!(offer(json!({})), true);
    assert_eq!(offer(json!({"textDocument": {"rename": {"prepareSupport": true}}}))["prepareProvider"], true);
}

#[test]
fn without_literals_a_fix_is_a_command_that_sends_plain_changes() {
    let mut client = opened(json!({"workspace": {"applyEdit": true}}), &format!("Big(a). Big(b).\n{FAMILY}"));
    let actions = client.actions(FILE, "ig(b)");
    assert!(actions.iter().all(|action| action["command"].is_string()), "{actions:#?}");
    client.request("workspace/executeCommand", actions[0].clone());
    let range = json!({"start": {"line": 0, "character": 8}, "end": {"line": 0, "character": 11}});
    let changes = json!({client.uri(FILE): [{"range": range, "newText": "big"}]});
    assert_eq!(client.next_edit()["params"]["edit"], json!({"changes": changes}));
}

#[test]
fn an_editor_that_applies_no_edits_is_told_where_the_rules_are() {
    let mut client = opened(json!({}), FAMILY);
    client.command("foil.learn", json!({"uri": client.uri(FILE)}));
    assert!(client.message().contains("The rules are in the server's log"));
    client.wait(|message| message["params"]["message"].as_str().is_some_and(|text| text.contains(DAUGHTER)));
    assert!(client.inbox.iter().all(|message| message["id"].is_null()), "{:#?}", client.inbox);
}

#[test]
fn help_is_plain_text_unless_markdown_comes_first() {
    for formats in [Value::Null, json!(["plaintext", "markdown"])] {
        let mut client = opened(json!({"textDocument": {"hover": {"contentFormat": formats}}}), FAMILY);
        let hover = client.request("textDocument/hover", client.at(FILE, "female(ann)"))["contents"].take();
        assert_eq!(hover["kind"], "plaintext");
        let text = hover["value"].as_str().unwrap();
        assert!(text.contains("female(+person)") && !text.contains(['`', '*', '\\']), "{text}");

        let help = client.request("textDocument/signatureHelp", client.at(FILE, "ann, mary"));
        let parameter = &help["signatures"][0]["parameters"][0];
        assert_eq!(parameter["label"], "?person");
        assert!(parameter["documentation"].is_string());
    }
}

#[test]
fn kinds_and_fields_are_from_the_first_version_of_the_protocol() {
    let mut client = opened(json!({}), &format!("{FAMILY}daughter(A, B) :- female(A), "));
    for before in ["+person, +", "ann, mary", "modeb(female"] {
        let offset = client.find(FILE, before) + usize::from(before.starts_with('+'));
        let params = json!({"textDocument": {"uri": client.uri(FILE)}, "position": client.position(FILE, offset)});
        let kinds = kinds(&client.request("textDocument/completion", params)["items"]);
        assert!(!kinds.is_empty() && kinds.iter().all(|&kind| kind <= 18), "{before}: {kinds:?}");
    }
    let end = client.position(FILE, client.text(FILE).len());
    let ranked =
        client.request("textDocument/completion", json!({"textDocument": {"uri": client.uri(FILE)}, "position": end}));
    assert!(ranked["items"][0]["detail"].as_str().unwrap().contains("gain"));
    assert!(["labelDetails", "insertTextFormat", "markdown"].iter().all(|field| !ranked.to_string().contains(field)));
    assert_eq!(kinds(&client.request("workspace/symbol", json!({"query": "person"}))), [11]);
}

#[test]
fn related_places_go_only_to_an_editor_that_takes_them() {
    for takes in [true, false] {
        let capabilities = json!({"textDocument": {"publishDiagnostics": {"relatedInformation": takes}}});
        let mut client = opened(capabilities, &format!("{FAMILY}neg(daughter(mary, ann))."));
        let marks = client.diagnostics_when(FILE, |marks| !marks.is_empty());
        assert_eq!(marks.iter().any(|mark| mark["relatedInformation"].is_array()), takes);
    }
}

#[test]
fn folds_and_colours_keep_to_the_editors_lists() {
    let folds = json!({"rangeLimit": 1, "foldingRangeKind": {"valueSet": ["imports"]}});
    let colours = json!({"requests": {}, "tokenTypes": ["variable"], "tokenModifiers": [], "formats": ["relative"]});
    let capabilities = json!({"textDocument": {"foldingRange": folds, "semanticTokens": colours}});
    let mut client = opened(capabilities, &format!("{FAMILY}{DAUGHTER}"));
    assert_eq!(
        client.request("textDocument/foldingRange", client.document(FILE)),
        json!([{"startLine": 0, "endLine": 2}])
    );
    let tokens = client.request("textDocument/semanticTokens/full", client.document(FILE));
    assert_eq!(tokens["data"].as_array().unwrap().chunks(5).count(), DAUGHTER.matches(['A', 'B']).count());
}
