//! A learned block whose data has changed since it was learned.

use crate::check::{Diagnostic, Report};
use crate::problem::Problem;

pub fn check(problem: &Problem, report: &mut Report) {
    if problem.blocks.is_empty() {
        return;
    }
    let data = problem.data_fingerprint();
    let stale = problem.blocks.iter().filter(|block| block.is_stale(data) && problem.targets.contains(&block.target));
    report.add_all(stale.map(|block| {
        let message = "these rules are out of date: the data, modes or settings have changed since; learn again";
        Diagnostic::info("stale-block", block.place.at(block.name), message)
    }));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::marks;
    use crate::data::Pred;
    use crate::problem::{Block, Problem};

    #[test]
    fn only_a_change_to_the_data_marks_the_block() {
        let data = "p(a). pos(t(a)). neg(t(b)).";
        let block = Block::text(Pred::new("t", 1), Problem::from_text(data).data_fingerprint(), "t(A) :- p(A).");
        marks("stale-block", &format!("% note\n{data}\nt(c).\n{block}"), expect![""]);
        marks(
            "stale-block",
            &format!("p(b). {data}\n{block}"),
            expect![[r#"
            «t» these rules are out of date: the data, modes or settings have changed since; learn again
        "#]],
        );
    }
}
