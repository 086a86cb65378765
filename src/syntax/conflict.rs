//! The markers that a version control system leaves around a merge conflict.

use super::parser::Parser;
use super::{Document, Mistake, Span};

pub const MERGE_CONFLICT: &str = "merge-conflict";

const OPENING: &str = "<<<<<<<";
const CLOSING: &str = ">>>>>>>";
const MARKERS: [&str; 4] = [OPENING, "|||||||", "=======", CLOSING];

impl Parser<'_> {
    #[inline]
    pub fn at_conflict_marker(&self) -> bool {
        let rest = &self.text[self.span.start as usize..];
        let mut after_marker = MARKERS.iter().filter_map(|marker| rest.strip_prefix(marker));
        after_marker.any(|after| after.chars().next().is_none_or(char::is_whitespace))
    }

    pub fn conflict_marker(&self) -> Box<Mistake> {
        let span = Span { start: self.span.start, end: self.span.start + OPENING.len() as u32 };
        let message =
            "this is a merge conflict; keep one side, and remove the markers `<<<<<<<`, `=======` and `>>>>>>>`";
        Mistake::error("merge-conflict", span, message).into()
    }
}

impl Document {
    /// From each conflict's first marker to the end of its last.
    pub fn conflicts(&self) -> Vec<Span> {
        let mut conflicts: Vec<Span> = Vec::new();
        let mut is_open = false;
        for marker in self.mistakes().filter(|mistake| mistake.code == MERGE_CONFLICT).map(|mistake| mistake.span) {
            let text = self.slice(marker);
            match conflicts.last_mut() {
                Some(conflict) if is_open && text != OPENING => conflict.end = marker.end,
                _ => conflicts.push(marker),
            }
            is_open = text != CLOSING;
        }
        conflicts
    }
}
