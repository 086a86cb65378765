//! CSV and TSV files, and the parts of reading a table that SQLite shares.

mod cells;
mod column;
mod grid;
mod guess;
mod header;
mod new_rows;
mod numbers;
mod options;
mod reading;
mod relations;
mod separator;

use std::path::Path;

use rayon::prelude::*;
use ropey::Rope;

pub(super) use cells::ColumnTexts;
pub(super) use column::{Hints, Values};
pub use new_rows::NewRows;
pub use options::TABLE_OPTIONS;
pub(super) use options::{TableOptions, target_option};
pub(super) use relations::Relations;

use super::ReadError;
use super::names::Names;
use super::registry::{Format, has_extension};
use super::request::{Request, checked_text};
use super::statements::{Statements, doubtful, how_read, listing, malformed, plain};
use crate::data::Term;
use crate::problem::{ColumnKind, Notation, Shape, Source};
use crate::syntax::{Mistake, Span};
use grid::Grid;
use numbers::Evidence;

pub(super) const FORMAT: Format = Format {
    name: "csv",
    description: "a CSV or TSV file",
    recognises: is_table,
    read: |request| read(request, None),
    takes_target: true,
};

const WORKBOOKS: &[&str] = &["xlsx", "xlsm", "xls", "ods", "numbers"];

pub fn is_table(path: &Path) -> bool {
    // Spreadsheets save tab-separated text as `.txt`, and people keep Prolog facts under that name too.
    let holds_rows = || {
        let lines: Vec<String> = checked_text(path).unwrap_or_default().lines().take(5).map(String::from).collect();
        let is_prolog =
            |line: &str| line.ends_with(").") || ["%", "/*", ":-"].iter().any(|start| line.starts_with(start));
        lines.iter().any(|line| line.contains(['\t', ',', ';'])) && !lines.iter().any(|line| is_prolog(line.trim()))
    };
    has_extension(path, &["csv", "tsv", "tab"])
        || has_extension(path, WORKBOOKS)
        || has_extension(path, &["txt", "data"]) && holds_rows()
}

fn text_of(request: &mut Request) -> Result<Rope, ReadError> {
    if has_extension(request.path, WORKBOOKS) {
        return Err(ReadError::Workbook);
    }
    request.text(request.path)
}

/// `name` is that of a `table_file` directive. Without one, the table is a whole problem.
pub(super) fn read(request: &mut Request, name: Option<Term>) -> Result<Source, ReadError> {
    let (path, options) = (request.path, TableOptions::read(request.options)?);
    let text = text_of(request)?;
    let mut out = Statements::default();
    let (grid, notation) = match read_grid(&text.to_string(), &options) {
        Ok(read) => read,
        Err(mistake) => {
            out.report(mistake);
            return Ok(out.finish(path, text));
        }
    };
    let layout = grid.layout();
    let Grid { header, columns, rows, padding, remarks, .. } = grid;
    remarks.into_iter().for_each(|remark| out.report(remark));
    if rows.is_empty() && options.target.is_some() {
        out.report(malformed(header, "this table has a header but no rows"));
        return Ok(out.finish(path, text));
    }

    let headers: Vec<String> = columns.iter().map(|column| column.header.clone()).collect();
    let kinds = options.kinds_of(&headers)?;
    let read = |(at, cells)| Values::of_text(cells, notation, &padding, Hints { is_first: at == 0, kind: kinds[at] });
    let mut values: Vec<Values> = columns.into_par_iter().enumerate().map(read).collect();
    let shape = if options.columns || name.is_none() { Shape::Columns } else { Shape::Rows };
    if shape == Shape::Rows {
        values.retain(|values| values.column.kind != ColumnKind::Ignored);
    }

    // The table to learn from gets the short names. Other tables' columns might clash with them.
    let prefix = name.filter(|_| options.target.is_none()).map(plain).unwrap_or_default();
    let table = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut names = Names::default();
    names.reserve(name.unwrap_or(Term::NIL));
    let mut relations = Relations::new(table.clone(), Term::NIL, shape, values, &prefix, &mut names);
    relations.schema.layout = layout;
    relations.schema.name = name.unwrap_or_else(|| names.claim(&table, "row", 1));
    if let Some((column, value)) = options.target_in(&headers)? {
        relations.learn(column, value, &mut names)?;
    } else if name.is_none() {
        out.report(no_target(header, &headers));
    }
    if shape == Shape::Columns {
        let declared = options.key.as_ref().map(|key| options::find_column(&headers, key)).transpose()?;
        relations.schema.key = declared.or_else(|| natural_key(&relations));
        if let Some(mistake) = declared.and_then(|key| bad_key(&relations.values[key], &rows)) {
            out.report(mistake);
        }
    }
    out.report(how_read(header, relations.summary()));
    relations.declare(&mut out, header, |row| rows[row]);
    relations.fill(&mut out, None, |row| rows[row]);
    Ok(Source { tables: vec![relations.schema], ..out.finish(path, text) })
}

