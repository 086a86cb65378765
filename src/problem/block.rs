//! Learned blocks, and the fingerprints that tell what we wrote there from what the user did.
//!
//! ```text
//! % foil:begin daughter/2 data:3fK9a wrote:Qx01bZZ7pe
//! ```
//!
//! `wrote` holds one fingerprint for each statement and comment.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{FileId, Fingerprint, Place};
use crate::data::Pred;
use crate::syntax::{Document, Other, Span, Token, parse_term, tokens};

const BEGIN: &str = "foil:begin";
const END: &str = "foil:end";
const DATA: &str = "data:";
const WROTE: &str = "wrote:";

#[derive(Clone, Debug)]
pub struct Block {
    pub target: Pred,
    /// From the first marker to the last. If that is gone, to the last of what we wrote.
    pub place: Place,
    /// The first marker's line.
    pub header: Span,
    /// The target's name there.
    pub name: Span,
    /// That of the data that it was learned from.
    pub data: Option<Fingerprint>,
    /// Its statements and comments in order, with any words added to the markers' lines.
    pub parts: Vec<BlockPart>,
    /// Whether it holds all that we wrote, and nothing else but notes at the ends of lines.
    pub is_intact: bool,
    /// Whether our comments still give the figures of rules that have since been changed, moved, added to or removed.
    pub is_edited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockPart {
    pub span: Span,
    pub author: Author,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Learner,
    /// We wrote it, but a rule of the user's relies on it, so it is now theirs too.
    Adopted,
    User,
    /// The user, in a comment at the end of a line of ours.
    UserNote,
    /// The user, on a marker's line: it needs a `%` to stand alone.
    UserOnMarker,
}

impl Block {
    /// A whole block around `body`, without a final line break.
    pub fn text(target: Pred, data: Fingerprint, body: &str) -> String {
        let document = Document::parse(body.into());
        let wrote =
            parts(&document, Span::new(0, body.len())).map(|span| Fingerprint::of_text(&body[span.range()])).join("");
        let lines = body.lines().map(|line| format!("{line}\n")).join("");
        format!("% {BEGIN} {target} {DATA}{data} {WROTE}{wrote}\n{lines}% {END}")
    }

    /// Whether it was edited, or learned from other data than that with this fingerprint.
    pub fn is_stale(&self, data: Fingerprint) -> bool {
        self.is_edited || self.data.is_some_and(|own| own != data)
    }

    /// Walks neither rows nor rules outside the blocks.
    pub fn all_in(document: &Document, file: FileId) -> Vec<Block> {
        let markers = document.others().filter(|(_, other)| matches!(other, Other::BlockBegin | Other::BlockEnd));
        let markers: Vec<_> = markers.map(|(span, other)| (span, *other == Other::BlockBegin)).collect();
        let begins = markers.iter().enumerate().filter(|(_, (_, begins))| *begins);
        let end_after = |at: usize| markers.get(at + 1).filter(|(_, begins)| !begins).map(|&(span, _)| span);
        begins.filter_map(|(at, &(header, _))| Block::read(document, file, header, end_after(at))).collect()
    }

    /// The edit to the first marker that keep our parts ours when `rewrite` gives each a new text.
    pub fn restamp(&self, document: &Document, rewrite: impl Fn(Span) -> String) -> Option<(Span, String)> {
        let line = document.slice(self.header);
        let rest = line.rsplit_once(WROTE)?.1;
        let wrote = rest.split(char::is_whitespace).next()?;
        let ours = self.parts.iter().filter(|part| part.is_as_written()).map(|part| part.span);
        let pair = |span| (Fingerprint::of_text(&document.slice(span)), Fingerprint::of_text(&rewrite(span)));
        let changed: FxHashMap<_, _> = ours.map(pair).collect();
        let new = Fingerprint::read_all(wrote)?.iter().map(|old| changed.get(old).unwrap_or(old)).join("");
        let start = self.header.end as usize - rest.len();
        (new != wrote).then(|| (Span::new(start, start + wrote.len()), new))
    }

