//! A file with more rows of a problem's table: read as the first ones were, and written back with predictions.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::grid::Grid;
use super::options::find_column;
use super::{Cells, Hints, Notation, Options, Relations, Values, read_grid, text_of};
use crate::data::{Pred, Term};
use crate::formats::Files;
use crate::formats::request::Request;
use crate::formats::statements::{Statements, doubtful, listing, malformed, plain};
use crate::problem::{ColumnKind, Problem, Schema, Shape, Source};

pub struct NewRows {
    /// The rows' facts, and their examples if the file has the target column. Its diagnostics are the file's.
    pub problem: Problem,
    /// Absent if the file is malformed.
    table: Option<(Grid, Relations)>,
}

impl NewRows {
    /// Reads `path` like the table of `known` that has the target, or else like the one with the most columns in common.
    /// The file must have each column for which `is_needed` holds.
    pub fn read(known: &Problem, path: &Path, is_needed: &dyn Fn(Pred) -> bool) -> Result<NewRows, String> {
        let text = text_of(&mut Request::new(path, &[]))?;
        let expected = known.schemas().flat_map(|schema| &schema.columns).map(|column| column.header.clone()).collect();
        let mut out = Statements::default();
        let table = match read_grid(&text.to_string(), &Options { expected, ..Options::default() }) {
            Ok((mut grid, notation)) => {
                grid.remarks.drain(..).for_each(|remark| out.report(remark));
                let relations = read_like(known, &grid, notation, is_needed, &mut out)?;
                relations.fill(&mut out, |row| grid.rows[row]);
                Some((grid, relations))
            }
            Err(mistake) => {
                out.report(mistake);
                None
            }
        };
        let tables = table.iter().map(|(_, relations)| relations.schema.clone()).collect();
        let source = Source { tables, ..out.finish(path, text) };
        Ok(NewRows { problem: Problem::new(Arc::new(source), &Files::default(), None), table })
    }

    pub fn schema(&self) -> Option<&Schema> {
        self.table.as_ref().map(|(_, relations)| &relations.schema)
    }

    /// What stands for each row in its facts.
    pub fn rows(&self) -> Vec<Term> {
        self.table
            .iter()
            .flat_map(|(grid, relations)| (0..grid.rows.len()).map(|row| relations.row_name(row)))
            .collect()
    }

    /// Writes the rows with the file's own separator, and one more column that holds `predictions`.
    pub fn write(&self, predictions: &[Option<Term>], out: impl Write) -> io::Result<()> {
        let Some((grid, Relations { schema, .. })) = &self.table else { return Ok(()) };
        let mut header = schema.target.map(|target| schema.predicted_header(target.column)).unwrap_or_default();
        while grid.columns.iter().any(|column| column.header == header) {
            header.push('_');
        }
        let mut writer = csv::WriterBuilder::new().delimiter(grid.separator).from_writer(out);
        let mut write = |cells: &mut dyn Iterator<Item = &str>| {
            cells
                .map(defused)
                .try_for_each(|cell| writer.write_field(cell.as_bytes()))
                .and_then(|()| writer.write_record(None::<&[u8]>))
        };
        let keep_kind = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        write(&mut grid.columns.iter().map(|column| column.header.as_str()).chain([header.as_str()]))
            .map_err(keep_kind)?;
        for (row, prediction) in predictions.iter().enumerate() {
            let prediction = prediction.map(plain).unwrap_or_default();
            write(&mut grid.columns.iter().map(|column| column.text(row)).chain([prediction.as_str()]))
                .map_err(keep_kind)?;
        }
        writer.flush()
    }
}

fn read_like(
    known: &Problem,
    grid: &Grid,
    notation: Notation,
    is_needed: &dyn Fn(Pred) -> bool,
    out: &mut Statements,
) -> Result<Relations, String> {
    let headers: Vec<String> = grid.columns.iter().map(|column| column.header.clone()).collect();
    let shared =
        |schema: &Schema| schema.columns.iter().filter(|column| find_column(&headers, &column.header).is_ok()).count();
    let schema = known.schemas().max_by_key(|schema| (schema.target.is_some(), shared(schema)));
    let mut schema = schema.ok_or("the problem reads no table, so its new data must be facts")?.clone();
    schema.row_count = grid.rows.len();

    let (mut values, mut absent) = (Vec::new(), Vec::new());
    for (at, column) in schema.columns.iter().enumerate() {
        let cells =
            find_column(&headers, &column.header).map(|found| grid.columns[found].clone()).unwrap_or_else(|_| {
                let is_target = schema.target.is_some_and(|target| target.column == at);
                if schema.shape == Shape::Rows || !is_target && is_needed(Pred { name: column.name, arity: 2 }) {
                    absent.push(&column.header);
                }
                let mut blank = Cells::new(column.header.clone());
                grid.rows.iter().for_each(|_| blank.push(""));
                blank
            });
        let kind = Some(if column.numeric { ColumnKind::Number } else { column.kind });
        let has_na = Some(column.respelled.iter().all(|(text, _)| text != "NA"));
        let read = Values::read(cells, notation, Hints { is_first: false, kind, has_na });
        for (code, message) in &read.doubts {
            out.report(doubtful(grid.rows[read.cells.first_row(*code)], message));
        }
        values.push(read);
    }
    if !absent.is_empty() {
        let message = format!("the rules need {}, and this table has only {}", listing(absent), listing(&headers));
        out.report(malformed(grid.header, message));
    }
    if schema.key.is_some_and(|key| !values[key].is_unique()) {
        // Row numbers would pass for the keys that other tables refer to.
        let is_reference =
            |other: &Schema| other.columns.iter().any(|column| column.kind == ColumnKind::Reference(schema.name));
        if let Some(key) = schema.key.filter(|_| known.schemas().any(is_reference)) {
            super::bad_key(&values[key], &grid.rows).into_iter().for_each(|mistake| out.report(mistake));
        }
        if let Some(key) = schema.key.take() {
            schema.columns[key].kind = ColumnKind::Ignored;
        }
    }
    Ok(Relations { schema, values })
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn defused(cell: &str) -> std::borrow::Cow<'_, str> {
    let is_formula = cell.len() > 1 && cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && !Notation::reads_any(cell);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
