//! Runs a rule forwards, from the facts to the heads that it derives.
//!
//! A sample of a huge closed world misses nearly every tuple that a rule wrongly covers. This finds them.

use super::{Engine, Halt, Query, Window};
use crate::learn::conditions::Literal;
use crate::learn::language::{Body, Plan};
use crate::learn::task::Row;
use crate::learn::tuning::{FORWARD_HEADS_PER_START, FORWARD_STARTS};

/// Some heads that the rule derives, from values of its first variable that are drawn among the examples.
/// A variable that no fact reaches keeps a negative's value.
pub fn derived_heads(engine: &Engine, window: &Window, body: &Body) -> Vec<Row> {
    let language = engine.language;
    let (positives, negatives): (Vec<usize>, Vec<usize>) = window.all.ones().partition(|&at| window.is_positive(at));
    if language.head.is_empty() || positives.is_empty() || negatives.is_empty() {
        return Vec::new();
    }
    let may_call = |literal: &Literal, bound: &[usize]| {
        let form = language.form(literal);
        form.table().is_some() || form.can_run(|slot| literal.is_bound_at(slot, |var| bound.contains(&var)))
    };
    let plan = Plan::new(language, body.conjunction(language).literals, vec![0], may_call);
    let mut query = Query::new(engine, &plan.literals, 1);
    let mut rng = fastrand::Rng::with_seed(engine.settings.seed);
    let mut heads = Vec::new();
    for start in (0..FORWARD_STARTS).take_while(|_| !engine.budget.is_interrupted()) {
        let negative = window.example(negatives[rng.usize(..negatives.len())]);
        let from = if start % 2 == 0 { negative } else { window.example(positives[rng.usize(..positives.len())]) };
        let enough = heads.len() + FORWARD_HEADS_PER_START;
        _ = query.each(&from[..1], |binding| {
            let value = |var: usize| if plan.bound.contains(&var) { binding[var] } else { negative[var] };
            heads.push((0..negative.len()).map(value).collect());
            if heads.len() == enough { Err(Halt::Done) } else { Ok(()) }
        });
    }
    engine.budget.spend(query.work);
    heads
}
