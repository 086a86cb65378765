//! Whole statements, and their mistakes: each costs one diagnostic, and the next statement still parses.
//!
//! Invariant: a statement's parse depends only on the text from its first token up to the first full
//! stop after it, and one token more. That is what lets an edit reparse so little.

use itertools::Itertools;

use super::operators::TOP;
use super::parser::{Parse, Parser};
use super::{Mistake, Node, Other, Span, Token, lower_case_name, tokens};
use crate::data::Term;

/// After a line without a full stop, `:-` and one of these start a directive, not a body.
const DIRECTIVES: [&str; 10] =
    ["modeh", "modeb", "set", "include", "continuous", "table_file", "dynamic", "discontiguous", "table", "use_module"];

pub(super) struct Parsed {
    pub span: Span,
    pub content: Other,
    pub mistake: Option<Box<Mistake>>,
}

impl Parser<'_> {
    /// Consumes at least one token, of which there must be one.
    #[inline]
    pub fn statement(&mut self) -> Parsed {
        let first = self.span;
        // Nothing before the first token may shape this statement's mistakes.
        self.previous = Span::empty(first.start);
        (self.start, self.bracket, self.depth, self.typography) = (first.start, None, 0, None);
        let content = match self.token {
            marker @ (Token::BlockBegin | Token::BlockEnd) => {
                self.advance_to_statement();
                if marker == Token::BlockBegin { Other::BlockBegin } else { Other::BlockEnd }
            }
            Token::OddSpace => {
                while self.token == Token::OddSpace {
                    self.note_typography(self.span);
                    self.advance_to_statement();
                }
                Other::Broken
            }
            Token::Symbol | Token::Bar if self.at_conflict_marker() => {
                self.repaired = Some(self.conflict_marker());
                self.skip_line();
                Other::Broken
            }
            Token::Symbol if self.at_foreign_comment() => {
                self.repaired = Some(self.foreign_comment());
                self.skip_line();
                Other::Broken
            }
            _ => self.term_and_stop().map(Other::Term).unwrap_or_else(|mistake| {
                self.repaired.get_or_insert(mistake);
                self.skip_statement(first);
                Other::Broken
            }),
        };
        let mistake = self.repaired.take().or_else(|| self.typography.map(|span| self.typography_mistake(span)));
        Parsed { span: first.to(self.previous), content, mistake }
    }

    #[inline]
    fn term_and_stop(&mut self) -> Parse<Node> {
        let node = self.term(TOP, false)?;
        if self.token == Token::FullStop {
            self.advance_to_statement();
            return Ok(node);
        }
        let (last, end) = (self.previous, Span::empty(self.previous.end));
        let in_body = !node.head_and_body().1.is_empty();
        let is_word =
            matches!(self.token, Token::Name | Token::Variable) && !matches!(self.slice(), "and" | "or" | "if");
        let starts_goal = is_word || self.slice() == "\\+";
        let after_not = &self.text[last.range()] == "not";
        if in_body && starts_goal && !after_not && !self.at_line_start() && !self.at_next_statement() {
            let mistake = Mistake::error("missing-comma", last, "a comma is missing after this goal");
            return Err(mistake.with_fix("Insert `,`", end, ",").into());
        }
        let follows_on_line =
            !after_not && self.token == Token::Name && self.opens_arguments() && self.span.start > last.end;
        if !(self.at_next_statement() || follows_on_line || self.after_line_break() && starts_goal) {
            return Err(self.unexpected("an operator or a full stop"));
        }
        let mistake = Mistake::error("missing-full-stop", last, "this statement needs a full stop at its end");
        self.repaired.get_or_insert(mistake.with_fix("Insert `.`", end, ".").into());
        Ok(node)
    }

    /// Skips to where the next statement most likely starts.
    fn skip_statement(&mut self, first: Span) {
        // An open bracket may have swallowed the following lines as arguments.
        let mut last = self.previous;
        self.rewind(self.bracket.map_or(self.span.start, |bracket| bracket.start));
        while self.span.start == first.start || !self.at_next_statement() {
            let ends =
                self.at_final_stop() || self.token == Token::UnclosedQuote && self.slice().trim_end().ends_with('.');
            last = self.span;
            if ends {
                self.advance_to_statement();
                break;
            }
            self.advance();
        }
        self.previous = last;
    }

    /// `#` and `//` start comments in other languages, and no statement here.
    fn at_foreign_comment(&self) -> bool {
        self.slice().starts_with("//") || self.slice().starts_with('#') && !self.opens_arguments()
    }

    /// Goes by tokens, so that a `/*` on the line opens a comment here as it does for the lexer.
    fn skip_line(&mut self) {
        self.advance_to_statement();
        while self.token != Token::EndOfText && !self.after_line_break() {
            self.advance_to_statement();
        }
    }

    fn before(&self) -> &str {
        &self.text[..self.span.start as usize]
    }

    pub fn after(&self) -> &str {
        &self.text[self.span.end as usize..]
    }

    pub fn at_line_start(&self) -> bool {
        self.before().ends_with(['\n', '\r'])
    }

    pub fn after_line_break(&self) -> bool {
        self.before()[self.previous.end as usize..].contains(['\n', '\r'])
    }

    fn opens_arguments(&self) -> bool {
        self.after().starts_with('(')
    }

    /// A full stop that is not in the middle of something like `notes.txt`.
    fn at_final_stop(&self) -> bool {
        self.token == Token::FullStop && !self.after().starts_with(char::is_alphanumeric)
    }

    pub fn at_next_statement(&self) -> bool {
        match self.token {
            Token::EndOfText | Token::BlockBegin | Token::BlockEnd => true,
            Token::Name => self.at_line_start() && self.opens_arguments(),
            Token::Symbol | Token::Bar => self.at_line_start() && (self.slice() == ":-" || self.at_conflict_marker()),
            _ => false,
        }
    }

    pub fn at_next_directive(&self) -> bool {
        self.slice() == ":-" && {
            let rest = self.after().strip_prefix(' ').unwrap_or(self.after());
            let is_named = |name: &&str| rest.strip_prefix(name).is_some_and(|rest| rest.starts_with(['(', ' ']));
            self.at_line_start() && DIRECTIVES.iter().any(is_named)
        }
    }

    /// Carries on as if the bracket were closed, when the statement plainly ends here.
    pub fn repair_missing_closer(&mut self, closer: Token) -> Parse<()> {
        let text = match closer {
            Token::Close => ")",
            Token::CloseList => "]",
            _ => "}",
        };
        self.percent_sign().map_or(Ok(()), Err)?;
        let open = self.bracket.unwrap_or_default();
        let closes_another = matches!(self.token, Token::Close | Token::CloseList | Token::CloseCurly);
        if !(self.at_final_stop() || self.at_next_statement() || closes_another) {
            return Err(self.unexpected(&format!("`,` or `{text}`")));
        }
        let missing_after = |last: Span| {
            Mistake::error("unclosed-bracket", last, format!("`{text}` is missing after this"))
                .with_related(open, "the bracket opens here")
                .with_fix(format!("Insert `{text}`"), Span::empty(last.end), text)
        };
        if let Some(last) = self.likely_end_of_goal(open).filter(|_| closer == Token::Close) {
            return Err(missing_after(last).into());
        }
        let swallowed_lines =
            self.text[open.to(self.previous).range()].lines().skip(1).any(|line| line.starts_with(char::is_lowercase));
        if swallowed_lines {
            let message = format!("this bracket is never closed; finish the line and add `{text}`");
            return Err(Mistake::error("unclosed-bracket", open, message).into());
        }
        let mistake = missing_after(self.previous);
        self.repaired.get_or_insert(mistake.into());
        Ok(())
    }

    /// In a rule, an open bracket takes in the `:-` or the goals that follow. This finds the token before them.
    fn likely_end_of_goal(&self, open: Span) -> Option<Span> {
        let in_body = self.text[self.start as usize..open.start as usize].find(":-").is_some_and(|at| at > 0);
        let inside = tokens(&self.text[open.to(self.previous).range()])
            .map(|(token, span)| (token, span.shifted(open.start.into())));
        let mut depth = 0;
        let inside = inside.filter(|&(token, _)| token != Token::Comment).chain([(Token::EndOfText, open); 2]);
        inside.tuple_windows().find_map(|((token, last), (next, span), (_, after), (then, _))| {
            depth += i32::from(matches!(token, Token::Open | Token::OpenList));
            depth -= i32::from(matches!(token, Token::Close | Token::CloseList));
            let starts_goal = next == Token::Comma && (then == Token::Open || &self.text[after.range()] == "\\+");
            (depth == 1 && (&self.text[span.range()] == ":-" || in_body && starts_goal)).then_some(last)
        })
    }

    /// Carries on with the name in lower case.
    pub fn repair_capital_name(&mut self, span: Span) -> Term {
        let name = lower_case_name(&self.text[span.range()]);
        let message = format!("a predicate's name cannot start with a capital or `_`; write `{name}`");
        let mistake = Mistake::error("capital-name", span, message).with_fix(
            format!("Change to `{name}`"),
            span,
            name.to_string(),
        );
        self.repaired.get_or_insert(mistake.into());
        name
    }
}
