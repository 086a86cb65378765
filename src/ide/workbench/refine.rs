//! Changing one rule: specialising it, generalising it, and keeping it.

use itertools::Itertools;

use super::Reply;
use super::figures::{TRAINING, counted};
use super::theory_rule::{TheoryRule, blocks, fresh_names, goal_text, rule_at};
use crate::check::edits::{remove_goal, remove_statement};
use crate::data::{Clause, Term};
use crate::ide::{Snapshot, Tally};
use crate::learn::{self, Counts};
use crate::problem::{Author, Fault, Place, Rule, conform};
use crate::syntax::{Span, Token, tokens, with_names};

/// Adds literals until the rule covers no negative.
pub fn specialise(snapshot: &Snapshot, offset: u32) -> Option<Reply> {
    let found = rule_at(snapshot, offset)?;
    let tally = snapshot.tally(found.target)?;
    if tally.covered(crate::data::Label::Neg, Some(found.position)).count() == 0 {
        return Some(Reply::saying("This rule already covers no negative."));
    }
    let interrupt = snapshot.interrupt.within(snapshot.problem().settings.time_limit);
    let Some(longer) = learn::specialise(snapshot.program(), &found.rule.clause, &interrupt) else {
        let why = if interrupt.check().is_ok() { "that the modes allow" } else { "within the time limit" };
        return Some(Reply::saying(format!("Found no literals {why} that shut out its negatives.")));
    };
    let counts = counts_with(snapshot, &tally, found, &longer)?;
    let message = counts.map_or(String::new(), |counts| format!("The rule now covers {}.", counted(&tally, counts)));
    let edit = appended(found.rule, &longer).unwrap_or_else(|| rewritten(snapshot, found.rule, &longer));
    Some(Reply { edits: vec![edit], message })
}

/// Drops the literal whose loss lets in the most positives for the fewest negatives.
pub fn generalise(snapshot: &Snapshot, offset: u32) -> Option<Reply> {
    let found = rule_at(snapshot, offset)?;
    let (tally, bias, clause) = (snapshot.tally(found.target)?, snapshot.bias()?, &found.rule.clause);
    let is_unbound = |clause: &Clause| {
        conform(clause, &bias.heads, &bias.body)
            .is_err_and(|breach| matches!(breach.fault, Fault::Unbound { .. } | Fault::Unconnected))
    };
    let mut choices = Vec::new();
    for position in (0..clause.body.len()).filter(|&position| !crate::prove::cuts(&clause.body[position])) {
        let shorter = clause.without(position);
        // A literal that supplies a later one's input stays.
        if is_unbound(clause) || !is_unbound(&shorter) {
            choices.extend(counts_with(snapshot, &tally, found, &shorter)?.map(|counts| (position, counts)));
        }
    }
    let Some((position, counts)) =
        choices.into_iter().max_by_key(|(_, counts)| counts.positives as i64 - counts.negatives as i64)
    else {
        return Some(Reply::saying("The rest of this rule needs each of its literals."));
    };
    let message = format!(
        "Without {}, the rule covers {}.",
        goal_text(found.rule, &clause.body[position]),
        counted(&tally, counts)
    );
    Some(Reply { edits: remove_goal("", found.rule, position)?.edits, message })
}

/// Moves a rule above its block, where learning leaves it alone. `None` if it is in none.
pub(super) fn keep(snapshot: &Snapshot, rule: &Rule) -> Option<Vec<(Place, String)>> {
    let (document, span) = (snapshot.document(), rule.place.span);
    let (block, at) =
        blocks(snapshot).find_map(|block| Some((block, block.parts.iter().position(|part| part.span == span)?)))?;
    // The line of figures that we wrote above it would be left describing the next rule.
    let is_figures = |text: &str| {
        text.trim_start_matches(['%', ' ']).starts_with(|c: char| c.is_ascii_digit()) && text.starts_with('%')
    };
    let figures = block.parts[..at]
        .last()
        .filter(|part| part.author == Author::Learner && is_figures(&document.slice(part.span)));
    let removed = rule.place.at(figures.map_or(span, |part| part.span.to(span)));
    let moved = (snapshot.place(Span::empty(block.header.start)), document.slice(span) + document.line_end());
    Some([moved].into_iter().chain(remove_statement(snapshot.problem(), "", removed).edits).collect())
}

/// What `clause` would cover in the rule's place. The inner `None` says that some example is unknown.
fn counts_with(snapshot: &Snapshot, tally: &Tally, found: TheoryRule, clause: &Clause) -> Option<Option<Counts>> {
    let mut theory = snapshot.program().clauses(found.target).into_iter().cloned().collect_vec();
    theory[found.position] = clause.clone();
    let program = snapshot.program().with_theory(found.target, &theory);
    let [positives, negatives] = TRAINING.map(|label| {
        Some(
            program
                .coverage(found.target, tally.rows(label), &snapshot.interrupt)
                .ok()?
                .rules
                .swap_remove(found.position),
        )
    });
    let (positives, negatives) = (positives?, negatives?);
    let is_known = positives.stuck.is_none() && negatives.stuck.is_none();
    Some(is_known.then(|| Counts { positives: positives.count(), negatives: negatives.count() }))
}

/// The new goals after the old ones, if the rule's own text can stay as it is.
fn appended(rule: &Rule, longer: &Clause) -> Option<(Place, String)> {
    let old = &rule.clause;
    let added = longer.body.strip_prefix(&old.body[..]).filter(|_| longer.head == old.head)?;
    let (before, after) = (old.occurrences(), longer.occurrences());
    if (0..old.var_count).any(|var| rule.names[var] == Term::UNDERSCORE && before[var] != after[var]) {
        return None;
    }
    let own = (0..old.var_count).map(|var| rule.name_of(var)).collect_vec();
    let mut fresh = fresh_names(&own);
    let new = after[old.var_count..]
        .iter()
        .map(|&uses| if uses == 1 { "_".into() } else { fresh.next().unwrap_or_default() });
    let names = own.iter().map(|&name| name.to_owned()).chain(new).collect_vec();
    let goals = added.iter().map(|goal| with_names(goal, &|var| names[var].clone())).join(", ");
    // After `a ; b`, a new goal would join only `b`.
    let is_choice = |goal: &crate::data::Goal| matches!(goal.name.as_atom(), Some(";" | "->" | "*->"));
    let end = rule.node.as_ref().filter(|_| !matches!(&old.body[..], [only] if is_choice(only)))?.span.end;
    Some((rule.place.at(Span::empty(end)), format!("{}{goals}", if old.body.is_empty() { " :- " } else { ", " })))
}

/// The whole rule afresh, after the comments that were inside it.
fn rewritten(snapshot: &Snapshot, rule: &Rule, clause: &Clause) -> (Place, String) {
    let (text, line_end) = (snapshot.document().slice(rule.place.span), snapshot.document().line_end());
    let comments = tokens(&text).filter(|&(token, _)| token == Token::Comment);
    (rule.place, comments.map(|(_, span)| &text[span.range()]).chain([&*clause.to_string()]).join(line_end))
}
