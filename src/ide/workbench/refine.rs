//! Changing one rule: specialising it and generalising it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Reply;
use super::figures::covers;
use super::theory_rule::{RuleInFile, fresh_names, goal_text, rule_at};
use crate::check::edits::{remove_goal, remove_two_goals};
use crate::data::{Clause, Pattern, Term};
use crate::ide::{Snapshot, Tally};
use crate::learn::{self, Counts, Figures};
use crate::problem::{ModeFault, Place, Rule, assignment, confined_variable, conform};
use crate::prove::{Interrupt, cuts};
use crate::syntax::{Span, Token, tokens, with_names};

/// Adds literals until the rule covers no negative.
pub fn specialise(snapshot: &Snapshot, offset: u32) -> Option<Reply> {
    let found = rule_at(snapshot, offset)?;
    let tally = snapshot.tally(found.target)?;
    if tally.training.counts(Some(found.position)).negatives == 0 {
        return Some(Reply::saying("This rule already covers no negative."));
    }
    let interrupt = snapshot.interrupt.within(snapshot.problem().settings.time_limit);
    let Some(longer) = with_more_conditions(snapshot, &found.rule.clause, &interrupt) else {
        let why = if interrupt.check().is_ok() { "that the modes allow" } else { "within the time limit" };
        return Some(Reply::saying(format!("Found no literals {why} that shut out its negatives.")));
    };
    let counts = counts_with(snapshot, &tally, found, &longer)?;
    let message = counts.map_or(String::new(), |counts| format!("The rule now {}.", covers(&tally, counts)));
    let edit = appended(found.rule, &longer).unwrap_or_else(|| rewritten(snapshot, found.rule, &longer));
    Some(Reply { edits: vec![edit], message })
}

/// Drops the condition whose loss lets in the most positives for the fewest negatives.
pub fn generalise(snapshot: &Snapshot, offset: u32) -> Option<Reply> {
    let found = rule_at(snapshot, offset)?;
    let (tally, bias, clause) = (snapshot.tally(found.target)?, snapshot.bias()?, &found.rule.clause);
    let fault = |clause: &Clause| conform(clause, &bias.heads, &bias.body).err().map(|breach| breach.fault);
    let is_unbound =
        |clause: &Clause| matches!(fault(clause), Some(ModeFault::Unbound { .. } | ModeFault::Unconnected));
    let mut choices = Vec::new();
    for positions in conditions(clause) {
        let shorter = positions.iter().rev().fold(clause.clone(), |shorter, &position| shorter.without(position));
        // A literal that supplies a later one's input stays, and so does a set that stands for a constant.
        let loses_input = is_unbound(&shorter) && !is_unbound(clause);
        let loses_constant =
            matches!(fault(&shorter), Some(ModeFault::NeedsConstant { .. })) && fault(clause).is_none();
        if loses_input || loses_constant {
            continue;
        }
        if let Some(counts) = counts_with(snapshot, &tally, found, &shorter)? {
            choices.push((positions, shorter, counts));
        }
    }
    let best = choices.into_iter().max_by_key(|(.., counts)| counts.positives as i64 - counts.negatives as i64);
    let Some((positions, shorter, counts)) = best else {
        return Some(Reply::saying("The rest of this rule needs each of its literals."));
    };
    let dropped = positions.iter().map(|&position| goal_text(found.rule, &clause.body[position])).join(", ");
    let message = format!("Without {dropped}, the rule {}.", covers(&tally, counts));
    let edits = match positions[..] {
        [position] => remove_goal(snapshot.problem(), "", found.rule, position)?.edits,
        [first, second] => remove_two_goals(snapshot.problem(), found.rule, first, second)
            .unwrap_or_else(|| vec![rewritten(snapshot, found.rule, &shorter)]),
        _ => unreachable!("a condition has one goal or two"),
    };
    Some(Reply { edits, message })
}

