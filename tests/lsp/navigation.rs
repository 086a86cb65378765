//! Completion, navigation, renaming and formatting, as an editor asks for them.

use serde_json::{Value, json};

use crate::client::Client;

const MAIN: &str = "main.foil";

/// The facts are in a file that is not open. The emoji makes bytes and columns differ.
fn start() -> Client {
    let text = json!({
        "completion": {"completionItem": {"snippetSupport": true}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}},
    });
    let mut client = Client::start_with(json!({"textDocument": text}));
    client.write("my facts.pl", "likes('😀', tea). likes(ann, tea).\nlikes(bob, jam).\n");
    client.open(
        MAIN,
        ":- modeh(happy(+person)).\n:- modeb(likes(+person, #food)).\n:- include('my facts.pl').\n\
         pos(happy('😀')). neg(happy(bob)).\nhappy(P) :- likes(P, tea).\n",
    );
    client
}

fn with(mut params: Value, key: &str, value: Value) -> Value {
    params[key] = value;
    params
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn renaming_reaches_a_closed_include() {
    let mut client = start();
    let edit = client.request("textDocument/rename", with(client.at(MAIN, "likes(P"), "newName", json!("enjoys")));
    assert!(client.apply(&edit));
    assert_eq!(client.text("my facts.pl"), "enjoys('😀', tea). enjoys(ann, tea).\nenjoys(bob, jam).\n");
    assert_eq!(client.text(MAIN).matches("enjoys(").count(), 2);
}

#[test]
fn a_refused_rename_says_why() {
    let mut client = start();
    let id = client.ask("textDocument/rename", with(client.at(MAIN, "tea"), "newName", json!("jam")));
    assert_eq!(client.response(id)["error"]["message"], "`jam` is already used, at my facts.pl:2");
}

#[test]
fn definitions_references_links_and_symbols_lead_into_the_include() {
    let mut client = start();
    let facts = client.uri("my facts.pl");
    assert_eq!(client.request("textDocument/definition", client.at(MAIN, "likes(P"))[0]["uri"], facts);
    assert_eq!(client.request("textDocument/documentLink", client.document(MAIN))[0]["target"], facts);
    assert_eq!(client.request("workspace/symbol", json!({"query": "lks"}))[0]["location"]["uri"], facts);
    let params = with(client.at(MAIN, "tea"), "context", json!({"includeDeclaration": true}));
    let found = client.request("textDocument/references", params);
    assert_eq!(each(&found, "uri"), [&client.uri(MAIN), &facts, &facts]);
    assert_eq!(found[1]["range"]["start"], json!({"line": 0, "character": 12}));
    let outline = client.request("textDocument/documentSymbol", client.document(MAIN));
    assert_eq!(each(&outline, "name"), ["directives", "pos happy/1", "neg happy/1", "happy/1"]);
}

#[test]
fn completion_and_signature_help_follow_the_modes() {
    let mut client = start();
    client.replace(MAIN, "happy(P) :- likes(P, tea).", "lik\nlikes(ann, )");
    let predicates = client.request("textDocument/completion", client.at(MAIN, "\nlikes(ann"));
    assert_eq!(predicates["items"][0]["textEdit"]["newText"], "likes(${1:person}, ${2:food})");
    let in_argument = with(client.document(MAIN), "position", json!({"line": 5, "character": 11}));
    let constants = client.request("textDocument/completion", in_argument.clone());
    assert_eq!(each(&constants["items"], "label"), ["jam", "tea"]);
    let help = client.request("textDocument/signatureHelp", in_argument);
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!([15, 20]))
    );
}

#[test]
fn semantic_tokens_count_the_editors_columns() {
    let mut client = start();
    let range = json!({"start": {"line": 3, "character": 1}, "end": {"line": 3, "character": 20}});
    let tokens = client.request("textDocument/semanticTokens/range", with(client.document(MAIN), "range", range));
    let places: Vec<_> = tokens["data"].as_array().unwrap().chunks(5).map(|token| &token[..3]).collect();
    assert_eq!(json!(places), json!([[3, 0, 3], [0, 4, 5], [0, 6, 4], [0, 8, 3], [0, 4, 5], [0, 6, 3]]));
}

