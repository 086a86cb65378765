//! The report as plain lines, for an editor that cannot show a page.

use itertools::Itertools;

use super::scores::{CLASS_HEADINGS, CoverageBar, Matrix, ScorePanel};
use super::search::ShownSearch;
use super::{Link, Location, ReportPage, RuleRow, Section};
use crate::ide::workbench::brief;

const BAR_WIDTH: usize = 20;

#[derive(Default)]
struct Lines<'a> {
    lines: Vec<String>,
    links: Vec<(usize, &'a Location)>,
}

impl ReportPage {
    /// The text, and the lines that lead to a source, counted from zero.
    pub fn text(&self) -> (String, Vec<(usize, &Location)>) {
        let mut out = Lines::default();
        out.push(0, format!("Report on {}", self.title), None);
        if let Some(warning) = &self.warning {
            out.push(0, warning, None);
        }
        self.sections.iter().for_each(|section| out.section(section));
        (out.lines.join("\n"), out.links)
    }
}

impl<'a> Lines<'a> {
    fn push(&mut self, depth: usize, text: impl AsRef<str>, link: Option<&'a Link>) {
        for line in text.as_ref().lines() {
            self.links.extend(link.and_then(|link| Some((self.lines.len(), link.location.as_ref()?))));
            self.lines.push(format!("{}{}", "  ".repeat(depth), line.trim_end()));
        }
    }

    fn heading(&mut self, text: String) {
        self.lines.extend([String::new(), text]);
    }

    /// The examples come last, since there may be thousands.
    fn section(&mut self, section: &'a Section) {
        self.heading(format!("# {}", section.target));
        section.notes.iter().for_each(|note| self.push(0, note, None));
        section.scores.iter().for_each(|score| self.score(score));
        if !section.rules.is_empty() {
            self.heading("## Rules".into());
        }
        section.rules.iter().enumerate().for_each(|(at, rule)| self.rule(at + 1, rule));
        self.search(&section.search);
        self.heading(format!("## Examples ({} shown)", section.examples.len()));
        if let Some(omission) = section.omission() {
            self.push(1, omission, None);
        }
        for example in &section.examples {
            let by = if example.rules.is_empty() {
                String::new()
            } else {
                format!(" by rule {}", example.rules.iter().join(", "))
            };
            let line = format!("{} {}: {}{by}", example.label.name(), example.atom, example.outcome.name());
            self.push(1, line, example.link.as_ref());
            self.push(3, &example.reason, example.link.as_ref());
        }
    }

    fn score(&mut self, score: &ScorePanel) {
        self.heading(format!("## {}", score.title));
        if let Some(Matrix { headings, rows }) = &score.matrix {
            let as_text =
                |(name, counts): &(String, Vec<usize>)| (name.clone(), counts.iter().map(usize::to_string).collect());
            self.table(headings.clone(), rows.iter().map(as_text).collect());
        }
        if !score.classes.is_empty() {
            self.table(CLASS_HEADINGS.map(String::from).into(), score.classes.clone());
        }
        self.push(1, score.metrics.iter().map(|(name, value)| format!("{name} {value}")).join("   "), None);
    }

    fn table(&mut self, headings: Vec<String>, mut rows: Vec<(String, Vec<String>)>) {
        rows.insert(0, (String::new(), headings));
        let cells = rows.iter().flat_map(|(name, cells)| cells.iter().chain([name]));
        let width = cells.map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (name, cells) in &rows {
            self.push(
                1,
                format!("{name:width$}{}", cells.iter().map(|cell| format!("  {cell:>width$}")).join("")),
                None,
            );
        }
    }

    fn rule(&mut self, number: usize, rule: &'a RuleRow) {
        self.push(1, format!("{number}. {}", rule.text), rule.link.as_ref());
        for &CoverageBar { part, whole, ref words, .. } in &rule.bars {
            let filled = (part * BAR_WIDTH).div_ceil(whole).min(BAR_WIDTH - usize::from(part < whole));
            let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled);
            self.push(3, format!("{bar} {part}/{whole} {words}"), rule.link.as_ref());
        }
        self.push(3, &rule.remarks, rule.link.as_ref());
    }

    fn search(&mut self, search: &ShownSearch) {
        self.heading("## Search trace".into());
        search.notes.iter().for_each(|note| self.push(1, note, None));
        for step in search.paths.iter().flat_map(|path| &path.steps) {
            let (rule, counts) = (&step.rule, step.counts);
            self.push(1, format!("{rule} covers {} positive, {} negative", counts.positives, counts.negatives), None);
            for candidate in &step.candidates {
                let (mark, counts) = (if candidate.is_chosen { "→" } else { " " }, brief(candidate.counts));
                self.push(2, format!("{mark} {:9.3} bits  {counts:14}  {}", candidate.gain, candidate.goals), None);
            }
        }
    }
}
