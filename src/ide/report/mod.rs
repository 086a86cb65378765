//! The report on a theory: its scores, its rules, each example with its reason, and the learner's search.
//!
//! It is gathered once as plain text and figures, and then written as a page or as lines.

mod examples;
mod html;
mod search;
mod stopped;
mod text;

use std::time::Duration;

use super::workbench::percent;
use crate::data::{Label, Pred};
use crate::evaluate::{self, ClassMatrix, Confusion, Evaluation};
use crate::learn::Note;
use crate::problem::{Place, Problem};
use crate::prove::{Interrupt, Interruption, Program};
use crate::syntax::plural;
use examples::Example;
use search::Search;

/// With more classes than this, the matrix is that of covered and uncovered examples.
const MAX_CLASSES: usize = 20;

pub struct Report {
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
    scores: Vec<Score>,
    rules: Vec<RuleRow>,
    examples: Vec<Example>,
    search: Search,
}

struct Score {
    title: &'static str,
    confusion: Confusion,
    classes: Option<ClassMatrix>,
    /// Each one's name and value.
    metrics: Vec<(&'static str, String)>,
}

struct RuleRow {
    text: String,
    /// `None` for a rule that was learned just now, and is in no file.
    link: Option<Link>,
    /// One for each score.
    confusions: Vec<Confusion>,
    /// Who wrote it, its precision, and what only it covers.
    remarks: String,
}

impl Report {
    pub fn new(subject: &Subject, interrupt: &Interrupt) -> Result<Report, Interruption> {
        Report::tracing_for(search::THOROUGH, subject, interrupt)
    }

    /// For a report that is made again after each edit, and so cannot wait long for its search trace.
    pub fn quick(subject: &Subject, interrupt: &Interrupt) -> Result<Report, Interruption> {
        Report::tracing_for(search::QUICK, subject, interrupt)
    }

    fn tracing_for(limit: Duration, subject: &Subject, interrupt: &Interrupt) -> Result<Report, Interruption> {
        let searches = search::of_targets(subject.program, subject.targets, limit, interrupt);
        let sections = subject.targets.iter().zip(searches);
        let sections = sections.map(|(&target, search)| Section::new(subject, target, search, interrupt));
        let title = subject.program.problem().sources[0].name();
        Ok(Report { title, warning: None, sections: sections.collect::<Result<_, _>>()? })
    }
}

impl Subject<'_> {
    fn link(&self, problem: &Problem, place: Place) -> Link {
        Link { name: problem.describe(place), location: (self.locate)(place) }
    }
}

impl Section {
    fn new(subject: &Subject, target: Pred, search: Search, interrupt: &Interrupt) -> Result<Section, Interruption> {
        let training = evaluate::on_training(subject.program, target, interrupt)?;
        let held_out = evaluate::on_held_out(subject.held_out, target, interrupt)?;
        let evaluations: Vec<_> = [&training].into_iter().chain(&held_out).collect();
        let problem = subject.program.problem();
        let rules = problem.rules(target).iter().enumerate().map(|(at, rule)| RuleRow {
            text: rule.text(),
            link: (rule.place != Place::default()).then(|| subject.link(problem, rule.place)),
            confusions: evaluations.iter().map(|evaluation| evaluation.rules[at].1).collect(),
            remarks: format!(
                "{}, {}",
                if rule.learned { "learned" } else { "hand-written" },
                worth(subject.program, &training, at)
            ),
        });
        let mut examples = examples::list(subject, &training, false, interrupt)?;
        if let Some(held_out) = &held_out {
            examples.extend(examples::list(subject, held_out, true, interrupt)?);
        }
        examples.sort_by_key(|example| example.outcome);
        let scores = ["Training", "Held-out"].into_iter().zip(&evaluations).map(|(title, on)| Score::new(title, on));
        Ok(Section {
            target,
            notes: stopped::note(subject, target).into_iter().chain(notes(problem, &evaluations)).collect(),
            scores: scores.collect(),
            rules: rules.collect(),
            examples,
            search,
        })
    }

