//! The protocol's methods. Each is a line or two; the work is in the file named for the feature.

use std::sync::Arc;

use tokio::sync::watch;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

use super::capabilities::{self, Editor};
use super::documents::Documents;

/// Clones share everything.
#[derive(Clone)]
pub struct Server {
    pub client: Client,
    /// Background tasks subscribe to hear of each change.
    pub state: watch::Sender<Arc<Documents>>,
}

impl Server {
    pub fn service() -> (LspService<Server>, ClientSocket) {
        LspService::build(|client| Server { client, state: watch::Sender::default() }).finish()
    }

    pub fn documents(&self) -> Arc<Documents> {
        self.state.borrow().clone()
    }

    fn update(&self, change: impl FnOnce(&mut Documents)) {
        self.state.send_modify(|documents| change(Arc::make_mut(documents)));
    }
}

// The handlers that change a document never await, so that edits apply in the order in which they were sent.
#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let editor = Editor::new(&params);
        self.update(|documents| documents.editor = editor);
        let server_info = Some(ServerInfo { name: "foil".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities: capabilities::offered(editor), server_info })
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.update(|documents| documents.open(uri, version, &text));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.update(|documents| documents.change(&uri, version, params.content_changes, |_| {}));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.update(|documents| documents.close(&params.text_document.uri));
    }
}
