//! The report's figures: tables for a theory, and bars for a rule.

use itertools::Itertools;

use crate::evaluate::{ClassMatrix, Confusion, Evaluation, Score};
use crate::ide::workbench::{decimal, percent};
use crate::learn::Figures;

/// A theory on one set of examples.
pub(super) struct ScorePanel {
    pub title: &'static str,
    /// `None` with too many classes to read one.
    pub matrix: Option<Matrix>,
    /// Each class's name, and then its cells under [`CLASS_HEADINGS`].
    pub classes: Vec<(String, Vec<String>)>,
    /// Each one's name and value.
    pub metrics: Vec<(&'static str, String)>,
}

pub(super) const CLASS_HEADINGS: [&str; 3] = ["rows", "precision", "recall"];

/// The right answers are on the diagonal.
pub(super) struct Matrix {
    pub headings: Vec<String>,
    pub rows: Vec<(String, Vec<usize>)>,
}

/// How many of some examples a rule covers.
pub(super) struct CoverageBar {
    pub part: usize,
    pub whole: usize,
    pub is_good: bool,
    /// Such as `held-out positive`.
    pub words: String,
}

impl ScorePanel {
    pub fn new(Evaluation { figures, score, .. }: &Evaluation) -> ScorePanel {
        let metrics = vec![
            ("Accuracy", percent(score.accuracy())),
            ("Precision", percent(score.precision())),
            ("Recall", percent(score.recall())),
            ("F1", decimal(score.f1())),
            ("MCC", decimal(score.mcc())),
        ];
        let matrix = match score {
            Score::Labelled(matrix) => Some(Matrix::of_labels(matrix)),
            Score::Classes(matrix) if matrix.is_small() => Some(Matrix::of_classes(matrix)),
            Score::Classes(_) => None,
        };
        let mut classes = Vec::new();
        for (class, own) in score.classes().map(ClassMatrix::each_class).unwrap_or_default() {
            let cells = vec![own.positives().to_string(), percent(own.precision()), percent(own.recall())];
            classes.push((class.to_string(), cells));
        }
        let title = if figures.examples.is_held_out { "Held-out" } else { "Training" };
        ScorePanel { title, matrix, classes, metrics }
    }
}

impl Matrix {
    fn of_labels(matrix: &Confusion) -> Matrix {
        let rows = vec![
            ("positive".into(), vec![matrix.true_positives, matrix.false_negatives]),
            ("negative".into(), vec![matrix.false_positives, matrix.true_negatives]),
        ];
        Matrix { headings: vec!["covered".into(), "not covered".into()], rows }
    }

    fn of_classes(matrix: &ClassMatrix) -> Matrix {
        let classes = matrix.classes();
        let mut headings = classes.iter().map(|class| format!("as {class}")).collect_vec();
        if classes.iter().any(|&class| matrix.count(class, None) > 0) {
            headings.push("no class".into());
        }
        let row = |&class| (format!("{class}"), matrix.row(class, &classes)[..headings.len()].to_vec());
        Matrix { rows: classes.iter().map(row).collect(), headings }
    }
}

impl CoverageBar {
    /// One for each side that has examples.
    pub fn of_rule(figures: &Figures, rule: usize) -> Vec<CoverageBar> {
        let prefix = if figures.examples.is_held_out { "held-out " } else { "" };
        let nouns = if figures.examples.has_classes() { ["right", "wrong"] } else { ["positive", "negative"] };
        let mut bars = Vec::new();
        for (side, (coverage, rows)) in figures.sides().into_iter().enumerate() {
            if !rows.is_empty() {
                let words = format!("{prefix}{}", nouns[side]);
                bars.push(CoverageBar {
                    part: coverage.rules[rule].count(),
                    whole: rows.len(),
                    is_good: side == 0,
                    words,
                });
            }
        }
        bars
    }
}
