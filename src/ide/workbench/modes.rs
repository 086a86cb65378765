//! Writes the inferred modes into a file that has none.

use itertools::Itertools;

use super::Reply;
use crate::ide::Snapshot;
use crate::syntax::{Span, plural};

/// They go after the head modes, or else above the first statement.
pub fn write_modes(snapshot: &Snapshot) -> Option<Reply> {
    let (problem, document, bias) = (snapshot.problem(), snapshot.document(), snapshot.bias()?);
    let heads = bias.heads.iter().filter(|_| problem.head_modes.is_empty()).map(|mode| format!(":- modeh({mode})."));
    let body = bias.body.iter().filter(|_| problem.body_modes.is_empty()).map(|mode| format!(":- modeb({mode})."));
    let mut lines = heads.chain(body).collect_vec();
    if lines.is_empty() {
        return Some(Reply::saying("The data suggests no modes to add."));
    }
    let message = format!("Wrote {}. Rename a type to suit your data.", plural(lines.len(), "mode"));
    let continuous = bias.continuous.iter().filter(|ty| !problem.continuous.contains(ty));
    lines.extend(continuous.map(|ty| format!(":- continuous({ty}).")));

    let last_head = problem.head_modes.iter().rfind(|declared| declared.place.file == snapshot.file);
    let mut later = document.statements_from(last_head.map_or(0, |declared| declared.place.span.end + 1));
    let (line_end, text) = (document.line_end(), document.text());
    let (at, before) = match later.next().map(|statement| statement.span.start as usize) {
        Some(next) => (above_comments(text, next), ""),
        None => (text.len_bytes(), line_end),
    };
    let lines = format!("{before}{}{line_end}{line_end}", lines.join(line_end));
    Some(Reply { edits: vec![(snapshot.place(Span::new(at, at)), lines)], message })
}

/// The comment lines right above a statement belong to it, unless they open the file.
fn above_comments(text: &ropey::Rope, start: usize) -> usize {
    let line = text.byte_to_line(start);
    let comments = text.lines_at(line).reversed().take_while(|line| line.get_byte(0) == Some(b'%')).count();
    if text.line_to_byte(line) == start && comments < line { text.line_to_byte(line - comments) } else { start }
}
