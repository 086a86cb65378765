//! What can be done at the cursor. Listing them proves nothing, so it is always quick.

use itertools::Itertools;

use super::keep::keep;
use super::lenses::learn_or_cancel;
use super::theory_rule::{rule_at, subject_at};
use super::{Command, Listing, Running};
use crate::check::Diagnostic;
use crate::data::Pred;
use crate::ide::{Snapshot, diagnostics};
use crate::problem::Place;
use crate::syntax::{Item, Span};

/// A problem with more targets offers the rest through their lenses.
const TARGETS_OFFERED: usize = 8;

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub effect: Effect,
}

pub enum ActionKind {
    Fix { of: Diagnostic, is_likeliest: bool },
    Rewrite,
    Other,
}

pub enum Effect {
    Edit(Vec<(Place, String)>),
    Run(Command),
}

/// Fixes first, and then the nearest to the cursor.
pub fn actions(snapshot: &Snapshot, range: Span, running: &[Running]) -> Vec<Action> {
    let (problem, at) = (snapshot.problem(), range.start);
    let run = |kind, title: &str, command| Action { title: title.into(), kind, effect: Effect::Run(command) };
    let mut actions = fixes(snapshot, range);

    let subject = subject_at(snapshot, at);
    let here = subject.map(|(target, _)| target).or_else(|| target_at(snapshot, at));
    let targets = here.into_iter().chain(problem.targets.iter().copied()).unique().take(TARGETS_OFFERED).collect_vec();
    for &target in &targets {
        let (title, command) = learn_or_cancel(target, running);
        if matches!(command, Command::Cancel(_)) {
            actions.push(run(ActionKind::Other, &title, command));
        }
        let (title, command) = learn_or_cancel(target, &[]);
        actions.push(run(ActionKind::Other, &title, command));
    }
    if targets.len() > 1 {
        actions.push(run(ActionKind::Other, "Learn rules for every target", Command::Learn(None)));
    }

    if let Some(found) = rule_at(snapshot, at) {
        actions.push(run(
            ActionKind::Rewrite,
            "Specialise this rule until it covers no negative",
            Command::Specialise(at),
        ));
        if !found.rule.clause.body.is_empty() {
            actions.push(run(
                ActionKind::Rewrite,
                "Generalise this rule: drop its least useful literal",
                Command::Generalise(at),
            ));
        }
        if let Some((title, edits)) = keep(snapshot, found.rule) {
            actions.push(Action { title: title.into(), kind: ActionKind::Rewrite, effect: Effect::Edit(edits) });
        }
        if !found.rule.learned {
            actions.push(run(
                ActionKind::Other,
                "Explain why the learner does not choose this rule",
                Command::Explain(at),
            ));
        }
    }
    if let Some((target, rule)) = subject {
        let has_classes = !problem.class_places(target, &snapshot.program().clauses(target)).is_empty();
        let whose = if rule.is_some() { "this rule's" } else { "the theory's" };
        let list = |listing: Listing| {
            run(ActionKind::Other, &format!("List {whose} {}", listing.title(has_classes)), Command::List(at, listing))
        };
        actions.extend(Listing::ALL.map(list));
    }
    if !targets.is_empty() && (problem.head_modes.is_empty() || problem.body_modes.is_empty()) {
        actions.push(run(ActionKind::Rewrite, "Write the modes that the data suggests", Command::WriteModes));
    }
    let with_rules = targets.iter().filter(|&&target| !problem.rules(target).is_empty());
    actions.extend(
        with_rules.map(|&target| run(ActionKind::Other, &format!("Evaluate {target}"), Command::Evaluate(target))),
    );
    actions.extend(problem.theory().next().map(|_| run(ActionKind::Other, "Show the report", Command::Report)));
    actions
}

fn fixes(snapshot: &Snapshot, range: Span) -> Vec<Action> {
    let is_here =
        |place: Place| place.file == snapshot.file && place.span.start <= range.end && range.start <= place.span.end;
    let of_one = |found: Diagnostic| {
        found.fixes.clone().into_iter().enumerate().map(move |(rank, fix)| Action {
            title: fix.title,
            kind: ActionKind::Fix { of: found.clone(), is_likeliest: rank == 0 },
            effect: Effect::Edit(fix.edits),
        })
    };
    diagnostics::known(snapshot).into_iter().filter(|found| is_here(found.place)).flat_map(of_one).collect()
}

/// The target of the example or head mode at `offset`.
fn target_at(snapshot: &Snapshot, offset: u32) -> Option<Pred> {
    let (problem, statement) = (snapshot.problem(), snapshot.document().statement_at(offset)?);
    let pred = match statement.item {
        Item::Row(kind, _) => kind.pred,
        Item::Other(_) => {
            problem.head_modes.iter().find(|head| head.place == snapshot.place(statement.span))?.mode.pred()
        }
    };
    problem.targets.contains(&pred).then_some(pred)
}

#[cfg(test)]
mod tests;
