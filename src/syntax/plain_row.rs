//! Reads the commonest statement, a fact or example of plain names and numbers, without building its tree.

use super::parser::Parser;
use super::{RowKind, Span, Token, literal};
use crate::data::{Label, Pred, Term};

impl<'a> Parser<'a> {
    /// Leaves the row in `args`. Before any other statement it stays where it is.
    #[inline]
    pub fn plain_row(&mut self, args: &mut Vec<Term>) -> Option<(Span, RowKind)> {
        let first = Some(self.span).filter(|_| self.token == Token::Name)?;
        args.clear();
        self.typography = None;
        let kind = self.row_kind(args).filter(|_| self.token == Token::FullStop && self.typography.is_none());
        if kind.is_some() {
            self.advance_to_statement()
        } else {
            self.rewind(first.start)
        }
        Some((first.to(self.previous), kind?))
    }

    #[inline]
    fn row_kind(&mut self, args: &mut Vec<Term>) -> Option<RowKind> {
        let written = self.functor()?;
        let label = Label::ALL.into_iter().find(|label| label.name() == written);
        let name = Term::atom(if label.is_some() { self.functor()? } else { written });
        loop {
            args.push(match self.token {
                Token::Name => Term::atom(self.slice()),
                token => literal::number(token, self.slice(), 1)?,
            });
            self.advance();
            if !self.accept(Token::Comma) {
                break;
            }
        }
        let is_closed = self.accept(Token::Close) && (label.is_none() || self.accept(Token::Close));
        is_closed.then_some(RowKind { pred: Pred { name, arity: args.len() }, label })
    }

    /// A name and its opening bracket.
    #[inline]
    fn functor(&mut self) -> Option<&'a str> {
        let name = self.slice();
        (self.accept(Token::Name) && self.at_glued(Token::Open) && self.accept(Token::Open)).then_some(name)
    }

    #[inline]
    fn accept(&mut self, token: Token) -> bool {
        let is_there = self.token == token;
        if is_there {
            self.advance();
        }
        is_there
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::{Document, DocumentBuilder, parse_term};

    #[test]
    fn equals_the_general_parser() {
        let pieces = ["p", "pos", "mod", "(", "(", ")", ")", ",", "a", "1", "2.5", "-", " ", "X", "'b'", "/**/"];
        let mut rng = fastrand::Rng::with_seed(3);
        let mut compared = 0;
        for _ in 0..40_000 {
            let middle: String = (0..rng.usize(1..6)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let text = format!("{}{middle}).", ["p(", "pos(", "neg(p("][rng.usize(..3)]);
            let document = Document::parse(text.as_str().into());
            let Ok(node) = parse_term(&text) else {
                assert!(document.mistakes().count() > 0, "{text}");
                continue;
            };
            let mut general = DocumentBuilder::default();
            general.term(node);
            let general = general.finish(text.as_str().into());
            assert!(document.statements().map(|one| one.item).eq(general.statements().map(|one| one.item)), "{text}");
            compared += 1;
        }
        assert!(compared > 2000);
    }
}
