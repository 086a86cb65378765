//! Decides how to read a column of text.

use itertools::Itertools;

use super::cells::{ColumnTexts, MISSING_MARKS, is_digits, is_missing};
use super::column::{FEW_VALUES, Hints, names_an_identifier};
use super::numbers::{has_digit, is_quantity};
use super::reading::{boolean_spelling, word};
use crate::data::Term;
use crate::problem::{Booleans, ColumnKind, Form, Notation, NumberStyle, Reading};

/// Among numbers, these too stand for no value.
const DASHES: [&str; 4] = ["-", "–", "—", "."];

/// `notation` is that of the whole table.
pub(super) fn reading(cells: &ColumnTexts, notation: Option<Notation>, hints: Hints) -> Reading {
    let texts = cells.texts.iter().map(|text| text.trim()).collect_vec();
    let (mut style, is_number) = number_style(&texts, notation);
    let is_numeric = match hints.kind {
        Some(kind) => kind == ColumnKind::Number,
        None => holds_numbers(cells, &is_number),
    };
    if is_numeric {
        note_spellings(&mut style, &texts, &is_number);
        return of_numbers(style);
    }
    let has_na = is_of_abbreviations(cells);
    let marks = MISSING_MARKS.iter().filter(|&&mark| mark != "NA" || !has_na);
    Reading {
        form: Form::Word { code_width: code_width(cells) },
        missing_marks: marks.map(|&mark| mark.into()).collect(),
        booleans: booleans(cells),
    }
}

pub(super) fn of_numbers(style: NumberStyle) -> Reading {
    let marks = MISSING_MARKS.iter().chain(&DASHES);
    Reading { form: Form::Number(style), missing_marks: marks.map(|&mark| mark.into()).collect(), booleans: None }
}

fn is_blank(text: &str) -> bool {
    is_missing(text) || DASHES.contains(&text)
}

/// The column's unit and notation, and which of its texts are numbers.
fn number_style(texts: &[&str], notation: Option<Notation>) -> (NumberStyle, Vec<bool>) {
    let mut style = NumberStyle { notation, unit: shared_unit(texts).into(), ..NumberStyle::default() };
    let numbers_in = |notation| texts.iter().map(|text| style.value(text, notation).is_some()).collect_vec();
    let notation = notation.unwrap_or(Notation::Point);
    let mut is_number = numbers_in(notation);

    // A column pasted from elsewhere may have the other decimal mark throughout.
    let has_strays = texts.iter().zip(&is_number).any(|(text, is_number)| !is_number && !is_blank(text));
    if has_strays && texts.iter().all(|text| is_blank(text) || style.value(text, notation.other()).is_some()) {
        is_number = numbers_in(notation.other());
        style.notation = Some(notation.other());
    }
    (style, is_number)
}

/// Fills in the style's ornaments and strays.
fn note_spellings(style: &mut NumberStyle, texts: &[&str], is_number: &[bool]) {
    let notation = style.notation.unwrap_or(Notation::Point);
    for (text, &is_number) in texts.iter().zip(is_number) {
        if is_number {
            let number = text.strip_suffix(&style.unit).unwrap_or(text).trim();
            note_ornaments(number, notation, &mut style.ornaments);
        } else if is_quantity(text) {
            style.strays.push((*text).into());
        }
    }
    style.strays.sort();
}

/// Of minus signs, only one that comes last is an ornament.
fn note_ornaments(number: &str, notation: Notation, ornaments: &mut String) {
    let is_plain = |c: char| c.is_ascii_digit() || c == notation.mark() || "+-eE".contains(c);
    let last_minus = number.chars().next_back().filter(|&c| c == '-');
    for ornament in number.chars().filter(|&c| !is_plain(c)).chain(last_minus) {
        if !ornaments.contains(ornament) {
            ornaments.push(ornament);
        }
    }
}

/// What every text with a digit ends in, as in `12 kg`.
fn shared_unit<'a>(texts: &[&'a str]) -> &'a str {
    let present = || texts.iter().filter(|text| has_digit(text) && !is_missing(text));
    let unit = match present().next() {
        Some(first) if first.ends_with('%') => "%",
        Some(first) if present().nth(2).is_some() => first.rsplit_once(' ').map_or("", |(_, unit)| unit),
        _ => "",
    };
    let is_shared = !unit.starts_with(|c: char| c.is_ascii_digit()) && present().all(|text| text.ends_with(unit));
    if is_shared { unit } else { "" }
}

/// Whether it has only numbers, or a few words among many of them.
fn holds_numbers(cells: &ColumnTexts, is_number: &[bool]) -> bool {
    let (mut numbers, mut strays) = (0, 0);
    for ((text, &is_number), rows) in cells.texts.iter().zip(is_number).zip(cells.counts()) {
        if is_code(text) {
            return false;
        } else if is_number {
            numbers += rows;
        } else if !is_blank(text.trim()) {
            strays += rows;
        }
    }
    let distinct = is_number.iter().filter(|&&is_number| is_number).count();
    let is_mostly_numbers = strays * 6 <= numbers && distinct > 5 && !names_an_identifier(&cells.header);
    numbers > 0 && (strays == 0 || is_mostly_numbers)
}

/// Digits with a leading zero, as in a postcode.
fn is_code(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && is_digits(text)
}

/// The length of the column's codes, if they all have one.
fn code_width(cells: &ColumnTexts) -> Option<usize> {
    if !cells.texts.iter().any(|text| is_code(text)) {
        return None;
    }
    let widths = cells.texts.iter().filter(|text| is_digits(text)).map(|text| text.len());
    widths.dedup().exactly_one().ok()
}

/// Among `EU` and `APAC`, or `DE` and `ZA`, `NA` is a place.
fn is_of_abbreviations(cells: &ColumnTexts) -> bool {
    let mut others = cells.texts.iter().filter(|text| !is_missing(text)).peekable();
    let is_abbreviation = |text: &str| {
        let is_capitals = text.bytes().all(|byte| byte.is_ascii_uppercase());
        (2..=5).contains(&text.len()) && is_capitals && !["TRUE", "FALSE", "YES"].contains(&text)
    };
    others.peek().is_some() && others.all(|text| is_abbreviation(text))
}

/// The commonest spellings of true and false, if the column has those of just one pair.
pub(super) fn booleans(cells: &ColumnTexts) -> Option<Booleans> {
    if cells.texts.len() > FEW_VALUES {
        return None;
    }
    let mut spellings = Vec::new();
    let mut present = 0;
    for (text, rows) in cells.texts.iter().zip(cells.counts()) {
        present += usize::from(!is_missing(text));
        if let Some((pair, is_yes)) = boolean_spelling(text) {
            spellings.push((pair, is_yes, rows, &**text));
        }
    }
    let pair = spellings.iter().map(|&(pair, ..)| pair).dedup().exactly_one().ok()?;
    // Letters and digits are booleans only by themselves. Among others, or in both cases, they are codes.
    let is_word = ["true", "yes"].contains(&Booleans::SPELLINGS[pair][0]);
    let is_alone = spellings.len() == present && spellings.iter().map(|&(_, is_yes, ..)| is_yes).all_unique();
    if !is_word && !is_alone {
        return None;
    }
    let commonest = |wanted: bool| -> Option<Term> {
        let own = spellings.iter().filter(|&&(_, is_yes, ..)| is_yes == wanted);
        let &(.., text) = own.max_by_key(|&&(_, _, rows, text)| (rows, text))?;
        Some(word(text, None))
    };
    Some(Booleans { yes: commonest(true), no: commonest(false) })
}