/// The positions of the goals that can go together: each goal alone, and a set of values with the goal that it tests.
fn conditions(clause: &Clause) -> Vec<Vec<usize>> {
    let occurrences = clause.occurrences();
    let mut conditions = Vec::new();
    for (position, goal) in clause.body[..condition_length(clause)].iter().enumerate() {
        if let Some(var) = confined_variable(goal)
            && occurrences[var] == 2
            && let Some(supplier) = clause.body[..position].iter().position(|goal| goal.variables().contains(&var))
        {
            conditions.push(vec![supplier, position]);
        }
        conditions.push(vec![position]);
    }
    conditions
}

/// How many goals say when the rule applies. Those from its cut on say what it then answers.
fn condition_length(clause: &Clause) -> usize {
    clause.body.iter().position(cuts).unwrap_or(clause.body.len())
}

/// In an ordered list, the new goals go before `!, Class = value`. One that failed after the cut would leave its
/// case with no class, instead of passing it to the next rule.
fn with_more_conditions(snapshot: &Snapshot, clause: &Clause, interrupt: &Interrupt) -> Option<Clause> {
    let (condition, answer) = clause.body.split_at(condition_length(clause));
    let classes: Option<FxHashMap<usize, Term>> = match answer {
        [cut, assignments @ ..] if cut.args.is_empty() => assignments.iter().map(assignment).collect(),
        _ => None,
    };
    let Some(classes) = classes else { return learn::specialise(snapshot.program(), clause, interrupt) };
    let mut class_or_variable = |var| classes.get(&var).map_or(Pattern::Var(var), |&class| Pattern::Ground(class));
    let head = clause.head.substitute(&mut class_or_variable);
    let longer = learn::specialise(snapshot.program(), &Clause::new(&head, condition), interrupt)?;
    // `longer` numbers the head's variables first, in this order.
    let own = head.variables().into_iter().unique().collect_vec();
    let mut renumber = |var: usize| Pattern::Var(own.get(var).copied().unwrap_or(clause.var_count + var));
    let condition = longer.body.iter().map(|goal| goal.substitute(&mut renumber)).collect_vec();
    Some(Clause::new(&clause.head, &[&condition, answer].concat()))
}

/// What `clause` would cover in the rule's place. The inner `None` says that some example is unknown.
fn counts_with(snapshot: &Snapshot, tally: &Tally, found: RuleInFile, clause: &Clause) -> Option<Option<Counts>> {
    let mut theory = snapshot.program().clauses(found.target).into_iter().cloned().collect_vec();
    theory[found.position] = clause.clone();
    let program = snapshot.program().with_theory(found.target, &theory);
    let interrupt = snapshot.within_time_limit().interrupt;
    let figures = Figures::count(&program, found.target, &tally.training.examples, &interrupt).ok()?;
    let rule = Some(found.position);
    Some((figures.unknown(rule) == 0).then(|| figures.counts(rule)))
}

/// The new goals after the old ones and before any cut, if the rule's own text can stay as it is.
fn appended(rule: &Rule, longer: &Clause) -> Option<(Place, String)> {
    let old = &rule.clause;
    let (condition, answer) = old.body.split_at(condition_length(old));
    let added = longer.body.strip_prefix(condition)?.strip_suffix(answer).filter(|_| longer.head == old.head)?;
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
    if answer.first().is_some_and(|cut| cut.args.is_empty()) {
        let cut = rule.goal_place(Some(condition.len()));
        return Some((cut.at(Span::empty(cut.span.start)), format!("{goals}, ")));
    }
    // After `a ; b`, a new goal would join only `b`.
    let is_choice = |goal: &crate::data::Goal| matches!(goal.name.as_atom(), Some(";" | "->" | "*->"));
    let end =
        rule.node.as_ref().filter(|_| answer.is_empty() && !matches!(condition, [only] if is_choice(only)))?.span.end;
    Some((rule.place.at(Span::empty(end)), format!("{}{goals}", if old.body.is_empty() { " :- " } else { ", " })))
}

/// The whole rule afresh, after the comments that were inside it.
fn rewritten(snapshot: &Snapshot, rule: &Rule, clause: &Clause) -> (Place, String) {
    let (text, line_end) = (snapshot.document().slice(rule.place.span), snapshot.document().line_end());
    let comments = tokens(&text).filter(|&(token, _)| token == Token::Comment);
    (rule.place, comments.map(|(_, span)| &text[span.range()]).chain([&*clause.to_string()]).join(line_end))
}
