//! Keeps a new block away from the cursor.
//!
//! An editor moves its cursor past whatever is inserted there. So after a block at the very end of the text, the rest
//! of a line that was being typed would land below the block, and the rest of a comment would become code.

use ropey::RopeSlice;

use super::{Draft, edits, line_of, line_start};
use crate::problem::{FileId, Place, Problem};
use crate::syntax::{Document, Span, tokens};

/// As [`edits`], for a file that is open in an editor. `before` is its text when the run began.
pub fn edits_while_typing(
    problem: &Problem,
    file: FileId,
    drafts: &[Draft],
    before: &Document,
) -> Vec<(Place, String)> {
    let mut edits = edits(problem, file, drafts);
    let document = &problem.sources[file].document;
    let end = Place { file, span: Span::empty(document.text().len_bytes() as u32) };
    if let Some((place, text)) = edits.iter_mut().find(|(place, _)| *place == end)
        && let Some(at) = line_being_typed(problem, file, drafts, before)
    {
        let line_end = document.line_end();
        let lead = if line_start(document, at) == at { "" } else { line_end };
        (place.span, *text) = (Span::empty(at), format!("{lead}{}{line_end}{line_end}", text.trim()));
        edits.sort_by_key(|(place, _)| *place);
    }
    edits
}

/// Where the last line starts, if it looks unfinished and a block can go above it.
fn line_being_typed(problem: &Problem, file: FileId, drafts: &[Draft], before: &Document) -> Option<u32> {
    let document = &problem.sources[file].document;
    if last_line(document).chars().all(char::is_whitespace) {
        return None;
    }
    let end = document.text().len_bytes() as u32;
    let statement = document.statement_before(end).map_or(Span::default(), |statement| statement.span);
    let rest = document.slice(Span { start: statement.end, end });
    let last_comment = tokens(&rest).last().map(|(_, span)| statement.end + span.start);
    let start = line_of(document, last_comment.unwrap_or(statement.start));

    let reaches_line = |place: Place| place.file == file && place.span.end > start;
    if problem.blocks.iter().any(|block| reaches_line(block.place)) {
        return None;
    }
    // A rule that the run built on has to stay above what it learned.
    let mut rules = drafts.iter().flat_map(|draft| problem.rules(draft.target));
    let may_go_on = !rest.is_empty() && !rules.any(|rule| reaches_line(rule.place));
    let has_changed = last_line(document) != last_line(before);
    (may_go_on || has_changed).then_some(start)
}

fn last_line(document: &Document) -> RopeSlice<'_> {
    document.text().line(document.text().len_lines() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Pred;
    use crate::ide::fixture::Fixture;

    /// The text with `BLOCK` for the new block, if the run began before `typed` was added to `before`.
    fn written(before: &str, typed: &str) -> String {
        let fixture = Fixture::new(&format!("{before}{typed}"));
        let problem = fixture.snapshot.problem();
        let drafts = [Draft::new(Pred::new("t", 1), problem.data_fingerprint(), "t(_).")];
        let text = fixture.edited(&edits_while_typing(problem, 0, &drafts, &Document::parse(before.into())));
        assert!(drafts[0].is_in(&Document::parse(text.as_str().into())), "{text}");
        text.replace(&drafts[0].text.replace('\n', problem.sources[0].document.line_end()), "BLOCK")
    }

    #[test]
    fn a_block_goes_above_a_last_line_that_may_go_on() {
        for line in ["p(a). % a note", "p(a). ", "p(a,\nb). p(c). /* x */", "/* x\n*/ "] {
            assert_eq!(written(&format!("pos(t(a)).\n{line}"), ""), format!("pos(t(a)).\nBLOCK\n\n{line}"));
        }
        assert_eq!(written("pos(t(a)).\r\n", "p(a)."), "pos(t(a)).\r\nBLOCK\r\n\r\np(a).");
    }

    #[test]
    fn a_block_goes_below_a_last_line_that_is_finished() {
        assert_eq!(written("pos(t(a)).\np(a).", ""), "pos(t(a)).\np(a).\n\nBLOCK\n");
        assert_eq!(written("pos(t(a)).\n", "p(a). % a note\n"), "pos(t(a)).\np(a). % a note\n\nBLOCK\n");
        assert_eq!(written("pos(t(a)).\nt(A) :- p(A). % mine", ""), "pos(t(a)).\nt(A) :- p(A). % mine\n\nBLOCK\n");
    }

    #[test]
    fn a_block_never_goes_into_another() {
        let other = "pos(t(a)).\n% foil:begin u/1\n% foil:end";
        assert_eq!(written(other, " of it"), format!("{other} of it\n\nBLOCK\n"));
    }
}
