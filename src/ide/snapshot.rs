//! What one request reads.

use std::sync::Arc;

use super::Workspace;
use super::analysis::Analysis;
use super::workbench::Reasons;
use crate::data::Pred;
use crate::learn::{Bias, Examples};
use crate::problem::{FileId, Place, Problem};
use crate::prove::{Interrupt, Program};
use crate::syntax::{Document, Span};

/// A document within the problem that it belongs to. Later edits do not change it.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) analysis: Arc<Analysis>,
    pub(super) workspace: Workspace,
    pub(super) reasons: Reasons,
    pub file: FileId,
    /// Set when nobody waits for the answer any more, so long work may return anything.
    pub interrupt: Interrupt,
}

impl Snapshot {
    pub fn problem(&self) -> &Arc<Problem> {
        self.analysis.problem()
    }

    pub fn program(&self) -> &Program {
        &self.analysis.program
    }

    /// The modes in force, declared or inferred. `None` if interrupted.
    pub fn bias(&self) -> Option<Arc<Bias>> {
        let interrupt = &self.within_time_limit().interrupt;
        self.analysis.data.bias.get((), interrupt, || Some(Bias::of(self.program(), interrupt)))
    }

    pub(super) fn examples(&self, target: Pred) -> Option<Arc<Examples>> {
        let make = || Examples::of(self.program(), target, &self.interrupt).ok();
        self.analysis.data.examples.get(target, &self.interrupt, make)
    }

    /// Whether both see the same state of one problem.
    pub fn is_same(&self, other: &Snapshot) -> bool {
        Arc::ptr_eq(&self.analysis, &other.analysis)
    }

    pub fn document(&self) -> &Document {
        &self.problem().sources[self.file].document
    }

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.file, span }
    }
}
