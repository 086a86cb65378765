//! Coverage in words, the same wherever it is shown.

use crate::evaluate::Score;
use crate::ide::Tally;
use crate::learn::Counts;

const UNDEFINED: &str = "undefined";
pub const NOT_COUNTED: &str = "not counted within the time limit";

/// Of the training examples.
pub(super) fn counted(tally: &Tally, counts: Counts) -> String {
    tally.training.examples.totals().describe(counts)
}

/// The same with its verb, such as `covers 2/2 positive, 0/3 negative`.
pub(super) fn covers(tally: &Tally, counts: Counts) -> String {
    format!("{}s {}", tally.training.examples.totals().verb(), counted(tally, counts))
}

/// Short enough to stand between two goals.
pub fn brief(counts: Counts) -> String {
    format!("{}+ {}−", counts.positives, counts.negatives)
}

/// Only a whole rounds to 100%, and only nothing to 0%.
pub fn percent(fraction: Option<f64>) -> String {
    let Some(fraction) = fraction else { return UNDEFINED.into() };
    let tenths = (fraction * 1000.0).round();
    let tenths = if 0.0 < fraction && fraction < 1.0 { tenths.clamp(1.0, 999.0) } else { tenths };
    format!("{}%", tenths / 10.0)
}

pub fn decimal(figure: Option<f64>) -> String {
    figure.map_or(UNDEFINED.into(), |figure| format!("{figure:.2}"))
}

pub(super) fn scores(score: &Score) -> String {
    let unknown = if score.unknown() > 0 { format!(", {} unknown", score.unknown()) } else { String::new() };
    let shares = score.totals().describe(score.counts());
    format!("{shares}{unknown}, accuracy {}, MCC {}.", percent(score.accuracy()), decimal(score.mcc()))
}
