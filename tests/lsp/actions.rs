//! What a user does, in terms of the client's messages.

use serde_json::{Value, json};

use crate::client::Client;

impl Client {
    /// The next diagnostics pushed for the document's present version, or for a closed file.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.diagnostics_when(name, |_| true)
    }

    pub fn diagnostics_when(&mut self, name: &str, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let (uri, version) = (self.uri(name), json!(self.version(name)));
        let list = |message: &Value| message["params"]["diagnostics"].as_array().cloned();
        let is_wanted = |message: &Value| {
            message["params"]["uri"] == uri
                && message["params"]["version"] == version
                && list(message).is_some_and(|list| wanted(&list))
        };
        list(&self.wait(is_wanted)).unwrap()
    }

    pub fn diagnostic(&mut self, name: &str, code: &str) -> Value {
        let has_code = |diagnostic: &Value| diagnostic["code"] == code;
        self.diagnostics_when(name, |all| all.iter().any(has_code)).into_iter().find(has_code).unwrap()
    }

    pub fn hover(&mut self, name: &str, needle: &str) -> String {
        let hover = self.request("textDocument/hover", self.at(name, needle));
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// The whole response, which may be a refusal.
    pub fn rename(&mut self, name: &str, needle: &str, new_name: &str) -> Value {
        let mut params = self.at(name, needle);
        params["newName"] = new_name.into();
        let id = self.ask("textDocument/rename", params);
        self.response(id)
    }

    pub fn lenses(&mut self, name: &str) -> Vec<Value> {
        let lenses = self.request("textDocument/codeLens", self.document(name));
        lenses.as_array().unwrap().iter().map(|lens| lens["command"].clone()).collect()
    }

    pub fn actions(&mut self, name: &str, needle: &str) -> Vec<Value> {
        let position = self.position(name, self.find(name, needle));
        let range = json!({"start": position, "end": position});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "range": range, "context": {"diagnostics": []}});
        self.request("textDocument/codeAction", params).as_array().unwrap().clone()
    }

    /// Picks the code action whose title starts with `title`.
    pub fn act(&mut self, name: &str, needle: &str, title: &str) {
        let actions = self.actions(name, needle);
        let action = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
        let action = action.unwrap_or_else(|| panic!("no {title:?} in {actions:#?}"));
        if action["edit"].is_object() {
            assert!(self.apply(&action["edit"]));
        } else {
            self.request("workspace/executeCommand", action["command"].clone());
        }
    }

    /// Returns the run's token, once it has begun.
    pub fn start_learning(&mut self, name: &str) -> Value {
        self.command("foil.learn", json!({"uri": self.uri(name)}));
        self.progress("begin")["token"].take()
    }

    pub fn progress(&mut self, kind: &str) -> Value {
        self.wait(|message| message["method"] == "$/progress" && message["params"]["value"]["kind"] == kind)["params"]
            .take()
    }

    pub fn next_edit(&mut self) -> Value {
        self.wait(|message| message["method"] == "workspace/applyEdit")
    }

    pub fn reply_to_edit(&mut self, request: &Value, applied: bool) {
        self.send(json!({"id": request["id"], "result": {"applied": applied}}));
    }

    /// Refuses stale edits until one applies.
    pub fn accept_edit(&mut self) {
        let mut applied = false;
        while !applied {
            let request = self.next_edit();
            applied = self.apply(&request["params"]["edit"]);
            self.reply_to_edit(&request, applied);
        }
    }

    /// A whole run. Returns what it says at its end.
    pub fn learn(&mut self, name: &str) -> String {
        self.start_learning(name);
        self.finish_learning()
    }

    /// Takes the run's edits, if it has any.
    pub fn finish_learning(&mut self) -> String {
        self.accept_edits_until(|message| message["params"]["value"]["kind"] == "end");
        let last = self.accept_edits_until(|message| message["method"] == "window/showMessage");
        last["params"]["message"].as_str().unwrap().into()
    }

    pub fn accept_edits_until(&mut self, is_last: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.wait(|message| message["method"] == "workspace/applyEdit" || is_last(message));
            if is_last(&message) {
                return message;
            }
            let applied = self.apply(&message["params"]["edit"]);
            self.reply_to_edit(&message, applied);
        }
    }

    pub fn message(&mut self) -> String {
        self.wait(|message| message["method"] == "window/showMessage")["params"]["message"].as_str().unwrap().into()
    }
}
