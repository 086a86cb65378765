//! Hover on a rule, a learned block, an example or a predicate.

use itertools::Itertools;

use super::theory_rule::{rule_at, subject_at};
use super::{theory_hover, why};
use crate::data::{Label, Pred};
use crate::ide::Snapshot;
use crate::ide::markdown::{code, code_block};
use crate::ide::navigation::{Symbol, help, occurrence_at, summary};
use crate::syntax::{Item, RowKind, Span, plural};

/// The part that it is about, and Markdown.
pub fn hover(snapshot: &Snapshot, offset: u32) -> Option<(Span, String)> {
    let statement = snapshot.document().statement_at(offset)?;
    if let Item::Row(RowKind { pred, label: Some(label) }, row) = statement.item {
        return Some((statement.span, why::of_example(snapshot, pred, label, row)));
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
            Some((span, theory_hover::paragraphs(snapshot, target, rule).join("\n\n")))
        }
        (None, Some((span, pred))) => Some((span, of_predicate(snapshot, pred)?.join("\n\n"))),
        (None, None) => help(snapshot, offset),
    }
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
    let mut paragraphs = vec![format!("{}: {what}", code(pred))];
    if !modes.is_empty() {
        paragraphs.push(code_block(modes));
    }
    Some(paragraphs)
}
