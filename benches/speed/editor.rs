//! The server, with one open file of a thousand facts and of a million.

use serde_json::{Value, json};

use crate::Group;
use crate::client::Client;
use crate::inputs::{PLANTED, hospital};
use crate::measure::{duration, figure, memory, percentile_95, ratio, row, seconds, server};

pub const GROUPS: &[Group] = &[
    ("editor/typing", typing),
    ("editor/requests", requests),
    ("editor/learning-again", learning_again),
    ("editor/memory", flat_memory),
];

/// Its title, its method and its parameters.
pub type Request<'a> = (&'a str, &'a str, &'a dyn Fn(&Client) -> Value);

const SIZES: [usize; 2] = [1_000_000, 1_000];
pub const FILE: &str = "a.foil";

/// Returns once the server has settled.
pub fn opened(text: &str) -> Client {
    let mut client = server();
    client.open(FILE, text);
    client.diagnostics(FILE);
    client.lenses(FILE);
    client
}

fn compare(work: &str, [large, small]: [f64; 2]) {
    row(work, &ratio(large, small), "at most 3×, or under 5 ms", large <= 3.0 * small || large < 0.005);
}

/// Types a fact in the middle of the file, a letter at a time, and then deletes it. Returns each letter's time.
pub fn type_a_fact(client: &mut Client, fact: &str) -> Vec<f64> {
    let text = client.rope(FILE);
    let start = text.line_to_byte(text.len_lines() / 2);
    let mut keystroke = |bytes, typed| {
        seconds(|| {
            client.edit(FILE, bytes, typed);
            client.diagnostics(FILE);
        })
    };
    keystroke(start..start, "\n");
    let times = (0..fact.len()).map(|at| keystroke(start + at..start + at, &fact[at..=at])).collect();
    keystroke(start..start + fact.len() + 1, "");
    client.inbox.retain(|message| message["method"] != "textDocument/publishDiagnostics");
    times
}

fn typing() {
    let fact = "given(v1_1, d2).";
    let idle = SIZES.map(|facts| {
        let mut client = opened(&(hospital(facts) + PLANTED));
        percentile_95((0..20).flat_map(|_| type_a_fact(&mut client, fact)).collect())
    });
    compare("keystroke to diagnostics, 95th percentile", idle);

    let mut client = opened(&hospital(SIZES[0]));
    let mut times = Vec::new();
    while times.len() < 300 {
        client.start_learning(FILE);
        while client.inbox.iter().all(|message| message["method"] != "workspace/applyEdit") {
            times.extend(type_a_fact(&mut client, fact));
        }
        client.finish_learning();
    }
    compare("the same while learning runs", [percentile_95(times), idle[1]]);
}

fn requests() {
    let mut clients = SIZES.map(|facts| opened(&(hospital(facts) + PLANTED + "readmitted(P) :- visit(P, V), ur")));
    let rule = "readmitted(A) :- visit";
    let hints = |client: &Client| {
        let [start, end] =
            [client.find(FILE, PLANTED), client.rope(FILE).len_bytes()].map(|at| client.position(FILE, at));
        json!({"textDocument": {"uri": client.uri(FILE)}, "range": {"start": start, "end": end}})
    };
    let kinds: [Request; 7] = [
        ("hover on a rule", "hover", &|client| client.at(FILE, rule)),
        ("hover on an example", "hover", &|client| client.at(FILE, "(readmitted(p30))")),
        ("hover on a fact", "hover", &|client| client.at(FILE, "ward(p30,")),
        ("completion in a fact", "completion", &|client| client.at(FILE, "p30, w")),
        (
            "completion by gain",
            "completion",
            &|client| json!({"textDocument": {"uri": client.uri(FILE)}, "position": client.position(FILE, client.rope(FILE).len_bytes())}),
        ),
        ("lenses", "codeLens", &|client| client.document(FILE)),
        ("hints", "inlayHint", &hints),
    ];
    for (work, method, params) in kinds {
        let times = clients.each_mut().map(|client| {
            let (method, params) = (format!("textDocument/{method}"), params(client));
            client.request(&method, params.clone());
            percentile_95((0..100).map(|_| seconds(|| _ = client.request(&method, params.clone()))).collect())
        });
        compare(work, times);
    }

    let [client, _] = &mut clients;
    for (what, old, new) in [
        ("a comment", ":- modeh", "% note\n:- modeh"),
        ("a rule", "ward(A, w3)", "ward(A, w2)"),
        ("a fact that no rule reads", "\novernight(", "\novernight(x"),
        ("a fact that rules read", "\ngiven(", "\ngiven(x"),
    ] {
        client.replace(FILE, old, new);
        figure(&format!("lenses after changing {what}"), &duration(seconds(|| _ = client.lenses(FILE))));
    }
}

fn learning_again() {
    let text = hospital(SIZES[0]);
    let mut client = server();
    let first = seconds(|| {
        client.open(FILE, &text);
        client.learn(FILE);
    });
    let (mut unchanged, mut changed) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..3 {
        unchanged = unchanged.min(seconds(|| _ = client.learn(FILE)));
        client.replace(FILE, "\npos(", "\nneg(");
        changed = changed.min(seconds(|| _ = client.learn(FILE)));
    }
    figure("opening and learning", &duration(first));
    // Reloading or reindexing would show as the gap between these two.
    row("after changing one example / nothing", &ratio(changed, unchanged), "at most 1.3×", changed <= 1.3 * unchanged);
}

fn flat_memory() {
    let mut client = opened(&hospital(10_000));
    let mut held = Vec::new();
    for run in 0..100 {
        for patient in 0..5 {
            type_a_fact(&mut client, &format!("met(p{:03}, p{:04}).", run + 100, patient + 1000));
        }
        client.learn(FILE);
        client.inbox.clear();
        held.extend(memory(client.process.id(), "VmRSS"));
    }
    let work = "memory over 10,000 edits and 100 runs";
    // The allocator holds freed pages for a while, so each end is the least of ten readings.
    let least = |runs: std::ops::Range<usize>| held.get(runs)?.iter().copied().reduce(f64::min);
    match least(10..20).zip(least(90..100)) {
        Some((early, late)) => {
            let measured = format!("{:.1} MB, then {:.1} MB", early / 1e6, late / 1e6);
            row(work, &measured, "at most 1.2×", late <= 1.2 * early);
        }
        None => figure(work, "measured only on Linux"),
    }
}
