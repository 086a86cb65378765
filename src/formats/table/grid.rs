//! Finds the table in a file: its header and its rows, without the titles, totals and notes around them.

use std::collections::VecDeque;

use super::cells::Cells;
use super::header::{self, Header};
use super::numbers::Notation;
use super::options::Options;
use super::separator::{self, Record, Records};
use crate::formats::statements::{doubtful, malformed};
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
        let mut remarks = Vec::new();
        let Header { span, names } = header::take(&mut sample, options, &mut remarks)?;
        let columns = names.iter().cloned().map(Cells::new).collect();
        let mut grid = Grid { separator, header: span, columns, rows: Vec::new(), remarks };

        // What looks like a note or a total is one only if no ordinary row follows.
        let (mut held, mut short) = (Vec::<Record>::new(), Vec::new());
        let mut record = Record::default();
        while sample.pop_front().map(|next| record = next).is_some() || records.read(&mut record) {
            let is_comment =
                record.width() == 1 && grid.columns.len() > 1 && text[record.span.range()].starts_with('#');
            if is_comment || record.cells().eq(&names) {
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
