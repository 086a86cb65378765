//! Sees at a glance that a rule fails on an example, as most rules do on most examples.
//!
//! Until a body's first goal that is not a lookup among facts, nothing can cut, raise an error or fail to end.
//! So if one of those lookups has no row for the example's own values, the rule fails.

use std::sync::Arc;

use super::Program;
use crate::data::{Clause, Goal, Pattern, Relation, Term};

/// Beyond this many rows, the proof is left to find the one that fits.
const MAX_SCANNED: usize = 16;

pub(super) struct Sieve(Vec<Lookup>);

struct Lookup {
    facts: Arc<Relation>,
    /// Each column whose value is known, the one to look up by first.
    known: Vec<(usize, Known)>,
}

#[derive(Clone, Copy)]
enum Known {
    /// The example's value at this place.
    Argument(usize),
    Constant(Term),
}

impl Sieve {
    pub fn new(program: &Program, clause: &Clause) -> Sieve {
        let mut lookups = Vec::new();
        for goal in &clause.body {
            let negated = goal.negated().filter(|_| !program.defines(goal.pred()));
            let Some(facts) = facts_of(program, negated.as_ref().unwrap_or(goal)) else { break };
            let known_value = |arg: &Pattern| match arg {
                Pattern::Ground(constant) => Some(Known::Constant(*constant)),
                _ => clause.head.args.iter().position(|own| own == arg).map(Known::Argument),
            };
            let columns = goal.args.iter().map(known_value).enumerate();
            let mut known: Vec<_> = columns.filter_map(|(column, value)| Some((column, value?))).collect();
            known.sort_by_key(|(_, value)| matches!(value, Known::Constant(_)));
            if negated.is_none() && matches!(known.first(), Some((_, Known::Argument(_)))) {
                lookups.push(Lookup { facts, known });
            }
        }
        Sieve(lookups)
    }

    /// Removes the positions of the examples on which the rule is seen to fail.
    pub fn sift(&self, examples: &Relation, positions: &mut Vec<usize>) {
        for Lookup { facts, known } in &self.0 {
            let index = facts.index(&[known[0].0]);
            positions.retain(|&position| {
                let value = |known: Known| match known {
                    Known::Argument(place) => examples.row(position)[place],
                    Known::Constant(constant) => constant,
                };
                let mut rows = index.probe(|_| value(known[0].1));
                rows.len() > MAX_SCANNED || rows.any(|row| known.iter().all(|&(column, own)| row[column] == value(own)))
            });
        }
    }
}

fn facts_of(program: &Program, goal: &Goal) -> Option<Arc<Relation>> {
    let pred = goal.pred();
    let predicate = program.problem().predicates.get(&pred)?;
    let is_plain = program.defines(pred) && !program.is_target(pred) && predicate.rules.is_empty();
    is_plain.then(|| predicate.facts.relation().clone())
}
