//! Prolog's tokens.

use logos::{Lexer, Logos};

use super::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0B\x0C]+")]
pub enum Token {
    #[regex("[a-z][a-zA-Z0-9_]*", rest_of_word)]
    Name,
    #[regex("[A-Z_][a-zA-Z0-9_]*", rest_of_word)]
    Variable,
    #[regex(r"[0-9]+(_[0-9]+)*|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+")]
    #[regex(r"0'([^'\\\r\n]|''|\\[^\r\n])")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    #[regex(r"1\.0Inf|1\.5NaN")]
    Float,
    /// An atom such as `:-` or `=<`. None starts with `/*`.
    #[regex(r"[+\-*\\^<>=~:?@#&$][+\-*/\\^<>=~:.?@#&$]*|\.[+\-*/\\^<>=~:.?@#&$]+")]
    #[regex(r"/([+\-/\\^<>=~:.?@#&$][+\-*/\\^<>=~:.?@#&$]*)?|!|;")]
    Symbol,
    /// In single, double or back quotes.
    #[regex("['\"`]", quoted)]
    Quoted,
    /// In typographic quotes, as a word processor writes them.
    CurlyQuoted,
    /// An opening quote and the rest of its line.
    UnclosedQuote,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token("{")]
    OpenCurly,
    #[token("}")]
    CloseCurly,
    #[token(",")]
    Comma,
    #[token("|")]
    Bar,
    #[token(".")]
    FullStop,
    #[token("%", line_comment)]
    #[token("/*", block_comment)]
    Comment,
    /// `/*` and the rest of the text.
    UnclosedComment,
    /// The comment `% foil:begin ...`.
    BlockBegin,
    /// The comment `% foil:end`.
    BlockEnd,
    /// White space beyond ASCII, such as a non-breaking space.
    OddSpace,
    /// A character that starts no token.
    #[regex(r"[^\x00-\x7F]", beyond_ascii)]
    Stray,
    EndOfText,
}

/// Every token of `text`, comments included.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Span)> {
    let spanned = Token::lexer(text).spanned();
    spanned.map(|(token, range)| (token.unwrap_or(Token::Stray), Span::new(range.start, range.end)))
}

/// Unicode classes in the patterns would multiply the size of the generated lexer.
#[inline]
fn rest_of_word(lexer: &mut Lexer<Token>) {
    let rest = lexer.remainder();
    if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        lexer.bump(word_length(rest));
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(text.len())
}

fn beyond_ascii(lexer: &mut Lexer<Token>) -> Token {
    let first = lexer.slice().chars().next().unwrap_or_default();
    if unicode_ident::is_xid_start(first) {
        lexer.bump(word_length(lexer.remainder()));
        if first.is_uppercase() { Token::Variable } else { Token::Name }
    } else if first.is_whitespace() || matches!(first, '\u{FEFF}' | '\u{200B}') {
        Token::OddSpace
    } else if "‘’".contains(first) {
        curly_quoted(lexer, "‘’'")
    } else if "“”„".contains(first) {
        curly_quoted(lexer, "“”\"")
    } else {
        Token::Stray
    }
}

/// A closing quote that a letter follows is an apostrophe.
fn curly_quoted(lexer: &mut Lexer<Token>, closers: &str) -> Token {
    let rest = lexer.remainder();
    for (at, c) in rest.char_indices() {
        let end = at + c.len_utf8();
        if matches!(c, '\r' | '\n') {
            lexer.bump(at);
            return Token::UnclosedQuote;
        } else if closers.contains(c) && !rest[end..].starts_with(char::is_alphanumeric) {
            lexer.bump(end);
            return Token::CurlyQuoted;
        }
    }
    lexer.bump(rest.len());
    Token::UnclosedQuote
}

/// Quotes end with their line, so that a missing one cannot swallow the file.
fn quoted(lexer: &mut Lexer<Token>) -> Token {
    let (quote, rest) = (lexer.slice().as_bytes()[0], lexer.remainder().as_bytes());
    let mut at = 0;
    while let Some(&byte) = rest.get(at) {
        at += match byte {
            b'\r' | b'\n' => break,
            b'\\' => 1 + super::literal::escape_length(&lexer.remainder()[at + 1..]),
            _ if byte != quote => 1,
            _ if rest.get(at + 1) == Some(&quote) => 2,
            _ => {
                lexer.bump(at + 1);
                return Token::Quoted;
            }
        };
    }
    lexer.bump(at);
    Token::UnclosedQuote
}

fn line_comment(lexer: &mut Lexer<Token>) -> Token {
    let rest = lexer.remainder();
    let line = &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
    lexer.bump(line.len());
    match line.split_whitespace().next() {
        Some("foil:begin") => Token::BlockBegin,
        Some("foil:end") => Token::BlockEnd,
        _ => Token::Comment,
    }
}

fn block_comment(lexer: &mut Lexer<Token>) -> Token {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |at| at + 2));
    if end.is_some() { Token::Comment } else { Token::UnclosedComment }
}
