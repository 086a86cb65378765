//! Renaming and formatting.

use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use crate::ide::navigation;
use crate::lsp::request::Context;
use crate::syntax::{self, Span};

/// An editor applies one large edit sooner than more than this many small ones.
const MAX_SMALL_EDITS: usize = 2000;

pub fn prepare_rename(cx: &Context, position: Position) -> Result<PrepareRenameResponse> {
    let span = navigation::renamed_span(&cx.snapshot, cx.offset(position)).map_err(refusal)?;
    Ok(PrepareRenameResponse::Range(cx.range(span)))
}

pub fn rename(cx: &Context, position: Position, new_name: &str) -> Result<WorkspaceEdit> {
    Ok(cx.edit(navigation::rename(&cx.snapshot, cx.offset(position), new_name).map_err(refusal)?))
}

/// The protocol's `RequestFailed`, which editors show as it is.
fn refusal(message: String) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: message.into(), data: None }
}

pub fn format(cx: &Context, range: Option<Range>) -> Vec<TextEdit> {
    let document = cx.snapshot.document();
    let mut edits = syntax::format_edits(document);
    match range.map(|range| cx.span(range)) {
        Some(within) => edits.retain(|(gap, _)| within.start <= gap.end && gap.end <= within.end),
        None if edits.len() > MAX_SMALL_EDITS => {
            edits = vec![(Span::new(0, document.text().len_bytes()), syntax::format(document))];
        }
        None => {}
    }
    edits.into_iter().map(|(span, text)| TextEdit::new(cx.range(span), text)).collect()
}
