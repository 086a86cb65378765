//! The edit that writes a theory into its learned block, and loses nothing that the user typed.

mod rewrite;
mod salvage;
mod typing;

use itertools::Itertools;

use crate::data::{Clause, Pred};
use crate::learn::Theory;
use crate::problem::{Block, FileId, Fingerprint, Place, Problem};
use crate::syntax::{Document, Span, tokens};
use rewrite::Rewrite;
pub use typing::edits_while_typing;

/// A learned block that is ready to be written.
#[derive(Clone, PartialEq)]
pub struct Draft {
    target: Pred,
    text: String,
    /// The user's rule that the theory has after the learned ones.
    fallback: Option<Clause>,
}

impl Draft {
    /// `data` is the fingerprint of the problem that the theory was learned from.
    pub fn of(theory: &Theory, data: Fingerprint) -> Draft {
        Draft { fallback: theory.fallback().cloned(), ..Draft::new(theory.target, data, &theory.learned_prolog()) }
    }

    pub(super) fn new(target: Pred, data: Fingerprint, body: &str) -> Draft {
        Draft { target, text: Block::text(target, data, body), fallback: None }
    }

    /// The file that has a block for its target.
    pub fn file_in(&self, problem: &Problem) -> Option<FileId> {
        Some(problem.blocks.iter().find(|block| block.target == self.target)?.place.file)
    }

    /// Whether the document holds this block, in any layout, with nothing added but notes.
    pub fn is_in(&self, document: &Document) -> bool {
        let is_ours = |block: &Block| self.text.lines().next() == Some(&document.slice(block.header));
        Block::all_in(document, 0).iter().any(|block| block.is_intact && is_ours(block))
    }
}

/// Replaces each target's block, in whichever file it is. A new one goes in `file`: above the user's default for
/// its target, or else at the end. The edits are in order and do not overlap.
pub fn edits(problem: &Problem, file: FileId, drafts: &[Draft]) -> Vec<(Place, String)> {
    let (mut edits, mut unplaced) = (Vec::new(), Vec::new());
    for draft in drafts {
        let file = draft.file_in(problem).unwrap_or(file);
        let rewrite = Rewrite::new(problem, file, draft);
        edits.extend(rewrite.edits);
        unplaced.extend(rewrite.unplaced.map(|text| (file, text)));
    }
    for (file, new) in unplaced.into_iter().into_group_map() {
        let (span, text) = insertion(&problem.sources[file].document, &new.join("\n\n"));
        edits.push((Place { file, span }, text));
    }
    edits.sort_by_key(|(place, _)| *place);
    edits
}

/// `text` with the document's kind of line break.
pub(super) fn with_line_breaks(document: &Document, text: &str) -> String {
    text.replace('\n', document.line_end())
}

fn insertion(document: &Document, blocks: &str) -> (Span, String) {
    let text = document.text();
    let (at, blocks) = match unfinished_end(document) {
        Some(start) => {
            let at = line_of(document, start);
            (at, format!("{}{blocks}\n\n", if line_start(document, at) == at { "" } else { "\n" }))
        }
        None => {
            let last_lines = text.lines_at(text.len_lines()).reversed().take(2);
            let blank = last_lines.take_while(|line| line.chars().all(char::is_whitespace)).count();
            (text.len_bytes() as u32, format!("{}{blocks}\n", "\n".repeat(2 - blank)))
        }
    };
    (Span::empty(at), with_line_breaks(document, &blocks))
}

/// Where what is still being typed at the end of the text starts. A block after it would split it in two,
/// or vanish in an open comment.
fn unfinished_end(document: &Document) -> Option<u32> {
    let end = document.text().len_bytes() as u32;
    let last = document.statement_before(end).map_or(Span::default(), |statement| statement.span);
    if document.mistakes().last().is_some_and(|mistake| mistake.span.end > last.start) {
        return Some(last.start);
    }
    let rest = document.slice(Span { start: last.end, end });
    let (_, comment) = tokens(&rest).last().filter(|(_, span)| span.end as usize == rest.len())?;
    Some(last.end + comment.start).filter(|&start| start == line_start(document, start))
}

/// Goes back from `start` over the statements that share its line, but never into a comment.
fn line_of(document: &Document, mut start: u32) -> u32 {
    while let Some(earlier) = document.statement_before(start)
        && earlier.span.end > line_start(document, start)
    {
        start = earlier.span.start;
    }
    let line = line_start(document, start);
    if document.slice(Span { start: line, end: start }).trim().is_empty() { line } else { start }
}

fn line_start(document: &Document, offset: u32) -> u32 {
    document.text().line_to_byte(document.text().byte_to_line(offset as usize)) as u32
}

#[cfg(test)]
mod tests;
