//! Decides what a column holds, and gives each of its texts a value.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Cells, folded, is_missing, normalised};
use super::numbers::Notation;
use crate::data::Term;
use crate::formats::names::snake_case;
use crate::formats::statements::{constant, plain};
use crate::problem::{Column, ColumnKind};

/// Up to this many values are categories however rarely they repeat.
pub(super) const FEW_VALUES: usize = 20;

pub(in crate::formats) struct Values {
    pub column: Column,
    pub cells: Cells,
    /// The value of each of the cells' texts.
    terms: Vec<Option<Term>>,
    pub distinct: usize,
    /// Texts that deserve a warning.
    pub(super) doubts: Vec<(usize, String)>,
}

/// What is known about a column apart from its cells.
#[derive(Clone, Copy, Default)]
pub(in crate::formats) struct Hints {
    pub is_first: bool,
    pub kind: Option<ColumnKind>,
    /// Whether `NA` is a value.
    pub has_na: Option<bool>,
}

impl Values {
    /// Interprets text.
    pub fn read(cells: Cells, notation: Notation, hints: Hints) -> Values {
        let counts = cells.counts();
        let numbers = numbers(&cells, notation);
        let is_blank = |text: &str| is_missing(text) || ["-", "–", "—", "."].contains(&text);
        let strays = || (0..counts.len()).filter(|&code| numbers[code].is_none() && !is_blank(&cells.texts[code]));
        let rows_with_numbers: usize =
            (0..counts.len()).filter(|&code| numbers[code].is_some()).map(|code| counts[code]).sum();
        let rows_with_strays: usize = strays().map(|code| counts[code]).sum();
        let is_mostly_numbers = rows_with_strays * 6 <= rows_with_numbers && numbers.iter().flatten().count() > 5;
        let is_numeric = hints.kind.map_or_else(
            || {
                !cells.texts.iter().any(|text| is_code(text))
                    && rows_with_numbers > 0
                    && (rows_with_strays == 0 || is_mostly_numbers && !names_an_identifier(&cells.header))
            },
            |kind| kind == ColumnKind::Number,
        );

        let mut doubts = Vec::new();
        if let Some(code) = strays().next().filter(|_| is_numeric) {
            let others =
                if rows_with_strays > 1 { format!(", like {} more", rows_with_strays - 1) } else { String::new() };
            let (text, header) = (&cells.texts[code], &cells.header);
            doubts.push((
                code,
                format!("`{text}` in column `{header}` is not a number, so it counts as missing{others}"),
            ));
        }
        let has_na = hints.has_na.unwrap_or_else(|| is_of_abbreviations(&cells));
        let word = |text: &str| {
            // A whole number has one value whether or not the rest of its column is numbers.
            let whole = text.split_once(['.', ',']).filter(|(_, zeros)| ["0", "00"].contains(zeros));
            let whole = whole.map(|(whole, _)| constant(whole)).filter(|whole| whole.as_int().is_some());
            (!is_missing(text) || has_na && text == "NA").then(|| whole.unwrap_or_else(|| constant(&normalised(text))))
        };
        let terms = if is_numeric { numbers } else { cells.texts.iter().map(|text| word(text)).collect() };
        let mut values = Values::new(cells, terms, false, hints);
        values.doubts = doubts;
        if values.column.kind == ColumnKind::Category {
            values.doubts.extend(values.lookalikes(&counts));
        }
        values
    }

