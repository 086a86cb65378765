//! A theory's figures on one set of examples, as text and as JSON.

mod json;
mod text;

use crate::evaluate::{Confusion, CrossValidation, Evaluation, Score, rule_precision};
use crate::learn::{Counts, Figures, Totals};
use crate::prove::Interruption;

/// The names of a line's `figures`.
const FIGURES: [&str; 5] = ["accuracy", "precision", "recall", "F1", "MCC"];
const NOT_COUNTED: &str = "Not counted: the time limit was reached. `--time-limit` raises it.";

pub struct Scores {
    /// `training`, `held-out` or `cross-validation`.
    name: &'static str,
    /// `None` if not counted.
    score: Option<Score>,
    part: LineSubject,
    /// Each one's rules, and its figures if it was counted.
    parts: Vec<(Vec<String>, Option<ScoreLine>)>,
    notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum LineSubject {
    Rule,
    Fold,
}

/// The figures of a theory, a rule or a fold.
#[derive(Clone, Copy)]
struct ScoreLine {
    counts: Counts,
    totals: Totals,
    unknown: usize,
    figures: [Option<f64>; 5],
}

impl Scores {
    /// A count that the time limit stopped has no figures, and one that was cancelled fails.
    pub fn of(name: &'static str, evaluation: Result<Evaluation, Interruption>) -> Result<Scores, Interruption> {
        let Evaluation { clauses, figures, score } = match evaluation {
            Ok(evaluation) => evaluation,
            Err(Interruption::Cancelled) => return Err(Interruption::Cancelled),
            Err(Interruption::TimeLimit) => {
                let notes = vec![NOT_COUNTED.into()];
                return Ok(Scores { name, score: None, part: LineSubject::Rule, parts: Vec::new(), notes });
            }
        };
        let mut parts = Vec::new();
        for (rule, clause) in clauses.iter().enumerate() {
            parts.push((vec![clause.to_string()], Some(ScoreLine::of_rule(&figures, rule))));
        }
        Ok(Scores { name, score: Some(score), part: LineSubject::Rule, parts, notes: notes(&figures) })
    }

    pub fn of_folds(validation: &CrossValidation) -> Scores {
        let score = validation.score();
        let (mut parts, mut notes) = (Vec::new(), Vec::new());
        if score.is_none() {
            notes.push(NOT_COUNTED.into());
        }
        for (name, spread) in [("accuracy", validation.spread(Score::accuracy)), ("MCC", validation.spread(Score::mcc))]
        {
            if let Some((mean, deviation)) = spread {
                notes.push(format!("Mean {name} {mean:.3}, with a standard deviation of {deviation:.3}."));
            }
        }
        for (number, fold) in (1..).zip(&validation.folds) {
            let rules = fold.theory.rules.iter().map(|rule| rule.clause.to_string()).collect();
            parts.push((rules, fold.score.as_ref().map(ScoreLine::of)));
            if let Some(stop) = fold.theory.stopped {
                notes.push(format!("Fold {number} was {stop}."));
            }
        }
        Scores { name: "cross-validation", score, part: LineSubject::Fold, parts, notes }
    }
}

impl LineSubject {
    fn name(self) -> &'static str {
        match self {
            LineSubject::Rule => "rule",
            LineSubject::Fold => "fold",
        }
    }
}

impl ScoreLine {
    fn of(score: &Score) -> ScoreLine {
        let figures = [score.accuracy(), score.precision(), score.recall(), score.f1(), score.mcc()];
        ScoreLine { counts: score.counts(), totals: score.totals(), unknown: score.unknown(), figures }
    }

    /// A rule of a theory with classes has a precision only, since other rules decide the other rows.
    fn of_rule(figures: &Figures, rule: usize) -> ScoreLine {
        if !figures.examples.has_classes() {
            return ScoreLine::of(&Score::Labelled(Confusion::new(figures, Some(rule))));
        }
        ScoreLine {
            counts: figures.counts(Some(rule)),
            totals: figures.examples.totals(),
            unknown: figures.unknown(Some(rule)),
            figures: [None, rule_precision(figures, rule), None, None, None],
        }
    }
}

fn notes(figures: &Figures) -> Vec<String> {
    let (examples, mut notes) = (&figures.examples, Vec::new());
    match examples.closed_world {
        Some(world) if world.sampled => {
            notes.push(format!("The negatives are a sample of the {} of the closed world.", world.total));
        }
        Some(_) => notes.push("The negatives are those of the closed world.".into()),
        None => {}
    }
    if examples.has_classes() && !examples.negatives.is_empty() {
        let (covered, listed) = (figures.negatives.theory.count(), examples.negatives.len());
        notes
            .push(format!("The figures are of the rows. Of the listed negatives, the rules cover {covered}/{listed}."));
    }
    if let Some((example, why)) = figures.first_unknown() {
        let count = figures.unknown(None);
        notes.push(format!("{count} unknown, counted as not covered. The first is {example}: {why}."));
    }
    notes
}
