//! What every reader builds: statements of our language, placed in the original text.

use std::fmt::Display;
use std::path::Path;

use itertools::Itertools;
use ropey::Rope;

use crate::data::{Label, Pred, Term};
use crate::problem::{Mode, Sign, Slot, Source};
use crate::syntax::{DocumentBuilder, Mistake, Node, NodeKind, RowKind, Severity, Span, parse_term};

/// The file cannot be understood here.
pub(super) fn malformed(span: Span, message: impl Into<String>) -> Mistake {
    Mistake::error("malformed-input", span, message)
}

/// The file was read in one way here, and its author may have meant another.
pub(super) fn doubtful(span: Span, message: impl Into<String>) -> Mistake {
    Mistake::error("doubtful-input", span, message).with_severity(Severity::Warning)
}

/// Something here has no counterpart in our language.
pub(super) fn not_carried_over(span: Span, message: impl Into<String>) -> Mistake {
    Mistake::error("not-carried-over", span, message).with_severity(Severity::Info)
}

pub(super) fn how_read(span: Span, message: impl Into<String>) -> Mistake {
    Mistake::error("how-read", span, message).with_severity(Severity::Info)
}

/// `a`, `b` and `c`, or the first few of many.
pub(super) fn listing<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 40;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| format!("`{item}`")).collect();
    let last = match items.count() {
        0 if shown.len() > 1 => shown.pop(),
        0 => None,
        more => Some(format!("{more} more")),
    };
    [shown.join(", ")].into_iter().chain(last).join(" and ")
}

pub(super) fn mode(name: Term, slots: impl IntoIterator<Item = (Sign, Term)>) -> Mode {
    Mode::flat(name, slots.into_iter().map(|(sign, ty)| Slot { sign, ty }).collect())
}

#[derive(Default)]
pub(super) struct Statements {
    builder: DocumentBuilder,
    /// Where the last statement starts. None may start before it.
    reached: u32,
    errors: usize,
    remarks: usize,
}

impl Statements {
    /// A file with more than this many errors is in some other format.
    const MAX_ERRORS: usize = 50;

    fn place(&mut self, span: Span) -> Span {
        self.reached = self.reached.max(span.start);
        Span { start: self.reached, end: span.end.max(self.reached) }
    }

    #[inline]
    pub fn row(&mut self, span: Span, name: Term, label: Option<Label>, args: &[Term]) {
        let span = self.place(span);
        self.builder.row(span, RowKind { pred: Pred { name, arity: args.len() }, label }, args);
    }

    /// A statement whose parts keep their places.
    pub fn term(&mut self, node: Node) {
        let span = self.place(node.span);
        self.builder.term(if span == node.span { node } else { node.placed_at(span) });
    }

    /// `:- goal.`, standing for the text at `span`.
    pub fn directive(&mut self, span: Span, goal: impl Display) {
        match parse_term(&format!(":- {goal}")) {
            Ok(node) => self.term(node.placed_at(span)),
            Err(mistake) => self.report(malformed(span, mistake.message)),
        }
    }

    pub fn report(&mut self, mistake: Mistake) {
        self.remarks += usize::from(mistake.severity != Severity::Error);
        self.errors += usize::from(mistake.severity == Severity::Error);
        if mistake.severity != Severity::Error || self.errors <= Statements::MAX_ERRORS {
            self.builder.mistake(mistake);
        }
    }

    pub fn has_remarks(&self) -> bool {
        self.remarks > 0
    }

    pub fn finish(self, path: &Path, text: Rope) -> Source {
        Source::new(path.to_owned(), self.builder.finish(text))
    }
}

/// `name(args…)`, covering `span`.
pub(super) fn compound(name: &str, span: Span, args: Vec<Node>) -> Node {
    Node { span, kind: NodeKind::Compound { name: Term::atom(name), name_span: Span::empty(span.start), args } }
}

/// An integer if that prints the same, so that `007` and `7` stay apart. Otherwise an atom.
pub(super) fn constant(text: &str) -> Term {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_canonical = text == "0" || digits.starts_with(|c: char| ('1'..='9').contains(&c));
    is_canonical.then(|| text.parse().ok()).flatten().map_or_else(|| Term::atom(text), Term::int)
}

/// An integer if the number is whole, so that `12.0` and `12` are one value.
pub(super) fn number(value: f64) -> Term {
    if value.fract() == 0.0 && value.abs() < 1e15 { Term::int(value as i64) } else { Term::float(value) }
}

/// A constant as a cell shows it, without Prolog's quotes.
pub fn plain(term: Term) -> String {
    term.as_atom().map_or_else(|| term.to_string(), str::to_owned)
}
