//! A capitalised name in a fact, which makes the fact true of everything.

use crate::check::{Diagnostic, Fix, Report};
use crate::data::{Pattern, Term};
use crate::problem::{Problem, Rule};
use crate::syntax::{Span, lower_case_name};

pub fn check(problem: &Problem, report: &mut Report) {
    let facts = problem.predicates.values().flat_map(|predicate| {
        let facts = predicate.rules.iter().filter(|rule| rule.clause.body.is_empty() && rule.clause.var_count > 0);
        // Among rules, a fact with variables is a base case.
        let is_data = predicate.rules.iter().all(|rule| rule.clause.body.is_empty());
        facts.filter(move |_| is_data).map(|fact| (fact, !predicate.facts.is_empty()))
    });
    report.add_all(facts.flat_map(|(fact, has_ground_facts)| diagnose(problem, fact, has_ground_facts)));
}

fn diagnose(problem: &Problem, fact: &Rule, has_ground_facts: bool) -> Vec<Diagnostic> {
    if let Some(diagnostic) = cut_off_goal(problem, fact) {
        return vec![diagnostic];
    }
    let counts = fact.clause.occurrences();
    let args = fact.clause.head.args.iter().zip(fact.node.iter().flat_map(|node| node.children()));
    let marks = args.filter_map(|(arg, node)| {
        let &Pattern::Var(var) = arg else { return None };
        let name = Some(fact.name_of(var)).filter(|name| !name.starts_with('_') && counts[var] == 1)?;
        let message = format!("`{name}` is a variable, so this fact holds for anything in its place; start it in lower case, put it in quotes, or write `_`");
        let diagnostic = Diagnostic::warning("variable-in-fact", fact.place.at(node.span), message);
        (has_ground_facts || name.len() > 1).then(|| with_constant_fixes(diagnostic, name))
    });
    marks.collect()
}

/// `p(X) :- q(X). r(X).`, where the first full stop should be a comma.
fn cut_off_goal(problem: &Problem, fact: &Rule) -> Option<Diagnostic> {
    let document = problem.document(fact.place);
    let before = document.statement_before(fact.place.span.start)?;
    let (rule, names) = document.tree(before)?.to_clause()?;
    let is_indented =
        document.text().bytes_at(fact.place.span.start as usize).prev().is_some_and(|byte| b" \t".contains(&byte));
    let is_named = |name: &Term| *name != Term::UNDERSCORE;
    let is_lone = fact
        .clause
        .occurrences()
        .iter()
        .zip(&fact.names)
        .any(|(&count, name)| count == 1 && is_named(name) && names.contains(name));
    let stop = fact.place.at(Span { start: before.span.end - 1, ..before.span });
    (is_indented && is_lone && !rule.body.is_empty() && document.slice(stop.span) == ".").then(|| {
        let message =
            "the rule before this has ended, so this is a fact that holds for anything; did you mean a comma?";
        Diagnostic::warning("variable-in-fact", fact.goal_place(None), message)
            .with_related(stop, "the rule ends here")
            .with_fix(Fix::new("Change the full stop to a comma", stop, ","))
    })
}

/// Offers the two constants that the variable `name` may have been meant as.
pub(super) fn with_constant_fixes(diagnostic: Diagnostic, name: &str) -> Diagnostic {
    let constants = [lower_case_name(name), Term::atom(name)].into_iter().filter(|_| name != "_");
    let place = diagnostic.place;
    constants.map(|constant| Fix::change_to(place, constant)).fold(diagnostic, Diagnostic::with_fix)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn a_name_is_marked_but_a_base_case_is_not() {
        marks(
            "variable-in-fact",
            "parent(Ann, bob). same(X, X). head([H|T], H). any(_).",
            expect![[r#"
            «Ann» `Ann` is a variable, so this fact holds for anything in its place; start it in lower case, put it in quotes, or write `_`
              fix: Change to `ann`
              fix: Change to `'Ann'`
        "#]],
        );
    }

    #[test]
    fn a_full_stop_inside_a_rule_becomes_a_comma() {
        fixes("variable-in-fact", "p(X) :-\n  q(X).\n  r(X).", "p(X) :-\n  q(X),\n  r(X).");
    }
}
