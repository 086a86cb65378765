//! A Prolog program that runs by itself: the theory, the background and the examples.

use std::fmt::Write;

use super::{Export, Writer, Written, end_text, redefined, start_paragraph, write_clauses, write_examples};
use crate::data::{OrderedMap, OrderedSet, Pred};
use crate::problem::Predicate;

pub(super) const WRITER: Writer =
    Writer { name: "prolog", description: "A program that runs by itself", needs_theory: true, write };

fn write(export: &Export) -> Written {
    let problem = export.problem;
    let is_target = |pred: &Pred| problem.targets.contains(pred);
    let rules = problem.predicates.values().flat_map(|predicate| &predicate.rules).map(|rule| &rule.clause);
    let calls = rules.flat_map(|rule| rule.body.iter().flat_map(export.calls).filter(|&pred| pred != rule.head.pred()));
    let called: OrderedSet<Pred> = calls.collect();
    let has_clauses = |(_, own): &(&Pred, &Predicate)| !own.facts.is_empty() || !own.rules.is_empty();
    let mut defined: OrderedMap<&Pred, &Predicate> = problem.predicates.iter().filter(has_clauses).collect();
    defined.sort_by_key(|pred, _| !is_target(pred));
    // We take a predicate with no clauses to be false, where Prolog would raise an error.
    let is_empty =
        |pred: &&Pred| !defined.contains_key(pred) && (problem.defines(**pred) || !(export.is_builtin)(**pred));
    let empty: OrderedSet<&Pred> = called.iter().chain(&problem.targets).filter(is_empty).collect();

    let (mut out, mut notes) = (String::new(), Vec::new());
    for directive in defined.keys().chain(&empty).filter_map(|&&pred| redefined::permission(pred)) {
        _ = writeln!(out, "{directive}");
    }
    for pred in empty {
        _ = if problem.defines(Pred::new("dynamic", 1)) {
            writeln!(out, ":- system:dynamic(user:({pred})).")
        } else {
            writeln!(out, ":- dynamic {pred}.")
        };
    }
    for (pred, _) in defined.iter().filter(|(pred, own)| own.tabled || export.tabled.contains(pred)) {
        _ = writeln!(out, ":- table {pred}.");
    }
    for (pred, predicate) in defined {
        start_paragraph(&mut out);
        write_clauses(&mut out, pred.name, predicate, |out, rule| {
            let clause = redefined::calling_own(&rule.clause, export);
            _ = writeln!(out, "{}", clause.with_names(&|var| rule.name_of(var).into()));
        });
    }
    write_examples(&mut out, problem);
    end_text(&mut out);
    if !out.is_ascii() {
        out.insert_str(0, ":- encoding(utf8).\n");
    }
    let has_bias =
        !problem.head_modes.is_empty() || !problem.body_modes.is_empty() || problem.settings != Default::default();
    if has_bias {
        notes.push("modes and settings only guide learning, so they are left out".into());
    }
    Written { text: out, notes, failures: Vec::new() }
}
