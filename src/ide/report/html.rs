//! The report as one page that loads nothing. The templates escape every name.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::examples::{Example, ExampleResult};
use super::scores::{CLASS_HEADINGS, Matrix, ScorePanel};
use super::search::{ShownSearch, ShownStep};
use super::{Link, ReportPage, RuleRow, Section};
use crate::syntax::plural;

impl ReportPage {
    pub fn html(&self) -> String {
        let content = html! {
            h1 { "Report on " (self.title) }
            p.note.updating hidden { "The file has changed. Updating…" }
            @if let Some(warning) = &self.warning { p.note { (sentence(warning)) } }
            @for each in &self.sections { (section(each)) }
        };
        // A hash of the content gives one report one page, and still no name in it can hold the nonce.
        let nonce = format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&content.0));
        let policy = format!(
            "default-src 'none'; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; base-uri 'none'; form-action 'none'"
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "Report on " (self.title) }
                    style nonce=(nonce) { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    (content)
                    script nonce=(nonce) { (PreEscaped(include_str!("page.js"))) }
                }
            }
        };
        page.into_string()
    }
}

fn section(section: &Section) -> Markup {
    html! {
        section data-target=(section.target.to_string()) {
            h2 { code { (section.target.to_string()) } }
            @for note in &section.notes { p.note { (sentence(note)) } }
            .scores { @for each in &section.scores { (score(each)) } }
            @if !section.rules.is_empty() { h3 { "Rules" } }
            @for (at, each) in section.rules.iter().enumerate() { (rule(at + 1, each)) }
            h3 { "Examples" }
            (examples(section))
            h3 { "Search trace" }
            (search(&section.search))
        }
    }
}

fn score(score: &ScorePanel) -> Markup {
    let is_wide = score.matrix.as_ref().is_some_and(|matrix| matrix.headings.len() > 4);
    html! {
        .score.wide[is_wide] {
            @if let Some(own) = &score.matrix { (matrix(score.title, own)) }
            @if !score.classes.is_empty() {
                table.matrix {
                    caption { (score.title) ", by class" }
                    tr { td {} @for heading in CLASS_HEADINGS { th scope="col" { (heading) } } }
                    @for (class, cells) in &score.classes {
                        tr { th scope="row" { (class) } @for cell in cells { td { (cell) } } }
                    }
                }
            }
            dl.metrics { @for (name, value) in &score.metrics { div { dt { (name) } dd { (value) } } } }
        }
    }
}

fn matrix(title: &str, Matrix { headings, rows }: &Matrix) -> Markup {
    let tone = |count: usize, is_right: bool| {
        if count == 0 {
            "faint"
        } else if is_right {
            "good"
        } else {
            "bad"
        }
    };
    html! {
        table.matrix {
            caption { (title) }
            tr { td {} @for heading in headings { th scope="col" { (heading) } } }
            @for (row, (heading, counts)) in rows.iter().enumerate() {
                tr {
                    th scope="row" { (heading) }
                    @for (column, &count) in counts.iter().enumerate() { td.(tone(count, row == column)) { (count) } }
                }
            }
        }
    }
}

fn rule(number: usize, rule: &RuleRow) -> Markup {
    html! {
        .rule {
            div {
                span.faint { (number) ". " } code { (rule.text) }
                .faint { @if let Some(source) = &rule.link { (link(source)) " · " } (rule.remarks) }
            }
            .coverage {
                @for each in &rule.bars {
                    (bar(if each.is_good { "good" } else { "bad" }, each.part as f64 / each.whole as f64))
                    span { (each.part) "/" (each.whole) " " (each.words) }
                }
            }
        }
    }
}

fn examples(section: &Section) -> Markup {
    let outcomes = section.examples.iter().map(|example| example.outcome.name()).dedup_with_count();
    html! {
        @if let Some(omission) = section.omission() { p.note { (omission) } }
        .filters {
            input type="search" placeholder="Search the examples and their proofs" aria-label="Search the examples";
            select aria-label="Result" {
                option value="" { "every result" }
                @for (count, name) in outcomes { option value=(name) { (name) " (" (count) ")" } }
            }
            output.faint { (section.examples.len()) " shown" }
        }
        .examples {
            table {
                thead { tr { th { "Result" } th.extra { "Label" } th { "Example" } th.extra { "Rules" } th { "Source" } } }
                tbody { @for (at, each) in section.examples.iter().enumerate() { (example(each, at == 0)) } }
            }
        }
    }
}

fn example(example: &Example, is_open: bool) -> Markup {
    let tone = match example.outcome {
        ExampleResult::WronglyCovered | ExampleResult::WrongClass | ExampleResult::Missed => "bad",
        ExampleResult::Unknown => "unsure",
        ExampleResult::Covered | ExampleResult::Rejected => "good",
    };
    html! {
        tr data-outcome=(example.outcome.name()) {
            td.result.(tone) { (example.outcome.name()) }
            td.tight.extra { (example.label.name()) }
            td { details open[is_open] { summary { code { (example.atom) } } "\n" .reason { code { (example.reason) } } } }
            td.tight.extra { (example.rules.iter().take(5).join(", ")) @if example.rules.len() > 5 { ", …" } }
            td.tight.faint { @if let Some(source) = &example.link { (link(source)) } }
        }
    }
}

fn search(search: &ShownSearch) -> Markup {
    html! {
        @for note in &search.notes { p.faint { (sentence(note)) } }
        @for (at, path) in search.paths.iter().enumerate() {
            details.search open[at == 0] {
                summary { code { (path.rule) } span.faint { " · " (plural(path.steps.len(), "step")) } }
                @for each in &path.steps { (step(each)) }
            }
        }
    }
}

fn step(step: &ShownStep) -> Markup {
    let best = step.candidates.iter().map(|candidate| candidate.gain).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        .step {
            code { (step.rule) }
            span.faint { " covers " (step.counts.positives) " positive, " (step.counts.negatives) " negative" }
            table {
                tr { th { "Candidate" } th.extra {} th.number { "Gain" } th.number { "Pos" } th.number { "Neg" } }
                @for candidate in &step.candidates {
                    tr.chosen[candidate.is_chosen] {
                        td { code { (candidate.goals) } @if candidate.is_chosen { span.faint { " · chosen" } } }
                        td.tight.extra { (bar("faint", candidate.gain / best)) }
                        td.tight.number { (format!("{:.3}", candidate.gain)) }
                        td.tight.number { (candidate.counts.positives) }
                        td.tight.number { (candidate.counts.negatives) }
                    }
                }
            }
        }
    }
}

/// A drawing, since the page's policy allows no `style` attribute. Anything above nothing stays visible.
fn bar(tone: &str, share: f64) -> Markup {
    let percent = if share > 0.0 { (100.0 * share).max(1.0) } else { 0.0 };
    html! { svg.bar.(tone) aria-hidden="true" { rect width=(format!("{percent:.1}%")) height="100%" {} } }
}

fn link(link: &Link) -> Markup {
    match &link.location {
        Some(at) => {
            html! { a href="#" data-uri=(at.uri) data-line=(at.line) data-character=(at.character) { (link.name) } }
        }
        None => html! { (link.name) },
    }
}

/// Shows what a message puts between backquotes as code.
fn sentence(text: &str) -> Markup {
    html! { @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
}
