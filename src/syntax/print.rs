//! Terms and clauses as Prolog that reads back the same, here and in SWI-Prolog.

use std::fmt::{self, Debug, Display, Formatter, Write};

use itertools::Itertools;

use super::operators::{self, ARGUMENT, TOP};
use super::{Token, tokens};
use crate::data::{Clause, Goal, Pattern, Pred, Term, Value};

/// `A` to `Z`, then `A1` and so on.
pub fn variable_name(number: usize) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

/// `1 rule`, `2 rules`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A goal with the given text for each variable.
pub fn with_names(goal: &Goal, name: &dyn Fn(usize) -> String) -> String {
    let mut writer = TermPrinter { out: String::new(), name };
    writer.compound(goal.name, &goal.args, ARGUMENT);
    writer.out
}

impl Clause {
    /// On one line, with its full stop and the given text for each variable.
    pub fn with_names(&self, name: &dyn Fn(usize) -> String) -> String {
        let mut text = with_names(&self.head, name);
        if !self.body.is_empty() {
            text = format!("{text} :- {}", self.body.iter().map(|goal| with_names(goal, name)).join(", "));
        }
        let glues_to_stop = text.ends_with(|c| "+-*/\\^<>=~:.?@#&$".contains(c));
        text + if glues_to_stop { " ." } else { "." }
    }

    /// The names that printing gives the variables: letters in order, and `_` for a singleton.
    pub fn variable_names(&self) -> Vec<String> {
        let mut letters = (0..).map(variable_name);
        let name = |count: usize| if count == 1 { "_".into() } else { letters.next().unwrap_or_default() };
        self.occurrences().into_iter().map(name).collect()
    }
}

struct TermPrinter<'a> {
    out: String,
    name: &'a dyn Fn(usize) -> String,
}

