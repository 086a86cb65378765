//! Which of a file's first records names the columns.

use std::collections::VecDeque;

use itertools::Itertools;

use super::cells::is_missing;
use super::options::TableOptions;
use super::separator::Record;
use crate::formats::names::loosely;
use crate::formats::statements::{doubtful, how_read, malformed};
use crate::problem::Notation;
use crate::syntax::{Mistake, Span};

pub(super) struct Header {
    /// That of the first row, if the file has no header.
    pub span: Span,
    pub names: Vec<String>,
    pub is_written: bool,
}

impl Header {
    pub fn of(record: &Record) -> Header {
        Header { span: record.span, names: record.cells().map(str::to_owned).collect(), is_written: true }
    }
}

/// The names of the columns of a file that has no header.
pub(super) fn numbered(width: usize) -> Vec<String> {
    (1..=width).map(|number| format!("column {number}")).collect()
}

pub(super) fn empty_file() -> Mistake {
    malformed(Span::default(), "this file is empty; a table needs a header and some rows")
}

/// Leaves only rows of data in `sample`.
pub(super) fn take(
    sample: &mut VecDeque<Record>,
    options: &TableOptions,
    remarks: &mut Vec<Mistake>,
) -> Result<Header, Mistake> {
    let widths = sample.iter().map(Record::width).counts();
    let (width, _) = widths.into_iter().max_by_key(|&(width, count)| (count, width)).ok_or_else(empty_file)?;
    let fullest = sample.iter().map(Record::filled).max().unwrap_or(0).min(width);
    let expected = options.expected.iter().map(|name| loosely(name)).filter(|name| !name.is_empty()).collect_vec();
    let is_expected = |record: &Record| record.cells().any(|cell| expected.contains(&loosely(cell)));

    let guessed = (0..sample.len()).find(|&at| !is_title(sample, at, fullest)).unwrap_or(0);
    let named = (guessed..sample.len())
        .chain((0..guessed).rev())
        .find(|&at| sample[at].filled() * 2 > fullest && is_expected(&sample[at]));
    let titles = named.unwrap_or(guessed);
    if titles > 0 {
        let span = sample[0].span.to(sample[titles - 1].span);
        remarks.push(how_read(span, "left out: this stands above the table's header"));
    }
    sample.drain(..titles);

    let (first, span) = (&sample[0], sample[0].span);
    let is_data =
        named.is_none() && data_cells(first, sample.iter().skip(1)) * 2 >= first.filled() && !is_series(first);
    if !options.header.unwrap_or(!is_data) {
        let message = "this looks like data, not a header, so the columns are called `column_1`, `column_2` and so on";
        if options.header.is_none() {
            remarks.push(doubtful(span, message));
        }
        return Ok(Header { span, names: numbered(width), is_written: false });
    }
    let header = Header::of(first);
    sample.pop_front();
    if sample.front().is_some_and(|second| is_units(second, sample.iter().skip(1))) {
        let message = "left out: this row has words where the others have numbers, as a row of units does";
        remarks.extend(sample.pop_front().map(|units| doubtful(units.span, message)));
    }
    Ok(header)
}

/// Whether a record is mostly empty, or the next one makes a better header.
fn is_title(sample: &VecDeque<Record>, at: usize, fullest: usize) -> bool {
    let (record, rest) = (&sample[at], || sample.iter().skip(at + 2));
    let gives_way = sample.get(at + 1).is_some_and(|next| {
        let is_better = next.filled() > record.filled() || !record.cells().all_unique() && next.cells().all_unique();
        let only_lacks_index = record.filled() + 1 == fullest && record.cells().next() == Some("");
        is_better && !only_lacks_index && rest().next().is_some() && data_cells(next, rest()) == 0
    });
    record.filled() * 2 <= fullest || gives_way
}

/// How many of a record's cells are numbers, or come again in their column.
fn data_cells<'a>(record: &Record, below: impl Iterator<Item = &'a Record>) -> usize {
    let mut is_data: Vec<bool> = record.cells().map(Notation::reads_any).collect();
    for other in below.filter(|other| !other.cells().eq(record.cells())) {
        for ((is_data, cell), other) in is_data.iter_mut().zip(record.cells()).zip(other.cells()) {
            *is_data |= !cell.is_empty() && cell == other;
        }
    }
    is_data.into_iter().filter(|&is_data| is_data).count()
}

/// Whether the record's numbers count upwards, as a header of years does.
fn is_series(record: &Record) -> bool {
    let numbers: Option<Vec<i64>> =
        record.cells().filter(|cell| Notation::reads_any(cell)).map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| {
        let steps = || numbers.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
        (2..record.filled()).contains(&numbers.len()) && steps().all_equal() && steps().all(|step| step > 0)
    })
}

/// Whether the record has no data, and has words above columns of numbers.
fn is_units<'a>(record: &Record, below: impl Iterator<Item = &'a Record> + Clone) -> bool {
    let mut above_numbers: Vec<bool> = record.cells().map(|cell| !is_missing(cell)).collect();
    let mut has_number = vec![false; above_numbers.len()];
    for other in below.clone() {
        for (at, cell) in other.cells().enumerate().take(has_number.len()).filter(|(_, cell)| !is_missing(cell)) {
            let is_number = Notation::reads_any(cell);
            above_numbers[at] &= is_number;
            has_number[at] |= is_number;
        }
    }
    below.clone().count() > 2
        && data_cells(record, below) == 0
        && (0..has_number.len()).any(|at| above_numbers[at] && has_number[at])
}
