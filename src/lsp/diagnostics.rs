//! Pushes diagnostics: the quick ones for every version, and then those that need proof.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::OptionFuture;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tower_lsp::lsp_types::*;

use super::documents::Documents;
use super::frames::STAND_IN;
use super::request::Context;
use super::server::Server;
use crate::check;
use crate::ide::{self, Snapshot};
use crate::prove::Interrupt;
use crate::syntax::{Severity, Span};

/// How often included files are looked at. Not every editor watches files.
const DISK_POLL: Duration = Duration::from_millis(400);
/// Proofs that end this soon join the first push, so that their marks do not flicker.
const BRIEF: Duration = Duration::from_millis(2);
/// Proofs that took longer than this wait for a pause in typing.
const SLOW: Duration = Duration::from_millis(10);
const PAUSE: Duration = Duration::from_millis(150);

/// By file: the serial number and version of an open one, and its diagnostics.
type Pushes = FxHashMap<Url, (Option<(u64, i32)>, Vec<Diagnostic>)>;

type Round = Arc<[InProblem]>;

struct InProblem {
    uri: Url,
    serial: u64,
    snapshot: Snapshot,
}

struct Publisher {
    server: Server,
    shown: Pushes,
    round: Round,
    /// Whether `round`'s proofs have yet to be started.
    is_unproved: bool,
    /// At most one, since building an index cannot be interrupted.
    proving: Option<(Interrupt, JoinHandle<Proved>)>,
    last: Proved,
    pool: Arc<rayon::ThreadPool>,
}

#[derive(Clone, Copy, Default)]
struct Proved {
    took: Duration,
    found_any: bool,
}

impl Server {
    /// Runs for as long as the server does.
    pub async fn publish_diagnostics(self) {
        let mut changes = self.state.subscribe();
        changes.mark_changed();
        let ((shown, round, last), pool) = (Default::default(), Arc::new(super::pools::background()));
        let mut publisher = Publisher { server: self, shown, round, is_unproved: false, proving: None, last, pool };
        loop {
            let reads_disk = publisher.round.iter().any(|open| !open.snapshot.problem().imports.is_empty());
            let proving = OptionFuture::from(publisher.proving.as_mut().map(|(_, task)| task));
            let is_due = tokio::select! {
                _ = changes.changed() => true,
                Some(proved) = proving => {
                    (publisher.proving, publisher.last) = (None, proved.unwrap_or_default());
                    true
                }
                () = sleep(DISK_POLL), if reads_disk => false,
            };
            let documents = changes.borrow_and_update().clone();
            publisher.update(documents, is_due).await;
        }
    }
}

impl Publisher {
    async fn update(&mut self, documents: Arc<Documents>, is_due: bool) {
        let seen = documents.clone();
        let Ok(round) = self.server.off_task(move |_| round(&seen)).await else { return };
        let is_new = round.len() != self.round.len()
            || round.iter().zip(&*self.round).any(|(new, old)| !new.snapshot.is_same(&old.snapshot));
        if is_new {
            // The editor asks again by itself only for the document that it changed.
            let is_affected = |new: &InProblem| {
                self.round.iter().any(|old| old.serial == new.serial && !old.snapshot.is_same(&new.snapshot))
            };
            if round.iter().any(is_affected) {
                self.server.refresh();
            }
            let changed = only_in(&round, &self.round).chain(only_in(&self.round, &round));
            self.server.announce_changes(&documents, changed.collect()).await;
            let has_shrunk = round.len() < self.round.len();
            (self.round, self.is_unproved) = (round, true);
            if has_shrunk {
                documents.workspace.release();
            }
            self.proving.iter().for_each(|(interrupt, _)| interrupt.cancel());
        }
        if self.is_unproved && self.proving.is_none() {
            self.start_proving().await;
        }
        if is_due || is_new {
            self.push(documents).await;
        }
    }

    async fn start_proving(&mut self) {
        let (server, round, interrupt, last) =
            (self.server.clone(), self.round.clone(), Interrupt::default(), self.last);
        let (flag, pool) = (interrupt.clone(), self.pool.clone());
        let mut task = tokio::spawn(async move {
            if last.took > SLOW {
                sleep(PAUSE).await;
            }
            let prove = move |_: &Interrupt| {
                let start = Instant::now();
                let found =
                    pool.install(|| round.iter().filter(|open| ide::diagnostics::prove(&open.snapshot, &flag)).count());
                let proved = Proved { took: start.elapsed(), found_any: found > 0 };
                if flag.check().is_ok() { proved } else { Proved { took: proved.took.max(last.took), ..last } }
            };
            server.off_task(prove).await.unwrap_or_default()
        });
        self.is_unproved = false;
        let brief = OptionFuture::from((last.found_any && last.took < BRIEF).then(|| timeout(BRIEF, &mut task)));
        match brief.await {
            Some(Ok(proved)) => self.last = proved.unwrap_or_default(),
            _ => self.proving = Some((interrupt, task)),
        }
    }

