//! Renaming and formatting.

use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use crate::ide::{FileEdits, navigation};
use crate::lsp::edits::Refusal;
use crate::lsp::frames::STAND_IN;
use crate::lsp::request::Context;
use crate::syntax::{self, Span};

/// An editor applies one large edit sooner than more than this many small ones.
const MAX_SMALL_EDITS: usize = 2000;

pub fn prepare_rename(cx: &Context, position: Position) -> Result<PrepareRenameResponse> {
    let span = navigation::renamed_span(&cx.snapshot, cx.offset(position)).map_err(refusal)?;
    Ok(PrepareRenameResponse::Range(cx.range(span)))
}

pub fn rename(cx: &Context, position: Position, new_name: &str) -> Result<WorkspaceEdit> {
    let files = navigation::rename(&cx.snapshot, cx.offset(position), new_name).map_err(refusal)?;
    cx.documents.edit(files).map_err(refusal)
}

/// The protocol's `RequestFailed`, which editors show as it is.
fn refusal(why: impl std::error::Error) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: why.to_string().into(), data: None }
}

#[derive(Debug, thiserror::Error)]
pub enum NotFormatted {
    #[error("Not formatted, because of the syntax error at {place}: {message}")]
    Syntax { place: String, message: String },
    #[error(transparent)]
    Refused(#[from] Refusal),
}

pub fn format(cx: &Context, range: Option<Range>) -> std::result::Result<Vec<TextEdit>, NotFormatted> {
    let (problem, document) = (cx.snapshot.problem(), cx.snapshot.document());
    if let Some(error) = document.syntax_error() {
        let place = problem.describe(cx.snapshot.place(error.span));
        return Err(NotFormatted::Syntax { place, message: error.message });
    }
    let mut edits = syntax::format_edits(document);
    let has_stand_in = || document.text().chunks().any(|chunk| chunk.contains(STAND_IN));
    match range.map(|range| cx.span(range)) {
        Some(within) => edits.retain(|(gap, _)| within.start <= gap.end && gap.end <= within.end),
        None if edits.len() > MAX_SMALL_EDITS && !has_stand_in() => {
            edits = vec![(Span::new(0, document.text().len_bytes()), syntax::format(document))];
        }
        None => {}
    }
    Ok(cx.documents.text_edits(FileEdits { source: problem.sources[cx.snapshot.file].clone(), edits })?)
}
