//! A term that is neither a fact, a rule nor a directive.

use crate::check::{Diagnostic, Fix, Report};
use crate::data::{Pred, Term};
use crate::problem::{Place, Problem, Reason};
use crate::syntax::Node;

pub fn check(problem: &Problem, report: &mut Report) {
    report.add_all(problem.rejected_for(Reason::NotAClause).map(|place| {
        let document = problem.document(place);
        let tree = document.statement_at(place.span.start).and_then(|statement| document.tree(statement));
        let head = tree.as_ref().map(|tree| tree.head_and_body().0);
        let error = |message| Diagnostic::error("not-a-clause", place, message);
        match head.zip(head.and_then(Node::as_named)) {
            Some((head, (",", _))) if head.to_term().is_none() => error("a rule is written `head :- goal, goal.`"),
            Some((head, (",", _))) => {
                error("each fact ends with a full stop, not a comma").with_fix(split(place, head))
            }
            Some((_, ("-->" | "=>", _))) => error("only `:-` rules are read; write this as one"),
            _ => error("a statement starts with a predicate's name, as in `parent(ann, mary).`"),
        }
    }));
}

fn split(place: Place, mut facts: &Node) -> Fix {
    let mut edits = Vec::new();
    while let Some((Pred { name: Term::COMMA, .. }, comma, [_, rest])) = facts.as_call() {
        edits.push((place.at(comma), ".".into()));
        facts = rest;
    }
    Fix { title: "Change the commas to full stops".into(), edits }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn facts_are_parted_by_full_stops() {
        fixes("not-a-clause", "p(a), p(b),\np(c).", "p(a). p(b).\np(c).");
    }

    #[test]
    fn a_head_needs_a_name() {
        marks(
            "not-a-clause",
            "42. X :- p(X). s --> [a].",
            expect![[r#"
            «42» a statement starts with a predicate's name, as in `parent(ann, mary).`
            «X» a statement starts with a predicate's name, as in `parent(ann, mary).`
            «s --> [a]» only `:-` rules are read; write this as one
        "#]],
        );
    }
}
