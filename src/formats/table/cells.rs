//! One column's cells. Each distinct text is kept, and interpreted, once.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::data::{OrderedSet, Term};

#[derive(Clone)]
pub(in crate::formats) struct ColumnTexts {
    pub header: String,
    pub texts: OrderedSet<Box<str>>,
    /// For each row, a position in `texts`.
    pub codes: Vec<u32>,
    /// For each text, the number that a source with types holds there. Empty for a text file.
    pub stored_numbers: Vec<Option<Term>>,
}

impl ColumnTexts {
    pub fn new(header: String) -> ColumnTexts {
        ColumnTexts { header, texts: OrderedSet::default(), codes: Vec::new(), stored_numbers: Vec::new() }
    }

    pub fn blank(header: String, row_count: usize) -> ColumnTexts {
        let mut cells = ColumnTexts::new(header);
        (0..row_count).for_each(|_| cells.push(""));
        cells
    }

    pub fn stored_number(&self, code: usize) -> Option<Term> {
        self.stored_numbers.get(code).copied().flatten()
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        let code = self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0);
        self.codes.push(code as u32);
    }

    pub fn text(&self, row: usize) -> &str {
        &self.texts[self.codes[row] as usize]
    }

    pub fn first_row(&self, code: usize) -> usize {
        self.codes.iter().position(|&own| own as usize == code).unwrap_or(0)
    }

    /// How many rows have each text.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.texts.len()];
        self.codes.iter().for_each(|&code| counts[code as usize] += 1);
        counts
    }
}

/// What spreadsheets, R, pandas and the UCI repository write in a cell that has no value.
pub(super) const MISSING_MARKS: [&str; 17] = [
    "", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!",
    "#NAME?", "#NULL!",
];

pub(super) fn is_missing(text: &str) -> bool {
    MISSING_MARKS.contains(&text)
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The same letters with the same bytes, whichever system typed them.
pub(super) fn normalised(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        ComposingNormalizerBorrowed::new_nfc().normalize(text).replace('\u{A0}', " ").into()
    }
}

/// Equal for texts that a person would take for one value.
pub(super) fn folded(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfkc().normalize(text).trim_end_matches('.').to_lowercase()
}
