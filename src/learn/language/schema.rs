//! A family of literals: one goal with typed slots, its modes, and where its rows come from.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::data::{Goal, Relation, Term};
use crate::problem::Sign;

pub(in crate::learn) struct Schema<'a> {
    /// Its variable `i` is slot `i`.
    pub template: Goal,
    pub types: Vec<Term>,
    /// For each mode, the sign of each slot.
    pub modes: Vec<Vec<Sign>>,
    pub source: Source<'a>,
    pub role: Role,
    constant_bits: Vec<OnceLock<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::learn) enum Role {
    Background,
    /// The target itself, looked up among its positives.
    Recursion,
    /// Printed as a substitution.
    Equality,
    /// `X =< Y`. Its constants are thresholds, chosen between the data's values.
    Comparison,
    /// A goal of the user's own rule, which refinement never proposes.
    Given,
}

pub(in crate::learn) enum Source<'a> {
    Facts(Arc<Relation>),
    Computed(Box<dyn Computed + 'a>),
}

/// Rows that are worked out for each call.
pub(in crate::learn) trait Computed: Send + Sync {
    /// Appends the rows that agree with the bound `args`, and counts them.
    /// `None` if plain Prolog would raise an error or not end.
    fn solve(&self, args: &[Option<Term>], rows: &mut Vec<Term>) -> Option<usize>;
}

/// What a constant costs where there are no facts to count its alternatives in.
const UNLISTED_CONSTANT_BITS: f64 = 4.0;
const COUNTED_ROWS: usize = 1024;
const LARGE_ROWS: usize = 20_000;

impl<'a> Schema<'a> {
    pub fn new(template: Goal, types: Vec<Term>, modes: Vec<Vec<Sign>>, source: Source<'a>, role: Role) -> Schema<'a> {
        Schema { constant_bits: vec![OnceLock::new(); types.len()], template, types, modes, source, role }
    }

    /// The large tables that a mode looks up by its only input, each with that slot.
    pub fn large_lookups(&self) -> impl Iterator<Item = (&Relation, usize)> {
        self.modes.iter().filter_map(|signs| match &self.source {
            Source::Facts(rows) if rows.len() >= LARGE_ROWS => {
                Some((&**rows, signs.iter().positions(|&sign| sign == Sign::In).exactly_one().ok()?))
            }
            _ => None,
        })
    }

    pub fn constant_bits(&self, slot: usize) -> f64 {
        *self.constant_bits[slot].get_or_init(|| match &self.source {
            Source::Facts(rows) => {
                let distinct: FxHashSet<Term> = rows.rows().take(COUNTED_ROWS).map(|row| row[slot]).collect();
                (distinct.len().max(2) as f64).log2()
            }
            Source::Computed(_) => UNLISTED_CONSTANT_BITS,
        })
    }

    /// Whether some mode allows a call with these slots bound.
    pub fn is_callable(&self, is_bound: impl Fn(usize) -> bool) -> bool {
        self.modes.iter().any(|signs| {
            let slots = |wanted| (0..signs.len()).filter(move |&slot| signs[slot] == wanted);
            let is_linked = slots(Sign::In).next().is_some()
                || slots(Sign::Either).next().is_none()
                || slots(Sign::Either).any(&is_bound);
            slots(Sign::In).chain(slots(Sign::Constant)).all(&is_bound) && is_linked
        })
    }

    /// Of some bound slots, the one to look rows up by. Preferring inputs keeps the indexes few.
    pub fn entry_slot(&self, bound: impl Iterator<Item = usize>) -> Option<usize> {
        bound.min_by_key(|&slot| !self.modes.iter().any(|signs| matches!(signs[slot], Sign::In | Sign::Either)))
    }
}
