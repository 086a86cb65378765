//! The answer to `foil.report`.

use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{self, Url};

use super::pools::background;
use super::request::Context;
use super::server::Server;
use crate::data::Pred;
use crate::ide::report::{Location, ReportPage, Subject};
use crate::ide::workbench;

impl Server {
    /// A problem that has an error or no target gets a message instead.
    pub async fn report(&self, uri: &Url, target: Option<Pred>) -> Result<Option<Value>> {
        let work = move |cx: &Context| match workbench::chosen(&cx.snapshot, target) {
            Ok(targets) => {
                let report = with_subject(cx, &targets, |subject| ReportPage::new(subject, &cx.snapshot.interrupt));
                Some(Ok((encode(&report.ok()?), cx.snapshot.clone())))
            }
            Err(why) => Some(Err(why)),
        };
        let made = self.or_tell(lsp_types::MessageType::ERROR, self.answer(uri, work).await?).await;
        let Some((mut report, read)) = made else { return Ok(None) };
        // A report takes a while, and an editor follows changes only once it has one on show.
        let is_current = self.answer(uri, move |cx| Some(cx.snapshot.is_same(&read))).await?;
        report["outdated"] = (is_current != Some(true)).into();
        Ok(Some(report))
    }

    /// Brings a report that is on show up to date. Its file may be half typed, or closed by now.
    pub async fn updated_report(&self, uri: &Url, target: Option<Pred>) -> Result<Option<Value>> {
        let (documents, uri) = (self.documents(), uri.clone());
        self.off_task(move |interrupt| {
            let cx = Context::new(&documents, documents.workspace.snapshot(&documents.path(&uri)?, interrupt)?);
            let mut targets = cx.snapshot.problem().targets.clone();
            targets.retain(|&each| target.is_none_or(|target| target == each));
            let mut report = with_subject(&cx, &targets, |subject| ReportPage::quick(subject, interrupt)).ok()?;
            let fault = workbench::chosen(&cx.snapshot, target).err();
            report.warning = fault.map(|why| format!("This report is incomplete: {why}"));
            Some(encode(&report))
        })
        .await
    }
}

fn with_subject<T: Send>(cx: &Context, targets: &[Pred], make: impl FnOnce(&Subject) -> T + Send) -> T {
    let locate = |place| {
        let lsp_types::Location { uri, range } = cx.location(place)?;
        Some(Location { uri: uri.into(), line: range.start.line, character: range.start.character })
    };
    let program = cx.snapshot.program();
    background().install(|| make(&Subject { program, held_out: program, targets, timed_out: &[], locate: &locate }))
}

fn encode(report: &ReportPage) -> Value {
    let (text, links) = report.text();
    let links =
        links.iter().map(|(row, at)| json!({"row": row, "uri": at.uri, "line": at.line, "character": at.character}));
    json!({"html": report.html(), "text": text, "links": Vec::from_iter(links)})
}
