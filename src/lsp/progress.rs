//! What the user is told outside the text: progress, and one-line messages.

use std::time::Duration;

use tower_lsp::Client;
use tower_lsp::lsp_types::request::{Request, WorkDoneProgressCreate};
use tower_lsp::lsp_types::*;

use super::server::Server;

/// How long the editor may take to agree to show progress.
const PATIENCE: Duration = Duration::from_secs(2);

/// Does nothing in an editor that shows no progress.
pub struct ProgressBar {
    client: Client,
    token: Option<ProgressToken>,
}

impl Server {
    /// Sends a request from a task of its own, since tower-lsp panics if the reply finds it dropped.
    /// Never await this in a handler: the reply may be queued behind it.
    pub async fn ask<R: Request + 'static>(&self, params: R::Params, patience: Duration) -> Option<R::Result>
    where
        R::Params: Send,
        R::Result: Send,
    {
        let client = self.client.clone();
        let reply = tokio::spawn(async move { client.send_request::<R>(params).await });
        tokio::time::timeout(patience, reply).await.ok()?.ok()?.ok()
    }

    /// Asks the editor for lenses and hints to be worked out again.
    pub fn refresh(&self) {
        let (editor, lenses, hints) = (self.documents().editor.clone(), self.client.clone(), self.client.clone());
        if editor.has("/workspace/codeLens/refreshSupport") {
            tokio::spawn(async move { lenses.code_lens_refresh().await });
        }
        if editor.has("/workspace/inlayHint/refreshSupport") {
            tokio::spawn(async move { hints.inlay_hint_refresh().await });
        }
    }

    pub async fn tell(&self, kind: MessageType, message: impl AsRef<str>) {
        self.client.show_message(kind, plain(message.as_ref())).await;
    }

    /// `is_ours` says that the editor has yet to hear of the token.
    pub async fn begin_progress(&self, token: ProgressToken, is_ours: bool, title: &str) -> ProgressBar {
        let create = WorkDoneProgressCreateParams { token: token.clone() };
        let is_shown = !is_ours
            || self.documents().editor.has("/window/workDoneProgress")
                && self.ask::<WorkDoneProgressCreate>(create, PATIENCE).await.is_some();
        let bar = ProgressBar { client: self.client.clone(), token: is_shown.then_some(token) };
        let begin =
            WorkDoneProgressBegin { title: plain(title), cancellable: Some(true), message: None, percentage: Some(0) };
        bar.send(WorkDoneProgress::Begin(begin)).await;
        bar
    }
}

impl ProgressBar {
    pub async fn report(&self, fraction: f64, message: &str) {
        let (message, percentage) = (Some(plain(message)), Some((fraction.clamp(0.0, 1.0) * 100.0) as u32));
        self.send(WorkDoneProgress::Report(WorkDoneProgressReport { cancellable: Some(true), message, percentage }))
            .await;
    }

    /// Only the first call counts.
    pub async fn end(&mut self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
        self.token = None;
    }

    async fn send(&self, progress: WorkDoneProgress) {
        let Some(token) = self.token.clone() else { return };
        let params = ProgressParams { token, value: ProgressParamsValue::WorkDone(progress) };
        self.client.send_notification::<notification::Progress>(params).await;
    }
}

/// VS Code turns `[text](command:name)` in a message into a live link.
fn plain(message: &str) -> String {
    message.replace("](", "] (").replace(['\n', '\r'], " ")
}
