//! What to tell the user about a syntax mistake, and how to mend it.

use super::parser::{MAX_NESTING, Parser};
use super::{Mistake, Severity, Span, Token, literal, tokens};
use crate::data::Term;

/// What papers and other languages write, and what Prolog writes instead.
const LOOK_ALIKES: [(&str, &str); 22] = [
    ("<=", "=<"),
    ("≤", "=<"),
    ("≥", ">="),
    ("<>", "\\="),
    ("/=", "\\="),
    ("≠", "\\="),
    ("<-", ":-"),
    ("←", ":-"),
    (":=", ":-"),
    ("if", ":-"),
    ("¬", "\\+ "),
    ("and", ","),
    ("&", ","),
    ("&&", ","),
    ("∧", ","),
    ("，", ","),
    ("or", ";"),
    ("∨", ";"),
    ("−", "-"),
    ("–", "-"),
    ("（", "("),
    ("）", ")"),
];

/// The most characters of a token that a message quotes.
const QUOTED_CHARS: usize = 40;

/// The atom that a variable such as `Ann` or `ANN` was most likely meant as.
pub fn lower_case_name(variable: &str) -> Term {
    let name = variable.trim_start_matches('_');
    let kept =
        if name.contains(char::is_lowercase) { name.chars().next().map_or(0, char::len_utf8) } else { name.len() };
    Term::atom(&(name[..kept].to_lowercase() + &name[kept..]))
}

