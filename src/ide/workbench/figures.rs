//! Coverage in words, the same wherever it is shown.

use crate::data::Label;
use crate::evaluate::{Confusion, Evaluation};
use crate::ide::Tally;
use crate::learn::Counts;

/// The labels of the positives and of the negatives.
pub(super) type Split = [Label; 2];
pub(super) const TRAINING: Split = [Label::Pos, Label::Neg];
pub(super) const HELD_OUT: Split = [Label::TestPos, Label::TestNeg];

const UNDEFINED: &str = "undefined";

pub(super) fn has_examples(tally: &Tally, split: Split) -> bool {
    split.iter().any(|&label| !tally.rows(label).is_empty())
}

/// For example `2/3 positive`.
pub(super) fn share(tally: &Tally, label: Label, covered: usize) -> String {
    format!("{covered}/{} {}", tally.rows(label).len(), if label.is_positive() { "positive" } else { "negative" })
}

pub(super) fn shares(tally: &Tally, split: Split, rule: Option<usize>) -> [String; 2] {
    split.map(|label| share(tally, label, tally.covered(label, rule).count()))
}

/// Of the training examples.
pub(super) fn counted(tally: &Tally, counts: Counts) -> String {
    format!("{}, {}", share(tally, Label::Pos, counts.positives), share(tally, Label::Neg, counts.negatives))
}

/// Short enough to stand between two goals.
pub fn brief(counts: Counts) -> String {
    format!("{}+ {}−", counts.positives, counts.negatives)
}

pub(super) fn confusion(tally: &Tally, [positives, negatives]: Split, rule: Option<usize>) -> Confusion {
    Confusion::new(tally.covered(positives, rule), tally.covered(negatives, rule))
}

/// Only a whole rounds to 100%, and only nothing to 0%.
pub fn percent(fraction: Option<f64>) -> String {
    let Some(fraction) = fraction else { return UNDEFINED.into() };
    let tenths = (fraction * 1000.0).round();
    let tenths = if 0.0 < fraction && fraction < 1.0 { tenths.clamp(1.0, 999.0) } else { tenths };
    format!("{}%", tenths / 10.0)
}

pub(super) fn scores(evaluation: &Evaluation) -> String {
    let matrix = evaluation.theory;
    let mcc = matrix.mcc().map_or(UNDEFINED.into(), |mcc| format!("{mcc:.2}"));
    let unknown = if matrix.unknown > 0 { format!(", {} unknown", matrix.unknown) } else { String::new() };
    let positives = format!("{}/{} positive", matrix.true_positives, matrix.positives());
    let negatives = format!("{}/{} negative", matrix.false_positives, matrix.negatives());
    format!("{positives}, {negatives}{unknown}, accuracy {}, MCC {mcc}.", percent(evaluation.accuracy()))
}
