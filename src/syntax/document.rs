//! A text and its statements, kept in step through edits. Cloning one is cheap.

use std::sync::Arc;

use ropey::Rope;

use super::chunk::{CHUNK_STATEMENTS, Packer, PlacedChunk};
use super::conflict::MERGE_CONFLICT;
use super::parser::parse_term;
use super::scan::scan;
use super::{Item, Mistake, Node, Other, RowGroup, RowKind, Severity, Span, Statement, pieces};
use crate::data::Term;

#[derive(Clone, Default)]
pub struct Document {
    text: Rope,
    chunks: Vec<PlacedChunk>,
    /// For a text in another syntax, what its reader had to say.
    foreign: Option<Arc<[Mistake]>>,
}

/// A statement's chunk and its position there.
type StatementPosition = (usize, usize);

impl Document {
    pub fn parse(text: Rope) -> Document {
        Document { chunks: pieces::parse(&text), text, foreign: None }
    }

    /// Replaces `span`, which must lie on character boundaries. Returns how many statements it reparsed.
    pub fn edit(&mut self, span: Span, new_text: &str) -> usize {
        let chars = self.text.byte_to_char(span.start as usize)..self.text.byte_to_char(span.end as usize);
        self.text.remove(chars.clone());
        self.text.insert(chars.start, new_text);
        let shift = new_text.len() as i64 - span.range().len() as i64;

        let mut packer = Packer::default();
        let restart = self.restart_for(span.start);
        if let Some((chunk, position)) = restart {
            self.chunks[..chunk].iter().for_each(|placed| packer.share(placed, 0));
            packer.copy(&self.chunks[chunk], 0..position, 0);
        }
        let (mut resumed, mut reparsed) = (None, 0);
        let start = restart.map_or(0, |cursor| self.at(cursor).span.start as usize);
        scan(&self.text, start, &mut packer, |start| {
            let old_start = u32::try_from(i64::from(start) - shift).ok().filter(|&old| old >= span.end);
            resumed =
                old_start.and_then(|old| self.last_before(old + 1).filter(|&cursor| self.at(cursor).span.start == old));
            reparsed += usize::from(resumed.is_none());
            resumed.is_some()
        });
        if let Some((chunk, position)) = resumed {
            packer.copy(&self.chunks[chunk], position..self.chunks[chunk].len(), shift);
            let mut rest = self.chunks[chunk + 1..].iter().peekable();
            // Taking in a small neighbour keeps repeated edits from leaving many tiny chunks.
            if let Some(small) = rest.next_if(|next| next.len() < CHUNK_STATEMENTS / 2) {
                packer.copy(small, 0..small.len(), shift);
            }
            rest.for_each(|placed| packer.share(placed, shift));
        }
        self.chunks = packer.finish();
        reparsed
    }

    /// The first statement whose parse an edit at `offset` may change; `None` to start from the top.
    fn restart_for(&self, offset: u32) -> Option<StatementPosition> {
        let mut cursor = self.previous(self.last_before(offset)?)?;
        // A statement with a mistake may have looked ahead to the next full stop.
        while let Some(earlier) = self.previous(cursor).filter(|&(chunk, at)| self.chunks[chunk].mistake(at).is_some())
        {
            cursor = earlier;
        }
        Some(cursor)
    }

    fn last_before(&self, offset: u32) -> Option<StatementPosition> {
        let chunk = self.chunks.partition_point(|placed| placed.base < offset).checked_sub(1)?;
        Some((chunk, self.chunks[chunk].count_before(offset).checked_sub(1)?))
    }

    fn previous(&self, (chunk, position): StatementPosition) -> Option<StatementPosition> {
        match position.checked_sub(1) {
            Some(position) => Some((chunk, position)),
            None => chunk.checked_sub(1).map(|chunk| (chunk, self.chunks[chunk].len() - 1)),
        }
    }

    fn at(&self, (chunk, position): StatementPosition) -> Statement<'_> {
        self.chunks[chunk].statement(position)
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    /// The line and the character in it, both from 1.
    pub fn line_and_column(&self, offset: u32) -> (usize, usize) {
        let text = self.text();
        let line = text.byte_to_line(offset as usize);
        (line + 1, text.byte_to_char(offset as usize) - text.line_to_char(line) + 1)
    }

    pub fn slice(&self, span: Span) -> String {
        self.text.byte_slice(span.range()).into()
    }

