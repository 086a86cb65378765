//! An example under a label such as `positive`, which makes it a background fact.

use crate::check::{Diagnostic, Fix, Report, closest, places};
use crate::data::{Label, Pred, Term, Value};
use crate::problem::Problem;
use crate::syntax::RowKind;

pub fn check(problem: &Problem, report: &mut Report) {
    for (&pred, predicate) in problem.predicates.iter().filter(|(pred, _)| pred.arity == 1) {
        let Some(label) = meant(pred.name).filter(|_| !predicate.facts.is_empty()) else { continue };
        let is_example = |row: &[Term]| match row[0].value() {
            Value::Compound(Term::CONS, _) => false,
            Value::Compound(name, args) => {
                problem.targets.is_empty() || problem.targets.contains(&Pred { name, arity: args.len() })
            }
            _ => false,
        };
        let kind = RowKind { pred, label: None };
        let rows = problem.rows(kind, 0).take_while(|(_, row)| is_example(row));
        report.add_all(rows.map(|(place, _)| {
            let place = places::in_row(problem, place, kind, |fact| Some(fact.as_call()?.1));
            let message =
                format!("`{}` does not mark an example, so this is a fact; did you mean `{label}`?", pred.name);
            Diagnostic::warning("misspelt-label", place, message).with_fix(Fix::change_to(place, label))
        }));
    }
}

fn meant(name: Term) -> Option<&'static str> {
    match name.as_atom()? {
        "positive" | "pos_example" => Some("pos"),
        "negative" | "neg_example" => Some("neg"),
        "pos_test" => Some("test_pos"),
        "neg_test" => Some("test_neg"),
        _ if Label::named(name).is_some() => None,
        written => closest(written, Label::ALL.map(|label| (label.name(), label.name()))),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fixture::fixes;

    #[test]
    fn only_a_label_round_an_atom_is_mended() {
        fixes("misspelt-label", "negative(3). positive(p(a)).", "negative(3). pos(p(a)).");
        fixes("misspelt-label", "pos(p(a)). nge(p(b)).", "pos(p(a)). neg(p(b)).");
    }
}
