//! A type without its sign, which a mode takes for a constant.

use crate::check::{Diagnostic, Fix, Report};
use crate::data::{OrderedSet, Pattern, Term};
use crate::problem::{ModeDeclaration, Problem, Sign};

/// A constant is looked for in tables of at most this many rows.
const ROWS_READ: usize = 2000;

pub fn check(problem: &Problem, report: &mut Report) {
    let types: OrderedSet<Term> =
        problem.declarations().flat_map(|declared| &declared.mode.slots).map(|slot| slot.ty).collect();
    for declared in problem.declarations().filter(|declared| !problem.document(declared.place).is_foreign()) {
        for (column, arg) in declared.mode.template.args.iter().enumerate() {
            let &Pattern::Ground(name) = arg else { continue };
            let is_type = types.contains(&name) || declared.mode.slots.is_empty();
            if name.as_atom().is_none()
                || name == Term::NIL
                || occurs(problem, declared, column, name).unwrap_or(!is_type)
            {
                continue;
            }
            let place = declared.place.at(declared.argument_spans[column]);
            let message = format!(
                "`{name}` has no sign, so it is a constant; a type is written `+{name}`, `-{name}`, `?{name}` or `#{name}`"
            );
            let fixes = Sign::ALL.map(|sign| Fix::change_to(place, format!("{}{name}", sign.symbol())));
            report
                .add(fixes.into_iter().fold(Diagnostic::warning("missing-sign", place, message), Diagnostic::with_fix));
        }
    }
}

/// Whether a fact or an example has `constant` in that column, if that is quick to tell.
fn occurs(problem: &Problem, declared: &ModeDeclaration, column: usize, constant: Term) -> Option<bool> {
    let predicate = problem.predicates.get(&declared.mode.pred()).filter(|predicate| predicate.rules.is_empty())?;
    let tables = || predicate.examples.iter().chain([&predicate.facts]);
    (1..=ROWS_READ)
        .contains(&tables().map(|table| table.len()).sum())
        .then(|| tables().any(|table| table.relation().rows().any(|row| row[column] == constant)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn a_bare_type_gets_a_sign_but_a_real_constant_does_not() {
        marks(
            "missing-sign",
            ":- modeb(age(+p, years)). :- modeb(hue(+p, red)). age(a, 3). hue(a, red).",
            expect![[r#"
            «years» `years` has no sign, so it is a constant; a type is written `+years`, `-years`, `?years` or `#years`
              fix: Change to `+years`
              fix: Change to `-years`
              fix: Change to `?years`
              fix: Change to `#years`
        "#]],
        );
        fixes("missing-sign", ":- modeb(female(person)).", ":- modeb(female(+person)).");
    }
}