fn read_grid(text: &str, options: &TableOptions) -> Result<(Grid, Option<Notation>), Mistake> {
    let mut grid = Grid::read(text, options)?;
    let notation = match options.decimal {
        None => guess_notation(&mut grid)?,
        given => given,
    };
    Ok((grid, notation))
}

fn guess_notation(grid: &mut Grid) -> Result<Option<Notation>, Mistake> {
    let (cells, code) = match Notation::of(&grid.columns) {
        Evidence::Shows(notation) => return Ok(Some(notation)),
        // Those who separate cells with commas write decimal points.
        _ if grid.separator == b',' => return Ok(Some(Notation::Point)),
        Evidence::None => return Ok(None),
        Evidence::Ambiguous { column, code } => (&grid.columns[column], code),
    };
    let (text, header, span) = (&cells.texts[code], &cells.header, grid.rows[cells.first_row(code)]);
    let [point, comma] =
        [Notation::Point, Notation::Comma].map(|notation| notation.read(text).map(plain).unwrap_or_default());
    let readings = format!(
        "`{text}` in column `{header}` has two readings: {point} with a decimal point, or {comma} with a decimal comma"
    );
    let advice = "write one number so that it tells, or give `table_file` the option `decimal('.')` or `decimal(',')`";
    if grid.separator == b';' || text.contains(',') {
        return Err(Mistake::error("ambiguous-input", span, format!("{readings}; {advice}")));
    }
    grid.remarks.push(doubtful(span, format!("{readings}, and the first is taken; {advice}")));
    Ok(Some(Notation::Point))
}

pub(super) fn no_target(span: Span, columns: &[String]) -> Mistake {
    doubtful(span, format!("no column is the target; name one with `--target`, from {}", listing(columns)))
}

/// An identifier that every row has to itself, and by preference one that is called so.
fn natural_key(relations: &Relations) -> Option<usize> {
    let keys = relations.values.iter().enumerate().filter(|&(at, values)| {
        values.column.kind == ColumnKind::Identifier
            && values.is_unique()
            && relations.schema.target.is_none_or(|target| target.column != at)
    });
    keys.min_by_key(|(_, values)| !column::names_an_identifier(&values.column.header)).map(|(at, _)| at)
}

/// The first row whose key is missing or taken.
fn bad_key(key: &Values, rows: &[Span]) -> Option<Mistake> {
    let Some(row) = (0..rows.len()).find(|&row| key.get(row).is_none()) else {
        return repeated_key(key, 0..rows.len(), rows);
    };
    Some(malformed(rows[row], format!("this row has no value in the key column `{}`", key.column.header)))
}

fn repeated_key(key: &Values, mut rows: impl Iterator<Item = usize>, spans: &[Span]) -> Option<Mistake> {
    let mut seen = rustc_hash::FxHashMap::default();
    rows.find_map(|row| {
        let value = key.get(row)?;
        let earlier = seen.insert(value, spans[row])?;
        let message = format!("the key column `{}` holds `{}` twice", key.column.header, plain(value));
        Some(malformed(spans[row], message).with_related(earlier, "it is here first"))
    })
}
