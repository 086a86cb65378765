//! The same mode twice.

use rustc_hash::FxHashMap;

use crate::check::{Diagnostic, Report, edits};
use crate::problem::Problem;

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
                        .with_fix(edits::remove_statement(problem, "Remove this mode", declared.place)),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fixture::fixes;

    #[test]
    fn the_second_is_removed_with_its_line() {
        fixes("repeated-mode", ":- modeb(p(+a)).\r\n:- modeb(*, p(+a)).\r\np(x).", ":- modeb(p(+a)).\r\np(x).");
        fixes("repeated-mode", ":- modeb(p(+a)).  :- modeb(p(+a)).\n", ":- modeb(p(+a)).\n");
    }
}
