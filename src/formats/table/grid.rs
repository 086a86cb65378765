//! Finds the table in a file: its header and its rows, without the titles, totals and notes around them.

use std::collections::VecDeque;

use itertools::Itertools;

use super::cells::{Cells, is_missing};
use super::numbers::Notation;
use super::options::Options;
use super::separator::{self, Record, Records};
use crate::formats::statements::{doubtful, how_read, malformed};
use crate::syntax::{Mistake, Span};

pub(super) struct Grid {
    pub separator: u8,
    pub header: Span,
    pub columns: Vec<Cells>,
    pub rows: Vec<Span>,
    pub remarks: Vec<Mistake>,
}

impl Grid {
    pub fn read(text: &str, options: &Options) -> Result<Grid, Mistake> {
        let separator = options.separator.map_or_else(|| separator::choose(text), Ok)?;
        let (aligned, unclosed) = separator::align_quotes(text.as_bytes(), separator);
        unclosed.map_or(Ok(()), Err)?;
        let mut records = Records::new(&aligned, separator);
        let mut sample = VecDeque::from(records.sample());
        let mut grid =
            Grid { separator, header: Span::default(), columns: Vec::new(), rows: Vec::new(), remarks: Vec::new() };
        let header = grid.take_header(&mut sample, options.header)?;

        // What looks like a note or a total is one only if no ordinary row follows.
        let (mut held, mut short) = (Vec::<Record>::new(), Vec::new());
        let mut record = Record::default();
        while sample.pop_front().map(|next| record = next).is_some() || records.read(&mut record) {
            let is_comment =
                record.width() == 1 && grid.columns.len() > 1 && text[record.span.range()].starts_with('#');
            if is_comment || header.as_ref().is_some_and(|header| header.cells().eq(record.cells())) {
                continue;
            }
            if grid.is_footer(&record) {
                held.push(record.clone());
                continue;
            }
            held.drain(..).try_for_each(|record| grid.push(&record, &mut short))?;
            grid.push(&record, &mut short)?;
        }
        if let Some((first, last)) = held.first().zip(held.last()) {
            let message = "left out: this looks like a total or a note below the table";
            grid.remarks.push(doubtful(first.span.to(last.span), message));
        }
        if let Some(&first) = short.first() {
            let others = if short.len() > 1 { format!(", as do {} more", short.len() - 1) } else { String::new() };
            let message = format!("this row has fewer cells than the header{others}; the last ones count as missing");
            grid.remarks.push(doubtful(first, message));
        }
        while grid
            .columns
            .last()
            .is_some_and(|last| last.header.is_empty() && last.texts.iter().all(|text| text.is_empty()))
        {
            grid.columns.pop();
        }
        Ok(grid)
    }

    /// Leaves only rows of data in `sample`. Returns the header, unless the file has none.
    fn take_header(
        &mut self,
        sample: &mut VecDeque<Record>,
        declared: Option<bool>,
    ) -> Result<Option<Record>, Mistake> {
        let widths = sample.iter().map(Record::width).counts();
        let empty = || malformed(Span::default(), "this file is empty; a table needs a header and some rows");
        let (width, _) = widths.into_iter().max_by_key(|&(width, count)| (count, width)).ok_or_else(empty)?;
        let fullest = sample.iter().map(Record::filled).max().unwrap_or(0).min(width);
        let is_title = |at: usize| {
            let (record, rest) = (&sample[at], || sample.iter().skip(at + 2));
            let gives_way = sample.get(at + 1).is_some_and(|next| {
                let is_better =
                    next.filled() > record.filled() || !record.cells().all_unique() && next.cells().all_unique();
                let only_lacks_index = record.filled() + 1 == fullest && record.cells().next() == Some("");
                is_better && !only_lacks_index && rest().next().is_some() && data_cells(next, rest()) == 0
            });
            record.filled() * 2 <= fullest || gives_way
        };
        let titles = (0..sample.len()).find(|&at| !is_title(at)).unwrap_or(0);
        if titles > 0 {
            let span = sample[0].span.to(sample[titles - 1].span);
            self.remarks.push(how_read(span, "left out: this stands above the table's header"));
        }
        sample.drain(..titles);

        let first = sample[0].clone();
        self.header = first.span;
        let is_data = data_cells(&first, sample.iter().skip(1)) * 2 >= first.filled() && !is_series(&first);
        if !declared.unwrap_or(!is_data) {
            self.columns = (1..=width).map(|number| Cells::new(format!("column {number}"))).collect();
            let message =
                "this looks like data, not a header, so the columns are called `column_1`, `column_2` and so on";
            self.remarks.extend(declared.is_none().then(|| doubtful(first.span, message)));
            return Ok(None);
        }
        self.columns = first.cells().map(|cell| Cells::new(cell.into())).collect();
        sample.pop_front();
        if sample.front().is_some_and(|second| is_units(second, sample.iter().skip(1))) {
            let message = "left out: this row has words where the others have numbers, as a row of units does";
            self.remarks.extend(sample.pop_front().map(|units| doubtful(units.span, message)));
        }
        Ok(Some(first))
    }

    fn is_footer(&self, record: &Record) -> bool {
        let mut filled = record.cells().zip(&self.columns).filter(|(cell, _)| !cell.is_empty());
        let Some((first, column)) = filled.next() else { return false };
        let is_total = ["total", "totals", "grand total", "sum"]
            .iter()
            .any(|word| first.trim_end_matches(':').eq_ignore_ascii_case(word));
        let is_alone = filled.next().is_none() && (self.columns.len() > 2 || record.width() < self.columns.len());
        (is_total && self.columns.len() > 1 || is_alone && !Notation::reads_any(first)) && !column.texts.contains(first)
    }

    fn push(&mut self, record: &Record, short: &mut Vec<Span>) -> Result<(), Mistake> {
        let width = self.columns.len();
        if record.width() > width && record.cells().skip(width).any(|cell| !cell.is_empty()) {
            let (count, separator) = (record.width(), char::from(self.separator).escape_default());
            let message = format!(
                "this row has {count} cells, but the table has {width} columns; put a cell that holds `{separator}` in quotes"
            );
            return Err(malformed(record.span, message).with_related(self.header, "the table starts here"));
        }
        if self.columns.iter().skip(record.width()).any(|column| !column.header.is_empty()) {
            short.push(record.span);
        }
        let cells = record.cells().chain(std::iter::repeat(""));
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        self.rows.push(record.span);
        Ok(())
    }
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
