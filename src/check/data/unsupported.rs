//! A call of a Prolog built-in that is never run, because it has side effects or is not implemented.

use crate::check::{Diagnostic, Report, calls};
use crate::problem::Problem;
use crate::prove::is_unsupported;

pub fn check(problem: &Problem, report: &mut Report) {
    let calls =
        calls::in_modes_and_rules(problem).filter(|call| !problem.defines(call.pred) && is_unsupported(call.pred));
    report.add_all(calls.map(|call| {
        let message = format!(
            "the built-in `{}` is not supported, so a proof that reaches it is unknown; define it, or do without",
            call.pred
        );
        Diagnostic::warning("unsupported-builtin", call.name, message)
    }));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::marks;

    #[test]
    fn is_found_under_control_unless_the_file_defines_it() {
        marks(
            "unsupported-builtin",
            "p(X) :- findall(Y, (member(Y, X), assertz(Y)), _), open(X, _, _). open(a, b, c).",
            expect![[r#"
                «assertz» the built-in `assertz/1` is not supported, so a proof that reaches it is unknown; define it, or do without
            "#]],
        );
    }
}
