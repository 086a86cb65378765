//! Finds a known column in a new file, and reads its cells.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::Term;
use crate::formats::names::loosely;
use crate::formats::statements::{listing, plain};
use crate::formats::table::ColumnTexts;
use crate::formats::table::cells::normalised;
use crate::formats::table::numbers::CURRENCIES;
use crate::formats::table::reading::{Doubt, ReadCell, word};
use crate::problem::{Column, ColumnKind, Form, Notation, Schema};

/// For each of the schema's columns, its position among `headers`. No position serves twice.
pub(super) fn find_columns<'a>(schema: &Schema, headers: impl Iterator<Item = &'a str> + Clone) -> Vec<Option<usize>> {
    let mut found = vec![None; schema.columns.len()];
    let mut taken = FxHashSet::default();
    let spellings: [fn(&str) -> String; 2] = [str::to_owned, |header| loosely(&normalised(header))];
    for spelling in spellings {
        let free = headers.clone().enumerate().filter(|(at, _)| !taken.contains(at));
        let mut free = free.map(|(at, header)| (spelling(header), at)).into_group_map();
        for (found, column) in found.iter_mut().zip(&schema.columns).filter(|(found, _)| found.is_none()) {
            let Some(positions) = free.get_mut(&spelling(&column.header)) else { continue };
            if !positions.is_empty() {
                let at = positions.remove(0);
                taken.insert(at);
                *found = Some(at);
            }
        }
    }
    found
}

/// How many of the schema's named columns are among `headers`.
pub(super) fn shared_columns<'a>(schema: &Schema, headers: impl Iterator<Item = &'a str> + Clone) -> usize {
    let named = headers.filter(|header| !header.is_empty());
    find_columns(schema, named).into_iter().flatten().count()
}

/// One for each of the cells' texts. `separator` is that of the new file, unless it is a database.
pub(super) fn read_cells(column: &Column, is_key: bool, cells: &ColumnTexts, separator: Option<u8>) -> Vec<ReadCell> {
    let mut reading = column.reading.clone();
    if let Form::Number(style) = &mut reading.form
        && separator == Some(b',')
    {
        // Those who separate cells with commas write decimal points.
        style.notation.get_or_insert(Notation::Point);
    }
    let names_a_row = is_key || matches!(column.kind, ColumnKind::Identifier | ColumnKind::Reference(_));
    let seen: FxHashSet<Term> = column.categories.iter().copied().collect();
    // A database keeps the spaces around a text, and a sheet does not.
    let mut padded = FxHashMap::default();
    if separator.is_some() {
        padded.extend(column.categories.iter().filter_map(|&value| Some((value.as_atom()?.trim(), value))));
    }
    let read = |(code, text): (usize, &str)| {
        let text = if column.storage.is_trimmed() { text.trim() } else { text };
        let cell = reading.read(text, cells.stored_number(code));
        match cell.value {
            None if names_a_row && cell.doubt.is_some() => ReadCell::of(word(text, None)),
            Some(value) if !seen.is_empty() && !seen.contains(&value) => match padded.get(text) {
                Some(&value) => ReadCell::of(value),
                None => cell.doubted(Doubt::UnseenCategory),
            },
            _ => cell,
        }
    };
    cells.texts.iter().map(|text| &**text).enumerate().map(read).collect()
}

impl Doubt {
    /// Whether a prediction would rest on a value that is there and that we do not know.
    pub(super) fn hides_a_value(self) -> bool {
        matches!(self, Doubt::Unreadable | Doubt::Ambiguous)
    }

    /// What is wrong with a cell of the column, as the end of a sentence.
    pub(super) fn explain(self, column: &Column, value: Option<Term>) -> String {
        let value = value.map(plain).unwrap_or_default();
        match self {
            Doubt::NotANumber => "is not a number, so it counts as missing".into(),
            Doubt::Unreadable => format!("is not a number written like those of the training rows{}", example(column)),
            Doubt::Ambiguous => "has one reading with a decimal point and another with a decimal comma, and no \
                 `decimal` option chooses"
                .into(),
            Doubt::OtherDecimalMark => format!("lacks the decimal mark of the training rows, and is read as {value}"),
            Doubt::NoPercentSign => format!("lacks the per cent sign of the training rows, and is read as {value}%"),
            Doubt::UnseenCategory => {
                format!("is in no training row; those hold {}", listing(column.categories.iter().copied().map(plain)))
            }
            Doubt::UnknownKey => "is the key of no row in the table that it refers to".into(),
        }
    }
}

fn example(column: &Column) -> String {
    let Form::Number(style) = &column.reading.form else { return String::new() };
    let mark = style.notation.unwrap_or(Notation::Point).mark();
    let currency: String = style.ornaments.matches(CURRENCIES).take(1).collect();
    format!(", as in `{}`", format!("{currency}1234{mark}5 {}", style.unit).trim_end())
}
