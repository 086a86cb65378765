//! One `.foil` file that holds a whole problem, data included.

use std::fmt::Write;

use super::{Export, Writer, Written, end_text, start_paragraph, write_clauses, write_examples, write_rule};
use crate::problem::{Directive, ModeDeclaration};

pub(super) const WRITER: Writer =
    Writer { name: "foil", description: "One file with the whole problem", needs_theory: false, write };

fn write(&Export { problem, .. }: &Export) -> Written {
    let mut written = Written::default();
    let out = &mut written.text;
    let (mut heads, mut bodies) = (problem.head_modes.iter().peekable(), problem.body_modes.iter().peekable());
    for Directive { goal, place } in &problem.directives {
        let name = goal.as_named().map_or("", |(name, _)| name);
        let is_own = |declared: &&ModeDeclaration| declared.place == *place;
        let text = match name {
            "include" | "table_file" | "import" => continue,
            "modeh" => heads.next_if(is_own).map(|declared| format!("modeh({})", declared.mode)),
            "modeb" => bodies.next_if(is_own).map(|declared| format!("modeb({})", declared.mode)),
            _ => goal.to_term().map(|term| term.to_string()),
        };
        _ = writeln!(out, ":- {}.", text.unwrap_or_else(|| problem.sources[place.file].document.slice(goal.span)));
    }
    for (pred, predicate) in problem.predicates.iter().filter(|(pred, _)| !problem.targets.contains(pred)) {
        start_paragraph(out);
        write_clauses(out, pred.name, predicate, write_rule);
    }
    write_examples(out, problem);
    for &target in &problem.targets {
        start_paragraph(out);
        problem.rules(target).iter().for_each(|rule| write_rule(out, rule));
    }
    end_text(out);
    if problem.targets.iter().any(|&target| problem.rules(target).iter().any(|rule| rule.learned)) {
        written
            .notes
            .push("the learned rules are written outside a learned block, so learning again will keep them".into());
    }
    if problem.schemas().next().is_some() {
        written.notes.push("the tables are written as facts; with `--link` the file refers to them instead".into());
    }
    written
}
