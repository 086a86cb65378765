//! What outlives a block that is replaced: the user's text, and the notes on our rules.

use itertools::Itertools;

use crate::data::Clause;
use crate::problem::{Author, Block, BlockPart};
use crate::syntax::{Document, Span};

/// The text of the new block, which takes over the notes on the rules that were learned again.
pub(super) struct NewBlock {
    text: String,
    /// Each statement, with the offset of its end and the notes that it has taken over.
    statements: Vec<(Clause, usize, Vec<String>)>,
}

impl NewBlock {
    pub fn new(text: String) -> NewBlock {
        let document = Document::parse(text.as_str().into());
        let mut statements = Vec::new();
        for span in document.statements().map(|statement| statement.span) {
            if let Some((clause, _)) = clause_at(&document, span) {
                statements.push((clause, span.end as usize, Vec::new()));
            }
        }
        NewBlock { text, statements }
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.statements.iter().map(|(clause, ..)| clause)
    }

    pub fn into_text(mut self) -> String {
        for (_, end, notes) in self.statements.iter().rev() {
            self.text.insert_str(*end, &notes.concat());
        }
        self.text
    }

    /// Returns what must stand above the block if it has no such rule.
    fn take_over(&mut self, document: &Document, rule: Span, notes: Span) -> Option<String> {
        let Some((clause, text)) = clause_at(document, rule) else { return Some(document.slice(notes)) };
        let with_spacing = document.slice(Span { start: rule.end, end: notes.end });
        if let Some((.., own_notes)) = self.statements.iter_mut().find(|(own, ..)| *own == clause) {
            own_notes.push(with_spacing);
            return None;
        }
        // Only the first line of a long `/* note */` would be inside the `%` comment.
        if with_spacing.contains(['\n', '\r']) {
            return Some(format!("% No longer learned: {text}{}{}", document.line_end(), document.slice(notes)));
        }
        Some(format!("% No longer learned: {text}{with_spacing}"))
    }
}

/// The statement's clause, and its text on one line.
fn clause_at(document: &Document, statement: Span) -> Option<(Clause, String)> {
    let (clause, names) = document.tree(document.statement_at(statement.start)?)?.to_clause()?;
    let text = clause.with_names(&|var| names[var].as_atom().unwrap_or_default().into());
    Some((clause, text))
}

/// An old block's surviving text, in pieces of whole lines.
#[derive(Default)]
pub(super) struct Salvage {
    pub above: Vec<String>,
    pub below: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Dropped,
    Above,
    Below,
    CommentedOut,
    /// It follows the rule of ours that has this span.
    NoteOn(Span),
}

impl Salvage {
    /// `defaults` are the user's rules that go below the new block, with their comments.
    pub fn of(document: &Document, block: &Block, defaults: &[Span], new: &mut NewBlock) -> Salvage {
        let mut salvage = Salvage::default();
        for (fate, run) in &fates(&block.parts, defaults).into_iter().chunk_by(|&(fate, _)| fate) {
            let spans = run.map(|(_, span)| span).collect_vec();
            // Neighbours move together, so that the layout between them is kept.
            let whole = spans[0].to(spans[spans.len() - 1]);
            match fate {
                Fate::Dropped => {}
                Fate::Above => salvage.above.push(document.slice(whole)),
                Fate::Below => salvage.below.push(document.slice(whole)),
                Fate::CommentedOut => {
                    salvage.above.extend(spans.iter().map(|&span| format!("%% {}", document.slice(span))));
                }
                Fate::NoteOn(rule) => salvage.above.extend(new.take_over(document, rule, whole)),
            }
        }
        salvage
    }
}

fn fates(parts: &[BlockPart], defaults: &[Span]) -> Vec<(Fate, Span)> {
    let mut fates: Vec<(Fate, Span)> = Vec::new();
    for &BlockPart { span, author } in parts {
        let fate = match (author, fates.last()) {
            (Author::Learner, _) => Fate::Dropped,
            (Author::UserOnMarker, _) => Fate::CommentedOut,
            (Author::UserNote, Some(&(Fate::Dropped, rule))) => Fate::NoteOn(rule),
            (Author::UserNote, Some(&(same, _))) => same,
            _ if defaults.iter().any(|default| default.contains(span)) => Fate::Below,
            _ => Fate::Above,
        };
        fates.push((fate, span));
    }
    fates
}