    /// How the first line ends, and so how added lines should.
    pub fn line_end(&self) -> &'static str {
        let before = |back| self.text.get_byte(self.text.line_to_byte(1).checked_sub(back)?);
        match (before(2), before(1)) {
            (Some(b'\r'), Some(b'\n')) => "\r\n",
            (_, Some(b'\r')) => "\r",
            _ => "\n",
        }
    }

    /// Whether the text is in another system's syntax, which our fixes and edits do not fit.
    pub fn is_foreign(&self) -> bool {
        self.foreign.is_some()
    }

    pub fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        self.statements_from(0)
    }

    /// The statements that end at or after `offset`.
    pub fn statements_from(&self, offset: u32) -> impl Iterator<Item = Statement<'_>> {
        let (chunk, position) = self.last_before(offset).unwrap_or_default();
        let all = self.chunks[chunk..].iter().flat_map(|placed| (0..placed.len()).map(|at| placed.statement(at)));
        all.skip(position).skip_while(move |statement| statement.span.end < offset)
    }

    /// The statement that a cursor at `offset` touches; the later one, between two.
    pub fn statement_at(&self, offset: u32) -> Option<Statement<'_>> {
        Some(self.at(self.last_before(offset.saturating_add(1))?)).filter(|statement| statement.span.touches(offset))
    }

    /// The last statement that starts before `offset`.
    pub fn statement_before(&self, offset: u32) -> Option<Statement<'_>> {
        Some(self.at(self.last_before(offset)?))
    }

    /// The statements that are not rows, without a walk over those that are.
    pub fn others(&self) -> impl Iterator<Item = (Span, &Other)> {
        self.chunks
            .iter()
            .flat_map(|placed| placed.chunk.others.iter().map(|(at, other)| (placed.statement(*at).span, &**other)))
    }

    pub fn row_groups(&self) -> impl Iterator<Item = &Arc<RowGroup>> {
        self.chunks.iter().flat_map(|placed| &placed.chunk.groups)
    }

    /// The rows of one kind, after the first `skip`, which cost little.
    pub fn rows(&self, kind: RowKind, mut skip: usize) -> impl Iterator<Item = Statement<'_>> {
        self.chunks.iter().filter_map(move |placed| placed.rows(kind)).flat_map(move |(count, rows)| {
            let skipped = skip.min(count);
            skip -= skipped;
            rows.skip(skipped).take(count - skipped)
        })
    }

    /// A statement's tree, with spans in this document. A row's is parsed again from its text.
    pub fn tree(&self, statement: Statement) -> Option<Node> {
        let node = match statement.item {
            Item::Other(other) => match &**other {
                Other::Term(node) => node.clone(),
                _ => return None,
            },
            Item::Row(..) if self.is_foreign() => return None,
            Item::Row(..) => parse_term(&self.slice(statement.span)).ok()?,
        };
        Some(node.shifted(statement.span.start.into()))
    }

    /// The first error, or a merge conflict, which explains the others.
    pub fn syntax_error(&self) -> Option<Mistake> {
        let errors = self.mistakes().filter(|mistake| mistake.severity == Severity::Error);
        errors.min_by_key(|error| error.code != MERGE_CONFLICT)
    }

    pub fn mistakes(&self) -> impl Iterator<Item = Mistake> {
        let own = self.chunks.iter().flat_map(|placed| {
            placed
                .chunk
                .mistakes
                .iter()
                .map(|(at, mistake)| mistake.clone().shifted(placed.statement(*at).span.start.into()))
        });
        own.chain(self.foreign.iter().flat_map(|mistakes| mistakes.iter().cloned()))
    }
}

/// Builds the statements that a text in another syntax stands for. Their spans point into that
/// text, and their starts must not decrease.
#[derive(Default)]
pub struct DocumentBuilder {
    packer: Packer,
    mistakes: Vec<Mistake>,
}

impl DocumentBuilder {
    pub fn row(&mut self, span: Span, kind: RowKind, args: &[Term]) {
        self.packer.row(span, kind, args);
    }

    /// Any statement; the tree's spans lie within its own.
    pub fn term(&mut self, node: Node) {
        self.packer.parsed(node.span, node.span.start, Other::Term(node), None);
    }

    pub fn mistake(&mut self, mistake: Mistake) {
        self.mistakes.push(mistake);
    }

    pub fn finish(self, text: Rope) -> Document {
        Document { text, chunks: self.packer.finish(), foreign: Some(self.mistakes.into()) }
    }
}
