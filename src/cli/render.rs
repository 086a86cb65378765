//! Diagnostics as text with source excerpts, and as JSON.

use std::io::IsTerminal;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::console::shown;
use crate::check::Diagnostic;
use crate::problem::{Place, Problem};
use crate::syntax::Severity;

/// A place whose lines are longer than this, in bytes, is named without an excerpt.
const EXCERPT_BYTES: usize = 4000;

/// At most `per_code` of each code, in colour if `stream` is a terminal.
pub fn text(problem: &Problem, diagnostics: &[Diagnostic], per_code: usize, stream: &impl IsTerminal) -> String {
    let is_coloured = stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    let totals = diagnostics.iter().counts_by(|diagnostic| diagnostic.code);
    let (mut out, mut counts) = (String::new(), FxHashMap::default());
    for diagnostic in diagnostics {
        let count = *counts.entry(diagnostic.code).and_modify(|count| *count += 1).or_insert(1);
        if count > per_code {
            continue;
        }
        let more = totals[diagnostic.code] - count;
        let more = (count == per_code && more > 0)
            .then(|| format!("and {more} more like this; `foil check --json` lists them"));
        let group = group(problem, diagnostic).elements(more.map(|more| Level::NOTE.message(more)));
        out += &renderer.render(&[group]);
        out += "\n\n";
    }
    out
}

fn group<'a>(problem: &Problem, diagnostic: &'a Diagnostic) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let related = diagnostic.related.iter().map(|(place, label)| excerpt(problem, *place, Some(label)));
    Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code))
        .elements(excerpt(problem, diagnostic.place, None))
        .elements(related.flatten())
        .elements(diagnostic.fixes.iter().map(|fix| Level::HELP.with_name("fix").message(&fix.title)))
}

fn excerpt<'a>(problem: &Problem, place: Place, label: Option<&'a str>) -> Vec<Element<'a>> {
    let (text, path) = (problem.document(place).text(), shown(&problem.sources[place.file].path));
    let span = place.span.range();
    let (first, last) = (text.byte_to_line(span.start), text.byte_to_line(span.end));
    let lines = text.line_to_byte(first)..text.line_to_byte(last + 1);
    if lines.len() > EXCERPT_BYTES {
        let (line, column) = problem.document(place).line_and_column(place.span.start);
        let origin = Origin::path(path).line(line).char_column(column).into();
        return [origin].into_iter().chain(label.map(|label| Level::NOTE.message(label).into())).collect();
    }
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(span.start - lines.start..span.end - lines.start).label(label);
    vec![Snippet::source(String::from(text.byte_slice(lines))).line_start(first + 1).path(path).annotation(mark).into()]
}

pub fn json(problem: &Problem, diagnostic: &Diagnostic) -> Value {
    let placed = |place: Place, mut object: Value| {
        object["file"] = shown(&problem.sources[place.file].path).into();
        for (keys, offset) in [(["line", "column"], place.span.start), (["end_line", "end_column"], place.span.end)] {
            let (line, column) = problem.document(place).line_and_column(offset);
            (object[keys[0]], object[keys[1]]) = (line.into(), column.into());
        }
        object
    };
    let edit = |(place, text): &(Place, String)| placed(*place, json!({ "text": text }));
    let related = diagnostic.related.iter().map(|(place, message)| placed(*place, json!({ "message": message })));
    let fixes = diagnostic
        .fixes
        .iter()
        .map(|fix| json!({ "title": fix.title, "edits": fix.edits.iter().map(edit).collect_vec() }));
    let object = json!({
        "code": diagnostic.code,
        "severity": format!("{:?}", diagnostic.severity).to_lowercase(),
        "message": diagnostic.message,
        "related": related.collect_vec(),
        "fixes": fixes.collect_vec(),
    });
    placed(diagnostic.place, object)
}
