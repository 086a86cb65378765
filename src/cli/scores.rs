//! A theory's figures on one set of examples, as text and as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::data::{Pred, Term};
use crate::evaluate::{ClassMatrix, Confusion, CrossValidation, Evaluation};
use crate::learn::Note;

pub struct Scores {
    /// `training`, `held-out` or `cross-validation`.
    name: &'static str,
    theory: Confusion,
    /// `rule` or `fold`.
    part: &'static str,
    /// Each one's rules and figures.
    parts: Vec<(Vec<String>, Confusion)>,
    classes: Option<ClassMatrix>,
    notes: Vec<String>,
}

type Figure = fn(&Confusion) -> Option<f64>;

const FIGURES: [(&str, Figure); 5] = [
    ("accuracy", Confusion::accuracy),
    ("precision", Confusion::precision),
    ("recall", Confusion::recall),
    ("F1", Confusion::f1),
    ("MCC", Confusion::mcc),
];

impl Scores {
    pub fn of(name: &'static str, evaluation: &Evaluation) -> Scores {
        let closed_world = evaluation.examples.closed_world.map(|world| {
            if !evaluation.examples.class_places.is_empty() {
                return Note::OtherClasses.to_string();
            }
            let sample = if world.sampled { format!("a sample of the {}", world.total) } else { "those".into() };
            format!("The negatives are {sample} of the closed world.")
        });
        let unknown = evaluation.first_unknown().map(|(example, why)| {
            format!("{} unknown, counted as not covered. The first is {example}: {why}.", evaluation.theory.unknown)
        });
        Scores {
            name,
            theory: evaluation.theory,
            part: "rule",
            parts: evaluation.rules.iter().map(|(clause, confusion)| (vec![clause.to_string()], *confusion)).collect(),
            classes: evaluation.classes.clone(),
            notes: closed_world.into_iter().chain(unknown).collect(),
        }
    }

    pub fn of_folds(validation: &CrossValidation) -> Scores {
        let spreads = [
            ("accuracy", validation.spread(Evaluation::accuracy)),
            ("MCC", validation.spread(|fold| fold.theory.mcc())),
        ];
        let spreads = spreads.into_iter().filter_map(|(name, spread)| {
            spread
                .map(|(mean, deviation)| format!("Mean {name} {mean:.3}, with a standard deviation of {deviation:.3}."))
        });
        let folds = || validation.folds.iter();
        let stops =
            folds().enumerate().filter_map(|(at, fold)| Some(format!("Fold {} was {}.", at + 1, fold.theory.stopped?)));
        let parts = folds().map(|fold| {
            (fold.theory.rules.iter().map(|rule| rule.clause.to_string()).collect(), fold.evaluation.theory)
        });
        Scores {
            name: "cross-validation",
            theory: validation.confusion(),
            part: "fold",
            parts: parts.collect(),
            classes: validation.classes(),
            notes: spreads.chain(stops).collect(),
        }
    }

    pub fn to_text(&self, target: Pred) -> String {
        let (all, of_rules) = (&self.theory, self.part == "rule");
        let matrix = self.classes.as_ref().map(class_table).unwrap_or_else(|| {
            table(vec![
                row("", ["covered", "not covered"]),
                row("positive", [all.true_positives, all.false_negatives]),
                row("negative", [all.false_positives, all.true_negatives]),
            ])
        });
        let figures = |label: &str, counts: &Confusion| {
            let shares = [(counts.true_positives, counts.positives()), (counts.false_positives, counts.negatives())];
            let shares = shares.into_iter().map(|(covered, total)| format!("{covered}/{total}"));
            row(label, shares.chain(FIGURES.map(|(_, figure)| decimal(figure(counts)))))
        };
        let mut rows = vec![row("", ["positive", "negative"].into_iter().chain(FIGURES.map(|(name, _)| name)))];
        rows.push(figures(if of_rules { "theory" } else { "all" }, all));
        rows.extend(
            self.parts.iter().zip(1..).map(|((_, counts), number)| figures(&format!("{} {number}", self.part), counts)),
        );
        let rules = self
            .parts
            .iter()
            .zip(1..)
            .filter(|_| of_rules)
            .map(|((rules, _), number)| format!("  rule {number}: {}\n", rules.concat()));
        let notes = self.notes.iter().map(|note| format!("  {note}\n"));
        let sections = [format!("{target}: {}\n", self.name), matrix, table(rows), rules.collect(), notes.collect()];
        sections.iter().filter(|section| !section.is_empty()).join("\n")
    }

    pub fn to_json(&self) -> Value {
        let parts = self.parts.iter().map(|(rules, counts)| {
            let mut object = counts_json(counts);
            object["clauses"] = rules.clone().into();
            object
        });
        let classes = self.classes.as_ref().map(|matrix| {
            let counts = matrix.classes().into_iter().map(|actual| class_counts(matrix, actual)).collect_vec();
            json!({ "names": matrix.classes().iter().map(Term::to_string).collect_vec(), "matrix": counts, "accuracy": matrix.accuracy() })
        });
        json!({
            "name": self.name,
            "theory": counts_json(&self.theory),
            format!("{}s", self.part): parts.collect_vec(),
            "classes": classes,
            "notes": self.notes,
        })
    }
}

fn counts_json(counts: &Confusion) -> Value {
    let mut object = json!({
        "true_positives": counts.true_positives,
        "false_negatives": counts.false_negatives,
        "false_positives": counts.false_positives,
        "true_negatives": counts.true_negatives,
        "unknown": counts.unknown,
    });
    FIGURES.iter().for_each(|(name, figure)| object[name.to_lowercase()] = figure(counts).into());
    object
}

/// How often `actual` is taken for each class, and last for none.
fn class_counts(matrix: &ClassMatrix, actual: Term) -> Vec<usize> {
    matrix.classes().into_iter().map(Some).chain([None]).map(|predicted| matrix.count(actual, predicted)).collect()
}

fn class_table(matrix: &ClassMatrix) -> String {
    let header = row("true \\ predicted", matrix.classes().iter().map(Term::to_string).chain(["(none)".into()]));
    let rows = matrix.classes().into_iter().map(|actual| row(&actual.to_string(), class_counts(matrix, actual)));
    format!(
        "{}\n  Accuracy over the classes: {}\n",
        table([header].into_iter().chain(rows).collect()),
        decimal(matrix.accuracy())
    )
}

fn decimal(figure: Option<f64>) -> String {
    figure.map_or("-".into(), |figure| format!("{figure:.3}"))
}

fn row(label: &str, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [label.into()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

/// The first column is aligned left, and the others right.
fn table(rows: Vec<Vec<String>>) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = (0..rows[0].len()).map(width).collect_vec();
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        (0, width) => format!("  {text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).join("") + "\n").collect()
}
