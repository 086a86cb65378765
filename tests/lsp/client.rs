//! An editor in miniature, which drives the real binary over its standard input and output.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use ropey::Rope;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Documents are named by their paths within a temporary folder. Columns are in UTF-16.
pub struct Client {
    pub process: Child,
    pub input: Option<ChildStdin>,
    output: Receiver<Value>,
    /// The server's messages that have arrived, and that nothing has waited for yet.
    pub inbox: Vec<Value>,
    pub folder: tempfile::TempDir,
    /// Each open document's version and text, by URI.
    documents: HashMap<String, (i64, Rope)>,
    next_id: i64,
}

impl Client {
    pub fn start() -> Client {
        Client::start_with(json!({}))
    }

    /// With more capabilities than the usual. Its folder is the workspace.
    pub fn start_with(more: Value) -> Client {
        let (mut client, mut capabilities) = (Client::spawn(), usual_capabilities());
        merge(&mut capabilities, more);
        client.initialize(json!({"capabilities": capabilities, "rootUri": client.uri("")}));
        client
    }

    /// A server that has not been initialized.
    pub fn spawn() -> Client {
        Client::through(Command::new(env!("CARGO_BIN_EXE_foil")).arg("lsp"))
    }

    pub fn through(command: &mut Command) -> Client {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut reader = BufReader::new(process.stdout.take().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut reader)).try_for_each(|m| sender.send(m).ok())
        });
        let (input, folder) = (process.stdin.take(), tempfile::tempdir().unwrap());
        Client { process, input, output, inbox: Vec::new(), folder, documents: HashMap::new(), next_id: 0 }
    }

    pub fn initialize(&mut self, params: Value) -> Value {
        let result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        self.input.as_mut().unwrap().write_all(&frame(body)).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Sends a request, and returns its id for [`Client::response`].
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        self.send(json!({"id": self.next_id, "method": method, "params": params}));
        self.next_id
    }

    pub fn response(&mut self, id: i64) -> Value {
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    /// The result of a request that must succeed.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    pub fn command(&mut self, command: &str, argument: Value) -> Value {
        self.request("workspace/executeCommand", json!({"command": command, "arguments": [argument]}))
    }

    /// Takes the first message that is `wanted`, waiting for it if need be.
    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let mut checked = 0;
        loop {
            if let Some(at) = self.inbox[checked..].iter().position(&wanted) {
                return self.inbox.remove(checked + at);
            }
            checked = self.inbox.len();
            let message = self.output.recv_timeout(PATIENCE);
            let message = message.unwrap_or_else(|why| panic!("{why}; unread: {:#}", json!(self.inbox)));
            // Edits are left for the test to answer.
            if message["method"].as_str().is_some_and(|method| method != "workspace/applyEdit")
                && !message["id"].is_null()
            {
                self.send(json!({"id": message["id"], "result": null}));
            }
            self.inbox.push(message);
        }
    }

    pub fn wait_for_end_of_output(&mut self) {
        let end = std::iter::repeat_with(|| self.output.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    /// A name with a scheme is its own URI.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.into() } else { Url::from_file_path(self.path(name)).unwrap().into() }
    }

    /// Writes a file on disk.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.open_as_version(name, text, 1);
    }

    pub fn open_as_version(&mut self, name: &str, text: &str, version: i64) {
        let uri = self.uri(name);
        self.documents.insert(uri.clone(), (version, text.into()));
        let document = json!({"uri": uri, "languageId": "foil", "version": version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn close(&mut self, name: &str) {
        self.documents.remove(&self.uri(name));
        self.notify("textDocument/didClose", self.document(name));
    }

    pub fn text(&self, name: &str) -> String {
        self.rope(name).to_string()
    }

    pub fn rope(&self, name: &str) -> &Rope {
        &self.documents[&self.uri(name)].1
    }

    pub fn version(&self, name: &str) -> Option<i64> {
        Some(self.documents.get(&self.uri(name))?.0)
    }

    /// The parameters that name a document.
    pub fn document(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}})
    }

    /// The parameters that point at the start of the first `needle`.
    pub fn at(&self, name: &str, needle: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}, "position": self.position(name, self.find(name, needle))})
    }

    pub fn find(&self, name: &str, needle: &str) -> usize {
        let text = self.text(name);
        text.find(needle).unwrap_or_else(|| panic!("no {needle:?} in:\n{text}"))
    }

    pub fn position(&self, name: &str, offset: usize) -> Value {
        let text = self.rope(name);
        let line = text.byte_to_line(offset);
        json!({"line": line, "character": text.byte_slice(text.line_to_byte(line)..offset).len_utf16_cu()})
    }

    /// Types over a range of bytes.
    pub fn edit(&mut self, name: &str, bytes: std::ops::Range<usize>, text: &str) {
        let range = json!({"start": self.position(name, bytes.start), "end": self.position(name, bytes.end)});
        self.change(&self.uri(name), vec![json!({"range": range, "text": text})]);
    }

    /// Types over the first `old`.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.find(name, old);
        self.edit(name, start..start + old.len(), new);
    }

    fn change(&mut self, uri: &str, changes: Vec<Value>) {
        let (version, text) = self.documents.get_mut(uri).unwrap();
        for change in &changes {
            let [start, end] = ["start", "end"].map(|side| {
                let [line, column] =
                    ["line", "character"].map(|key| change["range"][side][key].as_u64().unwrap() as usize);
                text.line_to_char(line) + text.line(line).utf16_cu_to_char(column)
            });
            text.remove(start..end);
            text.insert(start, change["text"].as_str().unwrap());
        }
        *version += 1;
        let params = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": changes});
        self.notify("textDocument/didChange", params);
    }

    /// Applies a workspace edit as VS Code does: unless it is stale, and opening the files that it needs.
    pub fn apply(&mut self, edit: &Value) -> bool {
        let changes = edit["documentChanges"].as_array().unwrap();
        let uri = |change: &Value| change["textDocument"]["uri"].as_str().unwrap().to_owned();
        let is_stale = |change: &Value| {
            let version = change["textDocument"]["version"].as_i64();
            version.is_some() && version != self.documents.get(&uri(change)).map(|open| open.0)
        };
        if changes.iter().any(is_stale) {
            return false;
        }
        for change in changes {
            let uri = uri(change);
            if !self.documents.contains_key(&uri) {
                self.open(&uri, &std::fs::read_to_string(Url::parse(&uri).unwrap().to_file_path().unwrap()).unwrap());
            }
            let edits = change["edits"].as_array().unwrap().iter().rev();
            self.change(&uri, edits.map(|edit| json!({"range": edit["range"], "text": edit["newText"]})).collect());
        }
        true
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn usual_capabilities() -> Value {
    json!({
        "window": {"workDoneProgress": true},
        "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}},
        "textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}},
        },
    })
}

fn merge(into: &mut Value, more: Value) {
    match more {
        Value::Object(fields) => fields.into_iter().for_each(|(key, value)| merge(&mut into[key], value)),
        value => *into = value,
    }
}

pub fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

pub fn read_message(reader: &mut impl BufRead) -> Option<Value> {
    let headers = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
