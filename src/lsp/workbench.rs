//! Hover, code actions, lenses and hints.

use std::sync::Arc;

use tower_lsp::lsp_types::*;

use super::commands;
use super::request::Context;
use super::runs::Run;
use crate::ide::workbench::{self, Action, Effect, Hint, Kind, Lens, Running};

pub fn hover(cx: &Context, position: Position) -> Option<Hover> {
    let (span, value) = workbench::hover(&cx.snapshot, cx.offset(position))?;
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(cx.range(span)) })
}

pub fn actions(cx: &Context, params: &CodeActionParams, runs: &[Arc<Run>]) -> CodeActionResponse {
    let convert = |Action { title, kind, effect }| {
        let action = match effect {
            Effect::Edit(edits) => CodeAction { edit: Some(cx.edit(edits)), ..CodeAction::default() },
            Effect::Run(command) => {
                CodeAction { command: commands::encode(cx, &title, command), ..CodeAction::default() }
            }
        };
        match kind {
            Kind::Fix { of, is_likeliest } => CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![cx.diagnostic(&of)]),
                is_preferred: Some(is_likeliest),
                ..action
            },
            Kind::Rewrite => CodeAction { title, kind: Some(CodeActionKind::REFACTOR_REWRITE), ..action },
            Kind::Other => CodeAction { title, ..action },
        }
    };
    let is_wanted = |action: &CodeAction| {
        let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
        params.context.only.as_ref().is_none_or(|only| only.iter().any(|wanted| kind.starts_with(wanted.as_str())))
    };
    let all = workbench::actions(&cx.snapshot, cx.span(params.range), &running(cx, runs));
    all.into_iter().map(convert).filter(is_wanted).map(CodeActionOrCommand::CodeAction).collect()
}

pub fn lenses(cx: &Context, runs: &[Arc<Run>]) -> Vec<CodeLens> {
    let convert = |Lens { span, title, command }| CodeLens {
        range: cx.range(span),
        command: commands::encode(cx, &title, command),
        data: None,
    };
    workbench::lenses(&cx.snapshot, &running(cx, runs)).into_iter().map(convert).collect()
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

fn running(cx: &Context, runs: &[Arc<Run>]) -> Vec<Running> {
    runs.iter().filter_map(|run| Some((cx.file_of(&run.uri)?, run.target))).collect()
}
