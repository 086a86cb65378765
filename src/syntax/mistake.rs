//! Places in a text, and what a reader found wrong there.

use std::ops::Range;

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn empty(at: u32) -> Span {
        Span { start: at, end: at }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// Whether a cursor at `offset` is inside the span or at either end.
    pub fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }

    #[inline]
    pub fn shifted(self, by: i64) -> Span {
        Span { start: (i64::from(self.start) + by) as u32, end: (i64::from(self.end) + by) as u32 }
    }
}

/// Only what makes a problem unreadable is an error, and errors stop learning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Info,
}

/// A mistake within one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// Stable, and listed in `docs/diagnostics.md`.
    pub code: &'static str,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// The other place involved.
    pub related: Option<(Span, String)>,
    pub fixes: Vec<Replacement>,
}

/// Replaces one span.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    pub title: String,
    pub span: Span,
    pub text: String,
}

impl Mistake {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Mistake {
        Mistake { code, severity: Severity::Error, span, message: message.into(), related: None, fixes: Vec::new() }
    }

    pub fn with_severity(self, severity: Severity) -> Mistake {
        Mistake { severity, ..self }
    }

    pub fn with_related(self, span: Span, message: impl Into<String>) -> Mistake {
        Mistake { related: Some((span, message.into())), ..self }
    }

    pub fn with_fix(mut self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Mistake {
        self.fixes.push(Replacement { title: title.into(), span, text: text.into() });
        self
    }

    pub fn shifted(mut self, by: i64) -> Mistake {
        let others =
            self.related.iter_mut().map(|(span, _)| span).chain(self.fixes.iter_mut().map(|fix| &mut fix.span));
        others.chain([&mut self.span]).for_each(|span| *span = span.shifted(by));
        self
    }
}
