//! The theory's rules as they stand in a document.

use crate::data::{Goal, Pred};
use crate::ide::Snapshot;
use crate::problem::{Block, Rule};
use crate::syntax::with_names;

#[derive(Clone, Copy)]
pub(super) struct RuleInFile<'a> {
    pub target: Pred,
    /// Among the target's rules.
    pub position: usize,
    pub rule: &'a Rule,
}

/// Those in the snapshot's own file.
pub(super) fn theory_rules(snapshot: &Snapshot) -> impl Iterator<Item = RuleInFile<'_>> {
    let problem = snapshot.problem();
    let all = problem.targets.iter().flat_map(|&target| {
        problem.rules(target).iter().enumerate().map(move |(position, rule)| RuleInFile { target, position, rule })
    });
    all.filter(|found| found.rule.place.file == snapshot.file)
}

pub(super) fn rule_at(snapshot: &Snapshot, offset: u32) -> Option<RuleInFile<'_>> {
    let statement = snapshot.document().statement_at(offset)?;
    theory_rules(snapshot).find(|found| found.rule.place.span == statement.span)
}

/// The targets' blocks in the snapshot's own file.
pub(super) fn blocks(snapshot: &Snapshot) -> impl Iterator<Item = &Block> {
    let problem = snapshot.problem();
    problem.blocks.iter().filter(|block| block.place.file == snapshot.file && problem.targets.contains(&block.target))
}

/// The target of the rule or the block's first line at `offset`, and the rule's position.
pub(super) fn subject_at(snapshot: &Snapshot, offset: u32) -> Option<(Pred, Option<usize>)> {
    let block = || Some((blocks(snapshot).find(|block| block.header.touches(offset))?.target, None));
    rule_at(snapshot, offset).map(|found| (found.target, Some(found.position))).or_else(block)
}

/// With the rule's own names for its variables.
pub(super) fn goal_text(rule: &Rule, goal: &Goal) -> String {
    with_names(goal, &|var| rule.name_of(var).into())
}

/// Names for variables that are added to a clause: the letters that it does not use.
pub(super) fn fresh_names(taken: &[&str]) -> impl Iterator<Item = String> {
    (0..).map(crate::syntax::variable_name).filter(|name| !taken.contains(&name.as_str()))
}
