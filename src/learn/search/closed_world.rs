//! A sample of a huge closed world misses nearly every tuple that a rule wrongly covers. Running the
//! rule forwards finds them.

use itertools::Itertools;

use super::Found;
use crate::learn::engine::{Engine, Halt, Query};
use crate::learn::language::{Literal, Source};
use crate::learn::task::Row;

const STARTS: usize = 2_000;
const TUPLES_PER_START: usize = 8;

/// Some heads that the rule's facts lead to, from values of its first variable drawn among the examples.
/// Variables that no fact reaches keep a negative's values.
pub(in crate::learn) fn derived_tuples(engine: &Engine, rule: &Found) -> Vec<Row> {
    let (language, case) = (&engine.language, &engine.case);
    let is_fact = |literal: &Literal| !literal.negated && matches!(language.schema(literal).source, Source::Facts(_));
    let mut left = rule.body.flat(language).literals.into_iter().filter(is_fact).collect_vec();
    let (mut bound, mut ordered) = (vec![0], Vec::new());
    while let Some(next) =
        left.iter().rev().position_max_by_key(|literal| literal.vars().filter(|var| bound.contains(var)).count())
    {
        let literal = left.remove(left.len() - 1 - next);
        bound.extend(literal.vars());
        ordered.push(literal);
    }
    let mut query = Query::new(language, &ordered, 1);
    let mut rng = fastrand::Rng::with_seed(engine.settings.seed);
    let mut tuples = Vec::new();
    for start in (0..STARTS).filter(|_| !case.slots.is_empty() && !case.negatives.is_empty()) {
        let negative = case.negatives.row(rng.usize(..case.negatives.len()));
        let first = if start % 2 == 0 { negative[0] } else { case.positives.row(rng.usize(..case.positives.len()))[0] };
        let enough = tuples.len() + TUPLES_PER_START;
        _ = query.each(&[first], |binding| {
            let value = |var: usize| if bound.contains(&var) { binding[var] } else { negative[var] };
            tuples.push(case.head.args.iter().map(|arg| arg.instantiate(&value)).collect());
            if tuples.len() == enough { Err(Halt::Done) } else { Ok(()) }
        });
    }
    tuples
}
