//! Random edits, requests, runs, cancels and closes. `FOIL_SOAK_SEEDS` sets how many seeds are played.

use serde_json::{Value, json};

use crate::client::Client;
use crate::problems::FAMILY;

const MAIN: &str = "main.foil";
const PART: &str = "part.foil";
const METHODS: [&str; 5] = ["hover", "completion", "codeLens", "codeAction", "inlayHint"];
/// `@` becomes a number that is typed only once.
const LINES: [&str; 8] = [
    "female(u@).",
    "parent(tom, u@).",
    "pos(daughter(u@, tom)).",
    "neg(daughter(u@, 'é𝒳')).",
    "daughter(U@, ann) :- female(U@).",
    "% note u@",
    "/* u@ */",
    ":- set(seed, @).",
];
const SLIPS: [&str; 6] = ["(s@", ")s@", "'s@", "/*s@", ",s@", "𝒳s@"];

struct Typist {
    client: Client,
    rng: fastrand::Rng,
    asked: Vec<i64>,
    typed: Vec<(&'static str, String)>,
}

impl Typist {
    fn step(&mut self, number: usize) {
        let file = if self.rng.u8(0..4) == 0 { PART } else { MAIN };
        let text = self.client.rope(file).clone();
        let anywhere = text.char_to_byte(self.rng.usize(0..=text.len_chars()));
        match self.rng.u8(0..20) {
            0..4 => {
                // Half of the lines go near the end, where the learned block is.
                let first = if self.rng.bool() { 0 } else { text.len_lines().saturating_sub(5) };
                let start = text.line_to_byte(self.rng.usize(first..text.len_lines()));
                let line = self.rng.choice(LINES).unwrap().replace('@', &number.to_string());
                self.client.edit(file, start..start, &format!("{line}\n"));
                self.typed.push((file, line));
            }
            4..7 => {
                let slip = self.rng.choice(SLIPS).unwrap().replace('@', &number.to_string());
                self.client.edit(file, anywhere..anywhere, &slip);
                self.ask(file, anywhere);
                self.answer_edits();
                self.client.replace(file, &slip, "");
            }
            7..11 => self.ask(file, anywhere),
            11..14 => _ = self.client.command("foil.learn", json!({"uri": self.client.uri(MAIN)})),
            14 => _ = self.client.command("foil.cancel", json!({"uri": self.client.uri(MAIN)})),
            15 => {
                self.client.write(file, &text.to_string());
                // Unlike an editor we sit on edits, so a version that came round again could match an old one.
                let version = self.client.version(file).unwrap() + 1;
                self.client.close(file);
                self.client.open_as_version(file, &text.to_string(), version);
            }
            _ => self.answer_edits(),
        }
    }

    fn ask(&mut self, file: &str, offset: usize) {
        let method = format!("textDocument/{}", self.rng.choice(METHODS).unwrap());
        let id = self.client.ask(&method, params(&self.client, file, offset));
        if self.rng.u8(0..4) == 0 {
            self.client.notify("$/cancelRequest", json!({"id": id}));
        }
        self.asked.push(id);
    }

    /// Stale edits get either editor's reply.
    fn answer_edits(&mut self) {
        self.client.lenses(MAIN);
        while self.client.inbox.iter().any(is_edit) {
            let request = self.client.next_edit();
            let applied = self.client.apply(&request["params"]["edit"]);
            self.client.reply_to_edit(&request, applied || self.rng.bool());
        }
    }
}

fn is_edit(message: &Value) -> bool {
    message["method"] == "workspace/applyEdit"
}

/// Fits each of `METHODS`.
fn params(client: &Client, file: &str, offset: usize) -> Value {
    let [position, end] = [offset, client.rope(file).len_bytes()].map(|offset| client.position(file, offset));
    let (range, context) = (json!({"start": position, "end": end}), json!({"diagnostics": [], "triggerKind": 1}));
    json!({"textDocument": {"uri": client.uri(file)}, "position": position, "range": range, "context": context})
}

/// Replaces any other run, and sees this one to its end.
fn learn_for_the_last_time(client: &mut Client, uri: &str) {
    let params = json!({"command": "foil.learn", "arguments": [{"uri": uri}], "workDoneToken": "last"});
    client.request("workspace/executeCommand", params);
    let is_end = |message: &Value| message["params"]["token"] == "last" && message["params"]["value"]["kind"] == "end";
    client.accept_edits_until(is_end);
}

fn play(seed: u64) {
    let mut client = Client::start();
    client.write(PART, "");
    client.open(MAIN, &format!(":- include('{PART}').\n{FAMILY}"));
    client.open(PART, "");
    let typed = FAMILY.lines().map(|line| (MAIN, line.into())).collect();
    let mut typist = Typist { client, rng: fastrand::Rng::with_seed(seed), asked: Vec::new(), typed };
    (100..400).for_each(|number| typist.step(number));
    let Typist { mut client, asked, typed, .. } = typist;
    let uris = [MAIN, PART].map(|file| client.uri(file));
    learn_for_the_last_time(&mut client, &uris[0]);

    for id in asked {
        let error = client.response(id)["error"].take();
        assert!(error.is_null() || error["code"] == -32800 || error["code"] == -32801, "seed {seed}: {error}");
    }
    let bugs: Vec<_> = client.inbox.iter().filter(|message| message.to_string().contains("hit a bug")).collect();
    assert!(bugs.is_empty(), "seed {seed}: {bugs:#?}");
    for (file, line) in typed {
        assert!(client.text(file).contains(&line), "seed {seed}: lost {line:?} from:\n{}", client.text(file));
    }

    let mut fresh = Client::start();
    uris.iter().for_each(|uri| fresh.open(uri, &client.text(uri)));
    learn_for_the_last_time(&mut fresh, &uris[0]);
    learn_for_the_last_time(&mut client, &uris[0]);
    for uri in &uris {
        assert_eq!(client.text(uri), fresh.text(uri), "seed {seed}");
        let text = client.rope(uri).clone();
        for offset in (0..text.len_lines()).map(|line| text.line_to_byte(line)) {
            for method in ["hover", "codeLens", "inlayHint"].map(|method| format!("textDocument/{method}")) {
                let params = params(&client, uri, offset);
                assert_eq!(client.request(&method, params.clone()), fresh.request(&method, params), "seed {seed}");
            }
        }
        let [mut old, mut new] = [&mut client, &mut fresh].map(|client| {
            client.inbox.clear();
            client.edit(uri, 0..0, "\n");
            client.diagnostics(uri)
        });
        // Either may have had its proved diagnostics in the first push.
        match old.len().cmp(&new.len()) {
            std::cmp::Ordering::Less => old = client.diagnostics(uri),
            std::cmp::Ordering::Greater => new = fresh.diagnostics(uri),
            std::cmp::Ordering::Equal => {}
        }
        assert_eq!(old, new, "seed {seed}");
    }
}

#[test]
fn a_long_session_loses_nothing_and_ends_as_a_fresh_start_would() {
    (0..std::env::var("FOIL_SOAK_SEEDS").map_or(3, |seeds| seeds.parse().unwrap())).for_each(play);
}
