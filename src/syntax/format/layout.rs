//! Places tokens one after another, and reports each gap that changes.

use crate::syntax::{Span, Token, tokens};

/// What goes between two tokens on one line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    None,
    One,
    /// One space if there was any. This never changes how a term reads.
    Trimmed,
    Kept,
    ToColumn(usize),
}

/// Where the lines inside an open bracket start.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    /// For the closing bracket, `;` and `->`.
    pub margin: usize,
    pub content: usize,
}

pub(super) struct Spacer<'a> {
    pub text: &'a str,
    replace: &'a mut dyn FnMut(Span, &str),
    /// The last token placed, and its end.
    pub last: Option<Token>,
    pub end: u32,
    /// The current column and the current line's indent, in the formatted text.
    pub column: usize,
    pub indent: usize,
    /// A statement's body counts as the outermost.
    pub brackets: Vec<Bracket>,
    space: String,
}

impl<'a> Spacer<'a> {
    pub fn new(text: &'a str, replace: &'a mut dyn FnMut(Span, &str)) -> Spacer<'a> {
        Spacer { text, replace, last: None, end: 0, column: 0, indent: 0, brackets: Vec::new(), space: String::new() }
    }

    pub fn tokens(&self, span: Span) -> impl Iterator<Item = (Token, Span)> + use<'a> {
        tokens(&self.text[span.range()]).map(move |(token, inner)| (token, inner.shifted(span.start.into())))
    }

    pub fn comments(&mut self, until: u32) {
        for (token, span) in self.tokens(Span { start: self.end, end: until }) {
            self.put(token, span, Gap::Kept);
        }
    }

    pub fn is_branch(&self, span: Span) -> bool {
        matches!(&self.text[span.range()], ";" | "->" | "*->")
    }

    /// Sets the white space before a token. Returns whether the token starts a line.
    pub fn put(&mut self, token: Token, span: Span, gap: Gap) -> bool {
        let old = &self.text[self.end as usize..span.start as usize];
        let on_line = &old[old.rfind(['\n', '\r']).map_or(0, |at| at + 1)..];
        let leads_line = on_line.len() < old.len() || self.last.is_none();
        let is_line_comment = self.text[span.range()].starts_with('%');
        self.space.clear();
        if leads_line {
            self.column = 0;
            // At most one empty line.
            self.space.extend(line_ends(old).take(if self.last.is_some() { 2 } else { 0 }));
        }
        let gap = match (leads_line, self.brackets.last()) {
            (true, Some(bracket)) if is_line_comment && !on_line.is_empty() => Gap::ToColumn(bracket.content),
            (false, _) if is_line_comment && old.is_empty() => Gap::One,
            _ if is_aside(token) || !leads_line && self.last.is_some_and(is_aside) => Gap::Kept,
            (true, Some(bracket)) if is_closer(token) || self.is_branch(span) => Gap::ToColumn(bracket.margin),
            (true, bracket) => Gap::ToColumn(bracket.map_or(0, |bracket| bracket.content)),
            (false, _) => gap,
        };
        let width = match gap {
            Gap::None => 0,
            Gap::One => 1,
            Gap::Trimmed => on_line.len().min(1),
            Gap::Kept => on_line.len(),
            Gap::ToColumn(column) => column.saturating_sub(self.column),
        };
        match gap {
            Gap::Kept => self.space.push_str(on_line),
            _ => self.space.extend(std::iter::repeat_n(' ', width)),
        }
        if self.space != old {
            (self.replace)(Span { start: self.end, end: span.start }, &self.space);
        }
        self.column += width;
        if leads_line {
            self.indent = width;
        }
        self.end = span.start;
        self.skip_to(span.end);
        self.last = Some(token);
        leads_line
    }

    pub fn skip_to(&mut self, end: u32) {
        for c in self.text[self.end as usize..end as usize].chars() {
            self.column = if matches!(c, '\n' | '\r') { 0 } else { self.column + 1 };
        }
        self.end = end;
    }

    /// Ends the text with one line end, of the kind that it already uses.
    pub fn finish(&mut self) {
        let rest = &self.text[self.end as usize..];
        let line_end = line_ends(rest).chain(line_ends(self.text)).next().unwrap_or("\n");
        let wanted = if self.last.is_some() { line_end } else { "" };
        if rest != wanted {
            (self.replace)(Span::new(self.end as usize, self.text.len()), wanted);
        }
    }
}

fn line_ends(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.match_indices(['\n', '\r']).filter(|&(at, end)| end == "\r" || !text[..at].ends_with('\r'));
    starts.map(|(at, end)| if text[at..].starts_with("\r\n") { "\r\n" } else { end })
}

pub(super) fn is_closer(token: Token) -> bool {
    matches!(token, Token::Close | Token::CloseList | Token::CloseCurly)
}

/// A token that is no part of a term. The space around it is the author's.
fn is_aside(token: Token) -> bool {
    matches!(token, Token::Comment | Token::BlockBegin | Token::BlockEnd | Token::OddSpace)
}
