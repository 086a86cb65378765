//! A named variable that occurs once in a theory rule.

use crate::check::{Diagnostic, Fix, Report, closest, spelling};
use crate::problem::Problem;
use crate::syntax::NodeKind;

pub fn check(problem: &Problem, report: &mut Report) {
    for rule in problem.theory().filter(|rule| !rule.clause.body.is_empty()) {
        let (Some(node), counts) = (&rule.node, rule.clause.occurrences()) else { continue };
        node.walk(&mut |part| {
            let NodeKind::Variable(variable) = part.kind else { return };
            let is_lone = |name: &&str| {
                !name.starts_with('_') && rule.names.iter().zip(&counts).any(|lone| lone == (&variable, &1))
            };
            let Some(name) = variable.as_atom().filter(is_lone) else { return };
            let guess =
                closest(name, rule.names.iter().filter_map(|&other| Some((other.as_atom()?, other.as_atom()?))));
            let message =
                format!("`{name}` occurs only once; {}", spelling::guess_or(guess, "write `_` if any value will do"));
            let place = rule.place.at(part.span);
            report.add(
                Diagnostic::warning("singleton-variable", place, message)
                    .with_fix(guess.map(|guess| Fix::change_to(place, guess)))
                    .with_fix(Fix::change_to(place, "_")),
            );
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fixture::fixes;

    #[test]
    fn the_fix_is_the_variable_meant_or_an_underscore() {
        fixes("singleton-variable", "pos(p(a)). p(A) :- q(A, B, _C).", "pos(p(a)). p(A) :- q(A, _, _C).");
        fixes("singleton-variable", "pos(p(a)). p(Car) :- q(Car), r(Cra).", "pos(p(a)). p(Car) :- q(Car), r(Car).");
    }
}
