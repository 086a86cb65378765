//! A directive without its `:-`, which is only a fact.

use crate::check::{Diagnostic, Fix, Report};
use crate::data::{Pred, Term};
use crate::problem::{Problem, SETTINGS};
use crate::syntax::{RowKind, Span};

const LOOK_ALIKES: [(&str, usize); 8] = [
    ("modeh", 1),
    ("modeh", 2),
    ("modeb", 1),
    ("modeb", 2),
    ("set", 2),
    ("include", 1),
    ("table_file", 2),
    ("table_file", 3),
];

/// `set/2` may well be data, of which only the first rows are worth a look.
const ROWS_READ: usize = 100;

pub fn check(problem: &Problem, report: &mut Report) {
    for (name, arity) in LOOK_ALIKES {
        let pred = Pred::new(name, arity);
        if !problem.predicates.contains_key(&pred) {
            continue;
        }
        let is_meant = |row: &[Term]| match name {
            "set" => SETTINGS.iter().any(|setting| row[0].as_atom() == Some(setting.key)),
            "include" => row[0].as_atom().is_some_and(|path| path.contains('.')),
            _ => true,
        };
        let rows = problem.rows(RowKind { pred, label: None }, 0).take(ROWS_READ).filter(|(_, row)| is_meant(row));
        report.add_all(rows.map(|(place, _)| {
            let message = format!("without `:-` this is only a fact about `{pred}`; write `:- {name}(...)`");
            let fix = Fix::new("Insert `:-`", place.at(Span::empty(place.span.start)), ":- ");
            Diagnostic::warning("missing-neck", place, message).with_fix(fix)
        }));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fixture::fixes;

    #[test]
    fn a_bare_mode_or_setting_gets_its_neck() {
        fixes("missing-neck", "modeh(p(+a)).", ":- modeh(p(+a)).");
        fixes("missing-neck", "set(s1, tea). set(noise, 0).", "set(s1, tea). :- set(noise, 0).");
    }
}