    /// A column whose texts have these values.
    pub fn new(cells: Cells, terms: Vec<Option<Term>>, typed: bool, hints: Hints) -> Values {
        let present = || terms.iter().flatten();
        let numeric = present().next().is_some() && present().all(|term| term.as_number().is_some());
        let is_as_written = |text: &str, term: Term| match term.as_number() {
            Some(value) if numeric => text.parse() == Ok(value),
            _ => term.as_atom().map_or_else(|| term.to_string() == text, |atom| atom == text),
        };
        let spellings = cells.texts.iter().zip(&terms).filter(|_| !typed);
        let respelled = spellings.filter(|(text, term)| term.is_none_or(|term| !is_as_written(text, term)));
        let column = Column {
            header: cells.header.clone(),
            name: Term::NIL,
            kind: ColumnKind::Empty,
            missing: cells.codes.iter().filter(|&&code| terms[code as usize].is_none()).count(),
            numeric,
            typed,
            respelled: respelled.map(|(text, &term)| (text.to_string(), term)).collect(),
        };
        let distinct = present().collect::<FxHashSet<_>>().len();
        let mut values = Values { column, cells, terms, distinct, doubts: Vec::new() };
        values.column.kind = hints.kind.unwrap_or_else(|| values.infer_kind(hints.is_first));
        values
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<Term> {
        self.terms[self.cells.codes[row] as usize]
    }

    /// Each value once.
    pub(super) fn distinct_values(&self) -> impl Iterator<Item = Term> {
        self.terms.iter().flatten().copied().unique()
    }

    pub(super) fn present(&self) -> usize {
        self.cells.codes.len() - self.column.missing
    }

    /// Whether every row has a value of its own.
    pub fn is_unique(&self) -> bool {
        self.distinct == self.cells.codes.len()
    }

    fn infer_kind(&self, is_first: bool) -> ColumnKind {
        let (present, distinct) = (self.present(), self.distinct);
        let mostly_differs = distinct * 2 > present;
        let has_fractions = self.column.numeric && self.terms.iter().flatten().any(|term| term.as_int().is_none());
        let counts_rows = |from: i64| (0..present).all(|row| self.get(row) == Some(Term::int(from + row as i64)));
        if present == 0 {
            ColumnKind::Empty
        } else if has_fractions {
            ColumnKind::Number
        } else if names_an_identifier(&self.column.header) {
            if mostly_differs || distinct > FEW_VALUES { ColumnKind::Identifier } else { ColumnKind::Category }
        } else if distinct <= 2 {
            ColumnKind::Category
        } else if self.column.numeric {
            if is_first && (counts_rows(0) || counts_rows(1)) { ColumnKind::Identifier } else { ColumnKind::Number }
        } else if mostly_differs && self.cells.texts.iter().all(|text| is_missing(text) || is_date(text)) {
            ColumnKind::Date
        } else if distinct == present && !self.cells.texts.iter().any(|text| text.contains(' ')) {
            ColumnKind::Identifier
        } else if distinct == present || mostly_differs && distinct > FEW_VALUES {
            ColumnKind::Text
        } else {
            ColumnKind::Category
        }
    }

    /// The first value that differs from another only in case, width or a final full stop.
    fn lookalikes(&self, counts: &[usize]) -> Option<(usize, String)> {
        let mut seen = FxHashMap::default();
        let words = self.terms.iter().enumerate().filter_map(|(code, term)| Some((code, term.as_ref()?.as_atom()?)));
        // Single letters are codes, where case often matters.
        words.filter(|(_, word)| word.len() > 1).find_map(|(code, word)| {
            let other = *seen.entry(folded(word)).or_insert(code);
            let (rare, usual) = if counts[code] <= counts[other] { (code, other) } else { (other, code) };
            let (one, other) = (plain(self.terms[rare]?), plain(self.terms[usual]?));
            let header = &self.column.header;
            (one != other).then(|| (rare, format!("`{one}` and `{other}` in column `{header}` count as different values; spell them alike if they are one")))
        })
    }
}

/// Each text's number. A unit that every one of them has, as in `12 kg`, does not count.
fn numbers(cells: &Cells, notation: Notation) -> Vec<Option<Term>> {
    let present = || cells.texts.iter().filter(|text| !is_missing(text));
    let unit = present().next().and_then(|text| text.rsplit_once(' ')).map(|(_, unit)| unit).filter(|unit| {
        !unit.starts_with(|c: char| c.is_ascii_digit())
            && present().count() > 2
            && present().all(|text| text.ends_with(unit))
    });
    let read = |notation: Notation| -> Vec<_> {
        cells.texts.iter().map(|text| notation.read(text.strip_suffix(unit.unwrap_or("")).unwrap_or(text))).collect()
    };
    let unread = |numbers: &[Option<Term>]| {
        numbers.iter().zip(&cells.texts).any(|(number, text)| number.is_none() && !is_missing(text))
    };
    let numbers = read(notation);
    // A column pasted from elsewhere may have the other decimal mark throughout.
    let may_differ = unread(&numbers) && present().all(|text| Notation::reads_any(text));
    may_differ.then(|| read(notation.other())).filter(|other| !unread(other)).unwrap_or(numbers)
}

/// Among `EU` and `APAC`, or `DE` and `ZA`, `NA` is a place.
fn is_of_abbreviations(cells: &Cells) -> bool {
    let mut others = cells.texts.iter().filter(|text| !is_missing(text)).peekable();
    let is_abbreviation =
        |text: &str| (2..=5).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_uppercase());
    others.peek().is_some() && others.all(|text| is_abbreviation(text) && !["TRUE", "FALSE", "YES"].contains(&&**text))
}

/// Digits with a leading zero, as in a postcode.
fn is_code(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Starts with three numbers and the same mark between them, in any order.
fn is_date(text: &str) -> bool {
    let day = text.split([' ', 'T']).next().unwrap_or_default();
    ['-', '/', '.'].into_iter().any(|mark| {
        day.split(mark).count() == 3
            && day.split(mark).all(|part| [1, 2, 4].contains(&part.len()) && part.parse::<u16>().is_ok())
    })
}

/// pandas and R leave the header of their row numbers empty.
pub(super) fn names_an_identifier(header: &str) -> bool {
    let name = snake_case(header);
    ["", "index", "unnamed_0", "rowid", "row"].contains(&name.as_str())
        || name.rsplit('_').next().is_some_and(|word| ["id", "uuid", "guid"].contains(&word))
}
