//! Completion and signature help.

use tower_lsp::lsp_types::*;

use crate::ide::navigation::{self, Completion, CompletionKind, Signature};
use crate::lsp::capabilities::Editor;
use crate::lsp::request::Context;

pub fn complete(cx: &Context, params: &CompletionParams) -> Option<CompletionResponse> {
    let trigger = params.context.as_ref().map(|context| context.trigger_kind);
    let unasked = trigger == Some(CompletionTriggerKind::TRIGGER_CHARACTER);
    let found = navigation::completions(&cx.snapshot, cx.offset(params.text_document_position.position), unasked)?;
    let range = cx.range(found.span);
    let editor = cx.editor();
    let takes_snippets = editor.has("/textDocument/completion/completionItem/snippetSupport");
    let takes_details = editor.has("/textDocument/completion/completionItem/labelDetailsSupport");
    let item = |(rank, Completion { label, kind, detail, help, frame })| {
        let snippet = frame
            .filter(|_| takes_snippets)
            .map(|(before, after)| format!("{before}{}{after}", label.replace('\\', "\\\\").replace('$', "\\$")));
        CompletionItem {
            kind: Some(item_kind(editor, kind)),
            // An editor shows `detail` only for the selected item, and a ranking needs every figure.
            label_details: (takes_details && kind == CompletionKind::Literal)
                .then(|| CompletionItemLabelDetails { detail: None, description: Some(detail.clone()) }),
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            documentation: documentation(editor, "/textDocument/completion/completionItem/documentationFormat", help),
            sort_text: Some(format!("{rank:06}")),
            insert_text_format: snippet.as_ref().map(|_| InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(range, snippet.unwrap_or_else(|| label.clone())).into()),
            label,
            ..CompletionItem::default()
        }
    };
    let items = found.items.into_iter().enumerate().map(item).collect();
    Some(CompletionList { is_incomplete: found.is_partial, items }.into())
}

fn item_kind(editor: &Editor, kind: CompletionKind) -> CompletionItemKind {
    let newer = |wanted, basic| editor.kind("/textDocument/completion/completionItemKind/valueSet", wanted, basic);
    match kind {
        CompletionKind::Target => CompletionItemKind::CLASS,
        CompletionKind::Predicate => CompletionItemKind::FUNCTION,
        CompletionKind::Literal => newer(CompletionItemKind::EVENT, CompletionItemKind::METHOD),
        CompletionKind::Type => newer(CompletionItemKind::TYPE_PARAMETER, CompletionItemKind::INTERFACE),
        CompletionKind::Constant => newer(CompletionItemKind::CONSTANT, CompletionItemKind::VALUE),
        CompletionKind::Variable => CompletionItemKind::VARIABLE,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Setting => CompletionItemKind::PROPERTY,
        CompletionKind::File => CompletionItemKind::FILE,
        CompletionKind::Folder => newer(CompletionItemKind::FOLDER, CompletionItemKind::FILE),
    }
}

pub fn signature_help(cx: &Context, position: Position) -> Option<SignatureHelp> {
    let (signatures, argument) = navigation::signatures(&cx.snapshot, cx.offset(position))?;
    let editor = cx.editor();
    let explain =
        |help| documentation(editor, "/textDocument/signatureHelp/signatureInformation/documentationFormat", help);
    let takes_offsets =
        editor.has("/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport");
    let convert = |Signature { label, parameters, help }| {
        let text = label.as_str().into();
        let parameters = parameters.into_iter().map(|(span, help)| {
            let Range { start, end } = editor.encoding.range(&text, span);
            let label = if takes_offsets {
                ParameterLabel::LabelOffsets([start.character, end.character])
            } else {
                ParameterLabel::Simple(label[span.range()].into())
            };
            ParameterInformation { label, documentation: explain(help) }
        });
        let parameters = Some(parameters.collect());
        SignatureInformation { label, documentation: explain(help), parameters, active_parameter: None }
    };
    Some(SignatureHelp {
        signatures: signatures.into_iter().map(convert).collect(),
        active_signature: Some(0),
        active_parameter: Some(argument as u32),
    })
}

fn documentation(editor: &Editor, capability: &str, markdown: String) -> Option<Documentation> {
    if markdown.is_empty() {
        return None;
    }
    Some(match editor.markup(capability, markdown) {
        MarkupContent { kind: MarkupKind::PlainText, value } => Documentation::String(value),
        content => Documentation::MarkupContent(content),
    })
}
