//! Hover, lenses and hints.

use std::sync::Arc;

use tower_lsp::lsp_types::*;

use super::commands;
use super::request::Context;
use super::runs::BackgroundRun;
use crate::ide::workbench::{self, Hint, Lens, Running};

pub fn hover(cx: &Context, position: Position) -> Option<Hover> {
    let (span, value) = workbench::hover(&cx.snapshot, cx.offset(position))?;
    let contents = HoverContents::Markup(cx.editor().markup("/textDocument/hover/contentFormat", value));
    Some(Hover { contents, range: Some(cx.range(span)) })
}

pub fn lenses(cx: &Context, runs: &[Arc<BackgroundRun>]) -> Vec<CodeLens> {
    let convert = |Lens { span, title, command }| CodeLens {
        range: cx.range(span),
        command: commands::encode(cx, &title, command),
        data: None,
    };
    let mut lenses: Vec<_> = workbench::lenses(&cx.snapshot, &running(cx, runs)).into_iter().map(convert).collect();
    if let Some(command) = commands::show_problem(cx) {
        lenses.push(CodeLens { range: Range::default(), command: Some(command), data: None });
    }
    lenses
}

pub fn hints(cx: &Context, range: Range) -> Vec<InlayHint> {
    let convert = |Hint { offset, label, tooltip }| InlayHint {
        position: cx.position(offset),
        label: label.into(),
        tooltip: Some(tooltip.into()),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    };
    workbench::hints(&cx.snapshot, cx.span(range)).into_iter().map(convert).collect()
}

pub fn running(cx: &Context, runs: &[Arc<BackgroundRun>]) -> Vec<Running> {
    runs.iter().filter_map(|run| Some((cx.file_of(&run.uri)?, run.target))).collect()
}
