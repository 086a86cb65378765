//! Gets learned blocks into a text that the user goes on changing.
//!
//! An editor drops an edit that is stale, and Neovim says that it applied it all the same. So only the
//! change that follows counts as confirmation, and until then the edit is worked out again and resent.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{sleep, timeout};
use tower_lsp::lsp_types::request::ApplyWorkspaceEdit;
use tower_lsp::lsp_types::*;

use super::documents::Documents;
use super::edits::Refusal;
use super::progress::ProgressBar;
use super::request::Context;
use super::server::Server;
use crate::ide::block::{self, Draft};
use crate::syntax::Document;

/// For the editor's reply, which may wait on a dialog.
const REPLY: Duration = Duration::from_secs(60);
/// For the change that explains a reply.
const CHANGE: Duration = Duration::from_secs(2);
/// For our own change, when the user's came first.
const SETTLE: Duration = Duration::from_millis(200);
/// Of edits that were not stale.
const MAX_REFUSALS: usize = 2;

#[derive(Default)]
pub struct Deliveries {
    /// One at a time, so that no edit is worked out while another is on its way.
    turn: tokio::sync::Mutex<()>,
    /// The blocks that were sent to a document, and that have not yet been seen there.
    unseen: Mutex<Option<(Url, Vec<Draft>)>>,
}

#[derive(PartialEq)]
pub enum Delivery {
    Written,
    /// By the editor.
    Refused,
    NotSent(Refusal),
    Abandoned,
}

/// The edit for one file. Neovim checks only the first file's version, so each gets its own.
struct Parcel {
    uri: Url,
    drafts: Vec<Draft>,
    edit: Result<WorkspaceEdit, Refusal>,
    /// False for a closed file, and for an edit that changes nothing.
    causes_change: bool,
}

impl Deliveries {
    /// Hears of every change as it is made, since the next one may already undo ours.
    pub fn observe(&self, uri: &Url, document: &Document) {
        self.unseen.lock().take_if(|(own, drafts)| own == uri && drafts.iter().all(|draft| draft.is_in(document)));
    }

    fn is_seen(&self) -> bool {
        self.unseen.lock().is_none()
    }
}

impl Server {
    /// `before` is what the run read. Ends `progress` with the first reply.
    pub async fn deliver(
        &self,
        uri: &Url,
        before: &Arc<Documents>,
        mut drafts: Vec<Draft>,
        is_wanted: impl Fn() -> bool,
        progress: &mut ProgressBar,
    ) -> Delivery {
        let _turn = self.deliveries.turn.lock().await;
        let mut refusals = 0;
        while !drafts.is_empty() {
            let documents = self.documents();
            let (seen, before, own, left) = (documents.clone(), before.clone(), uri.clone(), drafts.clone());
            let parcel =
                self.off_task(move |interrupt| Parcel::new(&Context::of(&seen, &own, interrupt)?, &before, left)).await;
            let Some(parcel) = parcel.ok().flatten().filter(|_| is_wanted()) else { return Delivery::Abandoned };
            let has_changed = |now: &Documents| now.serial(&parcel.uri) != documents.serial(&parcel.uri);
            if has_changed(&self.documents()) {
                continue;
            }

            let edit = match documents.check_applies_edits().and(parcel.edit) {
                Ok(edit) => edit,
                Err(refusal) => return Delivery::NotSent(refusal),
            };
            *self.deliveries.unseen.lock() = Some((parcel.uri.clone(), parcel.drafts.clone()));
            let params = ApplyWorkspaceEditParams { label: Some("Learn rules".into()), edit };
            let applied = self.ask::<ApplyWorkspaceEdit>(params, REPLY).await.is_some_and(|reply| reply.applied);
            progress.end().await;
            let is_written = if applied && !parcel.causes_change {
                true
            } else if timeout(CHANGE, self.state.subscribe().wait_for(|now| has_changed(now))).await.is_ok() {
                if applied && !self.deliveries.is_seen() {
                    sleep(SETTLE).await;
                }
                self.deliveries.is_seen()
            } else {
                refusals += usize::from(!applied);
                applied
            };
            *self.deliveries.unseen.lock() = None;
            if is_written {
                drafts.retain(|draft| !parcel.drafts.contains(draft));
            } else if refusals == MAX_REFUSALS {
                return Delivery::Refused;
            }
        }
        Delivery::Written
    }
}

impl Parcel {
    /// Takes the first draft, and the others that go to its file.
    fn new(cx: &Context, before: &Documents, mut drafts: Vec<Draft>) -> Option<Parcel> {
        let problem = cx.snapshot.problem();
        let home = |draft: &Draft| draft.file_in(problem).unwrap_or(cx.snapshot.file);
        let file = home(drafts.first()?);
        drafts.retain(|draft| home(draft) == file);
        let mut edits = match before.workspace.document(&problem.sources[file].path) {
            Some(before) => block::edits_while_typing(problem, file, &drafts, before),
            None => block::edits(problem, file, &drafts),
        };
        edits.retain(|(place, _)| place.file == file);
        let document = &problem.sources[file].document;
        let causes_change = cx.is_open(file) && edits.iter().any(|(place, text)| document.slice(place.span) != *text);
        Some(Parcel { uri: cx.uri(file)?, drafts, edit: cx.edit(edits), causes_change })
    }
}
