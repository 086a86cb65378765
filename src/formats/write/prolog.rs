//! A Prolog program that runs by itself: the theory, the background and the examples.

use std::fmt::Write;

use super::{Export, Writer, Written, end_text, start_paragraph, write_clauses, write_examples, write_row};
use crate::data::{Label, OrderedSet, Pred};
use crate::formats::names::is_protected;
use crate::problem::Predicate;

pub(super) const WRITER: Writer =
    Writer { name: "prolog", description: "A program that runs by itself", needs_theory: true, write };

fn write(export: &Export) -> Written {
    let problem = export.problem;
    let is_target = |pred: &Pred| export.theories.iter().any(|(target, _)| target == pred);
    let background = || problem.predicates.iter().filter(|(pred, _)| !is_target(pred));
    let has_clauses = |predicate: &Predicate| !predicate.facts.is_empty() || !predicate.rules.is_empty();
    let own = export.theories.iter().flat_map(|(_, rules)| rules);
    let rules = own.chain(background().flat_map(|(_, predicate)| &predicate.rules).map(|rule| &rule.clause));
    let calls = rules.flat_map(|rule| rule.body.iter().flat_map(export.calls).filter(|&pred| pred != rule.head.pred()));
    let mut called: OrderedSet<Pred> = calls.collect();
    // A rule that uses another target was learned with that target's positives as facts.
    let lent: OrderedSet<Pred> = called.iter().copied().filter(is_target).collect();
    let learned = export.theories.iter().filter(|(target, rules)| !rules.is_empty() || lent.contains(target));
    let with_clauses = background().filter(|(_, predicate)| has_clauses(predicate)).map(|(&pred, _)| pred);
    let defined: OrderedSet<Pred> = learned.map(|&(target, _)| target).chain(with_clauses).collect();
    // We take a predicate with no clauses to be false, where Prolog would raise an error.
    called.extend(export.theories.iter().map(|&(target, _)| target));
    called.retain(|pred| !defined.contains(pred) && (is_target(pred) || !(export.is_builtin)(*pred)));

    let mut out = String::new();
    for pred in defined.iter().chain(&called).filter(|&&pred| is_protected(pred)) {
        _ = writeln!(out, ":- redefine_system_predicate({}({})).", pred.name, vec!["_"; pred.arity].join(", "));
    }
    called.iter().for_each(|pred| _ = writeln!(out, ":- dynamic {pred}."));
    let is_tabled =
        |pred: &&Pred| export.tabled.contains(pred) || problem.predicates.get(*pred).is_some_and(|own| own.tabled);
    defined.iter().filter(is_tabled).for_each(|pred| _ = writeln!(out, ":- table {pred}."));
    let mut notes = Vec::new();
    for (target, rules) in export.theories {
        start_paragraph(&mut out);
        if lent.contains(target) {
            let positives = problem.predicates.get(target).map(|own| own.table(Some(Label::Pos)).relation());
            positives
                .into_iter()
                .flat_map(|positives| positives.rows())
                .for_each(|row| write_row(&mut out, target.name, row, None));
            notes.push(format!("other rules use `{target}`, so its positives are written as facts too"));
        }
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
    notes.extend(has_bias.then(|| "modes and settings only guide learning, so they are left out".into()));
    Written { text: out, notes, failures: Vec::new() }
}
