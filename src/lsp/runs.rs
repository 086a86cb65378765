//! Learning in the background: from the command to the message at its end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::timeout;
use tower_lsp::lsp_types::*;

use super::delivery::Delivery;
use super::progress::ProgressBar;
use super::request::Context;
use super::server::Server;
use crate::data::Pred;
use crate::ide::workbench::{self, Outcome};
use crate::learn::{self, Progress};
use crate::prove::Interrupt;

const REPORT_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Runs {
    started: AtomicU64,
    active: Mutex<Vec<Arc<Run>>>,
}

pub struct Run {
    pub uri: Url,
    /// `None` stands for every target.
    pub target: Option<Pred>,
    pub token: ProgressToken,
    interrupt: Interrupt,
    /// Cleared when not even the best theory so far should be written.
    is_wanted: AtomicBool,
    /// Cleared when only the edit is left to do.
    is_learning: AtomicBool,
}

impl Runs {
    /// The runs return their best theories so far.
    pub fn cancel(&self, which: impl Fn(&Run) -> bool) {
        self.active.lock().iter().filter(|run| which(run)).for_each(|run| run.interrupt.cancel());
    }

    /// The runs write nothing.
    pub fn abandon(&self, which: impl Fn(&Run) -> bool) {
        for run in self.active.lock().iter().filter(|run| which(run)) {
            run.is_wanted.store(false, Ordering::Relaxed);
            run.interrupt.cancel();
        }
    }

    pub fn learning(&self) -> Vec<Arc<Run>> {
        self.active.lock().iter().filter(|run| run.is_learning.load(Ordering::Relaxed)).cloned().collect()
    }
}

impl Server {
    /// Returns at once. The run reads the text as it is now, and replaces any that it would repeat.
    pub fn start_run(&self, uri: Url, target: Option<Pred>, given: Option<ProgressToken>) {
        self.runs.abandon(|run| run.uri == uri && (target.is_none() || run.target == target));
        let own = || ProgressToken::String(format!("foil/learn/{}", self.runs.started.fetch_add(1, Ordering::Relaxed)));
        let (is_ours, token, interrupt) = (given.is_none(), given.unwrap_or_else(own), Interrupt::default());
        let run = Arc::new(Run { uri, target, token, interrupt, is_wanted: true.into(), is_learning: true.into() });
        self.runs.active.lock().push(run.clone());
        let (server, documents) = (self.clone(), self.documents());
        tokio::spawn(async move {
            server.refresh();
            let title = target.map_or("Learning".into(), |target| format!("Learning {target}"));
            let (own, latest) = (run.clone(), Arc::new(Mutex::new(None)));
            let reports = latest.clone();
            let learning = server.off_task(move |_| {
                let snapshot = Context::of(&documents, &own.uri, &own.interrupt)?.snapshot;
                let progress = |progress| *reports.lock() = Some(progress);
                let run = learn::Run { interrupt: own.interrupt.clone(), progress: &progress, trace: false };
                Some(workbench::learn(&snapshot, target, &run))
            });
            let mut learning = std::pin::pin!(futures::future::maybe_done(learning));
            _ = futures::poll!(&mut learning);
            let mut bar = server.begin_progress(run.token.clone(), is_ours, &title).await;
            while timeout(REPORT_EVERY, &mut learning).await.is_err() {
                let progress = latest.lock().take();
                if let Some(Progress { fraction, message, .. }) = progress {
                    bar.report(fraction, &message).await;
                }
            }
            run.is_learning.store(false, Ordering::Relaxed);
            server.refresh();
            let message = match learning.take_output() {
                Some(Ok(Some(Ok(outcome)))) => server.conclude(&run, outcome, &mut bar).await,
                Some(Ok(Some(Err(why)))) => Some((MessageType::ERROR, why)),
                Some(Err(bug)) => Some((MessageType::ERROR, bug.message.into())),
                _ => None,
            };
            bar.end().await;
            if let Some((kind, message)) = message.filter(|_| run.is_wanted.load(Ordering::Relaxed)) {
                server.tell(kind, message).await;
            }
            server.runs.active.lock().retain(|other| !Arc::ptr_eq(other, &run));
        });
    }

    /// Writes the rules, and returns what to tell the user.
    async fn conclude(&self, run: &Run, outcome: Outcome, bar: &mut ProgressBar) -> Option<(MessageType, String)> {
        let (outcome, is_wanted) = (Arc::new(outcome), || run.is_wanted.load(Ordering::Relaxed));
        if !is_wanted() {
            return None;
        }
        self.update(|documents| documents.workspace.remember(&outcome));
        match self.deliver(&run.uri, outcome.drafts(), is_wanted, bar).await {
            Delivery::Abandoned => None,
            Delivery::Refused => {
                self.client.log_message(MessageType::WARNING, outcome.to_prolog()).await;
                Some((MessageType::ERROR, "The editor refused the edit. The rules are in the server's log.".into()))
            }
            Delivery::Written => {
                let (text, is_fine) =
                    self.answer(&run.uri, move |cx| Some(outcome.summary(&cx.snapshot))).await.ok()??;
                Some((if is_fine { MessageType::INFO } else { MessageType::WARNING }, text))
            }
        }
    }
}
