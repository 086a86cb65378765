//! The protocol's side of `ide::navigation`.

pub mod colours;
pub mod completion;
pub mod edits;
pub mod places;
pub mod symbols;

use tower_lsp::lsp_types::*;

use super::capabilities::Editor;

pub fn offered(editor: &Editor) -> ServerCapabilities {
    let characters = |text: &str| Some(text.chars().map(String::from).collect());
    let work_done_progress_options = WorkDoneProgressOptions::default();
    let colours = SemanticTokensOptions {
        legend: colours::legend(),
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..SemanticTokensOptions::default()
    };
    let rename = if editor.has("/textDocument/rename/prepareSupport") {
        OneOf::Right(RenameOptions { prepare_provider: Some(true), work_done_progress_options })
    } else {
        OneOf::Left(true)
    };
    ServerCapabilities {
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters("(+-?#'/"),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        declaration_provider: Some(DeclarationCapability::Simple(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(colours.into()),
        document_link_provider: Some(DocumentLinkOptions { resolve_provider: None, work_done_progress_options }),
        rename_provider: Some(rename),
        ..ServerCapabilities::default()
    }
}
