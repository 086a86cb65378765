//! An atom that is both a positive and a negative example.

use rustc_hash::FxHashMap;

use crate::check::{Diagnostic, MAX_PER_CODE, Report, edits};
use crate::data::{Goal, Label, Pred, Term};
use crate::problem::{Place, Problem};
use crate::prove::{Interrupt, Program};
use crate::syntax::RowKind;

/// With more examples than this, comparing them waits until typing pauses.
const FEW: usize = 2000;

pub fn among_few(problem: &Problem, report: &mut Report) {
    check(problem, report, true);
}

pub fn among_many(program: &Program, _: &Interrupt, report: &mut Report) {
    check(program.problem(), report, false);
}

fn check(problem: &Problem, report: &mut Report, few: bool) {
    let tables = || problem.targets.iter().filter_map(|target| Some((*target, problem.predicates.get(target)?)));
    let count: usize = tables().flat_map(|(_, predicate)| &predicate.examples).map(|table| table.len()).sum();
    for (pred, predicate) in tables().filter(|_| (count <= FEW) == few) {
        for (pos, neg) in [(Label::Pos, Label::Neg), (Label::TestPos, Label::TestNeg)] {
            let (positives, negatives) = (predicate.table(Some(pos)).relation(), predicate.table(Some(neg)).relation());
            let both = negatives.rows().filter(|row| positives.contains(row)).take(MAX_PER_CODE + 1);
            let both: FxHashMap<&[Term], Option<Place>> = both.map(|row| (row, None)).collect();
            if !both.is_empty() {
                mark(problem, report, pred, (pos, neg), both);
            }
        }
    }
}

fn mark(
    problem: &Problem,
    report: &mut Report,
    pred: Pred,
    (pos, neg): (Label, Label),
    mut both: FxHashMap<&[Term], Option<Place>>,
) {
    for (place, row) in problem.rows(RowKind { pred, label: Some(pos) }, 0) {
        both.get_mut(row).map(|first| first.get_or_insert(place));
    }
    report.add_all(problem.rows(RowKind { pred, label: Some(neg) }, 0).filter_map(|(place, row)| {
        let positive = both.get_mut(row)?.take()?;
        let message =
            format!("`{}` is both a positive and a negative example; remove one", Goal::ground(pred.name, row));
        Some(
            Diagnostic::warning("contradictory-example", place, message)
                .with_related(positive, "it is positive here")
                .with_fix(edits::remove_statement(problem, "Remove the negative", place))
                .with_fix(edits::remove_statement(problem, "Remove the positive", positive)),
        )
    }));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn points_at_both() {
        marks(
            "contradictory-example",
            "pos(p(a)). pos(p(b)). neg(p(a)). test_neg(p(b)).",
            expect![[r#"
            «neg(p(a)).» `p(a)` is both a positive and a negative example; remove one
              «pos(p(a)).» it is positive here
              fix: Remove the negative
              fix: Remove the positive
        "#]],
        );
        fixes("contradictory-example", "pos(p(a)).\nneg(p(a)).\n", "pos(p(a)).\n");
    }
}
