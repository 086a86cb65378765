//! The figures of a rule or a whole theory, for a hover.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Listing;
use super::figures::{NOT_COUNTED, counted, decimal, percent};
use crate::data::{Goal, Pred, Relation};
use crate::evaluate::{ClassMatrix, Confusion, Score, rule_precision};
use crate::ide::markdown::{code, code_block, text};
use crate::ide::{Snapshot, Tally};
use crate::learn::Figures;
use crate::syntax::plural;

/// How many examples of each kind are shown, and how many rules and classes of a theory.
const EXAMPLES: usize = 4;
const RULES: usize = 20;
const CLASSES: usize = 20;

/// In Markdown, for one rule or for all.
pub(super) fn paragraphs(snapshot: &Snapshot, target: Pred, rule: Option<usize>) -> Vec<String> {
    let rule_count = snapshot.problem().rules(target).len();
    let subject = match rule {
        Some(rule) => format!("Rule {} of {rule_count} for {}", rule + 1, code(target)),
        None if rule_count == 0 => return vec![format!("{} has no rules.", code(target))],
        None => format!("The theory for {}", code(target)),
    };
    let Some(tally) = snapshot.tally(target) else { return vec![format!("{subject} was {NOT_COUNTED}.")] };
    let training = &tally.training;
    let mut paragraphs = vec![format!("{subject} {}s {}", training.examples.totals().verb(), summary(training, rule))];
    if let Some(held_out) = &tally.held_out {
        paragraphs.push(format!("Held out: {}", summary(held_out, rule)));
    }
    match training.examples.closed_world {
        Some(world) if world.sampled => {
            paragraphs.push(format!("The negatives are a sample of the closed world's {}.", world.total));
        }
        Some(_) => paragraphs.push("The negatives come from the closed world.".into()),
        None => {}
    }
    match rule {
        Some(_) if training.examples.has_classes() => {
            paragraphs.push("These are the rows for which this rule gives the first answer.".into());
        }
        Some(rule) => {
            let positives = plural(training.right.own_counts()[rule], "positive");
            let negatives = plural(training.wrong.own_counts()[rule], "negative");
            paragraphs.push(format!("Only this rule covers {positives} and {negatives}."));
        }
        None => {
            paragraphs.extend(Score::new(training).classes().map(each_class));
            paragraphs.push(each_rule(snapshot, &tally));
        }
    }
    paragraphs.push(examples(&tally, rule));
    paragraphs
}

fn summary(figures: &Figures, rule: Option<usize>) -> String {
    let [right, wrong] = figures.examples.totals().shares(figures.counts(rule));
    let measures = match (figures.examples.has_classes(), rule) {
        (false, _) => precision_and_recall(&Confusion::new(figures, rule)),
        (true, Some(rule)) => format!("precision {}", percent(rule_precision(figures, rule))),
        (true, None) => {
            let score = Score::new(figures);
            format!("accuracy {}, MCC {}", percent(score.accuracy()), decimal(score.mcc()))
        }
    };
    format!("**{right}** and **{wrong}**: {measures}.")
}

fn precision_and_recall(matrix: &Confusion) -> String {
    format!("precision {}, recall {}", percent(matrix.precision()), percent(matrix.recall()))
}

fn each_class(matrix: &ClassMatrix) -> String {
    let classes = matrix.each_class();
    let mut lines = Vec::new();
    for (class, own) in classes.iter().take(CLASSES) {
        lines.push(format!("- {}: {}", code(class), precision_and_recall(own)));
    }
    if classes.len() > CLASSES {
        lines.push(format!("- and {} more", classes.len() - CLASSES));
    }
    lines.join("\n")
}

fn each_rule(snapshot: &Snapshot, tally: &Tally) -> String {
    let rules = snapshot.problem().rules(tally.target);
    let mut lines = Vec::new();
    for (at, rule) in rules.iter().take(RULES).enumerate() {
        lines.push(format!("% {}", counted(tally, tally.training.counts(Some(at)))));
        lines.push(rule.text());
    }
    if rules.len() > RULES {
        lines.push(format!("% and {} more", rules.len() - RULES));
    }
    code_block(lines.join("\n"))
}

fn examples(tally: &Tally, rule: Option<usize>) -> String {
    let (figures, mut items) = (&tally.training, Vec::new());
    let mut add = |title: &str, rows: &Relation, set: &FixedBitSet| {
        let first = set.ones().take(EXAMPLES).map(|at| code(Goal::ground(tally.target.name, rows.row(at)))).join(", ");
        match set.count_ones(..) {
            0 => {}
            1..=EXAMPLES => items.push(format!("- {title}: {first}")),
            count => items.push(format!("- {title}: {first} and {} more", count - EXAMPLES)),
        }
    };
    let titles = if figures.examples.has_classes() {
        ["Right", "Given no class", "Given another class"]
    } else {
        ["Covered", "Missed", "Wrongly covered"]
    };
    for (listing, title) in Listing::ALL.into_iter().zip(titles) {
        add(title, listing.rows(tally).0, &listing.members(tally, rule));
    }
    for (coverage, rows) in figures.sides() {
        let covered = coverage.of(rule);
        if let Some((_, why)) = covered.stuck {
            add(&format!("Unknown, since {}", text(why)), rows, &covered.unknown);
        }
    }
    items.join("\n")
}
