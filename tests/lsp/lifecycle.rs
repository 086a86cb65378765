//! Starting, ending, and requests that no editor should send.

use std::io::{BufReader, Read, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::client::{Client, PATIENCE, frame, read_message};
use crate::problems::{FAMILY, endless};

fn error_code(client: &mut Client, method: &str, params: Value) -> Value {
    let id = client.ask(method, params);
    client.response(id)["error"]["code"].take()
}

fn exit_code(client: &mut Client) -> Option<i32> {
    let start = Instant::now();
    loop {
        if let Some(status) = client.process.try_wait().unwrap() {
            return status.code();
        }
        assert!(start.elapsed() < PATIENCE, "the server is still running");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn learning() -> Client {
    let mut client = Client::start();
    client.open("a.foil", &endless());
    client.start_learning("a.foil");
    client
}

#[test]
fn exit_ends_a_run_while_input_is_open() {
    let mut client = learning();
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    client.send(json!({"method": "exit"}));
    assert_eq!(exit_code(&mut client), Some(0));
}

#[test]
fn exit_without_shutdown_is_a_failure() {
    let mut client = Client::start();
    client.send(json!({"method": "exit"}));
    assert_eq!(exit_code(&mut client), Some(1));
}

#[test]
fn the_end_of_input_ends_a_run() {
    let mut client = learning();
    client.input = None;
    assert_eq!(exit_code(&mut client), Some(0));
}

#[test]
fn messages_sent_all_at_once_are_all_answered() {
    let mut client = Client::spawn();
    let initialize = client.ask("initialize", json!({"capabilities": {}}));
    client.notify("initialized", json!({}));
    client.open("a.foil", FAMILY);
    let hover = client.ask("textDocument/hover", client.at("a.foil", "female(ann)"));
    assert!(client.response(hover)["result"].is_object());
    let shutdown = client.ask("shutdown", json!({}));
    client.send(json!({"method": "exit"}));
    client.input = None;
    assert_eq!(client.response(initialize)["result"]["serverInfo"]["name"], "foil");
    assert!(client.response(shutdown)["error"].is_null());
}

#[cfg(unix)]
#[test]
fn the_editors_death_ends_a_run() {
    let mut editor = Command::new("sleep").arg("600").spawn().unwrap();
    let mut client = Client::spawn();
    client.initialize(json!({"processId": editor.id(), "capabilities": {"window": {"workDoneProgress": true}}}));
    client.open("a.foil", &endless());
    client.start_learning("a.foil");
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(exit_code(&mut client), Some(0));
}

#[cfg(unix)]
#[test]
fn the_parents_death_ends_the_server_while_input_is_open() {
    let mut client = Client::through(Command::new("sh").args(["-c", "\"$0\" lsp; true", env!("CARGO_BIN_EXE_foil")]));
    client.initialize(json!({"capabilities": {}}));
    client.process.kill().unwrap();
    client.wait_for_end_of_output();
}

#[test]
fn requests_out_of_order_get_the_protocols_errors() {
    let mut client = Client::spawn();
    let anywhere = json!({"textDocument": {"uri": "file:///a.foil"}, "position": {"line": 0, "character": 0}});
    assert_eq!(error_code(&mut client, "textDocument/hover", anywhere.clone()), -32002);
    client.initialize(json!({"capabilities": {}}));
    assert_eq!(error_code(&mut client, "initialize", json!({"capabilities": {}})), -32600);
    assert_eq!(error_code(&mut client, "no/such", json!({})), -32601);
    assert_eq!(error_code(&mut client, "$/noSuch", json!({})), -32601);
    assert_eq!(error_code(&mut client, "textDocument/hover", json!({"position": 3})), -32602);
    for (command, arguments) in [
        ("foil.nothing", json!([{"uri": "file:///a.foil"}])),
        ("foil.learn", json!([])),
        ("foil.learn", json!([{"uri": 3}])),
        ("foil.learn", json!([{"uri": "file:///not/open.foil"}])),
    ] {
        let params = json!({"command": command, "arguments": arguments});
        assert_eq!(error_code(&mut client, "workspace/executeCommand", params), -32602);
    }
    client.request("shutdown", Value::Null);
    assert_eq!(error_code(&mut client, "textDocument/hover", anywhere), -32600);
}

#[test]
fn unknown_documents_and_positions_past_the_end_get_answers() {
    let mut client = Client::start();
    client.open("a.foil", FAMILY);
    client.open("empty.foil", "");
    let far = json!({"line": 4_000_000_000u32, "character": 4_000_000_000u32});
    let backwards = json!({"start": far, "end": {"line": 0, "character": 99}});
    let change =
        json!({"textDocument": {"uri": client.uri("closed.foil"), "version": 2}, "contentChanges": [{"text": "p."}]});
    client.notify("textDocument/didChange", change);
    client.close("closed.foil");
    for name in ["a.foil", "empty.foil", "closed.foil"] {
        for method in ["hover", "codeAction", "codeLens", "inlayHint", "completion"] {
            let document = json!({"uri": client.uri(name)});
            let context = json!({"diagnostics": [], "triggerKind": 1});
            let params = json!({"textDocument": document, "position": far, "range": backwards, "context": context});
            let result = client.request(&format!("textDocument/{method}"), params);
            assert!(name != "closed.foil" || result.is_null(), "{method}: {result}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_death_of_the_process_on_the_command_line_ends_the_server() {
    let mut editor = Command::new("sleep").arg("600").spawn().unwrap();
    let process = format!("--clientProcessId={}", editor.id());
    let mut client = Client::through(Command::new(env!("CARGO_BIN_EXE_foil")).args(["lsp", "--stdio", &process]));
    client.initialize(json!({"capabilities": {}}));
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(exit_code(&mut client), Some(0));
}

/// Starts a server with `argument`, and talks to it on the stream that `accept` gives.
fn assert_served<S: Read + Write>(argument: &str, accept: impl FnOnce() -> S) {
    let mut client = Client::through(Command::new(env!("CARGO_BIN_EXE_foil")).args(["lsp", argument]));
    let mut stream = accept();
    let initialize = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}});
    stream.write_all(&frame(initialize.to_string().as_bytes())).unwrap();
    assert_eq!(read_message(&mut BufReader::new(stream)).unwrap()["result"]["serverInfo"]["name"], "foil");
    assert_eq!(exit_code(&mut client), Some(0));
}

#[test]
fn an_editor_can_be_reached_on_its_port() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    assert_served(&format!("--socket={port}"), || listener.accept().unwrap().0);
}

#[cfg(unix)]
#[test]
fn an_editor_can_be_reached_on_its_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("editor.sock");
    let listener = std::os::unix::net::UnixListener::bind(&path).unwrap();
    assert_served(&format!("--pipe={}", path.display()), || listener.accept().unwrap().0);
}
