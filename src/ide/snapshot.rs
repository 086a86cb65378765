//! What one request reads.

use std::sync::Arc;

use super::analysis::Analysis;
use crate::problem::{FileId, Place, Problem};
use crate::prove::Interrupt;
use crate::syntax::{Document, Span};

/// A document within the problem that it belongs to. Later edits do not change it.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) analysis: Arc<Analysis>,
    pub file: FileId,
    /// Set when nobody waits for the answer any more, so long work may return anything.
    pub interrupt: Interrupt,
}

impl Snapshot {
    pub fn problem(&self) -> &Arc<Problem> {
        &self.analysis.problem
    }

    pub fn document(&self) -> &Document {
        &self.problem().sources[self.file].document
    }

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.file, span }
    }
}
