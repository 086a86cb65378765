//! Numbers as spreadsheets write them: `1,234.5`, `1.234,5`, `1 234`, `−3`, `(3)`, `$12` and `12%`.

use super::cells::{Cells, folded};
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

impl Notation {
    pub(super) fn reads_any(text: &str) -> bool {
        Notation::Point.read(text).or_else(|| Notation::Comma.read(text)).is_some()
    }

    pub(super) fn read(self, text: &str) -> Option<Term> {
        if let Ok(whole) = text.parse() {
            return Some(Term::int(whole));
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
        let may_lead = (1..=3).contains(&plain.len()) && !plain.starts_with('0');
        for group in groups {
            (may_lead && group.len() == 3).then(|| plain.push_str(group))?;
        }
        plain.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()).then_some(())?;
        plain.extend([".", fraction, "e", exponent]);
        let value: f64 = plain.parse().ok().filter(|value: &f64| value.is_finite())?;
        Some(number(if negated.is_some() { -value } else { value }))
    }

    /// The notation that a table's numbers show, if any. Fails with a column and a text whose value nothing decides.
    pub(super) fn of(columns: &[Cells], separator: u8) -> Result<Option<Notation>, (usize, usize)> {
        let (mut points, mut commas, mut undecided) = (0, 0, None);
        // Those who separate cells with commas write decimal points.
        let mut assumes_point = separator == b',';
        for (at, column) in columns.iter().enumerate() {
            let marked = column.texts.iter().enumerate().filter(|(_, text)| text.contains(['.', ',']));
            for (code, text) in marked.take(1000) {
                match (Notation::Point.read(text), Notation::Comma.read(text)) {
                    (Some(_), None) => points += 1,
                    (None, Some(_)) => commas += 1,
                    (point, comma) if point != comma => {
                        let is_usual = separator == b',' || separator != b';' && text.contains('.');
                        assumes_point |= is_usual;
                        if !is_usual {
                            undecided.get_or_insert((at, code));
                        }
                    }
                    _ => {}
                }
            }
        }
        match undecided {
            Some(cell) if points + commas == 0 => Err(cell),
            _ if commas > points => Ok(Some(Notation::Comma)),
            _ if points > 0 || assumes_point => Ok(Some(Notation::Point)),
            _ => Ok(None),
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
        assert_eq!(both("7.25E+00"), [Some(7.25), None]);
        for text in ["−1 200", "(1200)", "1200-", "-$1200", "-1200 %"] {
            assert_eq!(both(text), [Some(-1200.0); 2], "{text}");
        }
        for text in ["1.2.3", "2024-01-02", "e5", "12 34", "1e999", "A1", "-", "12345678901234567890"] {
            assert_eq!(both(text), [None; 2], "{text}");
        }
    }
}
