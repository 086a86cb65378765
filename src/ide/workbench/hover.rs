//! Hover on a rule, a learned block, an example or a predicate.

use std::sync::Arc;

use itertools::Itertools;

use super::figures::{HELD_OUT, Split, TRAINING, confusion, has_examples, percent, shares};
use super::theory_rule::{rule_at, subject_at};
use super::{Listing, why};
use crate::data::{Label, Pred};
use crate::ide::markdown::{code, code_block, text};
use crate::ide::navigation::{Symbol, help, occurrence_at, summary};
use crate::ide::{Snapshot, Tally};
use crate::problem::Rule;
use crate::syntax::{Item, RowKind, Span, plural};

/// How many examples of each kind are shown, and how many rules of a theory.
const EXAMPLES: usize = 4;
const RULES: usize = 20;

/// The part that it is about, and Markdown.
pub fn hover(snapshot: &Snapshot, offset: u32) -> Option<(Span, String)> {
    let statement = snapshot.document().statement_at(offset)?;
    if let Item::Row(RowKind { pred, label: Some(label) }, row) = statement.item {
        return Some((statement.span, why::of_example(snapshot, pred, label, row)?));
    }
    let predicate = occurrence_at(snapshot, offset).and_then(|found| match found.symbol {
        Symbol::Predicate(pred) => Some((found.span, pred)),
        _ => None,
    });
    let head = rule_at(snapshot, offset).map(|found| found.rule.goal_place(None).span);
    let is_on_call = predicate.is_some() && head.is_some_and(|head| !head.touches(offset));
    match (subject_at(snapshot, offset).filter(|_| !is_on_call), predicate) {
        (Some((target, rule)), _) => {
            let span = head.filter(|head| head.touches(offset)).unwrap_or(statement.span);
            Some((span, of_theory(snapshot, &*snapshot.tally(target)?, rule).join("\n\n")))
        }
        (None, Some((span, pred))) => Some((span, of_predicate(snapshot, pred)?.join("\n\n"))),
        (None, None) => help(snapshot, offset),
    }
}

/// The paragraphs for one rule, or for all.
fn of_theory(snapshot: &Snapshot, tally: &Tally, rule: Option<usize>) -> Vec<String> {
    let (rules, target) = (snapshot.problem().rules(tally.target), code(tally.target));
    let subject = match rule {
        Some(rule) => format!("Rule {} of {} for {target} covers", rule + 1, rules.len()),
        None if rules.is_empty() => return vec![format!("{target} has no rules.")],
        None => format!("The theory for {target} covers"),
    };
    let mut paragraphs = vec![format!("{subject} {}", figures(tally, TRAINING, rule))];
    paragraphs.extend(has_examples(tally, HELD_OUT).then(|| format!("Held out: {}", figures(tally, HELD_OUT, rule))));
    paragraphs.extend(match tally.training.closed_world {
        _ if !tally.training.class_places.is_empty() => {
            Some("Each positive is a negative for every other class.".into())
        }
        Some(world) if world.sampled => {
            Some(format!("The negatives are a sample of the closed world's {}.", world.total))
        }
        world => world.map(|_| "The negatives come from the closed world.".into()),
    });
    match rule {
        Some(rule) => {
            let [positives, negatives] = TRAINING.map(|label| tally.coverage(label).only_by(rule).count_ones(..));
            let own = format!("{} and {}", plural(positives, "positive"), plural(negatives, "negative"));
            paragraphs.push(format!("Only this rule covers {own}."));
        }
        None => {
            let with_figures = |(at, rule): (usize, &Arc<Rule>)| {
                format!("% {}\n{}", shares(tally, TRAINING, Some(at)).join(", "), rule.text())
            };
            let more = (rules.len() > RULES).then(|| format!("% and {} more", rules.len() - RULES));
            paragraphs.push(code_block(rules.iter().take(RULES).enumerate().map(with_figures).chain(more).join("\n")));
        }
    }
    paragraphs.push(examples(tally, rule).join("\n"));
    paragraphs
}

fn figures(tally: &Tally, split: Split, rule: Option<usize>) -> String {
    let ([positive, negative], matrix) = (shares(tally, split, rule), confusion(tally, split, rule));
    format!(
        "**{positive}** and **{negative}**: precision {}, recall {}.",
        percent(matrix.precision()),
        percent(matrix.recall())
    )
}

fn examples(tally: &Tally, rule: Option<usize>) -> Vec<String> {
    let item = |title: &str, label, set: &fixedbitset::FixedBitSet| {
        let more = set.count_ones(..).saturating_sub(EXAMPLES);
        let first = tally.goals(label, set).take(EXAMPLES).map(code).join(", ");
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        (!first.is_empty()).then(|| format!("- {title}: {first}{more}"))
    };
    let titled = Listing::ALL.into_iter().zip(["Covered", "Missed", "Wrongly covered"]);
    let decided = titled.map(|(listing, title)| item(title, listing.label(), &listing.members(tally, rule)));
    let unknown = TRAINING.map(|label| {
        let covered = tally.covered(label, rule);
        item(&format!("Unknown, since {}", text(covered.stuck?.1)), label, &covered.unknown)
    });
    decided.chain(unknown).flatten().collect()
}

fn of_predicate(snapshot: &Snapshot, pred: Pred) -> Option<Vec<String>> {
    let problem = snapshot.problem();
    let what = match problem.predicates.get(&pred) {
        Some(predicate) if problem.targets.contains(&pred) => {
            let size = |label| predicate.table(Some(label)).len();
            let (positives, negatives) = (plural(size(Label::Pos), "positive"), plural(size(Label::Neg), "negative"));
            let held_out = size(Label::TestPos) + size(Label::TestNeg);
            let held_out = if held_out > 0 { format!(", {held_out} held out") } else { String::new() };
            format!("a target with {positives}, {negatives}{held_out} and {}", plural(predicate.rules.len(), "rule"))
        }
        _ if problem.defines(pred) => summary(problem, pred),
        _ if crate::prove::is_builtin(pred) => "built in".into(),
        _ => "not defined".into(),
    };
    let is_inferred = problem.head_modes.is_empty() || problem.body_modes.is_empty();
    let declared = problem.modes();
    let (heads, body) = match is_inferred && !problem.targets.is_empty() {
        true => snapshot.bias().map(|bias| (bias.heads.clone(), bias.body.clone()))?,
        false => declared.clone(),
    };
    let modes =
        [("modeh", heads, declared.0), ("modeb", body, declared.1)].into_iter().flat_map(|(kind, modes, declared)| {
            let note = if declared.is_empty() { "  % inferred" } else { "" };
            modes.into_iter().filter(|mode| mode.pred() == pred).map(move |mode| format!(":- {kind}({mode}).{note}"))
        });
    let modes = modes.unique().join("\n");
    Some(
        [format!("{}: {what}", code(pred))].into_iter().chain((!modes.is_empty()).then(|| code_block(modes))).collect(),
    )
}
