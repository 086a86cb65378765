//! Statements in flat arrays. Offsets are relative to the chunk, so an edit elsewhere leaves it alone.
//!
//! Nearly all of a large file is ground facts and examples. They are kept as rows of terms, grouped
//! by predicate, at about 20 bytes each. Only the other statements keep a tree.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Mistake, Node, Span};
use crate::data::{Label, OrderedMap, Pred, Rows, Term};

pub(super) const CHUNK_STATEMENTS: usize = 2048;
/// A snapshot costs time for each group, so a chunk that mixes many predicates grows until its groups
/// average this many rows, up to what an [`StoredStatement`] can number.
const GROUP_ROWS: usize = 16;
/// For the rows' hashes, which files keep.
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// The table that a row belongs to: a predicate's facts, or its examples with one label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowKind {
    pub pred: Pred,
    pub label: Option<Label>,
}

/// The rows of one kind in one chunk.
pub struct RowGroup {
    pub kind: RowKind,
    len: usize,
    cells: Vec<Term>,
    fingerprint: OnceLock<u64>,
    ordered_fingerprint: OnceLock<u64>,
    sorted: OnceLock<Box<[Box<[Term]>]>>,
}

impl RowGroup {
    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.cells, self.kind.pred.arity, self.len)
    }

    pub fn cells(&self) -> &[Term] {
        &self.cells
    }

    /// A column's distinct values, in standard order.
    pub fn sorted(&self, column: usize) -> &[Term] {
        let sort = |column: usize| self.rows().map(|row| row[column]).sorted_unstable().dedup().collect();
        &self.sorted.get_or_init(|| (0..self.kind.pred.arity).map(sort).collect())[column]
    }

    /// The sum of the rows' hashes, so that sums over a file do not depend on where chunks end.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| self.row_hashes().fold(0, u64::wrapping_add))
    }

    /// A polynomial in the rows' hashes, which depends on their order but not on where chunks end.
    pub fn fingerprint_in_order(groups: &[Arc<RowGroup>]) -> u64 {
        let append = |hash: u64, rows: usize, more: u64| {
            hash.wrapping_mul(MULTIPLIER.wrapping_pow(rows as u32)).wrapping_add(more)
        };
        let mut whole = 0;
        for group in groups {
            let own = || group.row_hashes().fold(0, |hash, row| append(hash, 1, row));
            whole = append(whole, group.len, *group.ordered_fingerprint.get_or_init(own));
        }
        whole
    }

    fn row_hashes(&self) -> impl Iterator<Item = u64> {
        let mix = |hash: u64, part: u64| (hash.rotate_left(23) ^ part).wrapping_mul(MULTIPLIER);
        let seed = mix(self.kind.pred.name.fingerprint(), self.kind.label.map_or(0, |label| label as u64 + 1));
        self.rows().map(move |row| mix(row.iter().fold(seed, |hash, term| mix(hash, term.fingerprint())), 0))
    }
}

