//! In a `#` type, a value that appears once and is one letter away from a common one.

use itertools::Itertools;

use crate::check::{Diagnostic, Fix, Report, places};
use crate::data::{Label, OrderedMap, OrderedSet, Term};
use crate::learn::Bias;
use crate::problem::{Mode, Place, Problem, Sign, Table};
use crate::prove::{Interrupt, Program};
use crate::syntax::RowKind;

/// A type with more values than this is one of identifiers, where near neighbours are usual.
const MAX_VALUES: usize = 2000;

/// With no modes, types are inferred only where that takes a moment.
const MAX_INFERENCE_COST: usize = 500_000;

/// How often a value appears, and where first: the kind of row, its position and the column.
type Count = (usize, (RowKind, usize, usize));

pub fn check(program: &Program, interrupt: &Interrupt, report: &mut Report) {
    let problem = program.problem();
    let (mut heads, mut body) = problem.modes();
    if body.is_empty() && !problem.targets.is_empty() && inference_cost(problem) <= MAX_INFERENCE_COST {
        Bias { heads, body, .. } = Bias::of(program, interrupt);
    }
    let modes = [heads, body].concat();
    let marked = modes.iter().flat_map(|mode| &mode.slots).filter(|slot| slot.sign == Sign::Constant);
    for ty in marked.map(|slot| slot.ty).unique().take_while(|_| interrupt.check().is_ok()) {
        let Some(counts) = count(problem, &modes, ty) else { continue };
        let common = counts
            .iter()
            .filter(|(_, (count, _))| *count > 1)
            .sorted_by_key(|(_, (count, _))| usize::MAX - count)
            .collect_vec();
        report.add_all(counts.iter().filter(|(_, (count, _))| *count == 1).filter_map(|(&value, once)| {
            let &(&meant, often) = common.iter().find(|&&(&other, _)| is_slip(value, other) == Some(true))?;
            let place = place(problem, once)?;
            let message = format!("`{value}` appears once, and `{meant}` {} times; did you mean `{meant}`?", often.0);
            Some(
                Diagnostic::warning("near-duplicate", place, message)
                    .with_related(self::place(problem, often), "the common value")
                    .with_fix(Fix::change_to(place, meant)),
            )
        }));
    }
}

/// In cells read. A column costs about a hundred, and a rule a thousand.
fn inference_cost(problem: &Problem) -> usize {
    let costs = problem.predicates.iter().map(|(pred, own)| {
        let rows: usize = own.examples.iter().chain([&own.facts]).map(Table::len).sum();
        (rows + 100) * pred.arity + 1000 * own.rules.len()
    });
    costs.sum()
}

fn count(problem: &Problem, modes: &[Mode], ty: Term) -> Option<OrderedMap<Term, Count>> {
    let columns = modes.iter().flat_map(|mode| {
        let has_type = move |&column: &usize| mode.slot_at(column).is_some_and(|slot| slot.ty == ty);
        (0..mode.pred().arity).filter(has_type).map(|column| (mode.pred(), column))
    });
    let mut counts = OrderedMap::<Term, Count>::default();
    for (pred, column) in columns.collect::<OrderedSet<_>>() {
        let Some(predicate) = problem.predicates.get(&pred) else { continue };
        for label in [None, Some(Label::Pos), Some(Label::Neg)] {
            for (position, row) in predicate.table(label).relation().rows().enumerate() {
                counts.entry(row[column]).or_insert((0, (RowKind { pred, label }, position, column))).0 += 1;
                if counts.len() > MAX_VALUES {
                    return None;
                }
            }
        }
    }
    Some(counts)
}

/// Codes such as `c12` and `c13`, or `cl` and `c`, are meant to be close.
fn is_slip(rare: Term, common: Term) -> Option<bool> {
    let (rare, common) = (rare.as_atom()?, common.as_atom()?);
    let is_word = |name: &str| (3..100).contains(&name.len()) && !name.contains(|c: char| c.is_ascii_digit());
    let is_near = || rare.len().abs_diff(common.len()) <= 4 && strsim::osa_distance(rare, common) == 1;
    Some(is_word(common) && rare.len() > 1 && (is_near() || rare.eq_ignore_ascii_case(common)))
}

fn place(problem: &Problem, &(_, (kind, position, column)): &Count) -> Option<Place> {
    places::cell(problem, kind, position, column)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::marks;

    #[test]
    fn a_slip_is_marked_but_a_code_is_not() {
        let text = ":- modeh(t(+i)). :- modeb(hue(+i, #hue)). :- modeb(bay(+i, #bay)).
                    hue(a, green). hue(b, gren). hue(c, green). hue(d, red). hue(e, 'Green').
                    bay(a, bay1). bay(b, bay1). bay(c, bay2).";
        marks(
            "near-duplicate",
            text,
            expect![[r#"
            «gren» `gren` appears once, and `green` 2 times; did you mean `green`?
              «green» the common value
              fix: Change to `green`
            «'Green'» `'Green'` appears once, and `green` 2 times; did you mean `green`?
              «green» the common value
              fix: Change to `green`
        "#]],
        );
    }
}