    fn read(document: &Document, file: FileId, header: Span, footer: Option<Span>) -> Option<Block> {
        let line = document.slice(header);
        let named = line.split_once(BEGIN)?.1;
        let (target, mut rest) = read_indicator(named)?;
        let name = tokens(named).next()?.1.shifted(i64::from(header.end) - named.len() as i64);
        let mut field = |name: &str| {
            let value = rest.trim_start().strip_prefix(name)?;
            let (value, after) = value.split_at(value.find(char::is_whitespace).unwrap_or(value.len()));
            Fingerprint::read_all(value).inspect(|_| rest = after)
        };
        let data = field(DATA).and_then(|all| all.first().copied());
        let wrote = field(WROTE).unwrap_or_default();

        let body = Span::new(header.end as usize, footer.map_or(document.text().len_bytes(), |end| end.start as usize));
        let inside = attributed(document, body, &wrote);
        let mut parts = Vec::from_iter(added_words(header, rest));
        parts.extend(inside.take_while(|part| footer.is_some() || part.author != Author::User));
        let end = footer.or(parts.last().map(|part| part.span)).map_or(header.end, |last| last.end.max(header.end));
        parts.extend(footer.and_then(|footer| added_words(footer, document.slice(footer).split_once(END)?.1)));

        let (ours, theirs): (Vec<&BlockPart>, Vec<&BlockPart>) = parts.iter().partition(|part| part.is_as_written());
        let has_all = ours.iter().map(|part| Fingerprint::of_text(&document.slice(part.span))).eq(wrote);
        let is_intact = footer.is_some() && has_all && theirs.iter().all(|part| part.author == Author::UserNote);
        let has_new_statement =
            theirs.iter().any(|part| part.author == Author::User && is_statement(document, part.span));
        let has_figures = ours.iter().any(|part| !is_statement(document, part.span));
        let is_edited = has_figures && (!has_all || has_new_statement);
        let place = Place { file, span: Span { end, ..header } };
        Some(Block { target, place, header, name, data, parts, is_intact, is_edited })
    }
}

impl BlockPart {
    fn is_as_written(&self) -> bool {
        matches!(self.author, Author::Learner | Author::Adopted)
    }
}

/// The parts within `body`, each with its author.
fn attributed(document: &Document, body: Span, wrote: &[Fingerprint]) -> impl Iterator<Item = BlockPart> {
    let mut unseen = wrote.iter().copied().counts();
    let mut our_line = Span::default();
    parts(document, body).map(move |span| {
        let left = unseen.get_mut(&Fingerprint::of_text(&document.slice(span)));
        let Some(left) = left.filter(|left| **left > 0) else {
            let author = if our_line.contains(span) { Author::UserNote } else { Author::User };
            return BlockPart { span, author };
        };
        *left -= 1;
        if is_statement(document, span) {
            our_line = document.with_notes(span);
        }
        BlockPart { span, author: Author::Learner }
    })
}

fn is_statement(document: &Document, part: Span) -> bool {
    document.statement_at(part.start).is_some_and(|statement| statement.span == part)
}

/// `name/arity`, and what follows it.
fn read_indicator(text: &str) -> Option<(Pred, &str)> {
    let (_, arity) = tokens(text).find(|&(token, _)| token == Token::Integer)?;
    let (indicator, rest) = text.split_at(arity.end as usize);
    Some((parse_term(indicator).ok()?.as_indicator()?, rest))
}

/// The words of `rest`, which is the end of a marker's line.
fn added_words(line: Span, rest: &str) -> Option<BlockPart> {
    let start = line.end as usize - rest.trim_start().len();
    let span = Span::new(start, start + rest.trim().len());
    (span.start < span.end).then_some(BlockPart { span, author: Author::UserOnMarker })
}

/// The statements within `span`, and the comments between them.
fn parts(document: &Document, span: Span) -> impl Iterator<Item = Span> {
    let statements = document.statements_from(span.start).map(|statement| statement.span);
    let statements =
        statements.skip_while(move |next| next.start < span.start).take_while(move |next| next.start < span.end);
    let mut reached = span.start;
    statements.chain([Span::empty(span.end)]).flat_map(move |next| {
        let gap = Span { start: std::mem::replace(&mut reached, next.end).min(next.start), end: next.start };
        let text = document.slice(gap);
        let comments = tokens(&text).filter(|&(token, _)| token != Token::OddSpace);
        let mut spans = comments.map(|(_, comment)| comment.shifted(gap.start.into())).collect_vec();
        if next.start < next.end {
            spans.push(next);
        }
        spans
    })
}
