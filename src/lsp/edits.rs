//! Every edit leaves through here, and only if it was worked out from the text that the editor holds.

use tower_lsp::lsp_types::*;

use super::documents::Documents;
use super::frames::STAND_IN;
use crate::ide::FileEdits;

/// Why an edit is not sent. Most name a file.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("foil could not read a change to {0}, so it will not edit it. Close it and open it again.")]
    OutOfStep(String),
    #[error("{0} is imported from the disk, where its text is not that in the editor. Save it first.")]
    Unsaved(String),
    #[error("The edit would replace a byte of {0} that is not UTF-8. Correct that byte first.")]
    NotUtf8(String),
    #[error("This editor does not let a server edit the text.")]
    NotSupported,
}

impl Documents {
    /// One undoable edit. An editor that takes versions refuses it if an open file has changed since.
    pub fn edit(&self, files: Vec<FileEdits>) -> Result<WorkspaceEdit, Refusal> {
        let mut changes = Vec::new();
        for file in files {
            if let Some((uri, version)) = self.identify(&file.source.path) {
                changes.push((uri, version, self.text_edits(file)?));
            }
        }
        if !self.editor.takes_versioned_edits() {
            return Ok(WorkspaceEdit::new(changes.into_iter().map(|(uri, _, edits)| (uri, edits)).collect()));
        }
        let changes = changes.into_iter().map(|(uri, version, edits)| {
            let version = version.map(|version| self.editor.guard(version));
            let text_document = OptionalVersionedTextDocumentIdentifier { uri, version };
            TextDocumentEdit { text_document, edits: edits.into_iter().map(OneOf::Left).collect() }
        });
        let document_changes = Some(DocumentChanges::Edits(changes.collect()));
        Ok(WorkspaceEdit { document_changes, ..WorkspaceEdit::default() })
    }

    pub fn text_edits(&self, FileEdits { source, edits }: FileEdits) -> Result<Vec<TextEdit>, Refusal> {
        let text = source.document.text();
        if let Some(open) = self.open.values().find(|open| open.path == source.path) {
            let is_same = |buffer: &ropey::Rope| buffer.is_instance(text) || buffer == text;
            if !open.is_in_step {
                return Err(Refusal::OutOfStep(source.name()));
            }
            if !self.workspace.document(&open.path).is_some_and(|buffer| is_same(buffer.text())) {
                return Err(Refusal::Unsaved(source.name()));
            }
            if open.may_have_stand_ins && edits.iter().any(|(_, new)| new.contains(STAND_IN)) {
                return Err(Refusal::NotUtf8(source.name()));
            }
        }
        Ok(edits.into_iter().map(|(span, new)| TextEdit::new(self.editor.encoding.range(text, span), new)).collect())
    }

    /// Whether a command may send `workspace/applyEdit`.
    pub fn check_applies_edits(&self) -> Result<(), Refusal> {
        if self.editor.has("/workspace/applyEdit") { Ok(()) } else { Err(Refusal::NotSupported) }
    }
}
