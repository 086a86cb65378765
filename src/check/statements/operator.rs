//! A name such as `shell-state`, or a statement such as `age(bob) = 7`, which Prolog reads as an operator.

use crate::check::{Diagnostic, Fix, Report, calls, places};
use crate::data::{Label, Pred, Term};
use crate::problem::{Place, Problem};
use crate::syntax::{RowKind, Span};

const OPERATORS: [&str; 10] = ["-", "+", "/", ":", "=", "<", ">", "is", "->", ";"];

pub fn check(problem: &Problem, report: &mut Report) {
    for pred in
        OPERATORS.map(|name| Pred::new(name, 2)).into_iter().filter(|pred| problem.predicates.contains_key(pred))
    {
        for label in Label::ALL.map(Some).into_iter().chain([None]) {
            let kind = RowKind { pred, label };
            let atoms =
                problem.rows(kind, 0).map(|(place, _)| places::in_row(problem, place, kind, |atom| Some(atom.span)));
            report.add_all(atoms.map(|place| diagnose(problem, pred, place)));
        }
        report.add_all(problem.rules(pred).iter().map(|rule| diagnose(problem, pred, rule.goal_place(None))));
    }
    let hyphen = Pred::new("-", 2);
    let heads = problem.head_modes.iter().filter(|declared| declared.mode.pred() == hyphen);
    let heads = heads.map(|declared| declared.place.at(declared.atom_span));
    let calls = calls::in_modes_and_rules(problem).filter(|call| call.pred == hyphen).map(|call| call.goal);
    report.add_all(heads.chain(calls).map(|place| diagnose(problem, hyphen, place)));
}

fn diagnose(problem: &Problem, pred: Pred, place: Place) -> Diagnostic {
    let text = problem.document(place).slice(place.span);
    let name = text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next().unwrap_or_default();
    let operator = format!("{}/2", pred.name);
    if !name.trim_end_matches('-').contains('-') {
        let message = format!("this defines the operator `{operator}`; write it as `name(arguments)`");
        return Diagnostic::warning("operator-defined", place, message);
    }
    let place = place.at(Span { end: place.span.start + name.len() as u32, ..place.span });
    let joined = Term::atom(&name.replace('-', "_"));
    let message = format!("a hyphen is an operator, so this is about `{operator}`; write `{joined}`");
    Diagnostic::warning("hyphenated-name", place, message)
        .with_fix(Fix::change_to(place, joined))
        .with_fix(Fix::change_to(place, Term::atom(name)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn a_hyphenated_name_is_joined_wherever_it_names_a_predicate() {
        marks(
            "hyphenated-name",
            "shell-state(e1, whole). colour(e1, off-white).",
            expect![[r#"
            «shell-state» a hyphen is an operator, so this is about `-/2`; write `shell_state`
              fix: Change to `shell_state`
              fix: Change to `'shell-state'`
        "#]],
        );
        fixes("hyphenated-name", "pos(is-very-big(a)).", "pos(is_very_big(a)).");
        fixes("hyphenated-name", ":- modeb(has-car(+t)).", ":- modeb(has_car(+t)).");
        fixes("hyphenated-name", "p(X) :- has-car(X).", "p(X) :- has_car(X).");
    }

    #[test]
    fn an_equation_is_not_a_fact() {
        marks(
            "operator-defined",
            "age(bob) = 7.",
            expect![[r#"
            «age(bob) = 7» this defines the operator `=/2`; write it as `name(arguments)`
        "#]],
        );
    }
}
