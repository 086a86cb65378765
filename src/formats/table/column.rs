//! Decides what a column holds, and gives each of its texts a value.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{ColumnTexts, folded, is_missing};
use super::guess;
use super::numbers::CURRENCIES;
use super::reading::{Doubt, ReadCell};
use crate::data::Term;
use crate::formats::names::snake_case;
use crate::formats::statements::plain;
use crate::problem::{Booleans, Column, ColumnKind, Form, Notation, NumberStyle, Reading, Storage};

/// Up to this many values are categories however rarely they repeat.
pub(super) const FEW_VALUES: usize = 20;

pub(in crate::formats) struct Values {
    pub column: Column,
    pub cells: ColumnTexts,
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
}

impl Values {
    /// Interprets text. `notation` is that of the whole table, and `padding` is what was trimmed from its cells.
    pub fn of_text(cells: ColumnTexts, notation: Option<Notation>, padding: &str, hints: Hints) -> Values {
        let reading = guess::reading(&cells, notation, hints);
        let (mut values, read) = Values::new(cells, reading, Storage::Text { padding: padding.into() }, hints);
        let counts = values.cells.counts();
        values.doubts.extend(values.strays(&read, &counts));
        values.doubts.extend(values.mixed_signs());
        if values.column.kind == ColumnKind::Category {
            values.doubts.extend(values.lookalikes(&counts));
        }
        values
    }

    /// Takes a column whose source has types as it is.
    pub fn of_typed(cells: ColumnTexts, storage: Storage, hints: Hints) -> Values {
        let is_number = |code: usize| cells.texts[code].is_empty() || cells.stored_number(code).is_some();
        let reading = if (0..cells.texts.len()).all(is_number) {
            guess::of_numbers(NumberStyle { notation: Some(Notation::Point), ..NumberStyle::default() })
        } else {
            Reading { form: Form::Verbatim, missing_marks: vec![String::new()], booleans: guess::booleans(&cells) }
        };
        Values::new(cells, reading, storage, hints).0
    }

    /// Also gives what each text was read as.
    fn new(cells: ColumnTexts, reading: Reading, storage: Storage, hints: Hints) -> (Values, Vec<ReadCell>) {
        let texts = || cells.texts.iter().enumerate();
        let read = texts().map(|(code, text)| reading.read(text, cells.stored_number(code))).collect_vec();
        let terms = read.iter().map(|cell| cell.value).collect_vec();
        let present = || terms.iter().flatten();
        let numeric = present().next().is_some() && present().all(|term| term.as_number().is_some());
        let has_long_integers = present().all(|term| term.as_int().is_some())
            && present().filter_map(|term| term.as_int()).any(|value| value.unsigned_abs() > 1 << 53);
        let mut respelled = Vec::new();
        if matches!(reading.form, Form::Word { .. }) && !numeric {
            let is_as_written = |text: &str, term: Term| term.as_atom() == Some(text) || plain(term) == text;
            let spelled = texts().filter_map(|(code, text)| Some((text, terms[code]?)));
            let unusual = spelled.filter(|&(text, term)| !is_as_written(text, term));
            respelled.extend(unusual.map(|(text, term)| (text.to_string(), term)));
        }
        let column = Column {
            header: cells.header.clone(),
            name: Term::NIL,
            kind: ColumnKind::Empty,
            missing: 0,
            numeric,
            has_long_integers,
            storage,
            reading,
            categories: Vec::new(),
            respelled,
        };
        let mut values = Values::of_column(column, cells, terms);
        values.column.kind = hints.kind.unwrap_or_else(|| values.infer_kind(hints.is_first));
        let (zero, one) = (Term::int(0), Term::int(1));
        if values.column.numeric
            && values.distinct <= 2
            && values.distinct_values().all(|term| [zero, one].contains(&term))
        {
            values.column.reading.booleans = Some(Booleans { yes: Some(one), no: Some(zero) });
        }
        (values, read)
    }

    /// A column whose texts have these values.
    pub(super) fn of_column(mut column: Column, cells: ColumnTexts, terms: Vec<Option<Term>>) -> Values {
        column.missing = cells.codes.iter().filter(|&&code| terms[code as usize].is_none()).count();
        let distinct = terms.iter().flatten().collect::<FxHashSet<_>>().len();
        Values { column, cells, terms, distinct, doubts: Vec::new() }
    }

    /// The value of each of the cells' texts.
    pub(super) fn terms(&self) -> &[Option<Term>] {
        &self.terms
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

    /// The first word in a column of numbers.
    fn strays(&self, read: &[ReadCell], counts: &[usize]) -> Option<(usize, String)> {
        let strays = || read.iter().positions(|cell| cell.doubt == Some(Doubt::NotANumber));
        let first = strays().next()?;
        let more = strays().map(|code| counts[code]).sum::<usize>() - 1;
        let others = if more > 0 { format!(", like {more} more") } else { String::new() };
        let (text, header) = (&self.cells.texts[first], &self.cells.header);
        Some((first, format!("`{text}` in column `{header}` is not a number, so it counts as missing{others}")))
    }

    /// The first number with a second currency, or with a per cent sign that others lack.
    fn mixed_signs(&self) -> Option<(usize, String)> {
        let Form::Number(style) = &self.column.reading.form else { return None };
        let second_currency = style.ornaments.matches(CURRENCIES).nth(1);
        let sign = second_currency.or(style.ornaments.matches('%').next())?;
        let numbers = || self.terms.iter().positions(Option::is_some);
        let has_sign = |&code: &usize| self.cells.texts[code].contains(sign);
        if numbers().all(|code| has_sign(&code)) {
            return None;
        }
        let code = numbers().find(has_sign)?;
        let (text, header) = (&self.cells.texts[code], &self.cells.header);
        Some((code, format!("`{text}` in column `{header}` counts as if it had no `{sign}`, which other rows lack")))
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
