//! A file with more rows of a problem's tables, read as the first ones were.

mod columns;
mod rows;
mod sheet;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use ropey::Rope;

use super::{ColumnTexts, is_table, text_of};
use crate::data::{Label, OrderedSet, Pred, Term};
use crate::formats::Files;
use crate::formats::ReadError;
use crate::formats::request::Request;
use crate::formats::sqlite;
use crate::formats::statements::{Statements, listing};
use crate::problem::{Problem, Schema, Source, Target};
use crate::syntax::Span;
use columns::shared_columns;
use rows::RowFacts;
use sheet::Sheet;

pub struct NewRows {
    /// The rows' facts, and their examples if the file has the target column. Its diagnostics are the file's, and its
    /// schemas are those of the tables that get new rows.
    pub problem: Problem,
    /// What stands for each row of a sheet in its facts. `None` for one that can get no prediction.
    pub subjects: Vec<Option<Term>>,
    /// Absent for a database, and for a malformed file.
    sheet: Option<Sheet>,
}

#[derive(Debug, thiserror::Error)]
pub enum NewRowsError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("the problem reads no table, so its new data must be facts")]
    NoTable,
    #[error("none of its tables has the name or a column of {0}")]
    NoSuchTable(String),
}

/// The problem that the rules were learned from.
#[derive(Clone, Copy)]
struct Known<'a> {
    problem: &'a Problem,
    /// The predicates that the rules rest on.
    used: &'a OrderedSet<Pred>,
}

/// One table of the new file.
struct Given<'a> {
    columns: &'a [ColumnTexts],
    header: Span,
    /// A database has no lines, so there each of these is the header.
    rows: &'a [Span],
    /// Lines among the rows that hold no data.
    non_rows: &'a [usize],
    /// Absent for a database.
    separator: Option<u8>,
}

impl NewRows {
    /// `used` are the predicates that the rules rest on. The file must have their columns.
    pub fn read(problem: &Problem, path: &Path, used: &OrderedSet<Pred>) -> Result<NewRows, NewRowsError> {
        if problem.schemas().next().is_none() {
            return Err(NewRowsError::NoTable);
        }
        let known = Known { problem, used };
        let mut request = Request::new(path, &[]);
        if is_table(path) { from_sheet(known, &mut request) } else { from_database(known, &mut request) }
    }

    fn new(path: &Path, text: Rope, out: Statements, tables: Vec<Schema>) -> NewRows {
        let source = Source { tables, ..out.finish(path, text) };
        NewRows { problem: Problem::new(Arc::new(source), &Files::default(), None), subjects: Vec::new(), sheet: None }
    }

    /// The target, if the rows can be written back with a column for it.
    pub fn predicted_target(&self) -> Option<Target> {
        self.sheet.as_ref()?;
        self.problem.schemas().next()?.predicted_target()
    }

    /// Writes the rows with the file's own separator, and one more column that holds `predictions`.
    pub fn write(&self, predictions: &[Option<Term>], out: impl Write) -> io::Result<()> {
        let (Some(sheet), Some(schema)) = (&self.sheet, self.problem.schemas().next()) else { return Ok(()) };
        let header = schema.target.map(|target| schema.predicted_header(target.column));
        sheet.write(header.unwrap_or_default(), predictions, out)
    }
}

/// The rows are those of the table that has the target, or else of the one with the most columns in common.
fn from_sheet(known: Known, request: &mut Request) -> Result<NewRows, NewRowsError> {
    let text = text_of(request)?;
    let candidates = known.problem.schemas().max_set_by_key(|schema| schema.target.is_some());
    let mut out = Statements::default();
    let (sheet, schema) = match Sheet::read(&text.to_string(), &candidates, &mut out) {
        Ok(read) => read,
        Err(mistake) => {
            out.report(mistake);
            return Ok(NewRows::new(request.path, text, out, Vec::new()));
        }
    };
    let rows = RowFacts::read(known, schema, &sheet.given(), &mut out);
    rows.check_references(known, &[], &mut out);
    rows.fill(label_of(known, schema), &mut out);
    let (schema, subjects) = rows.finish();
    Ok(NewRows { subjects, sheet: Some(sheet), ..NewRows::new(request.path, text, out, vec![schema]) })
}

/// Each of the database's tables holds the new rows of the one with its name.
fn from_database(known: Known, request: &mut Request) -> Result<NewRows, NewRowsError> {
    let tables = sqlite::stored_tables(request)?;
    let (mut out, mut text) = (Statements::default(), String::new());
    let mut read = Vec::new();
    for (table, schema) in pair_tables(known.problem, &tables)? {
        let header = table.define(&mut text);
        let spans = vec![header; table.row_count()];
        let given = Given { columns: &table.columns, header, rows: &spans, non_rows: &[], separator: None };
        read.push(RowFacts::read(known, schema, &given, &mut out));
    }
    let keys = read.iter().map(RowFacts::keys).collect_vec();
    let mut schemas = Vec::new();
    for rows in read {
        rows.check_references(known, &keys, &mut out);
        rows.fill(label_of(known, rows.schema()), &mut out);
        schemas.push(rows.finish().0);
    }
    Ok(NewRows::new(request.path, text.into(), out, schemas))
}

/// By name. The table with the target may also go by its columns, since a CSV file's name is often not its table's.
fn pair_tables<'a>(
    problem: &'a Problem,
    tables: &'a [sqlite::StoredTable],
) -> Result<Vec<(&'a sqlite::StoredTable, &'a Schema)>, NewRowsError> {
    let is_named = |table: &sqlite::StoredTable, schema: &Schema| table.name.eq_ignore_ascii_case(&schema.table);
    let spare = || tables.iter().filter(|table| !problem.schemas().any(|schema| is_named(table, schema)));
    let mut pairs = Vec::new();
    for schema in problem.schemas() {
        if let Some(table) = tables.iter().find(|table| is_named(table, schema)) {
            pairs.push((table, schema));
        } else if schema.target.is_some() {
            let shared = |table: &&sqlite::StoredTable| {
                shared_columns(schema, table.columns.iter().map(|cells| cells.header.as_str()))
            };
            let likest = spare().filter(|table| shared(table) > 0).max_by_key(shared);
            pairs.push((likest.ok_or_else(|| NewRowsError::NoSuchTable(listing([&schema.table])))?, schema));
        }
    }
    if pairs.is_empty() {
        return Err(NewRowsError::NoSuchTable(listing(problem.schemas().map(|schema| &schema.table))));
    }
    Ok(pairs)
}

/// The rows of a table of links that is itself the target are examples.
fn label_of(known: Known, schema: &Schema) -> Option<Label> {
    let predicate = known.problem.predicates.get(&schema.pred())?;
    if predicate.table(Some(Label::Pos)).is_empty() { None } else { Some(Label::Pos) }
}
