//! Moves a rule out of its block, where learning leaves it alone, without changing what the theory answers.

use itertools::Itertools;

use crate::check::edits::removals;
use crate::ide::Snapshot;
use crate::problem::{Author, Block, Place, Rule};
use crate::syntax::{Document, Span};

/// The action's title and edits. `None` if the rule is in no block for its target.
pub(super) fn keep(snapshot: &Snapshot, rule: &Rule) -> Option<(&'static str, Vec<(Place, String)>)> {
    let (problem, document) = (snapshot.problem(), snapshot.document());
    let block = problem.block_around(rule.place)?;
    let rules = problem.rules_in(block);
    let position = rules.iter().position(|other| other.place == rule.place)?;
    let class_places = problem.class_places(block.target, &rules.iter().map(|rule| &rule.clause).collect_vec());
    let goes_below = rule.is_default(&class_places) && position + 1 == rules.len();
    // In an ordered list, a rule applies only where those before it do not.
    let is_ordered = rules[..=position].iter().any(|rule| rule.has_cut());
    let first = if is_ordered && !goes_below { 0 } else { position };

    let mut moved = Vec::new();
    let mut removed = Vec::new();
    for rule in &rules[first..=position] {
        for comment in document.comments_above(rule.place.span) {
            if !is_ours(block, comment) {
                moved.push(comment);
            } else if gives_figures(document, comment) {
                // It would be left describing the next rule.
                removed.push(comment);
            }
        }
        moved.push(document.with_notes(rule.place.span));
    }
    let line_break = document.line_end();
    let text = moved.iter().map(|&span| document.slice(span)).join(line_break);
    removed.extend(moved);
    let mut edits = removals(problem, snapshot.file, removed);
    if goes_below {
        let end = edits.iter().map(|(place, _)| place.span.end).fold(block.place.span.end, u32::max);
        edits.push((snapshot.place(Span::empty(end)), format!("{line_break}{text}{}", gap_after(document, end))));
    } else {
        edits.insert(0, (snapshot.place(Span::empty(block.header.start)), text + line_break));
    }
    let title = if first < position {
        "Keep this rule and those before it: move them out of the learned block"
    } else {
        "Keep this rule: move it out of the learned block"
    };
    Some((title, edits))
}

fn is_ours(block: &Block, comment: Span) -> bool {
    block.parts.iter().any(|part| part.span == comment && part.author == Author::Learner)
}

fn gives_figures(document: &Document, comment: Span) -> bool {
    document.slice(comment).trim_start_matches(['%', ' ']).starts_with(|c: char| c.is_ascii_digit())
}

/// A block without its last marker may end in the middle of a line, whose rest must not join a note.
fn gap_after(document: &Document, offset: u32) -> &'static str {
    if document.ends_line(offset) { "" } else { document.line_end() }
}
