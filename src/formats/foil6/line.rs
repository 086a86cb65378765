//! Lines of a FOIL 6 file, where a backslash escapes a delimiter and `|` starts a comment.

use std::borrow::Cow;

use crate::syntax::Span;

/// Those that hold anything.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    let lines = text.split_inclusive(['\n', '\r']).map(move |text| {
        let line = Line { text, start };
        start += text.len();
        line.part(0, line.positions(b'|').next().unwrap_or(text.len()))
    });
    lines.filter(|line| !line.text.is_empty())
}

/// A line without its comment and its padding.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    start: usize,
}

impl<'a> Line<'a> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    fn part(self, from: usize, to: usize) -> Line<'a> {
        let text = self.text[from..to].trim_start();
        Line { text: text.trim_end(), start: self.start + to - text.len() }
    }

    /// The positions of a character where no backslash escapes it.
    pub fn positions(self, wanted: u8) -> impl Iterator<Item = usize> {
        let mut escaped = false;
        self.text.bytes().enumerate().filter_map(move |(at, byte)| {
            let found = !escaped && byte == wanted;
            escaped = !escaped && byte == b'\\';
            found.then_some(at)
        })
    }

    pub fn split_once(self, at: u8) -> Option<(Line<'a>, Line<'a>)> {
        self.positions(at).next().map(|at| (self.part(0, at), self.part(at + 1, self.text.len())))
    }

    pub fn split(self, at: u8) -> impl Iterator<Item = Line<'a>> {
        let mut from = 0;
        self.positions(at).chain([self.text.len()]).map(move |to| self.part(std::mem::replace(&mut from, to + 1), to))
    }

    /// Whether it starts with the mark, and what follows.
    pub fn marked(self, marks: &[char]) -> (bool, Line<'a>) {
        let is_marked = self.text.starts_with(marks);
        (is_marked, self.part(usize::from(is_marked), self.text.len()))
    }

    pub fn without_full_stop(self) -> Option<Line<'a>> {
        self.positions(b'.').last().filter(|at| at + 1 == self.text.len()).map(|at| self.part(0, at))
    }

    pub fn name(self) -> Cow<'a, str> {
        if !self.text.contains('\\') {
            return self.text.into();
        }
        let mut chars = self.text.chars();
        std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect()
    }
}
