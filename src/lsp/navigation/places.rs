//! Definitions, references, highlights, links and folds.

use tower_lsp::lsp_types::*;

use crate::ide::Snapshot;
use crate::ide::navigation::{self, FoldingRegion, Role};
use crate::lsp::request::Context;
use crate::problem::Place;

pub fn go_to(
    cx: &Context,
    position: Position,
    find: fn(&Snapshot, u32) -> Vec<Place>,
) -> Option<GotoDefinitionResponse> {
    let found: Vec<_> =
        find(&cx.snapshot, cx.offset(position)).into_iter().filter_map(|place| cx.location(place)).collect();
    (!found.is_empty()).then(|| found.into())
}

pub fn references(cx: &Context, position: Position, with_declarations: bool) -> Vec<Location> {
    let found = navigation::references(&cx.snapshot, cx.offset(position)).into_iter();
    let wanted = found.filter(|found| with_declarations || found.role != Role::Declaration);
    wanted.filter_map(|found| cx.location(found.place)).collect()
}

pub fn highlights(cx: &Context, position: Position) -> Vec<DocumentHighlight> {
    let found = navigation::highlights(&cx.snapshot, cx.offset(position)).into_iter();
    let kind = |role| if role == Role::Definition { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ };
    found.map(|found| DocumentHighlight { range: cx.range_at(found.place), kind: Some(kind(found.role)) }).collect()
}

pub fn links(cx: &Context) -> Vec<DocumentLink> {
    let links = navigation::links(&cx.snapshot).into_iter();
    links
        .map(|link| DocumentLink { range: cx.range(link.span), target: cx.uri(link.file), tooltip: None, data: None })
        .collect()
}

pub fn folds(cx: &Context) -> Vec<FoldingRange> {
    let editor = cx.editor();
    let convert = |FoldingRegion { first_line, last_line, is_comment }| {
        let kind = if is_comment { FoldingRangeKind::Comment } else { FoldingRangeKind::Region };
        FoldingRange {
            start_line: first_line as u32,
            end_line: last_line as u32,
            kind: Some(kind).filter(|kind| editor.allows("/textDocument/foldingRange/foldingRangeKind/valueSet", kind)),
            ..FoldingRange::default()
        }
    };
    let limit = editor.get("/textDocument/foldingRange/rangeLimit").as_u64().map_or(usize::MAX, |limit| limit as usize);
    navigation::folds(&cx.snapshot).into_iter().take(limit).map(convert).collect()
}
