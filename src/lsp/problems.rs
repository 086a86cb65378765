//! Tells a plugin which problems have changed, so that its reports can follow them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::Url;
use tower_lsp::lsp_types::notification::Notification;

use super::documents::Documents;
use super::server::Server;
use crate::ide::Snapshot;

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
    /// `changed` has each problem as it was and as it is, so that a file that has left one is named too.
    pub async fn announce_changes(&self, documents: &Documents, changed: Vec<&Snapshot>) {
        if !documents.editor.has_plugin {
            return;
        }
        let sources = changed.iter().flat_map(|snapshot| &snapshot.problem().sources);
        let paths = sources.map(|source| &source.path).sorted().dedup();
        let files = paths.filter_map(|path| documents.identify(path)).map(|(uri, _)| uri).collect();
        self.client.send_notification::<ProblemsChanged>(ProblemsChanged { files }).await;
    }
}
