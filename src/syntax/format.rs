//! The formatter. It rewrites only the white space between tokens, and keeps the author's line breaks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::operators;
use super::{Document, Item, NodeKind, Other, Span, Statement, Token, tokens};

const INDENT: usize = 4;
/// Past this column a bracket's lines are indented instead of aligned.
const MAX_ALIGNMENT: usize = 60;

/// The formatted text. Statements with a syntax mistake are left as they are.
pub fn format(document: &Document) -> String {
    let text = String::from(document.text());
    let (mut formatted, mut copied) = (String::with_capacity(text.len()), 0);
    lay_out(document, &text, &mut |gap, space| {
        formatted.extend([&text[copied..gap.start as usize], space]);
        copied = gap.end as usize;
    });
    formatted + &text[copied..]
}

/// The same as replacements, in order.
pub fn format_edits(document: &Document) -> Vec<(Span, String)> {
    let mut edits = Vec::new();
    lay_out(document, &String::from(document.text()), &mut |gap, space| edits.push((gap, space.into())));
    edits
}

fn lay_out(document: &Document, text: &str, replace: &mut dyn FnMut(Span, &str)) {
    if document.is_foreign() {
        return;
    }
    let mut layout =
        Layout { text, replace, last: None, end: 0, column: 0, indent: 0, brackets: Vec::new(), space: String::new() };
    let mut mistakes = document.mistakes().map(|mistake| mistake.span.start).peekable();
    let (mut statements, mut buffer) = (document.statements().peekable(), Vec::new());
    let mut after_broken = false;
    while let Some(statement) = statements.next() {
        let next_start = statements.peek().map_or(u32::MAX, |next| next.span.start);
        let is_broken = std::iter::from_fn(|| mistakes.next_if(|&start| start < next_start)).count() > 0
            || matches!(statement.item, Item::Other(other) if **other == Other::Broken);
        if !after_broken {
            layout.comments(statement.span.start);
        }
        if is_broken || after_broken {
            // Where a broken statement ends depends on the layout of the next one, so that stays too.
            if !after_broken {
                layout.put(Token::Name, Span::empty(statement.span.start), Gap::One);
            }
            layout.skip_to(if is_broken { next_start.min(text.len() as u32) } else { statement.span.end });
        } else {
            layout.statement(document, statement, &mut buffer);
        }
        after_broken = is_broken || after_broken && statement.span.end == next_start;
    }
    if !after_broken {
        layout.comments(text.len() as u32);
        layout.finish();
    }
}

/// What goes between two tokens on one line.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    None,
    One,
    /// One space if there was any. This never changes how a term reads.
    Trimmed,
    Kept,
    ToColumn(usize),
}

/// Where the lines inside an open bracket start.
#[derive(Clone, Copy)]
struct Bracket {
    /// For the closing bracket, `;` and `->`.
    margin: usize,
    content: usize,
}

struct Layout<'a> {
    text: &'a str,
    replace: &'a mut dyn FnMut(Span, &str),
    /// The last token placed, and its end.
    last: Option<Token>,
    end: u32,
    /// The current column and the current line's indent, in the formatted text.
    column: usize,
    indent: usize,
    /// A statement's body counts as the outermost.
    brackets: Vec<Bracket>,
    space: String,
}

