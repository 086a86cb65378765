//! Document and workspace symbols.

#![expect(deprecated, reason = "the protocol's structs cannot be built without their field `deprecated`")]

use std::sync::Arc;

use tower_lsp::lsp_types::*;

use crate::ide::navigation::{self, EntryKind, OutlineItem};
use crate::lsp::documents::Documents;
use crate::lsp::request::Context;
use crate::prove::Interrupt;

const DOCUMENT_KINDS: &str = "/textDocument/documentSymbol/symbolKind/valueSet";
const WORKSPACE_KINDS: &str = "/workspace/symbol/symbolKind/valueSet";

pub fn in_document(cx: &Context) -> DocumentSymbolResponse {
    let entries = navigation::outline(&cx.snapshot).into_iter();
    if cx.editor().has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
        DocumentSymbolResponse::Nested(entries.map(|entry| tree(cx, entry)).collect())
    } else {
        DocumentSymbolResponse::Flat(entries.filter_map(|entry| flat(cx, DOCUMENT_KINDS, entry)).collect())
    }
}

pub fn in_workspace(documents: &Arc<Documents>, query: &str, interrupt: &Interrupt) -> Vec<SymbolInformation> {
    let mut found = Vec::new();
    for snapshot in documents.workspace.snapshots(interrupt) {
        let cx = Context::new(documents, snapshot);
        found.extend(
            navigation::search_symbols(&cx.snapshot, query)
                .into_iter()
                .filter_map(|entry| flat(&cx, WORKSPACE_KINDS, entry)),
        );
    }
    found
}

fn tree(cx: &Context, OutlineItem { name, detail, kind, place, children }: OutlineItem) -> DocumentSymbol {
    let range = cx.range_at(place);
    DocumentSymbol {
        name,
        detail: Some(detail),
        kind: symbol_kind(cx, DOCUMENT_KINDS, kind),
        range,
        selection_range: Range::new(range.start, range.start),
        children: Some(children.into_iter().map(|child| tree(cx, child)).collect()),
        tags: None,
        deprecated: None,
    }
}

fn flat(
    cx: &Context,
    kinds: &str,
    OutlineItem { name, detail, kind, place, .. }: OutlineItem,
) -> Option<SymbolInformation> {
    let (kind, location) = (symbol_kind(cx, kinds, kind), cx.location(place)?);
    Some(SymbolInformation { name, kind, location, container_name: Some(detail), tags: None, deprecated: None })
}

fn symbol_kind(cx: &Context, kinds: &str, kind: EntryKind) -> SymbolKind {
    match kind {
        EntryKind::Directives => SymbolKind::NAMESPACE,
        EntryKind::Directive => SymbolKind::PROPERTY,
        EntryKind::Target => SymbolKind::CLASS,
        EntryKind::Predicate => SymbolKind::FUNCTION,
        EntryKind::Rule => SymbolKind::METHOD,
        EntryKind::Examples => SymbolKind::ARRAY,
        EntryKind::Type => cx.editor().kind(kinds, SymbolKind::TYPE_PARAMETER, SymbolKind::INTERFACE),
        EntryKind::Constant => SymbolKind::CONSTANT,
    }
}