    async fn push(&mut self, documents: Arc<Documents>) {
        let round = self.round.clone();
        let Ok(pushes) = self.server.off_task(move |_| pushes(&documents, &round)).await else { return };
        let client = &self.server.client;
        for (uri, _) in self.shown.extract_if(|uri, _| !pushes.contains_key(uri)).collect_vec() {
            client.publish_diagnostics(uri, Vec::new(), None).await;
        }
        for (uri, push) in pushes {
            let is_latest = self.server.documents().open.get(&uri).map(|open| (open.serial, open.version)) == push.0;
            if is_latest && self.shown.get(&uri) != Some(&push) {
                client.publish_diagnostics(uri.clone(), push.1.clone(), push.0.map(|(_, version)| version)).await;
                self.shown.insert(uri, push);
            }
        }
    }
}

fn round(documents: &Documents) -> Round {
    let open = documents.open.iter().sorted_by_key(|(uri, _)| *uri);
    let snapshot = |path| documents.workspace.snapshot(path, &Interrupt::default());
    open.filter_map(|(uri, open)| {
        Some(InProblem { uri: uri.clone(), serial: open.serial, snapshot: snapshot(&open.path)? })
    })
    .collect()
}

fn only_in<'a>(round: &'a Round, other: &'a Round) -> impl Iterator<Item = &'a Snapshot> {
    let snapshots = round.iter().map(|open| &open.snapshot);
    snapshots.filter(|snapshot| !other.iter().any(|open| open.snapshot.is_same(snapshot)))
}

/// An open file gets its own problem's diagnostics. A closed one gets those of the first problem with any.
fn pushes(documents: &Arc<Documents>, round: &Round) -> Pushes {
    let mut pushes = Pushes::default();
    for InProblem { uri, snapshot, .. } in &**round {
        let cx = Context::new(documents, snapshot.clone());
        let mut by_file = ide::diagnostics::known(snapshot).into_iter().into_group_map_by(|found| found.place.file);
        let convert = |found: Vec<check::Diagnostic>| found.iter().map(|found| cx.diagnostic(found)).collect();
        let stamp = documents.open.get(uri).map(|open| (open.serial, open.version));
        let mut own: Vec<_> = convert(by_file.remove(&snapshot.file).unwrap_or_default());
        if documents.open.get(uri).is_some_and(|open| open.may_have_stand_ins) {
            own.extend(first_invalid_byte(&cx));
        }
        pushes.insert(uri.clone(), (stamp, own));
        for (file, found) in by_file.into_iter().filter(|&(file, _)| !cx.is_open(file)) {
            cx.uri(file).map(|uri| pushes.entry(uri).or_insert_with(|| (None, convert(found))));
        }
    }
    pushes
}

fn first_invalid_byte(cx: &Context) -> Option<Diagnostic> {
    let at = cx.snapshot.document().text().bytes().position(|byte| byte == STAND_IN as u8)?;
    Some(Diagnostic {
        range: cx.range(Span::new(at, at + 1)),
        severity: Some(DiagnosticSeverity::WARNING),
        code: Some(NumberOrString::String("not-utf8".into())),
        source: Some("foil".into()),
        message: "this byte is not UTF-8 text; type the character again".into(),
        ..Diagnostic::default()
    })
}

impl Context {
    pub fn diagnostic(&self, found: &check::Diagnostic) -> Diagnostic {
        let related = found.related.iter().filter_map(|(place, message)| {
            Some(DiagnosticRelatedInformation { location: self.location(*place)?, message: message.clone() })
        });
        let takes_related = self.editor().has("/textDocument/publishDiagnostics/relatedInformation");
        Diagnostic {
            range: self.range_at(found.place),
            severity: Some(match found.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(found.code.into())),
            source: Some("foil".into()),
            message: found.message.clone(),
            related_information: Some(related.collect_vec()).filter(|related| takes_related && !related.is_empty()),
            ..Diagnostic::default()
        }
    }
}