/// A statement that is not a row. A stored tree's spans are relative to its statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Other {
    /// A directive, a rule, or a fact with a variable.
    Term(Node),
    Broken,
    BlockBegin,
    BlockEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item<'a> {
    Row(RowKind, &'a [Term]),
    Other(&'a Arc<Other>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statement<'a> {
    /// From the first token to the full stop.
    pub span: Span,
    pub item: Item<'a>,
}

#[derive(Clone, Copy)]
struct StoredStatement {
    span: Span,
    /// A position in `groups`, or `OTHER`.
    group: u16,
    /// A position among that group's rows, or in `others`.
    row: u16,
}

const OTHER: u16 = u16::MAX;

#[derive(Default)]
pub(super) struct Chunk {
    entries: Vec<StoredStatement>,
    pub groups: Vec<Arc<RowGroup>>,
    /// With each one's position in `entries`.
    pub others: Vec<(usize, Arc<Other>)>,
    /// Likewise, and with spans relative to that statement.
    pub mistakes: Vec<(usize, Mistake)>,
}

/// A chunk and the offset that its spans are relative to.
#[derive(Clone)]
pub(super) struct PlacedChunk {
    pub base: u32,
    pub chunk: Arc<Chunk>,
}

impl PlacedChunk {
    pub fn len(&self) -> usize {
        self.chunk.entries.len()
    }

    pub fn statement(&self, position: usize) -> Statement<'_> {
        let StoredStatement { span, group, row } = self.chunk.entries[position];
        let item = match self.chunk.groups.get(usize::from(group)) {
            Some(group) => {
                let arity = group.kind.pred.arity;
                Item::Row(group.kind, &group.cells[usize::from(row) * arity..][..arity])
            }
            None => Item::Other(&self.chunk.others[usize::from(row)].1),
        };
        Statement { span: span.shifted(self.base.into()), item }
    }

    pub fn mistake(&self, position: usize) -> Option<&Mistake> {
        let found = self.chunk.mistakes.binary_search_by_key(&position, |&(at, _)| at);
        found.ok().map(|at| &self.chunk.mistakes[at].1)
    }

    /// How many of the statements start before `offset`.
    pub fn count_before(&self, offset: u32) -> usize {
        self.chunk.entries.partition_point(|entry| entry.span.start + self.base < offset)
    }

    /// How many rows of `kind` there are, and their statements.
    pub fn rows(&self, kind: RowKind) -> Option<(usize, impl Iterator<Item = Statement<'_>>)> {
        let group = self.chunk.groups.iter().position(|group| group.kind == kind)?;
        let positions = (0..self.len()).filter(move |&at| usize::from(self.chunk.entries[at].group) == group);
        Some((self.chunk.groups[group].len, positions.map(|at| self.statement(at))))
    }
}

/// Packs statements, given in order of position, into chunks.
#[derive(Default)]
pub(super) struct Packer {
    done: Vec<PlacedChunk>,
    base: u32,
    open: Chunk,
    groups: OrderedMap<RowKind, (usize, Vec<Term>)>,
}

impl Packer {
    pub fn row(&mut self, span: Span, kind: RowKind, args: &[Term]) {
        self.make_room(span);
        let entry = self.groups.entry(kind);
        let group = entry.index() as u16;
        let (len, cells) = entry.or_default();
        args.iter().for_each(|&term| cells.push(term));
        self.open.entries.push(StoredStatement { span: span.shifted(-i64::from(self.base)), group, row: *len as u16 });
        *len += 1;
    }

    fn other(&mut self, span: Span, other: Arc<Other>) {
        self.make_room(span);
        let row = self.open.others.len() as u16;
        self.open.others.push((self.open.entries.len(), other));
        self.open.entries.push(StoredStatement { span: span.shifted(-i64::from(self.base)), group: OTHER, row });
    }

    /// Adds a statement whose tree and mistake have spans in which the statement starts at `origin`.
    #[inline]
    pub fn parsed(&mut self, span: Span, origin: u32, content: Other, mistake: Option<Box<Mistake>>) {
        let mut args = SmallVec::new();
        match content {
            Other::Term(node) => match as_row(&node, &mut args) {
                Some(kind) => self.row(span, kind, &args),
                None => self.other(span, Arc::new(Other::Term(node.shifted(-i64::from(origin))))),
            },
            other => self.other(span, Arc::new(other)),
        }
        if let Some(mistake) = mistake {
            self.open.mistakes.push((self.open.entries.len() - 1, mistake.shifted(-i64::from(origin))));
        }
    }

    /// Adds some of another chunk's statements, moved by `shift`.
    pub fn copy(&mut self, from: &PlacedChunk, positions: std::ops::Range<usize>, shift: i64) {
        for position in positions {
            let Statement { span, item } = from.statement(position);
            match item {
                Item::Row(kind, args) => self.row(span.shifted(shift), kind, args),
                Item::Other(other) => self.other(span.shifted(shift), other.clone()),
            }
            self.open
                .mistakes
                .extend(from.mistake(position).map(|mistake| (self.open.entries.len() - 1, mistake.clone())));
        }
    }

    /// Adds a whole chunk, moved by `shift`, without copying it.
    pub fn share(&mut self, placed: &PlacedChunk, shift: i64) {
        self.close();
        self.done.push(PlacedChunk { base: (i64::from(placed.base) + shift) as u32, chunk: placed.chunk.clone() });
    }

    pub fn finish(mut self) -> Vec<PlacedChunk> {
        self.close();
        self.done
    }

    #[inline]
    fn make_room(&mut self, next: Span) {
        if self.open.entries.len() >= (GROUP_ROWS * self.groups.len()).clamp(CHUNK_STATEMENTS, usize::from(OTHER)) {
            self.close();
        }
        if self.open.entries.is_empty() {
            self.base = next.start;
        }
    }

    fn close(&mut self) {
        if self.open.entries.is_empty() {
            return;
        }
        let mut chunk = std::mem::take(&mut self.open);
        chunk.entries.shrink_to_fit();
        chunk.groups.extend(self.groups.drain(..).map(|(kind, (len, cells))| {
            Arc::new(RowGroup {
                kind,
                len,
                cells: cells.as_slice().to_vec(),
                fingerprint: OnceLock::new(),
                ordered_fingerprint: OnceLock::new(),
                sorted: OnceLock::new(),
            })
        }));
        self.done.push(PlacedChunk { base: self.base, chunk: Arc::new(chunk) });
    }
}

/// Reads a ground fact or example into `args`.
#[inline]
fn as_row(node: &Node, args: &mut SmallVec<[Term; 8]>) -> Option<RowKind> {
    let (mut pred, _, mut nodes) = node.as_call()?;
    let mut label = None;
    if pred.arity <= 2 && matches!(pred.name.as_atom()?, ":-" | "?-" | "-->" | "=>" | ",") {
        return None;
    }
    if let [atom] = nodes
        && let Some(named) = Label::named(pred.name)
        && let Some((inner, _, inner_nodes)) = atom.as_call()
    {
        (pred, nodes, label) = (inner, inner_nodes, Some(named));
    }
    for node in nodes {
        args.push(node.to_term()?);
    }
    Some(RowKind { pred, label })
}
