//! Finds the table in a file: its header and its rows, without the titles, totals and notes around them.

use std::collections::VecDeque;

use super::cells::{ColumnTexts, is_missing};
use super::header::{self, Header};
use super::options::TableOptions;
use super::separator::{self, Record, Records};
use crate::formats::statements::{doubtful, malformed};
use crate::problem::{Layout, Notation};
use crate::syntax::{Mistake, Span};

pub(super) struct Grid {
    pub separator: u8,
    pub header: Span,
    has_header: bool,
    pub columns: Vec<ColumnTexts>,
    pub rows: Vec<Span>,
    /// The rows with fewer cells than the header.
    short: Vec<Span>,
    /// The characters that were trimmed from cells. A space is always among them.
    pub padding: String,
    pub remarks: Vec<Mistake>,
}

impl Grid {
    pub fn new(separator: u8, header: Header) -> Grid {
        Grid {
            separator,
            header: header.span,
            has_header: header.is_written,
            columns: header.names.into_iter().map(ColumnTexts::new).collect(),
            rows: Vec::new(),
            short: Vec::new(),
            padding: " ".into(),
            remarks: Vec::new(),
        }
    }

    pub fn read(text: &str, options: &TableOptions) -> Result<Grid, Mistake> {
        let separator = options.separator.map_or_else(|| separator::choose(text), Ok)?;
        let (aligned, unclosed) = separator::align_quotes(text.as_bytes(), separator);
        unclosed.map_or(Ok(()), Err)?;
        let mut records = Records::new(&aligned, separator);
        let mut sample = VecDeque::from(records.sample());
        let mut remarks = Vec::new();
        let header = header::take(&mut sample, options, &mut remarks)?;
        let mut grid = Grid { remarks, ..Grid::new(separator, header) };

        // What looks like a note or a total is one only if no ordinary row follows.
        let mut held = Vec::<Record>::new();
        let mut record = Record::default();
        while sample.pop_front().map(|next| record = next).is_some() || records.read(&mut record) {
            if grid.is_comment(&record, text) || grid.is_header(&record) {
                continue;
            }
            if grid.is_footer(&record) {
                held.push(record.clone());
                continue;
            }
            held.drain(..).try_for_each(|record| grid.push(&record))?;
            grid.push(&record)?;
        }
        if let Some((first, last)) = held.first().zip(held.last()) {
            let message = "left out: this looks like a total or a note below the table";
            grid.remarks.push(doubtful(first.span.to(last.span), message));
        }
        grid.finish();
        Ok(grid)
    }

    pub fn layout(&self) -> Layout {
        Layout { separator: self.separator, has_header: self.has_header }
    }

    pub fn is_comment(&self, record: &Record, text: &str) -> bool {
        record.width() == 1 && self.columns.len() > 1 && text[record.span.range()].starts_with('#')
    }

    pub fn is_header(&self, record: &Record) -> bool {
        record.cells().eq(self.columns.iter().map(|column| &column.header))
    }

    fn is_footer(&self, record: &Record) -> bool {
        let mut filled = record.cells().zip(&self.columns).filter(|(cell, _)| !cell.is_empty());
        let Some((first, column)) = filled.next() else { return false };
        let names_a_total = ["total", "totals", "grand total", "sum"]
            .iter()
            .any(|word| first.trim_end_matches(':').eq_ignore_ascii_case(word));
        let is_footer = if names_a_total && self.columns.len() > 1 {
            // A firm may be called Total. Its row has the words that other rows have.
            filled.all(|(cell, column)| is_missing(cell) || Notation::reads_any(cell) || !column.texts.contains(cell))
        } else {
            let is_alone = filled.next().is_none() && (self.columns.len() > 2 || record.width() < self.columns.len());
            is_alone && !Notation::reads_any(first)
        };
        is_footer && !column.texts.contains(first)
    }

    pub fn push(&mut self, record: &Record) -> Result<(), Mistake> {
        let width = self.columns.len();
        if record.width() > width && record.cells().skip(width).any(|cell| !cell.is_empty()) {
            let (count, separator) = (record.width(), char::from(self.separator).escape_default());
            let message = format!(
                "this row has {count} cells, but the table has {width} columns; put a cell that holds `{separator}` in quotes"
            );
            return Err(malformed(record.span, message).with_related(self.header, "the table starts here"));
        }
        if self.columns.iter().skip(record.width()).any(|column| !column.header.is_empty()) {
            self.short.push(record.span);
        }
        let cells = record.cells().chain(std::iter::repeat(""));
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        record.note_padding(&mut self.padding);
        self.rows.push(record.span);
        Ok(())
    }

    pub fn push_empty(&mut self, span: Span) {
        self.columns.iter_mut().for_each(|column| column.push(""));
        self.rows.push(span);
    }

    /// Remarks on short rows, and drops the empty columns at the end.
    pub fn finish(&mut self) {
        if let [first, others @ ..] = &self.short[..] {
            let others = if others.is_empty() { String::new() } else { format!(", as do {} more", others.len()) };
            let message = format!("this row has fewer cells than the header{others}; the last ones count as missing");
            self.remarks.push(doubtful(*first, message));
        }
        let is_empty =
            |column: &mut ColumnTexts| column.header.is_empty() && column.texts.iter().all(|text| text.is_empty());
        while self.columns.pop_if(is_empty).is_some() {}
    }
}
