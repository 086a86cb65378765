//! The values of number and quote tokens.

use super::Token;
use crate::data::Term;

/// `None` for another kind of token, or a number that needs more than 64 bits.
#[inline]
pub(super) fn number(token: Token, text: &str, sign: i64) -> Option<Term> {
    match token {
        Token::Integer => i64::try_from(i128::from(sign) * i128::from(integer(text)?)).ok().map(Term::int),
        Token::Float if text == "1.0Inf" => Some(Term::float(sign as f64 * f64::INFINITY)),
        Token::Float if text == "1.5NaN" => Some(Term::float(f64::NAN)),
        Token::Float => {
            text.parse().ok().filter(|value: &f64| value.is_finite()).map(|value| Term::float(sign as f64 * value))
        }
        _ => None,
    }
}

fn integer(text: &str) -> Option<u64> {
    match text.get(..2) {
        Some("0'") => unquote(&format!("'{}'", &text[2..]))?.chars().next().map(u64::from),
        Some("0x") => u64::from_str_radix(&text[2..], 16).ok(),
        Some("0o") => u64::from_str_radix(&text[2..], 8).ok(),
        Some("0b") => u64::from_str_radix(&text[2..], 2).ok(),
        _ => text.parse().ok().or_else(|| text.replace('_', "").parse().ok()),
    }
}

/// An atom, a string or a list of codes, by the kind of quote. `None` for an unknown escape.
pub(super) fn quoted(token: &str) -> Option<Term> {
    let text = unquote(token)?;
    Some(match token.as_bytes()[0] {
        b'\'' => Term::quoted_atom(&text),
        b'"' => Term::string(&text),
        _ => Term::list(&text.chars().map(|c| Term::int(c as i64)).collect::<Vec<_>>(), Term::NIL),
    })
}

/// An atom or a string, by the kind of quote. Backslashes are plain text.
pub(super) fn curly_quoted(token: &str) -> Term {
    let mut inner = token.chars();
    let (opener, _) = (inner.next(), inner.next_back());
    if matches!(opener, Some('‘' | '’')) { Term::quoted_atom(inner.as_str()) } else { Term::string(inner.as_str()) }
}

/// How many bytes after a backslash belong to its escape.
pub(super) fn escape_length(rest: &str) -> usize {
    let numeric = |skip: usize, radix: u32| {
        let end = skip + rest[skip..].chars().take_while(|c| c.is_digit(radix)).count();
        end + usize::from(rest[end..].starts_with('\\'))
    };
    let fixed = |digits: usize| 1 + rest[1..].chars().take(digits).take_while(char::is_ascii_hexdigit).count();
    match rest.chars().next() {
        None => 0,
        Some('x') => numeric(1, 16),
        Some('0'..='7') => numeric(0, 8),
        Some('u') => fixed(4),
        Some('U') => fixed(8),
        Some('\r') if rest.starts_with("\r\n") => 2,
        Some(other) => other.len_utf8(),
    }
}

fn unquote(token: &str) -> Option<String> {
    let (quote, mut rest) = (token.chars().next()?, &token[1..token.len() - 1]);
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find([quote, '\\']) {
        text.push_str(&rest[..at]);
        let after = &rest[at + 1..];
        if rest[at..].starts_with(quote) {
            text.push(quote);
            rest = after.get(1..)?;
            continue;
        }
        let (escape, tail) = after.split_at(escape_length(after));
        rest = tail;
        let code =
            |digits: &str, radix| char::from_u32(u32::from_str_radix(digits.trim_end_matches('\\'), radix).ok()?);
        text.push(match escape.chars().next()? {
            '\r' | '\n' => continue,
            'x' | 'u' | 'U' => code(&escape[1..], 16)?,
            '0'..='7' => code(escape, 8)?,
            same @ ('\\' | '\'' | '"' | '`') => same,
            letter => "\x07\x08\x0C\n\r\t\x0B\x1B ".chars().nth("abfnrtves".find(letter)?)?,
        });
    }
    Some(text + rest)
}