impl Parser<'_> {
    pub fn unexpected(&self, wanted: &str) -> Box<Mistake> {
        let (span, found, before) = (self.span, self.slice(), &self.text[self.previous.range()]);
        let gap = Span { start: self.previous.end, end: span.start };
        if let Some(mistake) = self.unquoted_name().or_else(|| self.look_alike()) {
            return mistake.into();
        }
        Box::new(match self.token {
            Token::UnclosedQuote => self.unclosed_quote(),
            Token::UnclosedComment => {
                let opener = Span { end: span.start + 2, ..span };
                Mistake::error("unclosed-comment", opener, "this comment is never closed; end it with `*/`")
            }
            Token::Stray => Mistake::error("stray-character", span, format!("{found:?} can only appear inside quotes")),
            Token::Open if gap.start < gap.end => Mistake::error(
                "unexpected-token",
                span,
                "no space may come between a name and its `(`",
            )
            .with_fix("Remove the space", gap, ""),
            Token::FullStop if self.after().starts_with(|c: char| c.is_ascii_digit()) => Mistake::error(
                "bad-number",
                span,
                "a number starts with a digit, as in `0.5`",
            )
            .with_fix("Insert `0`", Span::empty(span.start), "0"),
            Token::Close if before == "(" => {
                let brackets = self.previous.to(span);
                Mistake::error("unexpected-token", brackets, "a name with no arguments is written without brackets")
                    .with_fix("Remove `()`", brackets, "")
            }
            Token::Close | Token::CloseList | Token::Comma | Token::FullStop if before == "," => Mistake::error(
                "unexpected-token",
                self.previous,
                "nothing follows this comma",
            )
            .with_fix("Remove the comma", self.previous, ""),
            Token::Close | Token::CloseList | Token::CloseCurly if self.bracket.is_none() => Mistake::error(
                "unexpected-token",
                span,
                format!("this `{found}` closes no bracket"),
            )
            .with_fix(format!("Remove `{found}`"), span, ""),
            _ if self.at_next_statement() && !before.is_empty() => Mistake::error(
                "unexpected-token",
                self.previous,
                format!("this statement is unfinished: expected {wanted} next"),
            ),
            _ => {
                let found: String = found.chars().take(QUOTED_CHARS).collect();
                Mistake::error("unexpected-token", span, format!("expected {wanted}, but found `{found}`"))
            }
        })
    }

    fn look_alike(&self) -> Option<Mistake> {
        let (span, right) = match (&self.text[self.previous.range()], self.slice()) {
            ("not", _) if self.token == Token::Name => (self.previous, "\\+"),
            (_, "!") if self.after().starts_with('=') => (Span { end: self.span.end + 1, ..self.span }, "\\="),
            (_, found) => (self.span, LOOK_ALIKES.iter().find(|(written, _)| *written == found)?.1),
        };
        let message = format!("Prolog writes `{}` as `{}`", &self.text[span.range()], right.trim_end());
        Some(Mistake::error("unknown-operator", span, message).with_fix(
            format!("Change to `{}`", right.trim_end()),
            span,
            right,
        ))
    }

    /// An argument such as `new york`, `1st` or `notes.txt`.
    fn unquoted_name(&self) -> Option<Mistake> {
        let open = self.bracket?;
        let is_first =
            self.text[open.start as usize..self.previous.start as usize].trim_end().ends_with(['(', '[', ',']);
        let rest = &self.text[self.previous.start as usize..];
        let is_part = |&(at, c): &(usize, char)| {
            c.is_alphanumeric() || " _-/@".contains(c) || c == '.' && rest[at + 1..].starts_with(char::is_alphanumeric)
        };
        let (length, ender) = rest.char_indices().find(|part| !is_part(part))?;
        let name = rest[..length].trim_end();
        let span = Span { end: self.previous.start + name.len() as u32, ..self.previous };
        if !is_first
            || !",)]".contains(ender)
            || span.end <= self.span.start
            || !name.starts_with(char::is_alphanumeric)
        {
            return None;
        }
        let mistake =
            Mistake::error("unquoted-name", span, "this is not one name; put it in quotes, or part it with commas")
                .with_fix("Put it in quotes", span, Term::atom(name).to_string());
        let has_gap = self.previous.end < self.span.start;
        Some(if has_gap { mistake.with_fix("Insert `,`", Span::empty(self.previous.end), ",") } else { mistake })
    }

    fn unclosed_quote(&self) -> Mistake {
        let found = self.slice();
        let quote = found.chars().next().unwrap_or_default();
        let mistake = Mistake::error(
            "unclosed-quote",
            self.span,
            format!("this quote is not closed on its line; add the closing {quote}"),
        );
        let length = found.find([',', ')']).unwrap_or(found.trim_end().trim_end_matches('.').len());
        let end = self.span.start + length as u32;
        let before = &self.text[self.previous.range()];
        if self.previous.end == self.span.start && before.starts_with(char::is_alphabetic) && self.bracket.is_some() {
            let name = Span { end, ..self.previous };
            return mistake.with_fix(
                "Put the whole name in quotes",
                name,
                Term::atom(&self.text[name.range()]).to_string(),
            );
        }
        mistake.with_fix("Close the quote", Span::empty(end), quote)
    }

    /// For `5%` in an argument, where the comment has taken the closing bracket.
    pub fn percent_sign(&self) -> Option<Box<Mistake>> {
        let rest = self.text[self.previous.end as usize..].strip_prefix('%')?;
        let span = Span { end: self.previous.end + 1, ..self.previous };
        let mistake = Mistake::error("unquoted-name", span, "`%` starts a comment; put this in quotes");
        let quoted = Term::atom(&self.text[span.range()]).to_string();
        rest.starts_with([',', ')', ']']).then(|| mistake.with_fix("Put it in quotes", span, quoted).into())
    }

    pub fn foreign_comment(&self) -> Box<Mistake> {
        let marker = self.slice().len() - self.slice().trim_start_matches(['#', '/']).len();
        let span = Span { end: self.span.start + marker as u32, ..self.span };
        Mistake::error("comment-marker", span, "a comment starts with `%`").with_fix("Change to `%`", span, "%").into()
    }

    pub fn note_typography(&mut self, span: Span) {
        self.typography = Some(self.typography.map_or(span, |first| first.to(span)));
    }

    /// Odd spaces and curly quotes are read as the plain ones, and one fix replaces all in the statement.
    pub fn typography_mistake(&self, span: Span) -> Box<Mistake> {
        let written = &self.text[span.range()];
        let (mut plain, mut copied, mut first) = (String::new(), 0, None);
        for (token, part) in tokens(written) {
            let replacement = match (token, &written[part.range()]) {
                (Token::OddSpace, "\u{200B}" | "\u{FEFF}") => String::new(),
                (Token::OddSpace, _) => " ".into(),
                (Token::CurlyQuoted, text) => literal::curly_quoted(text).to_string(),
                _ => continue,
            };
            plain.extend([&written[copied..part.start as usize], &replacement]);
            copied = part.end as usize;
            first = first.or(Some((token, part.shifted(span.start.into()))));
        }
        let mistake = match first.unwrap_or((Token::OddSpace, span)) {
            (Token::CurlyQuoted, at) => {
                Mistake::error("curly-quote", at, "curly quotes are read as straight ones here, but not by Prolog")
                    .with_fix("Use straight quotes", span, plain)
            }
            (_, at) => Mistake::error(
                "odd-space",
                at,
                "this non-breaking or invisible space is read as a plain one; replace it",
            )
            .with_fix("Use plain spaces", span, plain),
        };
        mistake.with_severity(Severity::Warning).into()
    }

    pub fn too_deep(&self) -> Box<Mistake> {
        let message = format!("this term nests more than {MAX_NESTING} levels deep; split it up");
        Mistake::error("too-deep", self.span, message).into()
    }

    pub fn bad_number(&self) -> Box<Mistake> {
        let mistake = Mistake::error(
            "bad-number",
            self.span,
            "this number does not fit in 64 bits; if it is a name, put it in quotes",
        );
        mistake.with_fix("Put it in quotes", self.span, Term::atom(self.slice()).to_string()).into()
    }

    pub fn bad_escape(&self) -> Box<Mistake> {
        let mistake =
            Mistake::error("bad-escape", self.span, "this text has an unknown escape; write a backslash as `\\\\`");
        mistake.with_fix("Double the backslashes", self.span, self.slice().replace('\\', "\\\\")).into()
    }
}
