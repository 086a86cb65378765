//! Each feature at a usual size and at ten times that.

use serde_json::json;

use crate::Group;
use crate::editor::{FILE, Request, opened};
use crate::inputs::{PLANTED, csv, folder_with, hospital, table};
use crate::measure::{best, foil, growth, seconds, time};

pub const GROUPS: &[Group] =
    &[("scaling/readers", readers), ("scaling/command-line", command_line), ("scaling/editor", editor)];

fn readers() {
    growth("check a CSV file, rows", 20_000, |rows| {
        time(&mut foil(folder_with("a.csv", &csv(rows, 10)).path(), &["check", "a.csv", "--target", "label"]))
    });
    growth("check a SQLite file, rows", 20_000, |rows| {
        let (folder, rows) = (tempfile::tempdir().unwrap(), table(rows, 10));
        let database = rusqlite::Connection::open(folder.path().join("a.sqlite")).unwrap();
        let columns = rows[0].join(" NUMERIC, ");
        database.execute_batch(&format!("CREATE TABLE t (id INTEGER PRIMARY KEY, {columns}); BEGIN")).unwrap();
        let mut insert =
            database.prepare(&format!("INSERT INTO t VALUES (NULL{})", ", ?".repeat(rows[0].len()))).unwrap();
        rows[1..].iter().for_each(|row| _ = insert.execute(rusqlite::params_from_iter(row)).unwrap());
        database.execute_batch("COMMIT").unwrap();
        time(&mut foil(folder.path(), &["check", "a.sqlite", "--target", "t.label"]))
    });
}

fn command_line() {
    for (work, facts, rules, args) in [
        ("five folds", 20_000, "", &["eval", FILE, "--folds", "5"][..]),
        ("predict", 100_000, PLANTED, &["predict", FILE]),
        ("fmt", 100_000, PLANTED, &["fmt", FILE]),
    ] {
        growth(&format!("{work}, facts"), facts, |facts| {
            time(&mut foil(folder_with(FILE, &(hospital(facts) + rules)).path(), args))
        });
    }
}

fn editor() {
    let kinds: [Request; 3] = [
        ("rename", "textDocument/rename", &|client| {
            let mut params = client.at(FILE, "met(p");
            params["newName"] = "saw".into();
            params
        }),
        ("semantic tokens", "textDocument/semanticTokens/full", &|client| client.document(FILE)),
        (
            "report",
            "workspace/executeCommand",
            &|client| json!({"command": "foil.report", "arguments": [{"uri": client.uri(FILE)}]}),
        ),
    ];
    for (work, method, params) in kinds {
        growth(&format!("{work}, facts"), 20_000, |facts| {
            let mut client = opened(&(hospital(facts) + PLANTED));
            let params = params(&client);
            best(|| seconds(|| _ = client.request(method, params.clone())))
        });
    }
}
