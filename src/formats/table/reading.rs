//! Applies a column's reading to one cell. Training rows and new rows both come through here.

use super::cells::{is_digits, normalised};
use super::numbers::{CURRENCIES, is_quantity};
use crate::data::Term;
use crate::formats::statements::constant;
use crate::problem::{Booleans, Form, Notation, NumberStyle, Reading};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ReadCell {
    pub value: Option<Term>,
    pub doubt: Option<Doubt>,
}

/// How a cell differs from those that the reading was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Doubt {
    /// A word among numbers. It counts as missing.
    NotANumber,
    /// A number with another unit, or a mistyped one. It has a value, and we do not know which.
    Unreadable,
    /// Its value depends on a decimal mark that nothing has settled.
    Ambiguous,
    OtherDecimalMark,
    NoPercentSign,
    UnseenCategory,
    UnknownKey,
}

impl ReadCell {
    const MISSING: ReadCell = ReadCell { value: None, doubt: None };

    pub fn of(value: Term) -> ReadCell {
        ReadCell { value: Some(value), doubt: None }
    }

    fn unread(doubt: Doubt) -> ReadCell {
        ReadCell { value: None, doubt: Some(doubt) }
    }

    pub fn doubted(self, doubt: Doubt) -> ReadCell {
        ReadCell { doubt: Some(doubt), ..self }
    }
}

impl Reading {
    /// `stored` is the cell's value, if its source has types and holds a number there.
    pub(super) fn read(&self, text: &str, stored: Option<Term>) -> ReadCell {
        if let Some(value) = self.booleans.and_then(|booleans| booleans.read(text)) {
            return ReadCell::of(value);
        }
        let text = if matches!(self.form, Form::Number(_)) { text.trim() } else { text };
        // Most cells of a large table are numbers, and no mark starts with a digit.
        let may_be_mark = !text.starts_with(|c: char| c.is_ascii_digit());
        if may_be_mark && self.missing_marks.iter().any(|mark| mark == text) {
            return ReadCell::MISSING;
        }
        match (&self.form, stored) {
            (Form::Number(_) | Form::Verbatim, Some(number)) => ReadCell::of(number),
            (Form::Number(style), None) => style.read(text),
            (Form::Verbatim, None) => ReadCell::of(constant(text)),
            (Form::Word { code_width }, _) => ReadCell::of(word(text, *code_width)),
        }
    }
}

impl Booleans {
    fn read(self, text: &str) -> Option<Term> {
        let (_, is_yes) = boolean_spelling(text)?;
        if is_yes { self.yes } else { self.no }
    }
}

/// The position of the text's pair in [`Booleans::SPELLINGS`], and whether it is the true one.
pub(super) fn boolean_spelling(text: &str) -> Option<(usize, bool)> {
    for (pair, [yes, no]) in Booleans::SPELLINGS.iter().enumerate() {
        let is_yes = text.eq_ignore_ascii_case(yes);
        if is_yes || text.eq_ignore_ascii_case(no) {
            return Some((pair, is_yes));
        }
    }
    None
}

pub(super) fn word(text: &str, code_width: Option<usize>) -> Term {
    // A whole number has one value whether or not the rest of its column is numbers.
    let text = match text.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if constant(whole).as_int().is_some() => whole,
        _ => text,
    };
    match code_width {
        Some(width) if is_digits(text) => constant(&format!("{text:0>width$}")),
        _ => constant(&normalised(text)),
    }
}

impl NumberStyle {
    /// The number in the text, if it is written in this notation.
    pub(super) fn value(&self, text: &str, notation: Notation) -> Option<Term> {
        notation.read(text.strip_suffix(&self.unit).unwrap_or(text).trim())
    }

    fn read(&self, text: &str) -> ReadCell {
        if !is_quantity(text) || self.strays.binary_search_by(|stray| stray.as_str().cmp(text)).is_ok() {
            return ReadCell::unread(Doubt::NotANumber);
        }
        if self.has_other_sign(text) {
            return ReadCell::unread(Doubt::Unreadable);
        }
        let notation = self.notation.unwrap_or(Notation::Point);
        let in_other_notation = || self.value(text, notation.other());
        let cell = match (self.value(text, notation), self.notation) {
            (Some(value), None) if in_other_notation().is_some_and(|other| other != value) => {
                ReadCell::unread(Doubt::Ambiguous)
            }
            (Some(value), _) => ReadCell::of(value),
            (None, settled) => match in_other_notation() {
                Some(value) if settled.is_some() => ReadCell::of(value).doubted(Doubt::OtherDecimalMark),
                Some(value) => ReadCell::of(value),
                None => ReadCell::unread(Doubt::Unreadable),
            },
        };
        if cell.doubt.is_none() && self.unit == "%" && !text.contains('%') {
            return cell.doubted(Doubt::NoPercentSign);
        }
        cell
    }

    /// Whether the text has a per cent sign or a currency that this column's numbers lack.
    fn has_other_sign(&self, text: &str) -> bool {
        let is_own = |sign: char| self.ornaments.contains(sign) || self.unit.contains(sign);
        // A spreadsheet may show bare amounts with a currency.
        let is_bare = || self.unit.is_empty() && !self.ornaments.contains(CURRENCIES);
        text.chars().any(|c| match c {
            '%' => !is_own(c),
            _ => CURRENCIES.contains(&c) && !is_own(c) && !is_bare(),
        })
    }
}
