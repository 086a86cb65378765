//! Tells the editor which files make up the problems, and when they change.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::request::ShowDocument;
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url};

use super::documents::Documents;
use super::server::Server;
use crate::ide::Snapshot;

const SHOW_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
pub struct Candidates {
    uris: Vec<Url>,
}

#[derive(Serialize, Deserialize)]
struct ProblemsChanged {
    /// Every file of those problems.
    files: Vec<Url>,
}

impl Notification for ProblemsChanged {
    type Params = ProblemsChanged;
    const METHOD: &str = "foil/problemsChanged";
}

impl Server {
    /// Those of the editor's files that a problem includes. A plugin sends us their text, whatever their language.
    pub async fn included(&self, Candidates { uris }: Candidates) -> Result<Vec<Url>> {
        let documents = self.documents();
        self.off_task(move |interrupt| {
            let paths = uris.iter().filter_map(|uri| documents.path(uri)).collect_vec();
            let included = documents.workspace.included(&paths, interrupt);
            uris.into_iter().filter(|uri| documents.path(uri).is_some_and(|path| included.contains(&path))).collect()
        })
        .await
    }

    /// Opens the problem's own file, or names it if the editor cannot be asked to.
    pub fn show_problem(&self, uri: Url) {
        let server = self.clone();
        tokio::spawn(async move {
            if server.documents().editor.has("/window/showDocument/support") {
                let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
                server.ask::<ShowDocument>(params, SHOW_PATIENCE).await;
            } else {
                server.tell(MessageType::INFO, format!("This file is part of {uri}")).await;
            }
        });
    }

    /// `changed` has each problem as it was and as it is, so that a file that has left one is named too.
    pub async fn announce_changes(&self, documents: &Documents, changed: Vec<&Snapshot>) {
        if !documents.editor.has_plugin() {
            return;
        }
        let sources = changed.iter().flat_map(|snapshot| &snapshot.problem().sources);
        let paths = sources.map(|source| &source.path).sorted().dedup();
        let files = paths.filter_map(|path| documents.identify(path)).map(|(uri, _)| uri).collect();
        self.client.send_notification::<ProblemsChanged>(ProblemsChanged { files }).await;
    }
}
