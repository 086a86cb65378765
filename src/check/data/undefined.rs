//! A mode for, or a call of, a predicate that has no clauses.

use crate::check::{Diagnostic, Fix, Report, calls, closest, edits, spelling, unread};
use crate::data::{OrderedSet, Term};
use crate::problem::Problem;
use crate::prove::{is_builtin, is_unsupported};

pub fn check(problem: &Problem, report: &mut Report) {
    // The file that could not be read most likely holds the definitions.
    if problem.lacks_a_file() {
        return;
    }
    let is_known = |pred| problem.defines(pred) || is_builtin(pred) || is_unsupported(pred);
    let uses: Vec<_> = calls::in_modes_and_rules(problem).filter(|call| !is_known(call.pred)).collect();
    if uses.is_empty() {
        return;
    }
    let defined = || problem.predicates.keys().copied().filter(|&pred| problem.defines(pred));
    // A wrong arity, a hyphenated name and a statement that could not be read have diagnostics of their own.
    let names: OrderedSet<Term> =
        defined().map(|pred| pred.name).chain([Term::atom("-")]).chain(unread::names(problem)).collect();
    report.add_all(uses.into_iter().filter(|call| !names.contains(&call.pred.name)).map(|call| {
        let (pred, place) = (call.pred, call.name);
        let alike = defined().filter(|other| other.arity == pred.arity);
        let guess = closest(
            pred.name.as_atom().unwrap_or_default(),
            alike.filter_map(|other| Some((other, other.name.as_atom()?))),
        );
        let message = format!("`{pred}` is not defined; {}", spelling::guess_or(guess, "add its facts or rules"));
        let declare = edits::add_directive(problem, &format!("dynamic({pred})"), None);
        Diagnostic::warning("undefined-predicate", place, message)
            .with_related(guess.and_then(|guess| problem.definitions(guess).next()), "a similar name is defined here")
            .with_fix(guess.map(|guess| Fix::change_to(place, guess.name)))
            .with_fix(declare)
    }));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn a_misspelt_name_gets_a_guess() {
        marks(
            "undefined-predicate",
            ":- modeb(pipes(+t, -t)). pipe(a, b).",
            expect![[r#"
            «pipes» `pipes/2` is not defined; did you mean `pipe/2`?
              «pipe(a, b).» a similar name is defined here
              fix: Change to `pipe`
              fix: Add `dynamic(pipes/2)`
        "#]],
        );
        fixes("undefined-predicate", "pipe(a, b). p(X) :- \\+ pip(X, _).", "pipe(a, b). p(X) :- \\+ pipe(X, _).");
    }

    #[test]
    fn declaring_it_dynamic_says_that_it_may_be_empty() {
        fixes("undefined-predicate", "% top\np(X) :- q(X).", "% top\n:- dynamic(q/1).\np(X) :- q(X).");
    }
}
