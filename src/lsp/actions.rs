//! Code actions, in the form that the editor reads.

use std::sync::Arc;

use tower_lsp::lsp_types::*;

use super::commands;
use super::request::Context;
use super::runs::BackgroundRun;
use super::workbench::running;
use crate::ide::workbench::{self, Action, ActionKind, Effect, Reply};
use crate::problem::Place;

pub fn offered(cx: &Context, params: &CodeActionParams, runs: &[Arc<BackgroundRun>]) -> CodeActionResponse {
    let all = workbench::actions(&cx.snapshot, cx.span(params.range), &running(cx, runs));
    let mut actions: Vec<_> = all.into_iter().map(|action| convert(cx, params.range, action)).collect();
    if let Some(command) = commands::show_problem(cx) {
        actions.push(CodeAction { title: command.title.clone(), command: Some(command), ..CodeAction::default() });
    }
    if let Some(only) = &params.context.only {
        actions.retain(|action| {
            let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
            only.iter().any(|wanted| kind.starts_with(wanted.as_str()))
        });
    }
    if takes_literals(cx) {
        actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
    } else {
        actions.into_iter().filter_map(|action| action.command).map(CodeActionOrCommand::Command).collect()
    }
}

/// The edit of an action that was offered as a command, worked out from the text as it is now.
pub fn chosen(cx: &Context, range: Range, title: &str) -> Reply {
    let all = workbench::actions(&cx.snapshot, cx.span(range), &[]);
    match all.into_iter().find(|action| action.title == title).map(|action| action.effect) {
        Some(Effect::Edit(edits)) => Reply { edits, message: String::new() },
        _ => Reply { edits: Vec::new(), message: "That action no longer applies here.".into() },
    }
}

fn convert(cx: &Context, mut range: Range, Action { title, kind, effect }: Action) -> CodeAction {
    let mut action = CodeAction::default();
    match kind {
        ActionKind::Fix { of, is_likeliest } => {
            // Two marks may have fixes with one title.
            range = cx.range_at(of.place);
            action.kind = Some(CodeActionKind::QUICKFIX);
            action.diagnostics = Some(vec![cx.diagnostic(&of)]);
            if cx.editor().has("/textDocument/codeAction/isPreferredSupport") {
                action.is_preferred = Some(is_likeliest);
            }
        }
        ActionKind::Rewrite => action.kind = Some(CodeActionKind::REFACTOR_REWRITE),
        ActionKind::Other => {}
    }
    match effect {
        Effect::Run(command) => action.command = commands::encode(cx, &title, command),
        Effect::Edit(edits) => match direct_edit(cx, edits) {
            Some(edit) => action.edit = Some(edit),
            None => action.command = commands::apply_action(cx, &title, range),
        },
    }
    CodeAction { title, ..action }
}

/// `None` if the edit has to go by a command, which can also say why it is refused.
fn direct_edit(cx: &Context, edits: Vec<(Place, String)>) -> Option<WorkspaceEdit> {
    // An editor applies an action's own edit without asking its plugin whether the other buffers are as we think.
    let needs_check = cx.editor().has_plugin() && edits.iter().any(|(place, _)| place.file != cx.snapshot.file);
    if needs_check || !takes_literals(cx) {
        return None;
    }
    cx.edit(edits).ok()
}

fn takes_literals(cx: &Context) -> bool {
    cx.editor().has("/textDocument/codeAction/codeActionLiteralSupport")
}
