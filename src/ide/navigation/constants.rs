//! Finds constants by their first letters. Each chunk keeps its columns sorted, so no row is walked twice.

use crate::data::{Label, OrderedSet, Pred, Term, Value};
use crate::problem::Problem;
use crate::syntax::RowGroup;

pub(super) const MAX_CONSTANTS: usize = 200;

pub(super) type GroupColumn<'a> = (&'a RowGroup, usize);

/// One argument of a predicate, in its facts and its examples.
pub(super) fn columns(problem: &Problem, pred: Pred, position: usize) -> impl Iterator<Item = GroupColumn<'_>> {
    let tables = problem
        .predicates
        .get(&pred)
        .into_iter()
        .flat_map(|predicate| [None].into_iter().chain(Label::ALL.map(Some)).map(|label| predicate.table(label)));
    tables.flat_map(|table| table.groups()).map(move |group| (&**group, position))
}

pub(super) fn all_columns(problem: &Problem) -> impl Iterator<Item = GroupColumn<'_>> {
    problem
        .predicates
        .keys()
        .flat_map(move |&pred| (0..pred.arity).flat_map(move |position| columns(problem, pred, position)))
}

/// The first [`MAX_CONSTANTS`] atoms that start with `prefix`; with an empty one, integers and strings too.
pub(super) fn starting_with<'a>(columns: impl Iterator<Item = GroupColumn<'a>>, prefix: &str) -> Vec<Term> {
    let comes_before = |term: &Term| match term.value() {
        Value::Atom(name) => name < prefix,
        Value::Compound(..) => false,
        _ => !prefix.is_empty(),
    };
    let is_in_range = |term: &&Term| match term.value() {
        Value::Atom(name) => name.starts_with(prefix),
        value => !matches!(value, Value::Compound(..)),
    };
    let mut found = OrderedSet::default();
    for (group, position) in columns {
        let sorted = group.sorted(position);
        let matching =
            sorted[sorted.partition_point(comes_before)..].iter().take(MAX_CONSTANTS).take_while(is_in_range);
        found.extend(matching.filter(|term| !matches!(term.value(), Value::Float(_))).copied());
        if found.len() >= MAX_CONSTANTS {
            break;
        }
    }
    found.into_iter().take(MAX_CONSTANTS).collect()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_search_equals_a_scan() {
        let mut rng = fastrand::Rng::with_seed(4);
        let word = |rng: &mut fastrand::Rng| (0..rng.usize(1..5)).map(|_| rng.char('a'..='c')).collect::<String>();
        let words = (0..3000).map(|_| word(&mut rng)).collect_vec();
        let problem = Problem::from_text(&words.iter().map(|word| format!("p({word}). p(1). p([{word}]).\n")).join(""));
        for _ in 0..50 {
            let prefix = word(&mut rng);
            let scanned = words.iter().filter(|word| word.starts_with(&prefix)).unique().sorted().cloned();
            let found = starting_with(all_columns(&problem), &prefix).iter().map(Term::to_string).sorted();
            assert_eq!(found.collect_vec(), scanned.collect_vec());
        }
    }
}
