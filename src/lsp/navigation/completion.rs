//! Completion and signature help.

use tower_lsp::lsp_types::*;

use crate::ide::navigation::{self, Completion, CompletionKind, Signature};
use crate::lsp::request::Context;

pub fn complete(cx: &Context, params: &CompletionParams, takes_snippets: bool) -> Option<CompletionResponse> {
    let trigger = params.context.as_ref().map(|context| context.trigger_kind);
    let unasked = trigger == Some(CompletionTriggerKind::TRIGGER_CHARACTER);
    let found = navigation::completions(&cx.snapshot, cx.offset(params.text_document_position.position), unasked)?;
    let range = cx.range(found.span);
    let item = |(rank, Completion { label, kind, detail, help, frame })| {
        let snippet = frame
            .filter(|_| takes_snippets)
            .map(|(before, after)| format!("{before}{}{after}", label.replace('\\', "\\\\").replace('$', "\\$")));
        CompletionItem {
            kind: Some(item_kind(kind)),
            // An editor shows `detail` only for the selected item, and a ranking needs every figure.
            label_details: (kind == CompletionKind::Literal)
                .then(|| CompletionItemLabelDetails { detail: None, description: Some(detail.clone()) }),
            detail: Some(detail).filter(|detail| !detail.is_empty()),
            documentation: markdown(help),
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

fn item_kind(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Target => CompletionItemKind::CLASS,
        CompletionKind::Predicate => CompletionItemKind::FUNCTION,
        CompletionKind::Literal => CompletionItemKind::EVENT,
        CompletionKind::Type => CompletionItemKind::TYPE_PARAMETER,
        CompletionKind::Constant => CompletionItemKind::CONSTANT,
        CompletionKind::Variable => CompletionItemKind::VARIABLE,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Setting => CompletionItemKind::PROPERTY,
        CompletionKind::File => CompletionItemKind::FILE,
        CompletionKind::Folder => CompletionItemKind::FOLDER,
    }
}

pub fn signature_help(cx: &Context, position: Position) -> Option<SignatureHelp> {
    let (signatures, argument) = navigation::signatures(&cx.snapshot, cx.offset(position))?;
    let convert = |Signature { label, parameters, help }| {
        let text = label.as_str().into();
        let parameters = parameters.into_iter().map(|(span, help)| {
            let Range { start, end } = cx.encoding.range(&text, span);
            let label = ParameterLabel::LabelOffsets([start.character, end.character]);
            ParameterInformation { label, documentation: markdown(help) }
        });
        let parameters = Some(parameters.collect());
        SignatureInformation { label, documentation: markdown(help), parameters, active_parameter: None }
    };
    Some(SignatureHelp {
        signatures: signatures.into_iter().map(convert).collect(),
        active_signature: Some(0),
        active_parameter: Some(argument as u32),
    })
}

fn markdown(value: String) -> Option<Documentation> {
    (!value.is_empty()).then_some(Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value }))
}
