//! A learned block whose data or rules have changed since it was learned.

use crate::check::{Diagnostic, Report};
use crate::problem::Problem;

pub fn check(problem: &Problem, report: &mut Report) {
    if problem.blocks.is_empty() {
        return;
    }
    let data = problem.data_fingerprint();
    let stale = problem.blocks.iter().filter(|block| block.is_stale(data) && problem.targets.contains(&block.target));
    report.add_all(stale.map(|block| {
        let message = if block.is_edited {
            "the figures in this block's comments are out of date: it has been edited since; learn again"
        } else {
            "these rules are out of date: the data, modes or settings have changed since; learn again"
        };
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

    #[test]
    fn a_change_to_its_rules_marks_the_block_but_a_comment_does_not() {
        let data = "p(a). q(a). pos(t(a)).";
        let body = "% 2 rules cover 1/1\nt(A) :- p(A).\nt(A) :- q(A).\n";
        let block = Block::text(Pred::new("t", 1), Problem::from_text(data).data_fingerprint(), body);
        let is_marked = |old: &str, new: &str| {
            let found = crate::check::quick(&Problem::from_text(&format!("{data}\n{}", block.replacen(old, new, 1))));
            found.iter().any(|found| found.code == "stale-block")
        };
        assert!(is_marked("p(A).", "p(A), q(A)."));
        assert!(is_marked("t(A) :- p(A).", ""));
        assert!(is_marked("t(A) :- p(A).", "% t(A) :- p(A)."));
        assert!(is_marked("p(A).", "p(A). t(b)."));
        assert!(is_marked("p(A).\nt(A) :- q(A).", "q(A).\nt(A) :- p(A)."));
        assert!(!is_marked("p(A).", "\n    p(A).  % a note\n% and a line"));
        assert!(!is_marked("% 2 rules cover 1/1", ""));
    }
}
