//! A few clauses that nothing uses, under a name that is one slip from a predicate's with more.

use rustc_hash::FxHashSet;

use crate::check::{Diagnostic, Fix, Report, calls, spelling};
use crate::data::{Pred, Term};
use crate::problem::{Place, Problem};
use crate::prove::{Interrupt, Program};

/// A name that is written more often than this is meant.
const MAX_SLIPS: usize = 3;

/// Among more predicates than this, names are generated, and comparing each pair takes too long.
const MAX_PREDICATES: usize = 2000;

pub fn check(program: &Program, _: &Interrupt, report: &mut Report) {
    let problem = program.problem();
    if problem.predicates.len() > MAX_PREDICATES {
        return;
    }
    let used: FxHashSet<Pred> = calls::in_modes_and_rules(problem).map(|call| call.pred).collect();
    let slots = problem.declarations().flat_map(|declared| &declared.mode.slots);
    let types: FxHashSet<Term> = slots.map(|slot| slot.ty).collect();
    let is_wanted = |pred: Pred| used.contains(&pred) || problem.targets.contains(&pred);
    let clauses = |pred: Pred| problem.predicates[&pred].facts.len() + problem.rules(pred).len();

    for (&pred, predicate) in &problem.predicates {
        let count = clauses(pred);
        if !(1..=MAX_SLIPS).contains(&count) || is_wanted(pred) || predicate.declared || types.contains(&pred.name) {
            continue;
        }
        // A name that a mode or a call vouches for needs less of a majority.
        let is_likelier = |other: Pred| {
            problem.targets.contains(&other) || clauses(other) >= if used.contains(&other) { count } else { 2 * count }
        };
        let is_meant = |&other: &Pred| {
            other.arity == pred.arity
                && spelling::is_misspelling(pred.name, other.name)
                && problem.defines(other)
                && is_likelier(other)
        };
        let Some(meant) = problem.predicates.keys().copied().find(is_meant) else { continue };
        let names = problem.definitions(pred).filter_map(|place| name_in(problem, place));
        report.add_all(names.map(|place| {
            let message = format!("no mode or rule names `{pred}`; did you mean `{meant}`?");
            Diagnostic::warning("misspelt-predicate", place, message)
                .with_related(problem.definitions(meant).next(), "a similar name is defined here")
                .with_fix(Fix::change_to(place, meant.name))
        }));
    }
}

/// The predicate's name in the clause at `place`.
fn name_in(problem: &Problem, place: Place) -> Option<Place> {
    let document = problem.document(place);
    let tree = document.tree(document.statement_at(place.span.start)?)?;
    let (_, name, _) = tree.head_and_body().0.as_call()?;
    Some(place.at(name))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn a_fact_or_a_rule_gets_the_name_meant() {
        let mode = ":- modeb(heavy(+box)). heavy(a).";
        fixes("misspelt-predicate", &format!("{mode} haevy(b)."), &format!("{mode} heavy(b)."));
        fixes("misspelt-predicate", "is_on(a, b). isOn(b, c). is_on(c, d).", "is_on(a, b). is_on(b, c). is_on(c, d).");
        fixes("misspelt-predicate", "pos(sweet(a)). swet(X) :- X = a.", "pos(sweet(a)). sweet(X) :- X = a.");
    }

    #[test]
    fn names_that_are_meant_to_be_close_are_left_alone() {
        for (common, rare) in [
            ("female", "male"),
            ("father", "mother"),
            ("tall", "ball"),
            ("size", "side"),
            ("type_a", "type_b"),
            ("level1", "level2"),
        ] {
            marks("misspelt-predicate", &format!("{common}(a). {common}(b). {rare}(c)."), expect![""]);
        }
        marks("misspelt-predicate", "large(a). large(b). larger(c). p(X) :- larger(X).", expect![""]);
    }
}