impl<'a> Layout<'a> {
    fn tokens(&self, span: Span) -> impl Iterator<Item = (Token, Span)> + use<'a> {
        tokens(&self.text[span.range()]).map(move |(token, inner)| (token, inner.shifted(span.start.into())))
    }

    fn comments(&mut self, until: u32) {
        for (token, span) in self.tokens(Span { start: self.end, end: until }) {
            self.put(token, span, Gap::Kept);
        }
    }

    fn statement(&mut self, document: &Document, statement: Statement, all: &mut Vec<(Token, Span)>) {
        all.clear();
        all.extend(self.tokens(statement.span));
        let has_symbols = all.iter().any(|&(token, _)| matches!(token, Token::Symbol | Token::Bar));
        let (around, branching) = if has_symbols {
            (self.operator_gaps(document, statement, all), self.branching_brackets(all))
        } else {
            Default::default()
        };
        let mut after = Gap::One;
        for (position, &(token, span)) in all.iter().enumerate() {
            let operator = around.get(&span.start).copied();
            let fuses_with_stop = || self.last == Some(Token::Symbol) && !self.text[..self.end as usize].ends_with('!');
            let gap = match token {
                Token::FullStop if fuses_with_stop() => Gap::Trimmed,
                Token::Comma | Token::FullStop => Gap::None,
                _ if is_closer(token) => Gap::None,
                _ if after == Gap::Trimmed => operator.map_or(after, |(before, _)| before),
                _ => after,
            };
            let leads_line = self.put(token, span, gap);
            after = operator.map_or(if token == Token::Comma { Gap::One } else { Gap::Trimmed }, |(_, after)| after);
            if position == 0 {
                self.brackets.push(Bracket { margin: INDENT, content: INDENT });
            }
            if is_opener(token) {
                let hangs =
                    self.text[span.end as usize..].trim_start_matches([' ', '\t']).starts_with(['\n', '\r', '%']);
                let branches = branching.contains(&span.start);
                let margin = self.column - 1;
                self.brackets.push(if hangs || margin > MAX_ALIGNMENT {
                    Bracket { margin: self.indent, content: self.indent + INDENT }
                } else {
                    Bracket { margin, content: margin + if branches { INDENT } else { 1 } }
                });
                after = if branches { Gap::ToColumn(margin + INDENT) } else { Gap::None };
            } else if is_closer(token) {
                self.brackets.pop();
            } else if leads_line && operator.is_some() && self.is_branch(span) {
                after = Gap::ToColumn(self.indent + INDENT);
            }
        }
        self.brackets.clear();
    }

    /// The gaps before and after each symbolic operator, by its start.
    fn operator_gaps(
        &self,
        document: &Document,
        statement: Statement,
        all: &[(Token, Span)],
    ) -> FxHashMap<u32, (Gap, Gap)> {
        let mut gaps = FxHashMap::default();
        // `N-1`, `p/2` and `[H|T]` are as good as their spaced forms, so only lopsided ones change.
        let balanced = |span: Span| {
            let is_spaced = self.text[..span.start as usize].ends_with(|c: char| c.is_ascii_whitespace())
                || self.text[span.end as usize..].starts_with(|c: char| c.is_ascii_whitespace() || c == '%');
            if is_spaced { (Gap::One, Gap::One) } else { (Gap::Trimmed, Gap::Trimmed) }
        };
        gaps.extend(
            all.iter().filter(|(token, _)| *token == Token::Bar).map(|&(_, span)| (span.start, balanced(span))),
        );
        let Some(tree) = document.tree(statement) else { return gaps };
        tree.walk(&mut |node| {
            let NodeKind::Compound { name_span, args, .. } = &node.kind else { return };
            let (name, rest) = (&self.text[name_span.range()], &self.text[name_span.end as usize..]);
            let pair = match (&args[..], operators::infix(name), operators::prefix(name)) {
                _ if name == "," => return,
                ([left, _], Some(op), _) if left.span.start < name_span.start => {
                    if op.priority >= 700 {
                        (Gap::One, Gap::One)
                    } else {
                        balanced(*name_span)
                    }
                }
                ([_], _, Some(op)) if op.priority >= 900 && !rest.starts_with('(') => (Gap::Trimmed, Gap::One),
                ([_], _, Some(_)) if rest.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '\'') => {
                    (Gap::Trimmed, Gap::None)
                }
                _ => return,
            };
            gaps.insert(name_span.start, pair);
        });
        gaps
    }

    /// The starts of the round brackets in which a line begins with `;` or `->`.
    fn branching_brackets(&self, all: &[(Token, Span)]) -> FxHashSet<u32> {
        let (mut open, mut found) = (Vec::new(), FxHashSet::default());
        for (&(token, span), &(_, next)) in all.iter().zip(&all[1..]) {
            if is_opener(token) {
                open.push((token == Token::Open).then_some(span.start));
            } else if is_closer(token) {
                open.pop();
            }
            if self.is_branch(next) && self.text[span.end as usize..next.start as usize].contains(['\n', '\r']) {
                found.extend(open.last().copied().flatten());
            }
        }
        found
    }

    fn is_branch(&self, span: Span) -> bool {
        matches!(&self.text[span.range()], ";" | "->" | "*->")
    }

    /// Sets the white space before a token. Returns whether the token starts a line.
    fn put(&mut self, token: Token, span: Span, gap: Gap) -> bool {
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

    fn skip_to(&mut self, end: u32) {
        for c in self.text[self.end as usize..end as usize].chars() {
            self.column = if matches!(c, '\n' | '\r') { 0 } else { self.column + 1 };
        }
        self.end = end;
    }

    /// Ends the text with one line end, of the kind that it already uses.
    fn finish(&mut self) {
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

fn is_opener(token: Token) -> bool {
    matches!(token, Token::Open | Token::OpenList | Token::OpenCurly)
}

fn is_closer(token: Token) -> bool {
    matches!(token, Token::Close | Token::CloseList | Token::CloseCurly)
}

/// A token that is no part of a term. The space around it is the author's.
fn is_aside(token: Token) -> bool {
    matches!(token, Token::Comment | Token::BlockBegin | Token::BlockEnd | Token::OddSpace)
}

#[cfg(test)]
mod tests;