#[test]
fn formatting_an_unsaved_buffer_five_times_equals_once() {
    let mut client = Client::start();
    let name = "untitled:pegs";
    client.open(name, "peg(k1).   peg(k2). peg(k3). % spare");
    for _ in 0..5 {
        let params = with(client.document(name), "options", json!({"tabSize": 4, "insertSpaces": true}));
        let edits = client.request("textDocument/formatting", params);
        assert!(client.apply(&json!({"documentChanges": [with(client.document(name), "edits", edits)]})));
        assert_eq!(client.text(name), "peg(k1). peg(k2). peg(k3). % spare\n");
    }
}

#[test]
fn formatting_a_file_with_a_syntax_error_says_why_nothing_happens() {
    let mut client = Client::start();
    client.open(MAIN, "p(a).   p(b).\np(c d).\n");
    let params = with(client.document(MAIN), "options", json!({"tabSize": 4, "insertSpaces": true}));
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}});
    for method in ["textDocument/formatting", "textDocument/rangeFormatting"] {
        assert_eq!(client.request(method, with(params.clone(), "range", range.clone())), json!([]));
        assert!(client.message().starts_with("Not formatted, because of the syntax error at main.foil:2: "));
    }
}

#[test]
fn a_table_has_completion_a_link_and_a_preview() {
    let mut client = Client::start();
    client.write("ship.csv", "Age,Port | <b>,lived\n22,*S*,no\n38.5,C,yes\n,C,yes\n");
    client.open(MAIN, ":- table_file(passenger, 'ship.csv', [target(lived)]).\n");
    let links = client.request("textDocument/documentLink", client.document(MAIN));
    assert_eq!(links[0]["target"], client.uri("ship.csv"));
    let preview = client.request("textDocument/hover", client.at(MAIN, "ship.csv"));
    expect_test::expect![[r#"
        3 rows as `passenger/1`, with a predicate for each column

        | Column | Read as | Row 1 | Row 2 |
        |:--|:--|:--|:--|
        | `Age` → `age` | number, 1 missing | `22` | `38.5` |
        | `Port \| <b>` → `port_b` | category | `*S*` | `C` |
        | `lived` | target | `no` | `yes` |"#]]
    .assert_eq(preview["contents"]["value"].as_str().unwrap());
    let mut offered = |old: &str, new: &str, before: &str| {
        client.replace(MAIN, old, new);
        json!(each(&client.request("textDocument/completion", client.at(MAIN, before))["items"], "label"))
    };
    assert_eq!(offered("lived", "li", ")]"), json!(["'Age'", "'Port | <b>'", "lived"]));
    assert_eq!(offered("target(li)", "", "]")[0], "target");
    assert_eq!(offered("ship.csv", "s", "', ["), json!(["ship.csv"]));
}

#[test]
fn a_table_is_never_edited_by_a_rename() {
    let mut client = Client::start();
    client.write("roads.csv", "from,to\nayr,bath\nbath,ely\n");
    client.open(MAIN, ":- table_file(road, 'roads.csv').\nnear(A) :- road(A, bath).\n");
    let edit = client.request("textDocument/rename", with(client.at(MAIN, "road(A"), "newName", json!("way")));
    assert!(client.apply(&edit));
    assert_eq!(client.text(MAIN), ":- table_file(way, 'roads.csv').\nnear(A) :- way(A, bath).\n");
    let id = client.ask("textDocument/rename", with(client.at(MAIN, "bath"), "newName", json!("spa")));
    assert_eq!(client.response(id)["error"]["message"], "`bath` comes from roads.csv:2, which foil does not edit");
}

#[test]
fn the_report_leads_back_to_the_source() {
    let mut client = start();
    let report = client.command("foil.report", json!({"uri": client.uri(MAIN)}));
    let row = report["text"].as_str().unwrap().lines().position(|line| line.contains("neg happy(bob)")).unwrap();
    let link = json!({"row": row, "uri": client.uri(MAIN), "line": 3, "character": 18});
    assert!(report["links"].as_array().unwrap().contains(&link), "{}", report["links"]);
    assert!(report["html"].as_str().unwrap().contains(r#"data-line="3" data-character="18""#));
}
