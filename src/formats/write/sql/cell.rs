//! A column's reading in SQL. A CSV file may have been loaded with proper types, or with everything as text.

use std::rc::Rc;

use itertools::Itertools;

use super::arithmetic::{DOUBLE, if_numeral};
use super::value::{Floats, SqlType, SqlValue, Test, quoted_text};
use crate::data::Term;
use crate::formats::blob;
use crate::formats::statements::plain;
use crate::problem::{Booleans, Column, ColumnKind, Form, Notation, NumberStyle, Shape, Storage};

/// What it takes to tell whether a cell of words or booleans holds a given constant.
#[derive(Debug, PartialEq)]
pub(super) struct Spellings {
    text: String,
    booleans: Option<Booleans>,
    /// The cell if it is no boolean. Missing marks may be left in it.
    otherwise: SqlValue,
    missing_marks: Vec<String>,
}

impl Spellings {
    pub fn is_among(&self, terms: &[Term]) -> Test {
        let (mut spelled, mut others) = (Vec::new(), Vec::new());
        for &term in terms.iter().unique() {
            match self.booleans {
                Some(Booleans { yes, .. }) if yes == Some(term) => spelled.extend(spellings_of(true)),
                Some(Booleans { no, .. }) if no == Some(term) => spelled.extend(spellings_of(false)),
                _ if !self.missing_marks.contains(&plain(term)) => others.push(term),
                _ => {}
            }
        }
        let as_boolean = Test::among(&format!("LOWER({})", self.text), &spelled);
        let as_other = self.otherwise.is_among(&others).expect("a cell is not a row");
        match (as_boolean, as_other) {
            (Test::Known(false), test) | (test, Test::Known(false)) => test,
            (a, b) => Test::any([a, b]),
        }
    }
}

fn spellings_of(truth: bool) -> Vec<String> {
    Booleans::SPELLINGS.iter().map(|[yes, no]| quoted_text(if truth { yes } else { no })).collect()
}

/// The value of a cell, or NULL if it is missing. `stored` names the column in the database.
pub(super) fn read(column: &Column, shape: Shape, stored: &str) -> SqlValue {
    let booleans = column.reading.booleans.filter(|_| column.kind == ColumnKind::Category);
    let text = text_of(column, stored);
    let (value, otherwise) = match (&column.storage, &column.reading.form) {
        (Storage::Typed { is_collated, has_blobs }, _) if booleans.is_none() => {
            return typed(column, stored, *is_collated, *has_blobs);
        }
        (_, Form::Number(style)) => {
            let number = number(column, shape, style, &text);
            (number.clone(), number)
        }
        (_, Form::Word { code_width: None }) if column.numeric => {
            let number = number(column, shape, &NumberStyle::default(), &text);
            (number.clone(), number)
        }
        _ => {
            let word = word(column, &text);
            let marks = column.reading.missing_marks.iter().map(|mark| quoted_text(mark)).join(", ");
            let present = format!("CASE WHEN {text} NOT IN ({marks}) THEN {word} END");
            (SqlValue::new(present, SqlType::Mixed), SqlValue::new(word, SqlType::Mixed))
        }
    };
    if booleans.is_none() && value.kind == SqlType::Number {
        return value;
    }
    let sql = match booleans {
        Some(booleans) => with_booleans(booleans, &text, &value),
        None => value.sql.clone(),
    };
    let spellings = Spellings { text, booleans, otherwise, missing_marks: column.reading.missing_marks.clone() };
    SqlValue { sql, spellings: Some(Rc::new(spellings)), ..value }
}

fn text_of(column: &Column, stored: &str) -> String {
    let text = format!("CAST({stored} AS VARCHAR)");
    let padding = match &column.storage {
        Storage::Text { padding } => padding,
        Storage::Typed { .. } => "",
    };
    match padding {
        "" if !matches!(column.reading.form, Form::Number(_)) => without_collation(&text),
        "" | " " => format!("TRIM({text})"),
        _ => format!("TRIM({text}, {})", quoted_text(padding)),
    }
}

/// SQLite compares a column by its collation, which may ignore case or spaces, but an expression byte by byte.
fn without_collation(sql: &str) -> String {
    format!("({sql} || '')")
}

fn typed(column: &Column, stored: &str, is_collated: bool, has_blobs: bool) -> SqlValue {
    if has_blobs {
        let is_read = format!("TYPEOF({stored}) <> 'blob' OR LENGTH({stored}) <= {}", blob::MAX_BYTES);
        return SqlValue::new(format!("CASE WHEN {is_read} THEN {stored} END"), SqlType::Dynamic);
    }
    if !column.numeric {
        return SqlValue::new(if is_collated { without_collation(stored) } else { stored.into() }, SqlType::Text);
    }
    let floats = if column.has_long_integers { Floats::Never } else { Floats::Fractions };
    if column.kind != ColumnKind::Number {
        return SqlValue::number(stored.into(), floats);
    }
    // SQLite lets any column hold text such as `NA`, and sorts that after every number.
    SqlValue::number(format!("CASE WHEN {stored} + 0 * {stored} = {stored} THEN {stored} END"), floats)
}

