//! The lines above each target, learned block and rule.

use super::figures::NOT_COUNTED;
use super::theory_rule::{blocks, theory_rules};
use super::{Command, Listing, Running};
use crate::data::{Label, Pred};
use crate::ide::Snapshot;
use crate::syntax::{RowKind, Span};

#[derive(Debug)]
pub struct Lens {
    pub span: Span,
    pub title: String,
    pub command: Command,
}

pub fn lenses(snapshot: &Snapshot, running: &[Running]) -> Vec<Lens> {
    let problem = snapshot.problem();
    let mut lenses = Vec::new();
    let mut add = |span, titled: Vec<(String, Command)>| {
        lenses.extend(titled.into_iter().map(|(title, command)| Lens { span, title, command }));
    };
    for &target in &problem.targets {
        let Some(span) = anchor(snapshot, target) else { continue };
        add(span, vec![learn_or_cancel(target, running)]);
        if !problem.rules(target).is_empty() {
            add(span, vec![("Evaluate".into(), Command::Evaluate(target)), ("Report".into(), Command::Report)]);
        }
    }
    let data = std::cell::LazyCell::new(|| problem.data_fingerprint());
    for block in blocks(snapshot) {
        let (title, command) = learn_or_cancel(block.target, running);
        let again = if block.is_stale(*data) { "Out of date: learn again" } else { "Learn again" };
        add(block.header, vec![(if matches!(command, Command::Learn(_)) { again.into() } else { title }, command)]);
        if problem.rules(block.target).len() > 1 {
            add(block.header, coverage(snapshot, block.target, None, block.header.start));
        }
    }
    // A fact covers only itself.
    for found in theory_rules(snapshot).filter(|found| found.rule.clause.var_count + found.rule.clause.body.len() > 0) {
        let head = found.rule.goal_place(None).span;
        add(head, coverage(snapshot, found.target, Some(found.position), head.start));
    }
    lenses
}

pub(super) fn learn_or_cancel(target: Pred, running: &[Running]) -> (String, Command) {
    match running.iter().find(|(_, own)| own.is_none_or(|own| own == target)) {
        Some(&(file, _)) => (format!("Cancel learning {target}"), Command::Cancel(file)),
        None => (format!("Learn rules for {target}"), Command::Learn(Some(target))),
    }
}

/// The target's head mode, or else its first example. If other files hold both, the top of the problem's own.
fn anchor(snapshot: &Snapshot, pred: Pred) -> Option<Span> {
    let mut modes = snapshot.problem().head_modes.iter().filter(|declared| declared.place.file == snapshot.file);
    let mode = modes.find(|declared| declared.mode.pred() == pred).map(|declared| declared.place.span);
    let first = |label| Some(snapshot.document().rows(RowKind { pred, label: Some(label) }, 0).next()?.span);
    let example = || [Label::Pos, Label::Neg].into_iter().filter_map(first).min();
    mode.or_else(example).or_else(|| Some(snapshot.document().statements().next().filter(|_| snapshot.file == 0)?.span))
}

fn coverage(snapshot: &Snapshot, target: Pred, rule: Option<usize>, offset: u32) -> Vec<(String, Command)> {
    let Some(tally) = snapshot.tally(target) else { return vec![(NOT_COUNTED.into(), Command::Evaluate(target))] };
    let figures = &tally.training;
    let [right, wrong] = figures.examples.totals().shares(figures.counts(rule));
    let mut lenses =
        vec![(right, Command::List(offset, Listing::Covered)), (wrong, Command::List(offset, Listing::Wrong))];
    let missed = Listing::Missed.members(&tally, rule).count_ones(..);
    if missed > 0 {
        lenses.push((format!("{missed} missed"), Command::List(offset, Listing::Missed)));
    }
    if figures.unknown(rule) > 0 {
        lenses.push((format!("{} unknown", figures.unknown(rule)), Command::Report));
    }
    lenses
}
