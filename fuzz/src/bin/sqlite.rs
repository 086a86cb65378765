//! Reads any database. Each line of the input is a table's name, then its columns or one of its rows.

#![no_main]

use rusqlite::Connection;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.db");
    let database = Connection::open(&path).unwrap();
    database.execute_batch("PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; PRAGMA journal_mode = OFF").unwrap();
    for line in input.lines() {
        let (table, rest) = line.split_once(' ').unwrap_or_default();
        // Only these two statements are ever run, and those that SQLite refuses are skipped.
        _ = database.execute(&format!("CREATE TABLE \"{table}\" ({rest})"), []);
        _ = database.execute(&format!("INSERT INTO \"{table}\" VALUES ({rest})"), []);
    }
    drop(database);
    foil_fuzz::read(&path, Some("sale.late"));
});
