//! What the editor can do, and what we offer it.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::positions::Encoding;
use crate::ide::markdown;

/// A capability is named by its path in the protocol's `ClientCapabilities`, such as `/workspace/applyEdit`.
#[derive(Clone, Default)]
pub struct Editor {
    pub encoding: Encoding,
    is_neovim: bool,
    capabilities: Arc<Value>,
}

impl Editor {
    pub fn new(params: &InitializeParams) -> Editor {
        let mut editor = Editor {
            encoding: Encoding::Utf16,
            is_neovim: params.client_info.as_ref().is_some_and(|info| info.name == "Neovim"),
            capabilities: Arc::new(json!(params.capabilities)),
        };
        if editor.lists("/general/positionEncodings", &PositionEncodingKind::UTF8) {
            editor.encoding = Encoding::Utf8;
        }
        editor
    }

    pub fn get(&self, capability: &str) -> &Value {
        self.capabilities.pointer(capability).unwrap_or(&Value::Null)
    }

    pub fn has(&self, capability: &str) -> bool {
        matches!(self.get(capability), Value::Bool(true) | Value::Object(_))
    }

    pub fn lists(&self, capability: &str, value: &impl Serialize) -> bool {
        self.get(capability).as_array().is_some_and(|all| all.contains(&json!(value)))
    }

    /// For a list whose absence rules nothing out.
    pub fn allows(&self, capability: &str, value: &impl Serialize) -> bool {
        self.get(capability).is_null() || self.lists(capability, value)
    }

    /// `wanted` if the editor lists it, or else `basic`, which is from the protocol's first version.
    pub fn kind<K: Serialize>(&self, capability: &str, wanted: K, basic: K) -> K {
        if self.lists(capability, &wanted) { wanted } else { basic }
    }

    /// The text in the format that the editor lists first.
    pub fn markup(&self, capability: &str, value: String) -> MarkupContent {
        if self.get(capability)[0] == "markdown" {
            MarkupContent { kind: MarkupKind::Markdown, value }
        } else {
            MarkupContent { kind: MarkupKind::PlainText, value: markdown::to_plain(&value) }
        }
    }

    /// Whether it has a foil plugin, which reads our own notifications and checks each edit against its buffers.
    pub fn has_plugin(&self) -> bool {
        self.has("/experimental/foil")
    }

    pub fn takes_versioned_edits(&self) -> bool {
        // Neovim takes them without saying so, and only they are safe while the user types.
        self.is_neovim || self.has("/workspace/workspaceEdit/documentChanges")
    }

    /// The version to put on an edit, so that the editor drops it if the text has changed since.
    pub fn guard(&self, version: i32) -> i32 {
        // Neovim skips its check for version 0. It drops an edit when its own version is greater, and the
        // first change takes that past 1.
        if self.is_neovim { version.max(1) } else { version }
    }
}

pub fn offered(editor: &Editor) -> ServerCapabilities {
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
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: None,
        }),
        ..super::navigation::offered(editor)
    }
}
