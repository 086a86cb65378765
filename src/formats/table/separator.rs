//! Text to records: which character separates the cells, and where each record lies.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use crate::formats::statements::malformed;
use crate::problem::Notation;
use crate::syntax::{Mistake, Span};

pub(super) const SEPARATORS: [u8; 4] = *b"\t,;|";
/// How much of a file decides its layout.
const SAMPLE_BYTES: usize = 1 << 18;
pub(super) const SAMPLE_RECORDS: usize = 200;

#[derive(Clone, Default)]
pub(super) struct Record {
    pub span: Span,
    pub empty_lines_before: usize,
    fields: StringRecord,
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == '\0'
}

impl Record {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|cell| cell.trim_matches(is_padding))
    }

    /// Adds the characters that pad the cells, if `known` lacks them.
    pub fn note_padding(&self, known: &mut String) {
        if self.fields.as_slice().bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
            return;
        }
        for field in &self.fields {
            let before = field.chars().take_while(|&c| is_padding(c));
            let after = field.chars().rev().take_while(|&c| is_padding(c));
            for c in before.chain(after) {
                if c != '\0' && !known.contains(c) {
                    known.push(c);
                }
            }
        }
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

pub(super) struct Records<'a> {
    text: &'a [u8],
    reader: csv::Reader<&'a [u8]>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a [u8], separator: u8) -> Records<'a> {
        let reader = ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
        Records { text, reader }
    }

    /// Reads the next record that has anything in it.
    pub fn read(&mut self, record: &mut Record) -> bool {
        while self.read_any(record) {
            if record.cells().any(|cell| !cell.is_empty()) {
                return true;
            }
        }
        false
    }

    /// Reads the next record, even if its cells are empty. An empty line is no record.
    pub fn read_any(&mut self, record: &mut Record) -> bool {
        let from = self.reader.position().byte() as usize;
        if !self.reader.read_record(&mut record.fields).unwrap_or(false) {
            return false;
        }
        let to = self.reader.position().byte() as usize;
        let line_ends = (from..to).take_while(|&at| matches!(self.text[at], b'\r' | b'\n'));
        let is_rest_of_crlf = |at: usize| self.text[..=at].ends_with(b"\r\n");
        record.empty_lines_before = line_ends.filter(|&at| !is_rest_of_crlf(at)).count();
        let line = self.text[from..to].trim_ascii_start();
        let start = to - line.len();
        record.span = Span::new(start, start + line.trim_ascii_end().len());
        true
    }

    pub fn sample(&mut self) -> Vec<Record> {
        let mut record = Record::default();
        std::iter::from_fn(|| self.read(&mut record).then(|| record.clone())).take(SAMPLE_RECORDS).collect()
    }
}

/// The first records of a text, were this its separator.
pub(super) fn sample(text: &str, separator: u8) -> Vec<Record> {
    let start = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    Records::new(&align_quotes(start, separator).0, separator).sample()
}

/// The separator that gives the most records one width. Fails if two do equally well.
pub(super) fn choose(text: &str) -> Result<u8, Mistake> {
    if let [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] = *text.as_bytes() {
        return Ok(separator);
    }
    let readings = SEPARATORS.into_iter().filter_map(|separator| {
        let records = sample(text, separator);
        let widths = records.iter().map(Record::width).counts();
        let (width, agreeing) = widths.into_iter().max_by_key(|&(width, count)| (count, width))?;
        // The wrong separator leaves the right one inside the cells.
        let is_unsplit =
            |cell: &&str| cell.bytes().any(|byte| SEPARATORS.contains(&byte)) && !Notation::reads_any(cell);
        let unsplit = records.iter().flat_map(Record::cells).filter(is_unsplit).count();
        let first = records.iter().find(|record| record.width() == width)?.span;
        (width > 1).then_some(((agreeing, separator == b'\t', std::cmp::Reverse(unsplit)), separator, width, first))
    });
    match readings.max_set_by_key(|&(score, ..)| score)[..] {
        [] => Ok(b','),
        [(_, separator, ..)] => Ok(separator),
        [(_, one, width, span), (_, other, other_width, _), ..] => {
            let (one, other) = (char::from(one), char::from(other));
            let message = format!(
                "this file has two readings: {width} columns separated by `{one}`, or {other_width} separated by \
                 `{other}`; put the cells in quotes, or give `table_file` the option `separator('{other}')`"
            );
            Err(Mistake::error("ambiguous-input", span, message))
        }
    }
}

/// Moves each opening quote in front of the spaces that pad its cell, where the CSV library expects it.
/// Also finds a quote that is never closed, which the library would let swallow the following rows.
pub(super) fn align_quotes(text: &[u8], separator: u8) -> (Cow<'_, [u8]>, Option<Mistake>) {
    let is_boundary = |byte: Option<&u8>| byte.is_none_or(|&byte| byte == separator || byte == b'\n' || byte == b'\r');
    let mut aligned = Cow::Borrowed(text);
    let mut quotes = memchr::memchr_iter(b'"', text);
    while let Some(open) = quotes.next() {
        let cell = text[..open].iter().rposition(|&byte| byte != b' ').map_or(0, |at| at + 1);
        if !is_boundary(text[..cell].last()) {
            continue;
        }
        let close = loop {
            match quotes.next() {
                Some(at) if text.get(at + 1) == Some(&b'"') => _ = quotes.next(),
                close => break close,
            }
        };
        let is_closed = close.is_some_and(|close| {
            is_boundary(text[close + 1..].iter().find(|&&byte| byte != b' '))
                || memchr::memchr2(b'\n', b'\r', &text[open..close]).is_none()
        });
        if !is_closed {
            let message = "this quote is never closed; end the cell with `\"`, and write a quote inside one as `\"\"`";
            return (aligned, Some(malformed(Span::new(open, open + 1), message)));
        }
        if cell < open {
            aligned.to_mut().swap(cell, open);
        }
    }
    (aligned, None)
}
