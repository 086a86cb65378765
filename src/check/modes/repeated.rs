//! The same mode twice.

use rustc_hash::FxHashMap;

use crate::check::{Diagnostic, Fix, Report, edits};
use crate::problem::{ModeDeclaration, Problem};

pub fn check(problem: &Problem, report: &mut Report) {
    for modes in [&problem.head_modes, &problem.body_modes] {
        let mut firsts = FxHashMap::default();
        for declared in modes {
            let place = declared.place.at(declared.atom_span);
            let first = *firsts.entry(&declared.mode).or_insert(place);
            if first != place {
                report.add(
                    Diagnostic::warning("repeated-mode", place, "this mode is already declared; remove one")
                        .with_related(first, "first declared here")
                        .with_fix(removal(problem, declared)),
                );
            }
        }
    }
}

/// One directive may declare several modes.
fn removal(problem: &Problem, declared: &ModeDeclaration) -> Option<Fix> {
    const TITLE: &str = "Remove this mode";
    let document = problem.document(declared.place);
    let tree = document.tree(document.statement_at(declared.place.span.start)?)?;
    let goals = tree.directive_goals()?;
    if goals.len() == 1 {
        return Some(edits::remove_statement(problem, TITLE, declared.place));
    }
    let goal = goals.iter().find(|goal| goal.span.contains(declared.atom_span))?;
    edits::remove_conjunct(problem, TITLE, declared.place, &tree, goal.span)
}

#[cfg(test)]
mod tests {
    use crate::check::fixture::fixes;

    #[test]
    fn the_second_is_removed_with_its_line() {
        fixes("repeated-mode", ":- modeb(p(+a)).\r\n:- modeb(*, p(+a)).\r\np(x).", ":- modeb(p(+a)).\r\np(x).");
        fixes("repeated-mode", ":- modeb(p(+a)).  :- modeb(p(+a)).\n", ":- modeb(p(+a)).\n");
    }

    #[test]
    fn the_rest_of_its_directive_stays() {
        fixes("repeated-mode", ":- modeb(p(+a)), modeb(p(+a)), modeb(q(+a)).", ":- modeb(p(+a)), modeb(q(+a)).");
    }
}
