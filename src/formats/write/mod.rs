//! Problems and theories in other languages. A new one is a module that exports a [`Writer`], and a line in [`WRITERS`].

mod foil;
mod prolog;
mod redefined;
mod sql;

use std::fmt::Write;

use itertools::Itertools;

use crate::data::{Clause, Goal, Label, Pred, Term};
use crate::problem::{Mode, Predicate, Problem, Rule};

pub const WRITERS: &[Writer] = &[foil::WRITER, prolog::WRITER, sql::WRITER];

pub struct Writer {
    pub name: &'static str,
    pub description: &'static str,
    /// Whether its point is to run the theory, which must then be learned first if there is none.
    pub needs_theory: bool,
    pub write: fn(&Export) -> Written,
}

/// A problem, with what only the prover and the learner know about it.
pub struct Export<'a> {
    pub problem: &'a Problem,
    /// Those that the user asked for.
    pub targets: &'a [Pred],
    /// Declared or inferred, heads first.
    pub modes: &'a [Mode],
    /// The predicates that end only when tabled.
    pub tabled: &'a [Pred],
    pub is_builtin: fn(Pred) -> bool,
    /// What a goal calls, inside control such as `;` and `findall` too.
    pub calls: &'a dyn Fn(&Goal) -> Vec<Pred>,
    /// The arguments of a built-in that are whole goals.
    pub goal_arguments: fn(Pred) -> Vec<usize>,
    /// The arguments that hold a target's class, if it has classes.
    pub class_places: &'a dyn Fn(Pred) -> Vec<usize>,
}

#[derive(Default)]
pub struct Written {
    pub text: String,
    /// What the language has no place for, though the result is still right.
    pub notes: Vec<String>,
    /// What could not be expressed, and is missing from the result.
    pub failures: Vec<String>,
}

/// A name in SQL, whatever characters it holds.
pub(super) fn quoted_name(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A predicate's facts and rules, in their order.
fn write_clauses(out: &mut String, name: Term, predicate: &Predicate, write_rule: impl Fn(&mut String, &Rule)) {
    let mut rules = predicate.rules.iter().peekable();
    for (position, row) in predicate.facts.relation().rows().enumerate() {
        rules.peeking_take_while(|rule| rule.facts_before <= position).for_each(|rule| write_rule(out, rule));
        write_row(out, name, row, None);
    }
    rules.for_each(|rule| write_rule(out, rule));
}

fn write_row(out: &mut String, name: Term, row: &[Term], label: Option<Label>) {
    let atom = Goal::ground(name, row);
    _ = match label {
        Some(label) => writeln!(out, "{}({atom}).", label.name()),
        None => writeln!(out, "{}", Clause { head: atom, body: Vec::new(), var_count: 0 }),
    };
}

fn write_rule(out: &mut String, rule: &Rule) {
    _ = writeln!(out, "{}", rule.text());
}

fn write_examples(out: &mut String, problem: &Problem) {
    for label in Label::ALL {
        for (pred, predicate) in &problem.predicates {
            start_paragraph(out);
            predicate.table(Some(label)).relation().rows().for_each(|row| write_row(out, pred.name, row, Some(label)));
        }
    }
}

fn start_paragraph(out: &mut String) {
    if !out.is_empty() && !out.ends_with("\n\n") {
        out.push('\n');
    }
}

fn end_text(out: &mut String) {
    out.truncate(out.len() - usize::from(out.ends_with("\n\n")));
}
