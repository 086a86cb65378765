//! The style within a statement: spaces around operators, and where a bracket's lines start.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Bracket, Gap, Spacer, is_closer};
use crate::syntax::{Document, NodeKind, Span, Statement, Token, operators};

const INDENT: usize = 4;
/// Past this column a bracket's lines are indented instead of aligned.
const MAX_ALIGNMENT: usize = 60;

impl Spacer<'_> {
    pub fn statement(&mut self, document: &Document, statement: Statement, all: &mut Vec<(Token, Span)>) {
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
                let hangs = self.text[span.end as usize..]
                    .trim_start_matches([' ', '\t', '\x0B', '\x0C'])
                    .starts_with(['\n', '\r', '%']);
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
            let is_spaced = self.text[..span.start as usize].ends_with(char::is_whitespace)
                || self.text[span.end as usize..].starts_with(|c: char| c.is_whitespace() || c == '%');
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
}

fn is_opener(token: Token) -> bool {
    matches!(token, Token::Open | Token::OpenList | Token::OpenCurly)
}
