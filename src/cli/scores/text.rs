//! Scores as tables of text.

use itertools::Itertools;

use super::{FIGURES, LineSubject, ScoreLine, Scores};
use crate::data::Pred;
use crate::evaluate::{ClassMatrix, Score};
use crate::learn::Totals;

impl Scores {
    pub fn to_text(&self, target: Pred) -> String {
        let mut sections = vec![format!("{target}: {}\n", self.name)];
        if let Some(score) = &self.score {
            sections.extend(matrices(score));
            sections.push(self.lines(score));
        }
        if self.part == LineSubject::Rule {
            let numbered = (1..).zip(&self.parts);
            sections
                .push(numbered.map(|(number, (rules, _))| format!("  rule {number}: {}\n", rules.concat())).join(""));
        }
        sections.push(self.notes.iter().map(|note| format!("  {note}\n")).join(""));
        sections.iter().filter(|section| !section.is_empty()).join("\n")
    }

    fn lines(&self, score: &Score) -> String {
        let headings = if score.classes().is_some() { ["right", "wrong"] } else { ["positive", "negative"] };
        let whole = if self.part == LineSubject::Rule { "theory" } else { "all" };
        let mut rows = vec![row("", headings.into_iter().chain(FIGURES)), line(whole, &ScoreLine::of(score))];
        for (number, (_, own)) in (1..).zip(&self.parts) {
            rows.extend(own.map(|own| line(&format!("{} {number}", self.part.name()), &own)));
        }
        table(&rows)
    }
}

fn line(label: &str, line: &ScoreLine) -> Vec<String> {
    let right = format!("{}/{}", line.counts.positives, line.totals.counts().positives);
    let wrong = match line.totals {
        Totals::Labelled { negatives, .. } => format!("{}/{negatives}", line.counts.negatives),
        Totals::Rows(_) => line.counts.negatives.to_string(),
    };
    row(label, [right, wrong].into_iter().chain(line.figures.map(decimal)))
}

fn matrices(score: &Score) -> Vec<String> {
    match score {
        Score::Labelled(all) => vec![table(&[
            row("", ["covered", "not covered"]),
            row("positive", [all.true_positives, all.false_negatives]),
            row("negative", [all.false_positives, all.true_negatives]),
        ])],
        Score::Classes(matrix) if matrix.is_small() => vec![class_matrix(matrix), each_class(matrix)],
        Score::Classes(matrix) => vec![each_class(matrix)],
    }
}

fn class_matrix(matrix: &ClassMatrix) -> String {
    let classes = matrix.classes();
    let mut rows = vec![row("true \\ predicted", classes.iter().map(ToString::to_string).chain(["(none)".into()]))];
    for &actual in &classes {
        rows.push(row(&actual.to_string(), matrix.row(actual, &classes)));
    }
    table(&rows)
}

fn each_class(matrix: &ClassMatrix) -> String {
    let mut rows = vec![row("class", ["rows", "precision", "recall"])];
    for (class, own) in matrix.each_class() {
        rows.push(row(
            &class.to_string(),
            [own.positives().to_string(), decimal(own.precision()), decimal(own.recall())],
        ));
    }
    table(&rows)
}

fn decimal(figure: Option<f64>) -> String {
    figure.map_or("-".into(), |figure| format!("{figure:.3}"))
}

fn row(label: &str, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [label.into()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

/// The first column is aligned left, and the others right.
fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = (0..rows[0].len()).map(width).collect_vec();
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        (0, width) => format!("  {text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).join("") + "\n").collect()
}
