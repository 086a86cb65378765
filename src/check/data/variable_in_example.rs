//! An example that is not ground.

use super::variable_in_fact::with_constant_fixes;
use crate::check::{Diagnostic, Report};
use crate::problem::{Problem, Reason};

pub fn check(problem: &Problem, report: &mut Report) {
    report.add_all(problem.rejected_for(Reason::VariableInExample).map(|place| {
        let name = problem.document(place).slice(place.span);
        let message = format!(
            "`{name}` is a variable, but an example holds only constants; start it in lower case, or put it in quotes"
        );
        with_constant_fixes(Diagnostic::error("variable-in-example", place, message), &name)
    }));
}

#[cfg(test)]
mod tests {
    use crate::check::fixture::fixes;

    #[test]
    fn the_variable_becomes_a_constant() {
        fixes("variable-in-example", "pos(p(a, [Ann])).", "pos(p(a, [ann])).");
    }
}
