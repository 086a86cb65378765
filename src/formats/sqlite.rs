//! SQLite databases. Each table is read like a CSV file, and foreign keys join them.
//!
//! A database has no text, so diagnostics point into its `CREATE TABLE` statements.

use std::fmt::Write;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use super::names::{Names, loosely};
use super::registry::{Format, has_extension};
use super::request::{Request, check_file};
use super::statements::{Statements, mode, not_carried_over, number, plain};
use super::table::{Cells, Hints, Notation, Options, Relations, Values, no_target};
use super::write::quoted_name;
use crate::data::{Label, Term};
use crate::problem::{ColumnKind, Shape, Sign, Source};
use crate::syntax::Span;

pub(super) const FORMAT: Format = Format {
    name: "sqlite",
    description: "a SQLite database",
    recognises: |path| has_extension(path, &["db", "sqlite", "sqlite3"]) || header(path).is_some(),
    read,
    takes_target: true,
};

struct Table {
    name: String,
    definition: String,
    values: Vec<Values>,
    primary_key: Vec<usize>,
    /// A column, the table that it refers to, and the column there unless that is the primary key.
    foreign_keys: Vec<(usize, String, Option<String>)>,
}

fn read(request: &mut Request) -> Result<Source, String> {
    let options = Options::read(request.options)?;
    let mut tables = read_tables(&open(request)?).map_err(|error| error.to_string())?;
    let mut names = Names::default();
    let arity = |table: &Table| if is_link(table) { table.values.len() } else { 1 };
    let types: Vec<Term> = tables.iter().map(|table| names.claim(&table.name, "table", arity(table))).collect();
    join(&mut tables, &types, &mut names);

    // What an option can name: a column, or a table of links as a whole.
    let (mut headers, mut owners) = (Vec::new(), Vec::new());
    for (at, table) in tables.iter().enumerate() {
        let columns = table
            .values
            .iter()
            .enumerate()
            .map(|(column, values)| (format!("{}.{}", table.name, values.column.header), column));
        let named = if is_link(table) { vec![(table.name.clone(), 0)] } else { columns.collect() };
        for (header, column) in named {
            headers.push(header);
            owners.push((at, column));
        }
    }
    for (&(table, column), kind) in owners.iter().zip(options.kinds_of(&headers)?) {
        let column = &mut tables[table].values[column].column;
        column.kind = kind.unwrap_or(column.kind);
    }
    let target = options.target_in(&headers)?.map(|(at, value)| (owners[at], value));

    let (mut out, mut text, mut schemas) = (Statements::default(), String::new(), Vec::new());
    for (at, table) in tables.into_iter().enumerate() {
        let first_line = table.definition.lines().next().unwrap_or_default();
        let span = Span::new(text.len(), text.len() + first_line.len());
        text.extend([&table.definition, ";\n"]);
        let (shape, key) = (if is_link(&table) { Shape::Rows } else { Shape::Columns }, key(&table));
        if table.foreign_keys.iter().any(|&(column, ..)| !is_reference(&table.values[column])) {
            out.report(not_carried_over(span, "a foreign key here refers to a table or a column that does not exist"));
        }
        let mut relations = Relations::new(table.name, types[at], shape, table.values, &plain(types[at]), &mut names);
        relations.schema.key = key;
        let target = target.filter(|&((table, _), _)| table == at);
        if let Some(((_, column), value)) = target.filter(|_| shape == Shape::Columns) {
            relations.learn(column, value, &mut names)?;
        }
        relations.declare(&mut out, span, |_| span);
        if shape == Shape::Rows {
            write_links(&relations, target.is_some(), span, &mut out);
        } else {
            relations.fill(&mut out, |_| span);
        }
        schemas.push(relations.schema);
    }
    if target.is_none() {
        out.report(no_target(Span::default(), &headers));
    }
    Ok(Source { tables: schemas, ..out.finish(request.path, text.into()) })
}

fn header(path: &Path) -> Option<[u8; 20]> {
    let mut header = [0; 20];
    path.is_file().then(|| std::fs::File::open(path))?.and_then(|mut file| file.read_exact(&mut header)).ok()?;
    header.starts_with(b"SQLite format 3\0").then_some(header)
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

fn key(table: &Table) -> Option<usize> {
    <[usize; 1]>::try_from(&table.primary_key[..]).ok().map(|[key]| key).filter(|&key| table.values[key].is_unique())
}

/// Whether each row only links other rows, so that it is best read as one fact.
fn is_link(table: &Table) -> bool {
    let is_foreign = |at| table.foreign_keys.iter().any(|&(column, ..)| column == at);
    table.values.len() > 1
        && table.values.iter().enumerate().all(|(at, values)| is_foreign(at) && values.column.missing == 0)
}

fn is_reference(values: &Values) -> bool {
    matches!(values.column.kind, ColumnKind::Reference(_))
}

/// Gives both ends of each foreign key one type: that of the rows, if it refers to their key.
fn join(tables: &mut [Table], types: &[Term], names: &mut Names) {
    for at in 0..tables.len() {
        for (position, (column, parent, to)) in tables[at].foreign_keys.clone().into_iter().enumerate() {
            let Some(parent_at) = tables.iter().position(|table| table.name.eq_ignore_ascii_case(&parent)) else {
                continue;
            };
            let earlier = tables[at].foreign_keys[..position]
                .iter()
                .filter(|(_, other, to)| *other == parent && to.is_none())
                .count();
            let parent = &tables[parent_at];
            let referred = match to {
                Some(to) => parent.values.iter().position(|values| loosely(&values.column.header) == loosely(&to)),
                None => parent.primary_key.iter().cycle().nth(earlier).copied(),
            };
            let Some(referred) = referred else { continue };
            let kind = if key(parent) == Some(referred) {
                ColumnKind::Reference(types[parent_at])
            } else {
                let values = &mut tables[parent_at].values[referred];
                if !is_reference(values) {
                    values.column.kind =
                        ColumnKind::Reference(names.claim(&format!("{} value", values.column.header), "value", 1));
                }
                values.column.kind
            };
            tables[at].values[column].column.kind = kind;
        }
    }
}

/// A table of links is background in every direction, or else the positives of a target that may be recursive.
fn write_links(relations: &Relations, is_target: bool, span: Span, out: &mut Statements) {
    let schema = &relations.schema;
    let with = |sign| {
        let ty = |column: &crate::problem::Column| {
            if let ColumnKind::Reference(ty) = column.kind { ty } else { column.name }
        };
        mode(schema.name, schema.columns.iter().map(|column| (sign, ty(column))))
    };
    if is_target {
        out.directive(span, format_args!("modeh({})", with(Sign::In)));
    }
    out.directive(span, format_args!("modeb({})", with(Sign::Either)));
    for row in 0..schema.row_count {
        let cells: Vec<Term> = relations.values.iter().filter_map(|values| values.get(row)).collect();
        out.row(span, schema.name, is_target.then_some(Label::Pos), &cells);
    }
}
