//! What surrounds the cursor. It is read from tokens, because a statement being typed rarely parses.

use crate::data::Term;
use crate::syntax::{Document, Span, Token, parse_term, tokens};

/// How far past the cursor the rest of its word and statement is looked for.
const LOOK_AHEAD: usize = 2048;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StatementPart {
    #[default]
    Head,
    Body,
    Directive,
}

/// A bracket that is open at the cursor.
#[derive(Clone, Debug)]
pub struct OpenCall {
    /// `None` for a list or a group.
    pub name: Option<&'static str>,
    /// The arguments before the cursor's; each is `Some` if it is one token.
    pub earlier: Vec<Option<String>>,
    current: Vec<Span>,
}

/// A variable of the statement, with the name and position of the argument that it fills.
pub struct Variable {
    pub name: String,
    pub argument: Option<(&'static str, usize)>,
}

#[derive(Default)]
pub struct Cursor {
    pub part: StatementPart,
    /// Outermost first.
    pub calls: Vec<OpenCall>,
    /// The name or number being typed, which may be empty, and its part before the cursor, without an opening quote.
    pub word: Span,
    pub typed: String,
    pub in_quotes: bool,
    /// The token before the word, within the statement.
    pub previous: Option<String>,
    /// Whether a `(` follows the word.
    pub has_arguments: bool,
    /// The name after `:-`, in a directive.
    pub directive: Option<&'static str>,
    pub variables: Vec<Variable>,
}

impl Cursor {
    /// `None` in a comment.
    pub fn at(document: &Document, offset: u32) -> Option<Cursor> {
        let rope = document.text();
        let start = document.statement_before(offset).map_or(0, |statement| statement.span.start);
        let end = rope.char_to_byte(rope.byte_to_char((offset as usize + LOOK_AHEAD).min(rope.len_bytes())));
        let text = document.slice(Span::new(start as usize, end));
        let at = offset - start;
        let (mut cursor, mut last) = (Cursor::default(), None);
        let mut all = tokens(&text).peekable();
        let mut word = Span::empty(at);
        while let Some((token, span)) =
            all.next_if(|&(token, span)| span.start < at || span.start == at && is_word(token))
        {
            let written = &text[span.range()];
            let ends_itself = written.ends_with("*/") && written.starts_with("/*");
            let holds_cursor = at < span.end || at == span.end && !ends_itself;
            match token {
                Token::Comment | Token::UnclosedComment | Token::BlockBegin | Token::BlockEnd => {
                    if holds_cursor {
                        return None;
                    }
                }
                Token::Integer | Token::Float if holds_cursor => {
                    word = span;
                    break;
                }
                _ if holds_cursor && is_word(token) => {
                    // An unclosed quote runs to the end of the line, over text that must not be replaced.
                    word = if token == Token::UnclosedQuote { Span { end: at, ..span } } else { span };
                    break;
                }
                _ => {
                    cursor.read(&text, token, span, last);
                    last = (token != Token::FullStop).then_some((token, span));
                }
            }
        }
        if cursor.starts_afresh(&text, word, last) {
            (cursor, last) = (Cursor::default(), None);
        }
        let typed = &text[word.start as usize..at as usize];
        cursor.in_quotes = typed.starts_with(['\'', '"']);
        cursor.typed = typed[usize::from(cursor.in_quotes)..].into();
        cursor.word = word.shifted(start.into());
        cursor.previous = last.map(|(_, span)| text[span.range()].into());
        cursor.has_arguments = text[word.end as usize..].starts_with('(');
        let later =
            all.take_while(|&(token, _)| token != Token::FullStop).filter(|&(token, _)| token == Token::Variable);
        cursor.variables.extend(later.map(|(_, span)| Variable { name: text[span.range()].into(), argument: None }));
        Some(cursor)
    }

    /// The innermost named bracket, and the position of the argument that the cursor is in.
    pub fn argument(&self) -> Option<(&'static str, usize)> {
        self.calls.iter().rev().find_map(|call| Some((call.name?, call.earlier.len())))
    }

    /// Whether the line before lacks only its full stop.
    fn starts_afresh(&self, text: &str, span: Span, last: Option<(Token, Span)>) -> bool {
        let after_term = matches!(last, Some((Token::Close | Token::Name, _)));
        self.calls.is_empty() && after_term && text[..span.start as usize].ends_with(['\n', '\r'])
    }

    fn read(&mut self, text: &str, token: Token, span: Span, mut last: Option<(Token, Span)>) {
        if token == Token::Name && self.starts_afresh(text, span, last) {
            (*self, last) = (Cursor::default(), None);
        }
        let atom = |span: Span| parse_term(&text[span.range()]).ok()?.to_term().and_then(Term::as_atom);
        match (token, &text[span.range()]) {
            (Token::FullStop, _) => return *self = Cursor::default(),
            (Token::Comma, _) => {
                if let Some(call) = self.calls.last_mut() {
                    call.earlier.push((call.current.len() == 1).then(|| text[call.current[0].range()].into()));
                    call.current.clear();
                }
                return;
            }
            (Token::Close | Token::CloseList | Token::CloseCurly, _) => _ = self.calls.pop(),
            (Token::Open | Token::OpenList | Token::OpenCurly, _) => {
                let name =
                    last.filter(|&(before, name)| token == Token::Open && is_word(before) && name.end == span.start);
                let name = name.and_then(|(_, name)| atom(name));
                return self.calls.push(OpenCall { name, earlier: Vec::new(), current: Vec::new() });
            }
            (Token::Symbol, ":-") if self.calls.is_empty() => {
                self.part = if last.is_some() { StatementPart::Body } else { StatementPart::Directive };
            }
            (Token::Name, _) if self.part == StatementPart::Directive && self.directive.is_none() => {
                self.directive = atom(span)
            }
            (Token::Variable, name) => self.variables.push(Variable { name: name.into(), argument: self.argument() }),
            _ => {}
        }
        if let Some(call) = self.calls.last_mut() {
            call.current.push(span);
        }
    }
}

fn is_word(token: Token) -> bool {
    matches!(token, Token::Name | Token::Variable | Token::Quoted | Token::UnclosedQuote)
}
