//! The protocol's methods. Each is a line or two; the work is in the file named for the feature.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tokio::sync::watch;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspService, LspServiceBuilder};

use super::capabilities::{self, Editor};
use super::delivery::Deliveries;
use super::documents::Documents;
use super::edits::Refusal;
use super::frames::{LOSE_CHANGE, LostChange};
use super::navigation::{colours, completion, edits, places, symbols};
use super::runs::Runs;
use super::{actions, workbench};
use crate::ide::navigation::{declaration, definition};

/// Clones share everything.
#[derive(Clone)]
pub struct Server {
    pub client: Client,
    /// Background tasks subscribe to hear of each change.
    pub state: watch::Sender<Arc<Documents>>,
    pub runs: Arc<Runs>,
    pub deliveries: Arc<Deliveries>,
}

impl Server {
    pub fn builder() -> LspServiceBuilder<Server> {
        let new = |client| Server { client, state: <_>::default(), runs: Arc::default(), deliveries: Arc::default() };
        LspService::build(new)
            .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
            .custom_method(LOSE_CHANGE, Server::lose_change)
            .custom_method("foil/included", Server::included)
    }

    async fn lose_change(&self, lost: LostChange) {
        self.update(|documents| documents.lose_change(lost.uri.as_ref()));
        let name = lost.uri.map_or("an open file".into(), String::from);
        self.tell(MessageType::ERROR, Refusal::OutOfStep(name).to_string()).await;
    }

    /// An editor says nothing when there are no edits, so the reason is shown.
    async fn format(&self, uri: &Url, range: Option<Range>) -> Result<Option<Vec<TextEdit>>> {
        let edits = self.answer(uri, move |cx| Some(edits::format(cx, range))).await?;
        if let Some(Err(why)) = &edits {
            self.tell(MessageType::WARNING, why.to_string()).await;
        }
        Ok(edits.map(|edits| edits.unwrap_or_default()))
    }

    async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.runs.cancel(|run| run.token == params.token);
    }

    pub fn documents(&self) -> Arc<Documents> {
        self.state.borrow().clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Documents)) {
        self.state.send_modify(|documents| change(Arc::make_mut(documents)));
    }

    /// After a panic our text is not the editor's, and an edit worked out from it would do damage.
    pub async fn follow(&self, uri: &Url, change: impl FnOnce(&mut Documents)) {
        if catch_unwind(AssertUnwindSafe(|| self.update(change))).is_err() {
            self.update(|documents| documents.close(uri));
            self.tell(MessageType::ERROR, "foil hit a bug while reading this file. Close it and open it again.").await;
        }
    }
}

// The handlers that change a document await nothing first, so that edits apply in the order in which they were sent.
#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let editor = Editor::new(&params);
        let capabilities = capabilities::offered(&editor);
        let folders = match params.workspace_folders {
            Some(folders) => folders.into_iter().map(|folder| folder.uri).collect(),
            None => Vec::from_iter(params.root_uri),
        };
        self.update(|documents| {
            documents.editor = editor;
            documents.change_folders(folders, []);
        });
        tokio::spawn(self.clone().publish_diagnostics());
        let server_info = Some(ServerInfo { name: "foil".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities, server_info })
    }

    async fn shutdown(&self) -> Result<()> {
        self.runs.abandon(|_| true);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.follow(&uri, |documents| documents.open(uri.clone(), version, &text)).await;
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let observe = |document: &_| self.deliveries.observe(&uri, document);
        self.follow(&uri, |documents| documents.change(&uri, version, params.content_changes, observe)).await;
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.runs.abandon(|run| run.uri == params.text_document.uri);
        self.update(|documents| documents.close(&params.text_document.uri));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let uris = |folders: Vec<WorkspaceFolder>| folders.into_iter().map(|folder| folder.uri);
        self.update(|documents| documents.change_folders(uris(params.event.added), uris(params.event.removed)));
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<serde_json::Value>> {
        self.execute(params).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |cx| workbench::hover(cx, at.position)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let (uri, runs) = (params.text_document.uri.clone(), self.runs.learning());
        self.answer(&uri, move |cx| Some(actions::offered(cx, &params, &runs))).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let runs = self.runs.learning();
        self.answer_latest(&params.text_document.uri, move |cx| Some(workbench::lenses(cx, &runs))).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer_latest(&params.text_document.uri, move |cx| Some(workbench::hints(cx, params.range))).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let uri = params.text_document_position.text_document.uri.clone();
        self.answer(&uri, move |cx| completion::complete(cx, &params)).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |cx| completion::signature_help(cx, at.position)).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |cx| places::go_to(cx, at.position, definition)).await
    }

    async fn goto_declaration(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |cx| places::go_to(cx, at.position, declaration)).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (at, with_declarations) = (params.text_document_position, params.context.include_declaration);
        self.answer(&at.text_document.uri, move |cx| Some(places::references(cx, at.position, with_declarations))).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, move |cx| Some(places::highlights(cx, at.position))).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(&params.text_document.uri, |cx| Some(places::links(cx))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(&params.text_document.uri, |cx| Some(places::folds(cx))).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(&params.text_document.uri, |cx| Some(symbols::in_document(cx))).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        let documents = self.documents();
        self.off_task(move |interrupt| Some(symbols::in_workspace(&documents, &params.query, interrupt))).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.answer(&params.text_document.uri, |cx| Some(colours::tokens(cx, None).into())).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.answer(&params.text_document.uri, move |cx| Some(colours::tokens(cx, Some(params.range)).into())).await
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.answer(&at.text_document.uri, move |cx| Some(edits::prepare_rename(cx, at.position))).await?.transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let (at, name) = (params.text_document_position, params.new_name);
        self.answer(&at.text_document.uri, move |cx| Some(edits::rename(cx, at.position, &name))).await?.transpose()
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.format(&params.text_document.uri, None).await
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.format(&params.text_document.uri, Some(params.range)).await
    }
}