impl TermPrinter<'_> {
    fn pattern(&mut self, pattern: &Pattern, max: u16) {
        let term = match pattern {
            Pattern::Var(var) => return self.out.push_str(&(self.name)(*var)),
            Pattern::Compound(name, args) => return self.compound(*name, args, max),
            Pattern::Ground(term) => *term,
        };
        match term.value() {
            Value::Compound(name, args) => self.compound(name, &Goal::ground(name, args).args, max),
            Value::Atom(name) if term == Term::NIL => self.out.push_str(name),
            Value::Atom(name) => self.atom(name),
            Value::Int(value) => self.out.push_str(&value.to_string()),
            Value::Float(value) => self.out.push_str(&float(value)),
            Value::Str(text) => self.quoted(text, '"'),
        }
    }

    /// An atom that is itself an operator needs brackets beside one.
    fn operand(&mut self, pattern: &Pattern, max: u16) {
        let is_bare = pattern.as_ground().and_then(Term::as_atom).is_some_and(is_operator);
        self.bracketed(is_bare, |writer| writer.pattern(pattern, max));
    }

    fn compound(&mut self, name: Term, args: &[Pattern], max: u16) {
        let text = name.as_atom().unwrap_or_default();
        match (args, operators::infix(text).filter(|_| text != "|"), operators::prefix(text)) {
            ([], ..) => self.operand(&Pattern::Ground(name), max),
            ([first, rest], ..) if name == Term::CONS => self.list(first, rest),
            ([left, right], Some(op), _) => self.bracketed(op.priority > max, |writer| {
                writer.operand(left, op.left);
                match text {
                    "," => writer.out.push_str(", "),
                    "/" if right.as_ground().and_then(Term::as_int).is_some_and(|n| n >= 0)
                        && writer.out.ends_with(char::is_alphanumeric) =>
                    {
                        writer.out.push('/');
                    }
                    _ => writer.out.extend([" ", text, " "]),
                }
                writer.operand(right, op.right);
            }),
            ([operand], _, Some(op)) if op.priority >= 900 && !is_plain_call(text, operand) => {
                self.bracketed(op.priority > max, |writer| {
                    writer.out.extend([text, " "]);
                    writer.operand(operand, op.operand);
                })
            }
            _ => {
                self.pattern(&Pattern::Ground(name), max);
                self.bracketed(true, |writer| {
                    for (position, arg) in args.iter().enumerate() {
                        writer.out.push_str(if position > 0 { ", " } else { "" });
                        writer.pattern(arg, ARGUMENT);
                    }
                });
            }
        }
    }

    fn list(&mut self, first: &Pattern, mut rest: &Pattern) {
        self.out.push('[');
        self.pattern(first, ARGUMENT);
        let item = |writer: &mut Self, separator, pattern: &Pattern| {
            writer.out.push_str(separator);
            writer.pattern(pattern, ARGUMENT);
        };
        while let Pattern::Compound(Term::CONS, cell) = rest
            && let [head, tail] = &**cell
        {
            item(self, ", ", head);
            rest = tail;
        }
        match rest.as_ground().map(Term::unlist) {
            Some((items, tail)) => {
                items.into_iter().for_each(|term| item(self, ", ", &Pattern::Ground(term)));
                if tail != Term::NIL {
                    item(self, "|", &Pattern::Ground(tail));
                }
            }
            None => item(self, "|", rest),
        }
        self.out.push(']');
    }

    fn bracketed(&mut self, needed: bool, inside: impl FnOnce(&mut Self)) {
        if needed {
            self.out.push('(');
        }
        inside(self);
        if needed {
            self.out.push(')');
        }
    }

    fn atom(&mut self, name: &str) {
        let is_plain = |(token, span): (Token, super::Span)| {
            matches!(token, Token::Name | Token::Symbol) && span.range() == (0..name.len()) && !name.contains("/*")
        };
        // Prolog systems disagree about the rarer letters, so those are quoted.
        let is_portable = name.is_ascii() || name.chars().all(|c| c.is_lowercase() || c.is_ascii());
        if is_portable && tokens(name).next().is_some_and(is_plain) {
            self.out.push_str(name);
        } else {
            self.quoted(name, '\'');
        }
    }

    fn quoted(&mut self, text: &str, quote: char) {
        self.out.push(quote);
        for c in text.chars() {
            match c {
                '\n' => self.out.push_str("\\n"),
                '\t' => self.out.push_str("\\t"),
                _ if c == quote || c == '\\' => self.out.extend(['\\', c]),
                _ if c.is_control() => _ = write!(self.out, "\\x{:x}\\", c as u32),
                _ => self.out.push(c),
            }
        }
        self.out.push(quote);
    }
}

/// `public(A)` is a fact about `A`, where `table p/2` is a declaration.
fn is_plain_call(name: &str, operand: &Pattern) -> bool {
    let is_indicator = Goal::from_pattern(operand).name.as_atom() == Some("/");
    name.starts_with(char::is_alphabetic) && !is_indicator
}

/// As SWI-Prolog writes it, since `atom_length/2` and its like see this text.
fn float(value: f64) -> String {
    if value.is_nan() {
        return "1.5NaN".into();
    }
    if value.is_infinite() {
        return format!("{:?}Inf", value.signum());
    }
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let scientific = format!("{value:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    let fraction = if digits.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    format!("{digits}{fraction}e{sign}{exponent}")
}

fn is_operator(name: &str) -> bool {
    operators::infix(name).is_some() || operators::prefix(name).is_some()
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut writer = TermPrinter { out: String::new(), name: &variable_name };
        writer.pattern(self, TOP);
        f.pad(&writer.out)
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(&Pattern::Ground(*self), f)
    }
}

impl Display for Goal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(&with_names(self, &variable_name))
    }
}

impl Display for Pred {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (open, close) = if self.name.as_atom().is_some_and(is_operator) { ("(", ")") } else { ("", "") };
        f.pad(&format!("{open}{}{close}/{}", self.name, self.arity))
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let names = self.variable_names();
        f.write_str(&self.with_names(&|var| names[var].clone()))
    }
}

macro_rules! debug_as_display {
    ($($name:ty),*) => {$(
        impl Debug for $name {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result {
                Display::fmt(self, f)
            }
        }
    )*};
}
debug_as_display!(Term, Pattern, Goal, Pred, Clause);
