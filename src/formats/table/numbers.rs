//! Numbers as spreadsheets write them: `1,234.5`, `1.234,5`, `1 234`, `−3`, `(3)`, `$12` and `12%`.

use super::cells::{ColumnTexts, folded};
use crate::data::Term;
use crate::formats::statements::number;
use crate::problem::Notation;

pub(super) const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit() || ('０'..='９').contains(&c))
}

/// Whether the text stands for some number, even if not one that we can read.
pub(super) fn is_quantity(text: &str) -> bool {
    has_digit(text) || text.contains('∞') || text.parse().is_ok_and(f64::is_infinite)
}

pub(super) enum Evidence {
    Shows(Notation),
    /// This text has two readings, and no other decides between them.
    Ambiguous {
        column: usize,
        code: usize,
    },
    None,
}

impl Notation {
    pub(super) fn reads_any(text: &str) -> bool {
        Notation::Point.read(text).or_else(|| Notation::Comma.read(text)).is_some()
    }

    pub(super) fn read(self, text: &str) -> Option<Term> {
        if let Ok(whole) = text.parse() {
            return Some(Term::int(whole));
        }
        if self == Notation::Point
            && text.contains('.')
            && let Ok(value) = text.parse::<f64>()
        {
            return if value.is_finite() { Some(number(value)) } else { None };
        }
        if !text.is_ascii() && text.contains(|c| ('０'..='９').contains(&c)) {
            return self.read(&folded(text));
        }
        // Quickly past ordinary text, and past identifiers too long for an integer, which a float would merge.
        if !text.contains(|c: char| c.is_ascii_digit()) || text.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let is_decoration = |c: char| c.is_whitespace() || c == '%' || CURRENCIES.contains(&c);
        let text = text.trim_matches(is_decoration);
        let negated = (text.strip_prefix(['-', '−']).or_else(|| text.strip_suffix('-')))
            .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
        let text = negated.or_else(|| text.strip_prefix('+')).unwrap_or(text).trim_matches(is_decoration);

        let (mark, grouping) = (self.mark(), self.other().mark());
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
        let mut groups = whole.split([grouping, ' ', '\u{A0}', '\u{202F}', '\'', '’']);
        let mut plain = groups.next()?.to_owned();
        let has_exponent = mantissa.len() < text.len();
        let may_lead = (1..=3).contains(&plain.len()) && !plain.starts_with('0') && !has_exponent;
        for group in groups {
            if !may_lead || group.len() != 3 {
                return None;
            }
            plain.push_str(group);
        }
        if !plain.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        plain.extend([".", fraction, "e", exponent]);
        let value: f64 = plain.parse().ok().filter(|value: &f64| value.is_finite())?;
        Some(number(if negated.is_some() { -value } else { value }))
    }

    /// What a table's numbers tell about their notation.
    pub(super) fn of(columns: &[ColumnTexts]) -> Evidence {
        let (mut points, mut commas, mut ambiguous) = (0, 0, Vec::new());
        for (at, column) in columns.iter().enumerate() {
            let marked = column.texts.iter().enumerate().filter(|(_, text)| text.contains(['.', ',']));
            for (code, text) in marked.take(1000) {
                match (Notation::Point.read(text), Notation::Comma.read(text)) {
                    (Some(_), None) => points += 1,
                    (None, Some(_)) => commas += 1,
                    (point, comma) if point != comma => ambiguous.push((at, code)),
                    _ => {}
                }
            }
        }
        // A comma is the more doubtful mark.
        match ambiguous.into_iter().min_by_key(|&(at, code)| !columns[at].texts[code].contains(',')) {
            _ if commas > points => Evidence::Shows(Notation::Comma),
            _ if points > 0 => Evidence::Shows(Notation::Point),
            Some((column, code)) => Evidence::Ambiguous { column, code },
            None => Evidence::None,
        }
    }

    pub(in crate::formats) fn mark(self) -> char {
        if self == Notation::Point { '.' } else { ',' }
    }

    pub(super) fn other(self) -> Notation {
        if self == Notation::Point { Notation::Comma } else { Notation::Point }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notation_reads_its_own_spellings() {
        let both =
            |text| [Notation::Point, Notation::Comma].map(|notation| notation.read(text).and_then(Term::as_number));
        assert_eq!(both("1,234.5"), [Some(1234.5), None]);
        assert_eq!(both("1.234,5"), [None, Some(1234.5)]);
        assert_eq!(both("1.234"), [Some(1.234), Some(1234.0)]);
        assert_eq!(both("0,123"), [None, Some(0.123)]);
        assert_eq!(both(".28"), [Some(0.28), None]);
        assert_eq!(both("1.200E+03"), [Some(1200.0), None]);
        assert_eq!(both("7.25E+00"), [Some(7.25), None]);
        for text in ["−1 200", "(1200)", "1200-", "-$1200", "-1200 %"] {
            assert_eq!(both(text), [Some(-1200.0); 2], "{text}");
        }
        for text in ["1.2.3", "2024-01-02", "e5", "12 34", "1e999", "A1", "-", "12345678901234567890"] {
            assert_eq!(both(text), [None; 2], "{text}");
        }
    }
}
