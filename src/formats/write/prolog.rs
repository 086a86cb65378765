//! A Prolog program that runs by itself: the theory, the background and the examples.

use std::fmt::Write;

use super::{Export, Writer, Written, end_text, start_paragraph, write_clauses, write_examples};
use crate::data::{Goal, OrderedSet, Pattern, Pred};
use crate::formats::names::is_protected;
use crate::problem::Predicate;

pub(super) const WRITER: Writer =
    Writer { name: "prolog", description: "A program that runs by itself", needs_theory: true, write };

fn write(export: &Export) -> Written {
    let problem = export.problem;
    let is_target = |pred: &Pred| export.theories.iter().any(|(target, _)| target == pred);
    let background = || problem.predicates.iter().filter(|(pred, _)| !is_target(pred));
    let has_clauses = |predicate: &Predicate| !predicate.facts.is_empty() || !predicate.rules.is_empty();
    let learned = export.theories.iter().filter(|(_, rules)| !rules.is_empty()).map(|&(target, _)| target);
    let defined: OrderedSet<Pred> =
        learned.chain(background().filter(|(_, predicate)| has_clauses(predicate)).map(|(&pred, _)| pred)).collect();

    // We take a predicate with no clauses to be false, where Prolog would raise an error.
    let mut called: OrderedSet<Pred> = export.theories.iter().map(|&(target, _)| target).collect();
    let rules = background().flat_map(|(_, predicate)| &predicate.rules).map(|rule| &rule.clause);
    for goal in export.theories.iter().flat_map(|(_, rules)| rules).chain(rules).flat_map(|rule| &rule.body) {
        note_calls(goal, &mut called);
    }
    called.retain(|pred| !defined.contains(pred) && (is_target(pred) || !(export.is_builtin)(*pred)));

    let mut out = String::new();
    for pred in defined.iter().chain(&called).filter(|&&pred| is_protected(pred)) {
        _ = writeln!(out, ":- redefine_system_predicate({}({})).", pred.name, vec!["_"; pred.arity].join(", "));
    }
    called.iter().for_each(|pred| _ = writeln!(out, ":- dynamic {pred}."));
    let is_tabled =
        |pred: &&Pred| export.tabled.contains(pred) || problem.predicates.get(*pred).is_some_and(|own| own.tabled);
    defined.iter().filter(is_tabled).for_each(|pred| _ = writeln!(out, ":- table {pred}."));
    for (_, rules) in export.theories {
        start_paragraph(&mut out);
        rules.iter().for_each(|rule| _ = writeln!(out, "{rule}"));
    }
    for (pred, predicate) in background() {
        start_paragraph(&mut out);
        write_clauses(&mut out, pred.name, predicate);
    }
    write_examples(&mut out, problem);
    end_text(&mut out);
    if !out.is_ascii() {
        out.insert_str(0, ":- encoding(utf8).\n");
    }
    let has_bias =
        !problem.head_modes.is_empty() || !problem.body_modes.is_empty() || problem.settings != Default::default();
    let notes = has_bias.then(|| "modes and settings only guide learning, so they are left out".to_owned());
    Written { text: out, notes: notes.into_iter().collect(), failures: Vec::new() }
}

fn note_calls(goal: &Goal, called: &mut OrderedSet<Pred>) {
    let inner = match (goal.name.as_atom().unwrap_or_default(), &goal.args[..]) {
        ("," | ";" | "->" | "*->" | "forall", both @ [_, _]) => both,
        ("\\+" | "not" | "once" | "ignore" | "call", one @ [_]) => one,
        ("findall" | "bagof" | "setof" | "aggregate_all" | "^", [_, goal, ..]) => std::slice::from_ref(goal),
        _ => {
            called.insert(goal.pred());
            return;
        }
    };
    let goals = inner.iter().filter(|goal| !matches!(goal, Pattern::Var(_)));
    goals.for_each(|goal| note_calls(&Goal::from_pattern(goal), called));
}
