//! Learning in the background: from the command to the message at its end.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use futures::future::maybe_done;
use parking_lot::Mutex;
use tokio::time::timeout;
use tower_lsp::lsp_types::*;

use super::delivery::Delivery;
use super::documents::Documents;
use super::progress::ProgressBar;
use super::request::Context;
use super::server::Server;
use crate::data::Pred;
use crate::ide::workbench::{self, FinishedRun, NotRun};
use crate::learn::{self, Progress};
use crate::prove::Interrupt;

const REPORT_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Runs {
    started: AtomicU64,
    active: Mutex<Vec<Arc<BackgroundRun>>>,
}

pub struct BackgroundRun {
    pub uri: Url,
    /// `None` stands for every target.
    pub target: Option<Pred>,
    pub token: ProgressToken,
    interrupt: Interrupt,
    /// What the editor has yet to be told.
    progress: Mutex<Option<Progress>>,
    /// Cleared when not even the best theory so far should be written.
    is_wanted: AtomicBool,
    /// Cleared when only the edit is left to do.
    is_learning: AtomicBool,
}

impl Runs {
    /// The runs return their best theories so far.
    pub fn cancel(&self, which: impl Fn(&BackgroundRun) -> bool) {
        self.active.lock().iter().filter(|run| which(run)).for_each(|run| run.interrupt.cancel());
    }

    /// The runs write nothing.
    pub fn abandon(&self, which: impl Fn(&BackgroundRun) -> bool) {
        for run in self.active.lock().iter().filter(|run| which(run)) {
            run.is_wanted.store(false, Ordering::Relaxed);
            run.interrupt.cancel();
        }
    }

    pub fn learning(&self) -> Vec<Arc<BackgroundRun>> {
        let is_learning = |run: &&Arc<BackgroundRun>| run.is_wanted() && run.is_learning.load(Ordering::Relaxed);
        self.active.lock().iter().filter(is_learning).cloned().collect()
    }
}

impl BackgroundRun {
    fn is_wanted(&self) -> bool {
        self.is_wanted.load(Ordering::Relaxed)
    }

    fn learn(&self, documents: &Arc<Documents>) -> Result<FinishedRun, NotRun> {
        let snapshot = Context::of(documents, &self.uri, &self.interrupt).ok_or(NotRun::NotOpen)?.snapshot;
        let progress = |progress| *self.progress.lock() = Some(progress);
        let run = learn::Run { interrupt: self.interrupt.clone(), progress: &progress, trace: false };
        super::pools::background().install(|| workbench::learn(&snapshot, self.target, &run))
    }
}

impl Server {
    /// Returns at once. The run reads the text as it is now, and replaces any that it would repeat.
    pub fn start_run(&self, uri: Url, target: Option<Pred>, given: Option<ProgressToken>) {
        self.runs.abandon(|run| run.uri == uri && (target.is_none() || run.target == target));
        let own = || ProgressToken::String(format!("foil/learn/{}", self.runs.started.fetch_add(1, Ordering::Relaxed)));
        let is_ours = given.is_none();
        let run = Arc::new(BackgroundRun {
            uri,
            target,
            token: given.unwrap_or_else(own),
            interrupt: Interrupt::default(),
            progress: Mutex::default(),
            is_wanted: true.into(),
            is_learning: true.into(),
        });
        self.runs.active.lock().push(run.clone());
        tokio::spawn(self.clone().see_through(run, self.documents(), is_ours));
    }

    async fn see_through(self, run: Arc<BackgroundRun>, documents: Arc<Documents>, token_is_ours: bool) {
        let (own, read) = (run.clone(), documents.clone());
        let mut learning = pin!(maybe_done(self.off_task(move |_| own.learn(&read))));
        // Starts it, so that it does not wait for the editor's reply about progress.
        _ = futures::poll!(&mut learning);
        let title = run.target.map_or("Learning".into(), |target| format!("Learning {target}"));
        let mut bar = self.begin_progress(run.token.clone(), token_is_ours, &title).await;
        self.refresh();
        while timeout(REPORT_EVERY, &mut learning).await.is_err() {
            let progress = run.progress.lock().take();
            if let Some(Progress { fraction, message, .. }) = progress {
                bar.report(fraction, &message).await;
            }
        }
        run.is_learning.store(false, Ordering::Relaxed);
        self.refresh();
        let message = match learning.take_output().filter(|_| run.is_wanted()) {
            Some(Ok(Ok(outcome))) => self.conclude(&run, &documents, Arc::new(outcome), &mut bar).await,
            Some(Ok(Err(why))) => Some((MessageType::ERROR, why.to_string())),
            Some(Err(bug)) => Some((MessageType::ERROR, bug.message.into())),
            None => None,
        };
        bar.end().await;
        if let Some((kind, message)) = message.filter(|_| run.is_wanted()) {
            self.tell(kind, message).await;
        }
        self.runs.active.lock().retain(|other| !Arc::ptr_eq(other, &run));
    }

    /// For rules that could not be written. Returns what to tell the user.
    async fn log_rules(&self, outcome: &FinishedRun, why: &str) -> (MessageType, String) {
        self.client.log_message(MessageType::WARNING, outcome.to_prolog()).await;
        (MessageType::ERROR, format!("{why} The rules are in the server's log."))
    }

    /// Writes the rules, and returns what to tell the user.
    async fn conclude(
        &self,
        run: &BackgroundRun,
        read: &Arc<Documents>,
        outcome: Arc<FinishedRun>,
        bar: &mut ProgressBar,
    ) -> Option<(MessageType, String)> {
        self.update(|documents| documents.workspace.remember(&outcome));
        match self.deliver(&run.uri, read, outcome.drafts(), || run.is_wanted(), bar).await {
            Delivery::Abandoned => None,
            Delivery::Refused => Some(self.log_rules(&outcome, "The editor refused the edit.").await),
            Delivery::NotSent(why) => Some(self.log_rules(&outcome, &why.to_string()).await),
            Delivery::Written => {
                let summary = self.answer(&run.uri, move |cx| Some(outcome.summary(&cx.snapshot)));
                let (text, is_fine) = summary.await.ok()??;
                Some((if is_fine { MessageType::INFO } else { MessageType::WARNING }, text))
            }
        }
    }
}
