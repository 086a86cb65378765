//! The report's examples, each with its proof or the place where the closest rule fails.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Link, Subject};
use crate::data::{Goal, Label, Pred, Relation, Term};
use crate::ide::workbench::{failure_steps, proof_text};
use crate::learn::Figures;
use crate::problem::{ClassPlaces, Row};
use crate::prove::{Coverage, Interrupt, Program};
use crate::syntax::RowKind;

/// At most this many examples are listed for each label and outcome.
pub(super) const MAX_ALIKE: usize = 1000;

/// In the order of listing: what needs attention comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ExampleResult {
    WronglyCovered,
    WrongClass,
    Missed,
    Unknown,
    Covered,
    Rejected,
}

impl ExampleResult {
    pub fn name(self) -> &'static str {
        ["wrongly covered", "wrong class", "missed", "unknown", "covered", "rejected"][self as usize]
    }
}

pub(super) struct Example {
    pub atom: String,
    pub label: Label,
    pub outcome: ExampleResult,
    /// The numbers of the rules that cover it, from 1.
    pub rules: Vec<usize>,
    pub reason: String,
    /// `None` for one that none of the problem's files lists.
    pub link: Option<Link>,
}

/// The examples with one label.
struct Side<'a> {
    figures: &'a Figures,
    label: Label,
    rows: &'a Relation,
    coverage: &'a Coverage,
}

pub(super) fn list(subject: &Subject, figures: &Figures, interrupt: &Interrupt) -> Vec<Example> {
    let (examples, pred) = (&figures.examples, figures.target);
    let program = if examples.is_held_out { subject.held_out } else { subject.program };
    let [positive, negative] = examples.labels();
    let mut listed = Vec::new();
    for side in [
        Side { figures, label: positive, rows: &examples.positives, coverage: &figures.right },
        Side { figures, label: negative, rows: &examples.negatives, coverage: &figures.negatives },
    ] {
        let mut written = program.problem().rows(RowKind { pred, label: Some(side.label) }, 0);
        let (mut chosen, mut counts) = (Vec::new(), [0; ExampleResult::Rejected as usize + 1]);
        for (at, row) in side.rows.rows().enumerate() {
            let place = written.next().filter(|&(_, own)| own == row).map(|(place, _)| place);
            let count = &mut counts[side.outcome(at) as usize];
            *count += 1;
            if *count <= MAX_ALIKE {
                chosen.push((at, place));
            }
        }
        listed.par_extend(chosen.into_par_iter().map(|(at, place)| Example {
            atom: Goal::ground(pred.name, side.rows.row(at)).to_string(),
            label: side.label,
            outcome: side.outcome(at),
            rules: side.rules(at).into_iter().map(|rule| rule + 1).collect(),
            reason: reason(program, pred, &side.explained(at), side.outcome(at), interrupt),
            link: place.map(|place| subject.link(program.problem(), place)),
        }));
    }
    listed
}

impl Side<'_> {
    /// For a row that gets a class, that class and its rule.
    fn decision(&self, at: usize) -> Option<(Term, usize)> {
        let decisions = self.figures.decisions.as_ref().filter(|_| self.label.is_positive())?;
        decisions.classes[at].zip(decisions.rule(at))
    }

    fn outcome(&self, at: usize) -> ExampleResult {
        match (self.coverage.theory.proved[at], self.label.is_positive()) {
            _ if self.coverage.theory.unknown[at] => ExampleResult::Unknown,
            (true, true) => ExampleResult::Covered,
            (true, false) => ExampleResult::WronglyCovered,
            (false, true) if self.decision(at).is_some() => ExampleResult::WrongClass,
            (false, true) => ExampleResult::Missed,
            (false, false) => ExampleResult::Rejected,
        }
    }

    fn rules(&self, at: usize) -> Vec<usize> {
        match self.decision(at) {
            Some((_, rule)) => vec![rule],
            None => self.coverage.rules.iter().positions(|rule| rule.proves(at)).collect(),
        }
    }

    /// The example, with the class that it gets in place of its own.
    fn explained(&self, at: usize) -> Row {
        let row = self.rows.row(at);
        match self.decision(at) {
            Some((class, _)) => self.figures.examples.class_places.with_class(row, class),
            None => Row::from_slice(row),
        }
    }
}

fn reason(program: &Program, pred: Pred, row: &[Term], outcome: ExampleResult, interrupt: &Interrupt) -> String {
    let found = match outcome {
        _ if interrupt.check().is_err() => String::new(),
        ExampleResult::Unknown => "Its proof could not be finished.".into(),
        ExampleResult::Covered | ExampleResult::WronglyCovered | ExampleResult::WrongClass => {
            program.proof(pred, row, interrupt).ok().flatten().map(|proof| proof_text(&proof)).unwrap_or_default()
        }
        ExampleResult::Missed | ExampleResult::Rejected => match program.why_not(pred, row, interrupt) {
            Some(first) => failure_steps(program.problem(), pred, &first).map(|(.., steps)| steps).join("\n"),
            None => "No rule's head matches it.".into(),
        },
    };
    // An interrupted search for the reason finds a false one.
    if interrupt.check().is_ok() { found } else { "The time limit left no time to find the reason.".into() }
}
