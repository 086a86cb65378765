//! `pos(flies, eagle).`, which is a fact of `pos/2` and no example.

use crate::check::{Diagnostic, Fix, Report, calls};
use crate::data::{Goal, Label, Pred, Term};
use crate::problem::{Place, Problem};
use crate::syntax::RowKind;

pub fn check(problem: &Problem, report: &mut Report) {
    for (&pred, predicate) in &problem.predicates {
        if pred.arity < 2 || Label::named(pred.name).is_none() || predicate.declared {
            continue;
        }
        if problem.targets.contains(&pred) || calls::in_modes_and_rules(problem).any(|call| call.pred == pred) {
            continue;
        }
        let rows = problem.rows(RowKind { pred, label: None }, 0).take_while(|(_, row)| is_example(problem, row));
        report.add_all(rows.map(|(place, row)| diagnose(problem, pred, place, row)));
    }
}

/// With no body modes, every predicate is data to learn from, and `pos/2` may well give positions.
fn is_example(problem: &Problem, row: &[Term]) -> bool {
    let name = row[0].as_callable().map(|(name, _)| name);
    let names_a_target = problem.targets.iter().any(|target| Some(target.name) == name);
    names_a_target || problem.targets.is_empty() || !problem.body_modes.is_empty()
}

fn diagnose(problem: &Problem, pred: Pred, place: Place, row: &[Term]) -> Diagnostic {
    let label = pred.name;
    let is_atom = |term: &Term| term.as_callable().is_some_and(|(_, args)| !args.is_empty());
    let examples: Vec<String> = if row[0].as_atom().is_some() {
        vec![format!("{label}({}).", Goal::ground(row[0], &row[1..]))]
    } else if row.iter().all(is_atom) {
        row.iter().map(|atom| format!("{label}({atom}).")).collect()
    } else {
        Vec::new()
    };
    let message = format!("this is a fact of `{pred}`, not an example: `{label}` holds one atom");
    if examples.is_empty() || problem.document(place).is_foreign() {
        return Diagnostic::warning("split-example", place, format!("{message}, as in `{label}(likes(ann, tea)).`"));
    }
    let meant = examples.join(" ");
    Diagnostic::warning("split-example", place, format!("{message}; did you mean `{meant}`?"))
        .with_fix(Fix::change_to(place, meant))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn the_arguments_become_one_atom() {
        fixes("split-example", "pos(flies, eagle).", "pos(flies(eagle)).");
        fixes(
            "split-example",
            "pos(eats(a, b)). neg(eats, b, /* no */ a).",
            "pos(eats(a, b)). /* no */\nneg(eats(b, a)).",
        );
        fixes("split-example", "test_pos(p(a), p(b)).", "test_pos(p(a)). test_pos(p(b)).");
    }

    #[test]
    fn a_predicate_of_positions_is_left_alone() {
        marks("split-example", "pos(rook, 3). pos(safe(rook)).", expect![""]);
        marks("split-example", ":- modeb(pos(+piece, -square)). pos(rook, 3).", expect![""]);
    }
}
