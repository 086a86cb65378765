//! A database's tables, read without changing it or creating a file beside it.

use std::fmt::Write;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use crate::data::Term;
use crate::formats::request::{Request, check_file};
use crate::formats::statements::number;
use crate::formats::table::{Cells, Hints, Notation, Values};
use crate::formats::write::quoted_name;

pub(super) struct Table {
    pub name: String,
    pub definition: String,
    pub values: Vec<Values>,
    pub primary_key: Vec<usize>,
    /// A column, the table that it refers to, and the column there unless that is the primary key.
    pub foreign_keys: Vec<(usize, String, Option<String>)>,
}

pub(super) fn header(path: &Path) -> Option<[u8; 20]> {
    let mut header = [0; 20];
    path.is_file().then(|| std::fs::File::open(path))?.and_then(|mut file| file.read_exact(&mut header)).ok()?;
    header.starts_with(b"SQLite format 3\0").then_some(header)
}

pub(super) fn tables(request: &mut Request) -> Result<Vec<Table>, String> {
    read_tables(&open(request)?).map_err(|error| error.to_string())
}

fn open(request: &mut Request) -> Result<Connection, String> {
    let path = request.path;
    request.watch(path);
    check_file(path)?;
    let uses_log = header(path).ok_or("it is not a SQLite database")?[18] == 2;
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    // Even to read, SQLite would create the files of a write-ahead log. Without a log, nobody is writing.
    let query = if !request.has_file(log.as_ref()) && uses_log { "immutable=1" } else { "mode=ro" };
    let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection =
        Connection::open_with_flags(format!("file:{escaped}?{query}"), flags).map_err(|error| error.to_string())?;
    // One transaction, so that the tables agree with each other.
    connection.execute_batch("PRAGMA trusted_schema = OFF; BEGIN").map_err(|error| error.to_string())?;
    Ok(connection)
}

fn read_tables(connection: &Connection) -> rusqlite::Result<Vec<Table>> {
    let mut list = connection.prepare(
        "SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
         AND name IN (SELECT name FROM pragma_table_list WHERE type = 'table') AND type = 'table'",
    )?;
    let listed = list.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    listed.map(|listed| listed.and_then(|(name, definition)| read_table(connection, name, definition))).collect()
}

fn read_table(connection: &Connection, name: String, definition: String) -> rusqlite::Result<Table> {
    let mut select = connection.prepare(&format!("SELECT * FROM {}", quoted_name(&name)))?;
    let headers: Vec<String> = select.column_names().into_iter().map(str::to_owned).collect();
    let mut columns: Vec<Stored> = headers.iter().map(|header| Stored::new(header.clone())).collect();
    let (mut rows, mut text) = (select.query([])?, String::new());
    while let Some(row) = rows.next()? {
        columns
            .iter_mut()
            .enumerate()
            .try_for_each(|(at, column)| row.get_ref(at).map(|cell| column.push(cell, &mut text)))?;
    }
    let position = |header: String| headers.iter().position(|own| own.eq_ignore_ascii_case(&header)).unwrap_or(0);
    let primary_key = (connection.prepare("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk")?)
        .query_map([&name], |row| row.get(0).map(position))?
        .collect::<Result<_, _>>()?;
    let foreign_keys = (connection
        .prepare("SELECT \"from\", \"table\", \"to\", seq FROM pragma_foreign_key_list(?)")?)
    .query_map([&name], |row| Ok((position(row.get(0)?), row.get(1)?, row.get(2)?)))?
    .collect::<Result<_, _>>()?;
    let values = columns.into_par_iter().enumerate().map(|(at, column)| column.finish(at == 0)).collect();
    Ok(Table { name, definition, values, primary_key, foreign_keys })
}

/// A column as the database holds it.
struct Stored {
    cells: Cells,
    /// The value of each of the cells' texts.
    terms: Vec<Option<Term>>,
    has_text: bool,
    /// Whether it holds what a CSV file would, had it been imported as it is: empty text, or numbers as text.
    is_untyped: bool,
}

impl Stored {
    fn new(header: String) -> Stored {
        Stored { cells: Cells::new(header), terms: Vec::new(), has_text: false, is_untyped: false }
    }

    /// `text` is scratch space.
    fn push(&mut self, cell: ValueRef, text: &mut String) {
        text.clear();
        _ = match cell {
            ValueRef::Integer(value) => write!(text, "{value}"),
            ValueRef::Real(value) if value.is_finite() => write!(text, "{value:?}"),
            ValueRef::Text(bytes) => text.write_str(&String::from_utf8_lossy(bytes)),
            // Short ones may be keys.
            ValueRef::Blob(bytes) if bytes.len() <= 32 => write!(text, "{bytes:02x?}"),
            _ => Ok(()),
        };
        let is_text = matches!(cell, ValueRef::Text(_));
        self.has_text |= is_text;
        self.is_untyped |= is_text && text.is_empty();
        self.cells.push(text);
        if self.terms.len() < self.cells.texts.len() {
            self.is_untyped |= is_text && text.parse::<f64>().is_ok_and(f64::is_finite);
            self.terms.push(match cell {
                _ if text.is_empty() => None,
                ValueRef::Integer(value) => Some(Term::int(value)),
                ValueRef::Real(value) => Some(number(value)),
                _ => Some(Term::atom(text)),
            });
        }
    }

    fn finish(self, is_first: bool) -> Values {
        let hints = Hints { is_first, ..Hints::default() };
        if self.is_untyped || self.has_text && self.terms.iter().flatten().any(|term| term.as_number().is_some()) {
            Values::read(self.cells, Notation::Point, hints)
        } else {
            Values::new(self.cells, self.terms, true, hints)
        }
    }
}
