//! A database's tables, read without changing it or creating a file beside it.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use crate::data::Term;
use crate::formats::ReadError;
use crate::formats::request::{Request, check_file};
use crate::formats::statements::number;
use crate::formats::table::ColumnTexts;
use crate::formats::write::quoted_name;
use crate::formats::{Files, blob};
use crate::problem::Storage;
use crate::syntax::Span;

pub(in crate::formats) struct StoredTable {
    pub name: String,
    definition: String,
    pub columns: Vec<ColumnTexts>,
    /// One for each column.
    pub storage: Vec<Storage>,
    pub primary_key: Vec<usize>,
    pub foreign_keys: Vec<ForeignKey>,
}

/// A column, the table that it refers to, and the column there unless that is the primary key.
pub(super) type ForeignKey = (usize, String, Option<String>);

impl StoredTable {
    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |cells| cells.codes.len())
    }

    /// Adds the table's definition to `text`, and gives the place of its first line.
    pub fn define(&self, text: &mut String) -> Span {
        let first_line = self.definition.lines().next().unwrap_or_default();
        let span = Span::new(text.len(), text.len() + first_line.len());
        text.extend([&self.definition, ";\n"]);
        span
    }
}

pub(super) fn header(path: &Path) -> Option<[u8; 20]> {
    let mut header = [0; 20];
    if !path.is_file() {
        return None;
    }
    std::fs::File::open(path).ok()?.read_exact(&mut header).ok()?;
    header.starts_with(b"SQLite format 3\0").then_some(header)
}

pub(in crate::formats) fn stored_tables(request: &mut Request) -> Result<Vec<StoredTable>, ReadError> {
    Ok(read_tables(&open(request)?)?)
}

fn open(request: &mut Request) -> Result<Connection, ReadError> {
    let path = request.path;
    request.watch(path);
    check_file(path)?;
    let uses_log = header(path).ok_or(ReadError::NotADatabase)?[18] == 2;
    // SQLite keeps the log beside the file itself, and not beside a link to it.
    let beside = |suffix: &str| {
        let mut name = Files::identity(path).into_os_string();
        name.push(suffix);
        PathBuf::from(name)
    };
    let log = if request.has_file(&beside("-wal")) {
        if beside("-shm").is_file() { Log::Shared } else { Log::Alone }
    } else if uses_log {
        Log::Closed
    } else {
        Log::Shared
    };
    Ok(connect(path, log)?)
}

/// The state of a database's write-ahead log. Even to read, SQLite would create whichever of its files are absent.
#[derive(Clone, Copy, PartialEq)]
enum Log {
    /// Both files are there, or the database needs none.
    Shared,
    /// It has no `-shm` index, so nobody has the database open. It may hold committed rows.
    Alone,
    /// It is gone, so nobody is writing.
    Closed,
}

fn connect(path: &Path, log: Log) -> rusqlite::Result<Connection> {
    let query = match log {
        Log::Shared => "mode=ro",
        // A reader cannot take the lock that exclusive mode asks for, so it goes without locks.
        Log::Alone if cfg!(windows) => "mode=ro&vfs=win32-none",
        Log::Alone => "mode=ro&vfs=unix-none",
        Log::Closed => "immutable=1",
    };
    let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(format!("file:{escaped}?{query}"), flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    if log == Log::Alone {
        // In this mode the log's index is built in memory.
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    // One transaction, so that the tables agree with each other.
    connection.execute_batch("PRAGMA trusted_schema = OFF; BEGIN")?;
    Ok(connection)
}

fn read_tables(connection: &Connection) -> rusqlite::Result<Vec<StoredTable>> {
    let mut list = connection.prepare(
        "SELECT name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
         AND name IN (SELECT name FROM pragma_table_list WHERE type = 'table') AND type = 'table'",
    )?;
    let listed = list.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
    listed.map(|listed| listed.and_then(|(name, definition)| read_table(connection, name, definition))).collect()
}

fn read_table(connection: &Connection, name: String, definition: String) -> rusqlite::Result<StoredTable> {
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
    let is_collated = definition.to_ascii_lowercase().contains("collate");
    let storage = columns.iter().map(|column| column.storage(is_collated)).collect();
    let columns = columns.into_iter().map(|column| column.cells).collect();
    Ok(StoredTable { name, definition, columns, storage, primary_key, foreign_keys })
}

/// A column as the database holds it.
struct Stored {
    cells: ColumnTexts,
    has_text: bool,
    has_blobs: bool,
    /// Whether it holds what a CSV file would, had it been imported as it is: empty text, or numbers as text.
    is_untyped: bool,
}

impl Stored {
    fn new(header: String) -> Stored {
        Stored { cells: ColumnTexts::new(header), has_text: false, has_blobs: false, is_untyped: false }
    }

    /// `text` is scratch space.
    fn push(&mut self, cell: ValueRef, text: &mut String) {
        text.clear();
        _ = match cell {
            ValueRef::Integer(value) => write!(text, "{value}"),
            ValueRef::Real(value) if value.is_finite() => write!(text, "{value:?}"),
            ValueRef::Text(bytes) => text.write_str(&String::from_utf8_lossy(bytes)),
            ValueRef::Blob(bytes) if bytes.len() <= blob::MAX_BYTES => text.write_str(&blob::name(bytes)),
            _ => Ok(()),
        };
        let is_text = matches!(cell, ValueRef::Text(_));
        self.has_text |= is_text;
        self.has_blobs |= matches!(cell, ValueRef::Blob(_));
        self.is_untyped |= is_text && text.is_empty();
        self.cells.push(text);
        if self.cells.stored_numbers.len() < self.cells.texts.len() {
            self.is_untyped |= is_text && text.parse::<f64>().is_ok_and(f64::is_finite);
            self.cells.stored_numbers.push(match cell {
                ValueRef::Integer(value) => Some(Term::int(value)),
                ValueRef::Real(value) if value.is_finite() => Some(number(value)),
                _ => None,
            });
        }
    }

    fn storage(&self, is_collated: bool) -> Storage {
        let has_numbers = self.cells.stored_numbers.iter().any(Option::is_some);
        if !self.has_blobs && (self.is_untyped || self.has_text && has_numbers) {
            return Storage::Text { padding: String::new() };
        }
        Storage::Typed { is_collated, has_blobs: self.has_blobs }
    }
}
