//! Tokens to terms, by operator precedence. What to do about a mistake is in `recover`.

use logos::{Lexer, Logos};

use super::operators::{self, TOP};
use super::{Mistake, Node, NodeKind, Span, Token, literal};
use crate::data::{Clause, Term};

/// The deepest that a term may nest. Each goal of a body, and each item of a list that holds a
/// variable, is one level. An unoptimised parser then still fits a thread's default stack.
pub const MAX_NESTING: usize = 400;

/// Reads one term; its full stop is optional.
pub fn parse_term(text: &str) -> Result<Node, Box<Mistake>> {
    let mut parser = Parser::new(text);
    let node = parser.term(TOP, false)?;
    if parser.token == Token::FullStop {
        parser.advance();
    }
    match parser.repaired.take() {
        Some(mistake) => Err(mistake),
        None if parser.token == Token::EndOfText => Ok(node),
        None => Err(parser.unexpected("nothing more")),
    }
}

pub fn parse_clause(text: &str) -> Option<Clause> {
    Some(parse_term(text).ok()?.to_clause()?.0)
}

pub(super) type Parse<T> = Result<T, Box<Mistake>>;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    lexer: Lexer<'a, Token>,
    /// The token to be read next, and its place.
    pub token: Token,
    pub span: Span,
    pub previous: Span,
    /// Where this statement starts.
    pub start: u32,
    /// The end of the furthest token looked at.
    pub reach: u32,
    /// The first mistake in this statement that parsing could carry on from.
    pub repaired: Option<Box<Mistake>>,
    /// From the first to the last odd space or curly quote in this statement.
    pub typography: Option<Span>,
    /// The innermost bracket that is still open.
    pub bracket: Option<Span>,
    pub depth: usize,
    between_statements: bool,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parser<'a> {
        let (lexer, span) = (Token::lexer(text), Span::default());
        let mut parser = Parser {
            text,
            lexer,
            token: Token::EndOfText,
            span,
            previous: span,
            start: 0,
            reach: 0,
            repaired: None,
            typography: None,
            bracket: None,
            depth: 0,
            between_statements: false,
        };
        parser.advance_to_statement();
        parser
    }

    /// Moves past a statement's last token.
    #[inline]
    pub fn advance_to_statement(&mut self) {
        self.between_statements = true;
        self.advance();
        self.between_statements = false;
    }

    #[inline]
    pub fn advance(&mut self) {
        self.previous = self.span;
        self.token = loop {
            match self.lexer.next() {
                Some(Ok(Token::Comment)) => {}
                Some(Ok(Token::OddSpace)) if self.lexer.slice() == "\u{FEFF}" => {}
                // Between statements, an odd space stands as a statement of its own.
                Some(Ok(Token::OddSpace)) if !self.between_statements => {
                    let range = self.lexer.span();
                    self.note_typography(Span::new(range.start, range.end));
                }
                Some(token) => break token.unwrap_or(Token::Stray),
                None => break Token::EndOfText,
            }
        };
        let range = self.lexer.span();
        self.span = Span::new(range.start, range.end);
        self.reach = self.reach.max(self.span.end);
    }

    /// Goes back to read the token at `offset` next.
    pub fn rewind(&mut self, offset: u32) {
        self.lexer = Token::lexer(self.text);
        self.lexer.bump(offset as usize);
        self.advance_to_statement();
    }

    #[inline]
    pub fn slice(&self) -> &'a str {
        &self.text[self.span.range()]
    }

    #[inline]
    pub fn at_glued(&self, token: Token) -> bool {
        self.token == token && self.span.start == self.previous.end
    }

    /// A term of at most `max` priority. In an argument, a comma or a bar ends it.
    pub fn term(&mut self, max: u16, in_argument: bool) -> Parse<Node> {
        let outer_depth = self.depth;
        self.deepen(1)?;
        let (mut left, mut priority) = self.operand(max, in_argument)?;
        loop {
            let name = match self.token {
                Token::Comma | Token::Bar if in_argument => break,
                // After a head, this is far likelier to be meant as `:-`.
                Token::Symbol if outer_depth == 0 && self.slice() == ":=" => break,
                Token::Bar if self.at_next_statement() => break,
                Token::Comma | Token::Bar | Token::Symbol | Token::Name => self.slice(),
                _ => break,
            };
            let operator = operators::infix(name).filter(|op| op.priority <= max && priority <= op.left);
            let Some(operator) = operator.filter(|_| !self.at_next_directive()) else { break };
            let (name, name_span) = (Term::atom(name), self.span);
            self.advance();
            let right = self.term(operator.right, in_argument)?;
            left = Node {
                span: left.span.to(self.previous),
                kind: NodeKind::Compound { name, name_span, args: vec![left, right] },
            };
            priority = operator.priority;
            self.deepen(1)?;
        }
        self.depth = outer_depth;
        Ok(left)
    }

    #[inline]
    fn deepen(&mut self, levels: usize) -> Parse<()> {
        self.depth += levels;
        if self.depth > MAX_NESTING { Err(self.too_deep()) } else { Ok(()) }
    }

    #[inline]
    fn operand(&mut self, max: u16, in_argument: bool) -> Parse<(Node, u16)> {
        let (token, span, text) = (self.token, self.span, self.slice());
        let node = match token {
            Token::Symbol if self.depth > 1 && self.at_next_directive() => return Err(self.unexpected("a term")),
            Token::Symbol if self.at_line_start() && self.at_conflict_marker() => return Err(self.unexpected("a term")),
            Token::Name | Token::Symbol => {
                self.advance();
                if text == "-" && (self.at_glued(Token::Integer) || self.at_glued(Token::Float)) {
                    self.number(span, -1)?
                } else if !self.at_glued(Token::Open)
                    && self.starts_operand()
                    && let Some(operator) = operators::prefix(text)
                {
                    let args = vec![self.term(operator.operand.min(max), in_argument)?];
                    let kind = NodeKind::Compound { name: Term::atom(text), name_span: span, args };
                    return Ok((Node { span: span.to(self.previous), kind }, operator.priority.min(max)));
                } else {
                    self.atom_or_compound(Term::atom(text), span)?
                }
            }
            Token::Quoted => {
                let term = literal::quoted(text).ok_or_else(|| self.bad_escape())?;
                self.advance();
                if text.starts_with('\'') {
                    self.atom_or_compound(term, span)?
                } else {
                    Node { span, kind: NodeKind::Constant(term) }
                }
            }
            Token::CurlyQuoted => {
                self.note_typography(span);
                self.advance();
                match literal::curly_quoted(text) {
                    name if name.as_atom().is_some() => self.atom_or_compound(name, span)?,
                    string => Node { span, kind: NodeKind::Constant(string) },
                }
            }
            Token::Variable => {
                self.advance();
                if self.at_glued(Token::Open) {
                    let name = self.repair_capital_name(span);
                    self.atom_or_compound(name, span)?
                } else {
                    Node { span, kind: NodeKind::Variable(Term::atom(text)) }
                }
            }
            Token::Integer | Token::Float => self.number(span, 1)?,
            Token::Open => {
                let mut inner = self.bracketed(Token::Close, |parser| parser.term(TOP, false))?;
                if matches!(inner.kind, NodeKind::Compound { .. }) {
                    inner.span = span.to(self.previous);
                }
                inner
            }
            Token::OpenList => match self.bracketed(Token::CloseList, Parser::list)? {
                NodeKind::Constant(empty) => self.atom_or_compound(empty, span.to(self.previous))?,
                kind => Node { span: span.to(self.previous), kind },
            },
            Token::OpenCurly => {
                let args = self.bracketed(Token::CloseCurly, |parser| {
                    Ok(if parser.token == Token::CloseCurly { Vec::new() } else { vec![parser.term(TOP, false)?] })
                })?;
                let name = Term::atom("{}");
                let kind = if args.is_empty() {
                    NodeKind::Constant(name)
                } else {
                    NodeKind::Compound { name, name_span: span, args }
                };
                Node { span: span.to(self.previous), kind }
            }
            _ => return Err(self.unexpected("a term")),
        };
        Ok((node, 0))
    }

    /// Whether a prefix operator before this token has an operand, rather than being an atom.
    #[inline]
    fn starts_operand(&self) -> bool {
        match self.token {
            Token::Name | Token::Symbol => {
                let (text, is_call) = (self.slice(), self.text[self.span.end as usize..].starts_with('('));
                let is_infix = operators::infix(text).is_some() && operators::prefix(text).is_none();
                !is_infix || is_call || self.token == Token::Name
            }
            Token::Variable | Token::Integer | Token::Float | Token::Quoted | Token::UnclosedQuote => true,
            Token::CurlyQuoted | Token::Open | Token::OpenList | Token::OpenCurly => true,
            _ => false,
        }
    }

    fn number(&mut self, first: Span, sign: i64) -> Parse<Node> {
        let term = literal::number(self.token, self.slice(), sign).ok_or_else(|| self.bad_number())?;
        self.advance();
        Ok(Node { span: first.to(self.previous), kind: NodeKind::Constant(term) })
    }

    #[inline]
    fn atom_or_compound(&mut self, name: Term, name_span: Span) -> Parse<Node> {
        if !self.at_glued(Token::Open) {
            return Ok(Node { span: name_span, kind: NodeKind::Constant(name) });
        }
        let args = self.bracketed(Token::Close, Parser::arguments)?;
        Ok(Node { span: name_span.to(self.previous), kind: NodeKind::Compound { name, name_span, args } })
    }

    fn arguments(&mut self) -> Parse<Vec<Node>> {
        let mut args = Vec::with_capacity(2);
        loop {
            args.push(self.term(TOP, true)?);
            if self.token != Token::Comma {
                return Ok(args);
            }
            self.advance();
        }
    }

    fn list(&mut self) -> Parse<NodeKind> {
        if self.token == Token::CloseList {
            return Ok(NodeKind::Constant(Term::NIL));
        }
        let items = self.arguments()?;
        let mut tail = None;
        if self.token == Token::Bar {
            self.advance();
            tail = Some(Box::new(self.term(TOP, true)?));
        }
        // A ground list is interned flat, but one with a variable becomes a tree as deep as it is long.
        if self.depth + items.len() > MAX_NESTING
            && items.iter().chain(tail.as_deref()).any(|item| item.to_term().is_none())
        {
            return Err(self.too_deep());
        }
        Ok(NodeKind::List { items, tail })
    }

    #[inline]
    fn bracketed<T>(&mut self, closer: Token, inside: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let outer = self.bracket.replace(self.span);
        self.advance();
        let content = inside(self)?;
        if self.token == closer {
            self.advance();
        } else {
            self.repair_missing_closer(closer)?;
        }
        self.bracket = outer;
        Ok(content)
    }
}
