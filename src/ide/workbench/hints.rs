//! The examples that are left after each literal of a rule.

use super::figures::{brief, counted};
use super::theory_rule::{RuleInFile, theory_rules};
use crate::ide::Snapshot;
use crate::prove::Interrupt;
use crate::syntax::Span;

#[derive(Debug)]
pub struct Hint {
    pub offset: u32,
    pub label: String,
    pub tooltip: String,
}

pub fn hints(snapshot: &Snapshot, range: Span) -> Vec<Hint> {
    let interrupt = &snapshot.within_time_limit().interrupt;
    let is_visible = |span: Span| span.start <= range.end && range.start <= span.end;
    let rules =
        theory_rules(snapshot).filter(|found| !found.rule.clause.body.is_empty() && is_visible(found.rule.place.span));
    rules
        .filter_map(|found| of_rule(snapshot, found, interrupt))
        .flatten()
        .filter(|hint| range.touches(hint.offset))
        .collect()
}

fn of_rule(
    snapshot: &Snapshot,
    RuleInFile { target, position, rule }: RuleInFile,
    interrupt: &Interrupt,
) -> Option<Vec<Hint>> {
    let tally = snapshot.tally(target)?;
    let left = tally.prefixes(position, interrupt)?;
    let (_, body) = rule.node.as_ref()?.head_and_body();
    let goals = body.into_iter().zip(left.get(1..)?).filter(|(goal, _)| !matches!(goal.as_named(), Some(("!", []))));
    let hints = goals.map(|(goal, &counts)| Hint {
        offset: goal.span.end,
        label: brief(counts),
        tooltip: format!("Left after this literal: {}", counted(&tally, counts)),
    });
    Some(hints.collect())
}
