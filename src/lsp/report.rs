//! The answer to `foil.report`.

use serde_json::{Value, json};

use crate::data::Pred;
use crate::ide::report::{Location, Report, Subject};
use crate::lsp::request::Context;

pub fn report(cx: &Context, targets: &[Pred]) -> Option<Value> {
    let locate = |place| {
        let tower_lsp::lsp_types::Location { uri, range } = cx.location(place)?;
        Some(Location { uri: uri.into(), line: range.start.line, character: range.start.character })
    };
    let program = cx.snapshot.program();
    let report =
        Report::new(&Subject { program, held_out: program, targets, locate: &locate }, &cx.snapshot.interrupt).ok()?;
    let (text, links) = report.text();
    let links =
        links.iter().map(|(row, at)| json!({"row": row, "uri": at.uri, "line": at.line, "character": at.character}));
    Some(json!({"html": report.html(), "text": text, "links": Vec::from_iter(links)}))
}
