//! Scores as JSON. What is undefined, or was not counted, is `null`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{FIGURES, ScoreLine, Scores};
use crate::evaluate::{ClassMatrix, Score};
use crate::learn::Totals;

/// The matrix grows with the square of the classes, so with more than this it is left out.
const MAX_CLASSES: usize = 1000;

impl Scores {
    pub fn to_json(&self) -> Value {
        let parts = self.parts.iter().map(|(rules, own)| {
            let mut object = line(*own);
            object["clauses"] = rules.clone().into();
            object
        });
        json!({
            "name": self.name,
            "theory": line(self.score.as_ref().map(ScoreLine::of)),
            format!("{}s", self.part.name()): parts.collect_vec(),
            "classes": self.score.as_ref().and_then(Score::classes).map(classes),
            "notes": self.notes,
        })
    }
}

fn line(line: Option<ScoreLine>) -> Value {
    let true_negatives = |line: ScoreLine| match line.totals {
        Totals::Labelled { negatives, .. } => Some(negatives - line.counts.negatives),
        Totals::Rows(_) => None,
    };
    let mut object = json!({
        "true_positives": line.map(|line| line.counts.positives),
        "false_negatives": line.map(|line| line.totals.counts().positives - line.counts.positives),
        "false_positives": line.map(|line| line.counts.negatives),
        "true_negatives": line.and_then(true_negatives),
        "unknown": line.map(|line| line.unknown),
    });
    for (at, name) in FIGURES.iter().enumerate() {
        object[name.to_lowercase()] = line.and_then(|line| line.figures[at]).into();
    }
    object
}

fn classes(matrix: &ClassMatrix) -> Value {
    let (names, each): (Vec<_>, Vec<_>) = matrix.each_class().into_iter().unzip();
    let mut cells = None;
    if names.len() <= MAX_CLASSES {
        cells = Some(names.iter().map(|&actual| matrix.row(actual, &names)).collect_vec());
    }
    json!({
        "names": names.iter().map(ToString::to_string).collect_vec(),
        "matrix": cells,
        "accuracy": matrix.accuracy(),
        "precision": each.iter().map(|own| own.precision()).collect_vec(),
        "recall": each.iter().map(|own| own.recall()).collect_vec(),
    })
}
