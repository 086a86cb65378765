//! What the editor can do, and what we offer it.

use tower_lsp::lsp_types::*;

use super::positions::Encoding;

#[derive(Clone, Copy, Default)]
pub struct Editor {
    pub encoding: Encoding,
    pub is_neovim: bool,
    /// Whether it has a foil plugin, which reads our own notifications.
    pub has_plugin: bool,
    pub shows_progress: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub takes_snippets: bool,
    pub nests_symbols: bool,
}

impl Editor {
    pub fn new(params: &InitializeParams) -> Editor {
        let general = params.capabilities.general.as_ref();
        let encodings = general.and_then(|general| general.position_encodings.as_deref()).unwrap_or_default();
        let text = params.capabilities.text_document.as_ref();
        let snippets = text.and_then(|text| text.completion.as_ref()?.completion_item.as_ref()?.snippet_support);
        let nesting = text.and_then(|text| text.document_symbol.as_ref()?.hierarchical_document_symbol_support);
        let (window, workspace) = (params.capabilities.window.as_ref(), params.capabilities.workspace.as_ref());
        Editor {
            has_plugin: params.capabilities.experimental.as_ref().is_some_and(|own| own["foil"] == true),
            shows_progress: window.and_then(|window| window.work_done_progress) == Some(true),
            refreshes_lenses: workspace.and_then(|all| all.code_lens.as_ref()?.refresh_support) == Some(true),
            refreshes_hints: workspace.and_then(|all| all.inlay_hint.as_ref()?.refresh_support) == Some(true),
            takes_snippets: snippets == Some(true),
            nests_symbols: nesting == Some(true),
            encoding: if encodings.contains(&PositionEncodingKind::UTF8) { Encoding::Utf8 } else { Encoding::Utf16 },
            is_neovim: params.client_info.as_ref().is_some_and(|info| info.name == "Neovim"),
        }
    }

    /// The version to put on an edit, so that the editor drops it if the text has changed since.
    pub fn guard(self, version: i32) -> i32 {
        // Neovim skips its check for version 0. It drops an edit when its own version is greater, and the
        // first change takes that past 1.
        if self.is_neovim { version.max(1) } else { version }
    }
}

pub fn offered(editor: Editor) -> ServerCapabilities {
    ServerCapabilities {
        position_encoding: Some(match editor.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: super::commands::NAMES.map(String::from).into(),
            work_done_progress_options: WorkDoneProgressOptions::default(),
        }),
        ..super::navigation::offered()
    }
}