fn with_booleans(booleans: Booleans, text: &str, otherwise: &SqlValue) -> String {
    let mut sql = String::from("CASE");
    for (truth, term) in [(true, booleans.yes), (false, booleans.no)] {
        let Some(term) = term else { continue };
        let (spellings, value) = (spellings_of(truth).join(", "), SqlValue::constant(term).as_kind(otherwise.kind));
        sql += &format!(" WHEN LOWER({text}) IN ({spellings}) THEN {value}");
    }
    format!("{sql} ELSE {} END", otherwise.sql)
}

fn word(column: &Column, text: &str) -> String {
    let mut cases = String::new();
    for (spelling, value) in &column.respelled {
        cases += &format!(" WHEN {text} = {} THEN {}", quoted_text(spelling), quoted_text(&plain(*value)));
    }
    if let Form::Word { code_width: Some(width) } = column.reading.form {
        let is_short = format!("LENGTH({text}) BETWEEN 1 AND {} AND LTRIM({text}, '0123456789') = ''", width - 1);
        let zeros = "0".repeat(width);
        cases += &format!(" WHEN {is_short} THEN SUBSTR('{zeros}', LENGTH({text}) + 1) || {text}");
    }
    if cases.is_empty() { text.into() } else { format!("CASE{cases} ELSE {text} END") }
}

fn number(column: &Column, shape: Shape, style: &NumberStyle, text: &str) -> SqlValue {
    let bare = without_ornaments(style, text);
    let (numeral, with_point) = if style.notation == Some(Notation::Point) {
        (bare.clone(), bare)
    } else {
        (replace(&bare, ",", "."), from_decimal_comma(style, &bare))
    };
    // A category's value is only compared. Any other whole number may be a key, and be shown.
    let is_integer = column.has_long_integers
        || column.kind != ColumnKind::Number && (column.kind != ColumnKind::Category || shape == Shape::Rows);
    let (mut value, floats) = if is_integer {
        // Not every database casts the text `7.0` to an integer.
        (format!("CAST(CAST({with_point} AS DECIMAL(38, 10)) AS BIGINT)"), Floats::Never)
    } else {
        (format!("CAST({with_point} AS {DOUBLE})"), Floats::Fractions)
    };
    if style.ornaments.contains('-') {
        value = format!("CASE WHEN {text} LIKE '%-' THEN -1 ELSE 1 END * {value}");
    }
    // Words never pass for numerals, but a typo such as `1.2.3` may.
    let has_word = |stray: &&String| stray.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    let typos = style.strays.iter().filter(|stray| !has_word(stray)).map(|stray| quoted_text(stray)).join(", ");
    if !typos.is_empty() {
        value = format!("CASE WHEN {text} NOT IN ({typos}) THEN {value} END");
    }
    SqlValue::number(if_numeral(&numeral, &value), floats)
}

fn replace(sql: &str, from: &str, to: &str) -> String {
    format!("REPLACE({sql}, {}, {})", quoted_text(from), quoted_text(to))
}

/// Points are left, since one may be the decimal mark of a column that was loaded as numbers.
fn without_ornaments(style: &NumberStyle, text: &str) -> String {
    let mut sql = text.to_owned();
    if !style.unit.is_empty() {
        sql = format!("TRIM({})", replace(&sql, &style.unit, ""));
    }
    for ornament in style.ornaments.chars() {
        let from = ornament.to_string();
        sql = match ornament {
            '.' => sql,
            '-' => format!("RTRIM({sql}, '-')"),
            '(' | '−' | '－' => replace(&sql, &from, "-"),
            '．' => replace(&sql, &from, "."),
            '０'..='９' => replace(&sql, &from, &(u32::from(ornament) - u32::from('０')).to_string()),
            _ => replace(&sql, &from, ""),
        };
    }
    sql
}

fn from_decimal_comma(style: &NumberStyle, sql: &str) -> String {
    if !style.ornaments.contains('.') {
        return replace(sql, ",", ".");
    }
    let ungrouped = replace(&replace(sql, ".", ""), ",", ".");
    let is_grouped = format!("{sql} LIKE '%,%' OR {sql} LIKE '%.___' AND LTRIM({sql}, '+-') NOT LIKE '0%'");
    format!("CASE WHEN {is_grouped} THEN {ungrouped} ELSE {sql} END")
}

/// Whether the text `1.125` stands for another number than the number 1.125 does.
pub(super) fn groups_with_points(column: &Column) -> bool {
    matches!(&column.reading.form, Form::Number(style) if style.ornaments.contains('.'))
}
