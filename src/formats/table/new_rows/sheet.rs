//! A CSV file of new rows. Its columns are known, so nothing below its header is guessed to be a total or a note.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, Write};

use itertools::Itertools;

use super::Given;
use super::columns::shared_columns;
use crate::data::Term;
use crate::formats::statements::{Statements, plain};
use crate::formats::table::grid::Grid;
use crate::formats::table::header::{self, Header};
use crate::formats::table::separator::{self, Record, Records, SEPARATORS};
use crate::problem::{Notation, Schema};
use crate::syntax::{Mistake, Span};

pub(super) struct Sheet {
    grid: Grid,
    /// Comments, and repeats of the header.
    non_rows: Vec<usize>,
}

/// One way to take the file.
struct SheetGuess<'a> {
    schema: &'a Schema,
    separator: u8,
    /// The record that names the columns, if one does.
    header: Option<usize>,
}

impl Sheet {
    /// Also tells which of the `candidates`, of which there must be one, the rows belong to.
    pub fn read<'a>(
        text: &str,
        candidates: &[&'a Schema],
        out: &mut Statements,
    ) -> Result<(Sheet, &'a Schema), Mistake> {
        let layout = match by_header(text, candidates) {
            Some(layout) => layout,
            None => without_known_header(text, candidates[0]),
        };
        let (aligned, unclosed) = separator::align_quotes(text.as_bytes(), layout.separator);
        if let Some(mistake) = unclosed {
            return Err(mistake);
        }
        let mut records = Records::new(&aligned, layout.separator);
        let header = take_header(&mut records, &layout).ok_or_else(header::empty_file)?;
        if layout.header.is_none() {
            records = Records::new(&aligned, layout.separator);
        }

        let mut sheet = Sheet { grid: Grid::new(layout.separator, header), non_rows: Vec::new() };
        let mut record = Record::default();
        while records.read_any(&mut record) {
            sheet.push(&record, text)?;
        }
        sheet.grid.finish();
        sheet.grid.remarks.drain(..).for_each(|remark| out.report(remark));
        Ok((sheet, layout.schema))
    }

    fn push(&mut self, record: &Record, text: &str) -> Result<(), Mistake> {
        let grid = &mut self.grid;
        if grid.columns.len() == 1 {
            // With one column, an empty line is an empty cell.
            for _ in 0..record.empty_lines_before {
                grid.push_empty(Span::empty(record.span.start));
            }
        } else if record.width() == 1 && record.filled() == 0 {
            return Ok(());
        }
        if grid.is_comment(record, text) || grid.is_header(record) {
            self.non_rows.push(grid.rows.len());
        }
        grid.push(record)
    }

    pub fn given(&self) -> Given<'_> {
        let Grid { columns, header, rows, separator, .. } = &self.grid;
        Given { columns, header: *header, rows, non_rows: &self.non_rows, separator: Some(*separator) }
    }

    /// With one more column, called `header` unless the file has one of that name.
    pub fn write(&self, mut header: String, predictions: &[Option<Term>], out: impl Write) -> io::Result<()> {
        let columns = &self.grid.columns;
        while columns.iter().any(|column| column.header == header) {
            header.push('_');
        }
        let mut writer = csv::WriterBuilder::new().delimiter(self.grid.separator).from_writer(out);
        write_row(&mut writer, columns.iter().map(|column| column.header.as_str()), &header)?;
        for (row, prediction) in predictions.iter().enumerate() {
            let prediction = prediction.map(plain).unwrap_or_default();
            write_row(&mut writer, columns.iter().map(|column| column.text(row)), &prediction)?;
        }
        writer.flush()
    }
}

/// The layout in which a record names the most known columns. The training file's separator wins a tie.
fn by_header<'a>(text: &str, candidates: &[&'a Schema]) -> Option<SheetGuess<'a>> {
    let mut layouts = Vec::new();
    for &schema in candidates {
        for separator in [schema.layout.separator].into_iter().chain(SEPARATORS).unique() {
            for (at, record) in separator::sample(text, separator).iter().enumerate() {
                let shared = shared_columns(schema, record.cells().collect_vec().into_iter());
                layouts.push((shared, SheetGuess { schema, separator, header: Some(at) }));
                if shared * 2 > schema.columns.len() {
                    break;
                }
            }
        }
    }
    let (shared, layout) = layouts.into_iter().min_by_key(|&(shared, _)| Reverse(shared))?;
    if shared > 0 { Some(layout) } else { None }
}

fn without_known_header<'a>(text: &str, schema: &'a Schema) -> SheetGuess<'a> {
    let usual = schema.layout.separator;
    let separator = if text.as_bytes().contains(&usual) { usual } else { separator::choose(text).unwrap_or(usual) };
    SheetGuess { schema, separator, header: if schema.layout.has_header { Some(0) } else { None } }
}

/// Reads up to the header. `None` if the file is empty.
fn take_header(records: &mut Records, layout: &SheetGuess) -> Option<Header> {
    let Some(at) = layout.header else {
        let sample = records.sample();
        let width = sample.iter().map(Record::width).max()?;
        return Some(Header {
            span: sample[0].span,
            names: names_by_position(layout.schema, width),
            is_written: false,
        });
    };
    let mut record = Record::default();
    for _ in 0..=at {
        if !records.read(&mut record) {
            return None;
        }
    }
    Some(Header::of(&record))
}

/// Rows that are one cell short lack the target.
fn names_by_position(schema: &Schema, width: usize) -> Vec<String> {
    let mut names = header::numbered(width + 1);
    match schema.target {
        Some(target) if width + 1 == schema.columns.len() => names.remove(target.column),
        _ => names.remove(width),
    };
    names
}

fn write_row<'a>(
    writer: &mut csv::Writer<impl Write>,
    cells: impl Iterator<Item = &'a str>,
    last: &'a str,
) -> io::Result<()> {
    for cell in cells.chain([last]) {
        writer.write_field(defused(cell).as_bytes())?;
    }
    Ok(writer.write_record(None::<&[u8]>)?)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn defused(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.len() > 1 && cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && !Notation::reads_any(cell);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
