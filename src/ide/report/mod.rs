//! The report on a theory: its scores, its rules, each example with its reason, and the learner's search.
//!
//! It is gathered once as plain text and figures, and then written as a page or as lines.

mod examples;
mod html;
mod scores;
mod search;
mod stopped;
mod text;

use std::time::Duration;

use itertools::Itertools;

use super::workbench::{NOT_COUNTED, percent};
use crate::data::Pred;
use crate::evaluate::{self, Evaluation, rule_precision};
use crate::learn::{Counts, Figures, Note};
use crate::problem::{Place, Problem};
use crate::prove::{Interrupt, Interruption, Program};
use crate::syntax::plural;
use examples::Example;
use scores::{CoverageBar, ScorePanel};
use search::ShownSearch;

pub struct ReportPage {
    /// The problem's file name.
    title: String,
    /// What is wrong with the problem as a whole.
    pub warning: Option<String>,
    sections: Vec<Section>,
}

/// What a report is about.
pub struct Subject<'a> {
    pub program: &'a Program,
    /// The program to score on held-out examples. It may have other data.
    pub held_out: &'a Program,
    pub targets: &'a [Pred],
    /// The targets whose rules were learned just now, by a run that the time limit stopped.
    pub timed_out: &'a [Pred],
    /// Without a location, a place is only named.
    pub locate: &'a (dyn Fn(Place) -> Option<Location> + Sync),
}

/// A place as the editor counts it, from zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub uri: String,
    pub line: u32,
    pub character: u32,
}

struct Link {
    /// Such as `family.foil:12`.
    name: String,
    location: Option<Location>,
}

/// One target.
struct Section {
    target: Pred,
    notes: Vec<String>,
    /// Training, and then held-out if there are such examples.
    scores: Vec<ScorePanel>,
    rules: Vec<RuleRow>,
    examples: Vec<Example>,
    /// How many there are, listed or not.
    example_count: usize,
    search: ShownSearch,
}

struct RuleRow {
    text: String,
    /// `None` for a rule that was learned just now, and is in no file.
    link: Option<Link>,
    bars: Vec<CoverageBar>,
    /// Who wrote it, its precision, and what only it covers.
    remarks: String,
}

impl ReportPage {
    pub fn new(subject: &Subject, interrupt: &Interrupt) -> Result<ReportPage, Interruption> {
        ReportPage::tracing_for(search::THOROUGH, subject, interrupt)
    }

    /// For a report that is made again after each edit, and so cannot wait long for its search trace.
    pub fn quick(subject: &Subject, interrupt: &Interrupt) -> Result<ReportPage, Interruption> {
        ReportPage::tracing_for(search::QUICK, subject, interrupt)
    }

    fn tracing_for(limit: Duration, subject: &Subject, interrupt: &Interrupt) -> Result<ReportPage, Interruption> {
        let searches = search::of_targets(subject.program, subject.targets, limit, interrupt);
        let counting = interrupt.for_counting(subject.program.problem().settings.time_limit);
        let mut sections = Vec::new();
        for (&target, search) in subject.targets.iter().zip(searches) {
            sections.push(Section::new(subject, target, search, &counting));
        }
        interrupt.check()?;
        Ok(ReportPage { title: subject.program.problem().sources[0].name(), warning: None, sections })
    }
}

impl Subject<'_> {
    fn link(&self, problem: &Problem, place: Place) -> Link {
        Link { name: problem.describe(place), location: (self.locate)(place) }
    }
}

impl Section {
    fn new(subject: &Subject, target: Pred, search: ShownSearch, interrupt: &Interrupt) -> Section {
        let evaluations = evaluations(subject, target, interrupt).unwrap_or_default();
        let figures = evaluations.iter().map(|evaluation| &evaluation.figures).collect_vec();
        let mut examples = Vec::new();
        for figures in &figures {
            examples.extend(examples::list(subject, figures, interrupt));
        }
        examples.sort_by_key(|example| example.outcome);
        let mut all_notes = Vec::from_iter(stopped::note(subject, target));
        all_notes.extend(notes(subject.program.problem(), target, &figures));
        Section {
            target,
            notes: all_notes,
            scores: evaluations.iter().map(ScorePanel::new).collect(),
            rules: rule_rows(subject, target, &figures),
            examples,
            example_count: figures.iter().map(|on| on.examples.positives.len() + on.examples.negatives.len()).sum(),
            search,
        }
    }

    /// Says so if the table does not hold every example.
    fn omission(&self) -> Option<String> {
        let (listed, total) = (self.examples.len(), self.example_count);
        if listed == total {
            return None;
        }
        Some(format!(
            "This list is cut: it holds {listed} of {total} examples, the first {} with each label and result. \
             A search finds only those. The scores count them all.",
            examples::MAX_ALIKE
        ))
    }
}

/// On the training examples, and then on any that are held out.
fn evaluations(subject: &Subject, target: Pred, interrupt: &Interrupt) -> Result<Vec<Evaluation>, Interruption> {
    let mut evaluations = vec![evaluate::on_training(subject.program, target, interrupt)?];
    evaluations.extend(evaluate::on_held_out(subject.program, subject.held_out, target, interrupt)?);
    Ok(evaluations)
}

/// `figures` is empty if the rules were not counted.
fn rule_rows(subject: &Subject, target: Pred, figures: &[&Figures]) -> Vec<RuleRow> {
    let problem = subject.program.problem();
    let worths = figures.first().map(|training| worths(subject.program, training));
    let mut rows = Vec::new();
    for (at, rule) in problem.rules(target).iter().enumerate() {
        let author = if rule.learned { "learned" } else { "hand-written" };
        rows.push(RuleRow {
            text: rule.text(),
            link: (rule.place != Place::default()).then(|| subject.link(problem, rule.place)),
            bars: figures.iter().flat_map(|on| CoverageBar::of_rule(on, at)).collect(),
            remarks: format!("{author}, {}", worths.as_ref().map_or("not counted", |worths| &worths[at])),
        });
    }
    rows
}

/// What each rule is worth, in words.
fn worths(program: &Program, training: &Figures) -> Vec<String> {
    let is_recursive = program.is_recursive(training.target);
    let worth = |(rule, own): (usize, usize)| {
        let precision = percent(rule_precision(training, rule));
        if is_recursive && training.counts(Some(rule)) == Counts::default() {
            "the first step of no example's proof, though a recursive call may need it".into()
        } else if training.examples.has_classes() {
            format!("precision {precision}")
        } else {
            format!("precision {precision}, the only rule for {}", plural(own, "positive"))
        }
    };
    training.right.own_counts().into_iter().enumerate().map(worth).collect()
}

/// What a reader needs to know before trusting the figures.
fn notes(problem: &Problem, target: Pred, figures: &[&Figures]) -> Vec<String> {
    let Some(training) = figures.first() else { return vec![format!("{target} was {NOT_COUNTED}.")] };
    let mut notes = Vec::new();
    if problem.rules(target).is_empty() {
        notes.push(format!("{target} has no rules yet, so nothing is covered."));
    }
    notes.extend(Note::on_examples(&training.examples).map(|note| note.to_string()));
    if training.examples.has_classes() {
        notes.push("The first answer decides each row's class. The theory's precision, recall and F1 are means over the classes.".into());
    }
    for on in figures {
        if let Some((example, why)) = on.first_unknown() {
            let count = on.unknown(None);
            notes.push(format!(
                "Unknown results count as not covered. There are {count}; the first is {example}, since {why}."
            ));
        }
    }
    notes
}

#[cfg(test)]
mod tests;
