//! Messages that are not Unicode, not JSON, or not the protocol's.

use std::io::Write;

use serde_json::{Value, json};

use crate::client::Client;
use crate::problems::FAMILY;

const FILE: &str = "a.foil";

fn opened(encoding: &str) -> Client {
    let mut client = Client::start_with(json!({"general": {"positionEncodings": [encoding]}}));
    client.open(FILE, &format!("p('').\n{FAMILY}"));
    client
}

/// The change that types `text`, as it is, at a column of the first line.
fn typing(client: &Client, version: i64, column: usize, text: &[u8]) -> Vec<u8> {
    let at = json!({"line": 0, "character": column});
    let change = json!({"range": {"start": at, "end": at}, "text": "TEXT"});
    let params = json!({"textDocument": {"uri": client.uri(FILE), "version": version}, "contentChanges": [change]});
    let message = format!(r#"{{"jsonrpc": "2.0", "method": "textDocument/didChange", "params": {params}}}"#);
    let (before, after) = message.split_once("TEXT").unwrap();
    [before.as_bytes(), text, after.as_bytes()].concat()
}

fn marks_of_version(client: &mut Client, version: i64) -> Vec<(Value, Value)> {
    let push = client.wait(|message| message["params"]["version"] == version);
    let marks = push["params"]["diagnostics"].as_array().unwrap().iter();
    marks.map(|mark| (mark["code"].clone(), mark["range"]["start"]["character"].clone())).collect()
}

#[test]
fn text_that_is_not_unicode_keeps_the_editors_columns() {
    let cases: [(&str, &[u8], usize); 4] =
        [("utf-8", b"\xe9", 1), ("utf-8", b"\xe2\x82", 2), ("utf-16", b"\xff", 1), ("utf-16", br"\ud83d", 1)];
    for (encoding, text, width) in cases {
        let mut client = opened(encoding);
        client.send_bytes(&typing(&client, 2, "p('".len(), text));
        client.send_bytes(&typing(&client, 3, "p('').".len() + width, b" Big(a)."));
        let marks = marks_of_version(&mut client, 3);
        assert!(marks.contains(&(json!("capital-name"), json!("p(''). ".len() + width))), "{text:?}: {marks:?}");
        assert_eq!(marks.contains(&(json!("not-utf8"), json!(3))), !text.is_ascii());
    }
}

#[test]
fn an_edit_never_rewrites_a_byte_that_is_not_utf8() {
    let mut client = Client::start();
    let text = format!("% BYTE\n{}", "p(a).   p(b).\n".repeat(3000));
    let document = json!({"uri": client.uri(FILE), "languageId": "foil", "version": 1, "text": text});
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}});
    let open = open.to_string();
    let (before, after) = open.split_once("BYTE").unwrap();
    client.send_bytes(&[before.as_bytes(), b"\xe9", after.as_bytes()].concat());
    let params = json!({"textDocument": {"uri": client.uri(FILE)}, "options": {"tabSize": 4, "insertSpaces": true}});
    let edits = client.request("textDocument/formatting", params);
    assert_eq!(edits[0]["range"]["start"]["line"], 1);
}

#[test]
fn what_is_no_message_gets_an_error_and_costs_nothing() {
    let mut client = opened("utf-16");
    let deep = "[".repeat(100_000);
    for (body, code, id) in [
        ("{{{", -32700, Value::Null),
        ("", -32700, Value::Null),
        (&deep, -32700, Value::Null),
        ("[1]", -32600, Value::Null),
        (r#"{"id": 77, "method": "shutdown"}"#, -32600, json!(77)),
        (r#"{"jsonrpc": "2.0", "id": 78, "method": 5}"#, -32600, json!(78)),
    ] {
        client.send_bytes(body.as_bytes());
        let answer = client.wait(|message| message["error"].is_object());
        assert_eq!((&answer["error"]["code"], &answer["id"]), (&json!(code), &id));
    }
    client
        .input
        .as_mut()
        .unwrap()
        .write_all(b"noise\r\n\r\nContent-Length: x\r\n\r\nContent-Length: 1\r\n\r\n{}")
        .unwrap();
    assert!(client.rename(FILE, "female(ann)", "woman")["result"].is_object());
}

#[test]
fn a_change_that_is_lost_stops_edits_until_the_whole_text_comes() {
    let mut client = opened("utf-16");
    let whole = typing(&client, 2, 0, b"q(a). ");
    let negative = String::from_utf8(whole.clone()).unwrap().replace(r#""line":0"#, r#""line":-1"#);
    for body in [&whole[..whole.len() - 1], &whole[..70], negative.as_bytes()] {
        client.send_bytes(body);
        assert!(client.message().contains("could not read a change"));
        let refusal = client.rename(FILE, "female(ann)", "woman")["error"]["message"].take();
        assert!(refusal.as_str().unwrap().contains("a change to a.foil"), "{refusal}");

        let document = json!({"uri": client.uri(FILE), "version": 3});
        let changes = json!([{"text": client.text(FILE)}]);
        client.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        assert!(client.rename(FILE, "female(ann)", "woman")["result"].is_object());
    }
}
