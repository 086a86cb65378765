//! BoostSRL's text, which is looser than Prolog: any word is a constant, and full stops are optional.

use logos::Logos;

use crate::data::Term;
use crate::formats::statements::{constant, malformed};
use crate::syntax::{Mistake, Span};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t]+")]
enum BoostToken {
    #[regex(r"(//|%)[^\r\n]*", allow_greedy = true)]
    #[regex(r"/\*([^*]|\*+[^*/])*\*+/")]
    Comment,
    #[regex(r#""[^"\r\n]*"|'[^'\r\n]*'"#)]
    Quoted,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[regex(r"[\r\n]")]
    LineEnd,
    #[regex(r#"[^ \t\r\n()\[\]{},./%"'][^ \t\r\n()\[\]{},./]*|/"#)]
    Word,
}

/// Each statement's place, without its full stop.
pub(super) fn statements(text: &str) -> impl Iterator<Item = Span> {
    let mut tokens = BoostToken::lexer(text).spanned();
    std::iter::from_fn(move || {
        let (mut span, mut depth, mut last) = (None::<Span>, 0usize, Ok(BoostToken::LineEnd));
        for (token, range) in tokens.by_ref() {
            let ends = match token {
                Ok(BoostToken::Comment) => continue,
                Ok(BoostToken::LineEnd) => {
                    depth == 0 && last != Ok(BoostToken::Comma) && !text[..range.start].trim_end().ends_with(":-")
                }
                Ok(BoostToken::Dot) => {
                    last == Ok(BoostToken::Close) && depth == 0
                        || text[range.end..].chars().next().is_none_or(char::is_whitespace)
                }
                _ => false,
            };
            if ends && span.is_some() {
                break;
            }
            if !ends && token != Ok(BoostToken::LineEnd) {
                depth = (depth + usize::from(token == Ok(BoostToken::Open)))
                    .saturating_sub(usize::from(token == Ok(BoostToken::Close)));
                let own = Span::new(range.start, range.end);
                (span, last) = (Some(span.unwrap_or(own).to(own)), token);
            }
        }
        span
    })
}

/// The name and the arguments' texts in `name(argument, …)`, which lies at `span`.
pub(super) fn atom(text: &str, span: Span) -> Result<(Term, Vec<&str>), Mistake> {
    let text = &text[span.range()];
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let (name, rest) = text.split_once('(').unwrap_or((text, ")"));
    let inside = rest.strip_suffix(')').filter(|_| is_name(name.trim_end()));
    let inside = inside.ok_or_else(|| {
        malformed(span, "expected a name and its arguments in brackets, as in `friends(alice, bob).`")
    })?;
    let (mut args, mut start, mut depth) = (Vec::new(), 0, 0);
    for (token, range) in BoostToken::lexer(inside).spanned() {
        match token {
            Ok(BoostToken::Open) => depth += 1,
            Ok(BoostToken::Close) if depth == 0 => {
                return Err(malformed(span, "expected one statement here; end each with a full stop"));
            }
            Ok(BoostToken::Close) => depth -= 1,
            Ok(BoostToken::Comma) if depth == 0 => {
                args.push(inside[std::mem::replace(&mut start, range.end)..range.start].trim())
            }
            Err(()) => return Err(malformed(span, "a quote here is not closed on its line")),
            _ => {}
        }
    }
    if !inside.trim().is_empty() {
        args.push(inside[start..].trim());
    }
    if depth > 0 || args.contains(&"") {
        return Err(malformed(
            span,
            if depth > 0 { "a bracket here is never closed" } else { "an argument is missing here" },
        ));
    }
    Ok((Term::atom(name.trim_end()), args))
}

pub(super) fn value(text: &str) -> Term {
    let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let float = || text.contains('.').then(|| text.parse().ok().filter(|value: &f64| value.is_finite())).flatten();
    unquoted.map_or_else(|| float().map_or_else(|| constant(text), Term::float), constant)
}
