//! The report's examples, each with its proof or the place where the closest rule fails.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Link, Subject};
use crate::data::{Goal, Label, Pred, Term};
use crate::evaluate::Evaluation;
use crate::ide::workbench::{failure_steps, proof_text};
use crate::prove::{Interrupt, Interruption, Program};
use crate::syntax::RowKind;

/// At most this many examples are listed for each label and outcome.
pub(super) const MAX_ALIKE: usize = 1000;

/// In the order of listing: what needs attention comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    WronglyCovered,
    Missed,
    Unknown,
    Covered,
    Rejected,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        ["wrongly covered", "missed", "unknown", "covered", "rejected"][self as usize]
    }
}

pub(super) struct Example {
    pub atom: String,
    pub label: Label,
    pub outcome: Outcome,
    /// The numbers of the rules that cover it, from 1.
    pub rules: Vec<usize>,
    pub reason: String,
    /// `None` for one that none of the problem's files lists.
    pub link: Option<Link>,
}

pub(super) fn list(
    subject: &Subject,
    evaluation: &Evaluation,
    is_held_out: bool,
    interrupt: &Interrupt,
) -> Result<Vec<Example>, Interruption> {
    let (program, labels) = match is_held_out {
        true => (subject.held_out, [Label::TestPos, Label::TestNeg]),
        false => (subject.program, [Label::Pos, Label::Neg]),
    };
    let (pred, problem) = (evaluation.target, program.problem());
    let relations = [&evaluation.examples.positives, &evaluation.examples.negatives];
    let mut listed = Vec::new();
    for ((label, rows), coverage) in labels.into_iter().zip(relations).zip(&evaluation.coverage) {
        let outcome = |at: usize| match (coverage.theory.proved[at], label.is_positive()) {
            _ if coverage.theory.unknown[at] => Outcome::Unknown,
            (true, true) => Outcome::Covered,
            (true, false) => Outcome::WronglyCovered,
            (false, true) => Outcome::Missed,
            (false, false) => Outcome::Rejected,
        };
        let mut counts = [0; Outcome::Rejected as usize + 1];
        let written = problem.rows(RowKind { pred, label: Some(label) }, 0).map(Some).chain(std::iter::repeat(None));
        let chosen = (0..rows.len()).zip(written).filter(|&(at, _)| {
            counts[outcome(at) as usize] += 1;
            counts[outcome(at) as usize] <= MAX_ALIKE
        });
        listed.par_extend(chosen.collect_vec().into_par_iter().map(|(at, written)| Example {
            atom: Goal::ground(pred.name, rows.row(at)).to_string(),
            label,
            outcome: outcome(at),
            rules: coverage.rules.iter().positions(|rule| rule.proved[at]).map(|rule| rule + 1).collect(),
            reason: reason(program, pred, rows.row(at), outcome(at), interrupt),
            link: written.filter(|&(_, row)| row == rows.row(at)).map(|(place, _)| subject.link(problem, place)),
        }));
    }
    interrupt.check().map(|()| listed)
}

fn reason(program: &Program, pred: Pred, row: &[Term], outcome: Outcome, interrupt: &Interrupt) -> String {
    let found = match outcome {
        _ if interrupt.check().is_err() => None,
        Outcome::Unknown => Some("Its proof could not be finished.".into()),
        Outcome::Covered | Outcome::WronglyCovered => {
            program.proof(pred, row, interrupt).ok().flatten().map(|proof| proof_text(&proof))
        }
        Outcome::Missed | Outcome::Rejected => Some(match program.why_not(pred, row, interrupt) {
            Some(first) => failure_steps(program.problem(), pred, &first).map(|(.., steps)| steps).join("\n"),
            None => "No rule's head matches it.".into(),
        }),
    };
    found.unwrap_or_default()
}
