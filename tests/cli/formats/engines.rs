//! Real databases to run exported SQL in.

use std::io::Write;
use std::process::{Command, Stdio};

use rusqlite::types::ValueRef;

/// Runs a script in an empty database, then a query. Each row is its cells joined by `|`, with NULL as nothing.
pub type Database = fn(&str, &str) -> Vec<String>;

pub fn sqlite(script: &str, query: &str) -> Vec<String> {
    let connection = rusqlite::Connection::open_in_memory().unwrap();
    connection.execute_batch(script).unwrap_or_else(|error| panic!("{error}\n{script}"));
    let mut query = connection.prepare(query).unwrap_or_else(|error| panic!("{error}\n{script}"));
    let width = query.column_count();
    let text = |cell: ValueRef| match cell {
        ValueRef::Integer(value) => value.to_string(),
        ValueRef::Real(value) => value.to_string(),
        other => other.as_str().unwrap_or_default().into(),
    };
    let rows =
        query.query_map([], |row| Ok((0..width).map(|at| text(row.get_ref_unwrap(at))).collect::<Vec<_>>().join("|")));
    rows.unwrap().map(Result::unwrap).collect()
}

pub fn postgres(script: &str, query: &str) -> Vec<String> {
    let url = std::env::var("FOIL_TEST_POSTGRES").expect("FOIL_TEST_POSTGRES is a connection URL");
    let mut psql = Command::new("psql");
    psql.args(["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set", "ON_ERROR_STOP=1", &url]);
    psql.env("PGCLIENTENCODING", "UTF8");
    let start = "BEGIN; CREATE SCHEMA foil_test; SET LOCAL search_path = foil_test; SET LOCAL jit = off;";
    output_lines(psql, &format!("{start}\n{script}\n{query}; ROLLBACK;"))
}

pub fn duckdb(script: &str, query: &str) -> Vec<String> {
    let mut duckdb = Command::new("duckdb");
    duckdb.args(["-bail", "-batch", "-list", "-noheader", "-nullvalue", ""]);
    output_lines(duckdb, &format!("SET threads = 1;\n{script}\n{query};"))
}

fn output_lines(mut command: Command, input: &str) -> Vec<String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    let output = command.stdin(file.reopen().unwrap()).stderr(Stdio::piped()).output().expect("the client is on PATH");
    assert!(output.status.success(), "{}\n{input}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}