    /// Says so if the table does not hold every example.
    fn omission(&self) -> Option<String> {
        let total: usize =
            self.scores.iter().map(|score| score.confusion.positives() + score.confusion.negatives()).sum();
        let listed = self.examples.len();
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

fn worth(program: &Program, training: &Evaluation, rule: usize) -> String {
    let confusion = training.rules[rule].1;
    if confusion.true_positives + confusion.false_positives == 0 && program.is_recursive(training.target) {
        return "the first step of no example's proof, though a recursive call may need it".into();
    }
    let own = training.coverage[0].only_by(rule).count_ones(..);
    format!("precision {}, the only rule for {}", percent(confusion.precision()), plural(own, "positive"))
}

/// What a reader needs to know before trusting the figures.
fn notes(problem: &Problem, evaluations: &[&Evaluation]) -> Vec<String> {
    let Evaluation { target, examples, rules, .. } = evaluations[0];
    let source = Note::on_examples(problem, *target, examples).map(|note| note.to_string());
    let unknown = evaluations.iter().filter_map(|evaluation| {
        let ((example, why), count) = (evaluation.first_unknown()?, evaluation.theory.unknown);
        Some(format!("Unknown results count as not covered. There are {count}; the first is {example}, since {why}."))
    });
    let no_rules = rules.is_empty().then(|| format!("{target} has no rules yet, so nothing is covered."));
    no_rules.into_iter().chain(source).chain(unknown).collect()
}

impl RuleRow {
    /// For each label that has examples, how many the rule covers, and of how many.
    fn shares(&self) -> impl Iterator<Item = (usize, usize, Label)> {
        let pairs = self
            .confusions
            .iter()
            .flat_map(|on| [(on.true_positives, on.positives()), (on.false_positives, on.negatives())]);
        pairs.zip(Label::ALL).map(|((part, whole), label)| (part, whole, label)).filter(|&(_, whole, _)| whole > 0)
    }
}

impl Score {
    fn new(title: &'static str, evaluation: &Evaluation) -> Score {
        let confusion = evaluation.theory;
        let decimal = |value: Option<f64>| value.map_or(percent(None), |value| format!("{value:.2}"));
        let metrics = vec![
            ("Accuracy", percent(evaluation.accuracy())),
            ("Precision", percent(confusion.precision())),
            ("Recall", percent(confusion.recall())),
            ("F1", decimal(confusion.f1())),
            ("MCC", decimal(confusion.mcc())),
        ];
        Score { title, confusion, classes: evaluation.classes.clone(), metrics }
    }

    /// The columns' headings, and each row's heading and counts. The right answers are on the diagonal.
    fn matrix(&self) -> (Vec<String>, Vec<(String, Vec<usize>)>) {
        let Some(matrix) = self.classes.as_ref().filter(|matrix| matrix.classes().len() <= MAX_CLASSES) else {
            let Confusion { true_positives, false_negatives, false_positives, true_negatives, .. } = self.confusion;
            let rows =
                [("positive", [true_positives, false_negatives]), ("negative", [false_positives, true_negatives])];
            return (
                vec!["covered".into(), "not covered".into()],
                rows.map(|(name, row)| (name.into(), row.into())).into(),
            );
        };
        let classes = matrix.classes();
        let has_none = classes.iter().any(|&class| matrix.count(class, None) > 0);
        let predicted: Vec<_> = classes.iter().copied().map(Some).chain(has_none.then_some(None)).collect();
        let row = |&class| (format!("{class}"), predicted.iter().map(|&as_| matrix.count(class, as_)).collect());
        let headings = predicted.iter().map(|class| class.map_or("no class".into(), |class| format!("as {class}")));
        (headings.collect(), classes.iter().map(row).collect())
    }
}

#[cfg(test)]
mod tests;
