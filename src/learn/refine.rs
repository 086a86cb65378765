//! The refinement operator: every literal that may be added to a body, each once up to renaming.
//!
//! Constants and thresholds are left as holes, and negations are left out: one pass over the data
//! finds all of those for a literal. Equalities stand for the substitutions.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::language::{Arg, Language, Literal, Role, Schema};
use crate::data::Term;
use crate::problem::Sign;

/// A literal reuses at most this many variables where its mode would allow new ones.
const MAX_REUSED: usize = 4;
/// Beyond this many literals of one schema, the rest are left out; far sooner with `fresh_outputs`.
const MAX_PER_SCHEMA: usize = 65_536;

pub(super) struct Scope<'a> {
    /// The type of each variable that has a value. New variables are numbered after them.
    pub types: &'a [Term],
    /// A literal must use a variable from each of these.
    pub required: &'a [Range<usize>],
    /// Leaves outputs new wherever it can, for a caller that compares them with old variables itself.
    pub fresh_outputs: bool,
}

pub(super) fn refinements(language: &Language, scope: &Scope) -> Vec<Literal> {
    let mut found = Vec::new();
    for (number, schema) in language.schemas.iter().enumerate() {
        let can_reach = |range: &Range<usize>| scope.types[range.clone()].iter().any(|ty| schema.types.contains(ty));
        if schema.role == Role::Given
            || schema.types.len() < scope.required.len()
            || !scope.required.iter().all(can_reach)
        {
            continue;
        }
        let mut walk = Walk { scope, schema, args: SmallVec::new(), found: Vec::new() };
        schema.modes.iter().for_each(|signs| walk.fill(signs, scope.types.len(), 0));
        let mut seen = FxHashSet::default();
        let distinct = walk.found.into_iter().filter(|args| schema.modes.len() == 1 || seen.insert(args.clone()));
        let literals = distinct.map(|args| Literal { schema: number as u32, negated: false, args });
        found.extend(literals.filter(|literal| language.respects_outputs(literal, scope.types.len())));
    }
    found
}

struct Walk<'a> {
    scope: &'a Scope<'a>,
    schema: &'a Schema<'a>,
    args: SmallVec<[Arg; 4]>,
    found: Vec<SmallVec<[Arg; 4]>>,
}

impl Walk<'_> {
    fn fill(&mut self, signs: &[Sign], next_new: usize, reused: usize) {
        let slot = self.args.len();
        let uses =
            |range: &&Range<usize>| self.args.iter().any(|arg| arg.var().is_some_and(|var| range.contains(&var)));
        let unmet = self.scope.required.len() - self.scope.required.iter().filter(uses).count();
        if unmet > signs.len() - slot
            || self.found.len() == MAX_PER_SCHEMA / if self.scope.fresh_outputs { 16 } else { 1 }
        {
            return;
        }
        let Some(&sign) = signs.get(slot) else {
            if self.is_wanted(signs) {
                self.found.push(self.args.clone());
            }
            return;
        };
        let (scope, ty) = (self.scope, self.schema.types[slot]);
        let mut try_arg = |arg, next_new, reused| {
            self.args.push(arg);
            self.fill(signs, next_new, reused);
            self.args.pop();
        };
        let may_reuse = match sign {
            Sign::Constant => return try_arg(Arg::Hole, next_new, reused),
            Sign::In => true,
            Sign::Out if scope.fresh_outputs => false,
            Sign::Either if scope.fresh_outputs => reused < (signs.len() - 1).clamp(1, 2),
            Sign::Out | Sign::Either => reused < MAX_REUSED,
        };
        if sign != Sign::In {
            try_arg(Arg::Var(next_new as u32), next_new + 1, reused);
        }
        for var in (0..scope.types.len()).filter(|&var| may_reuse && scope.types[var] == ty) {
            try_arg(Arg::Var(var as u32), next_new, reused + usize::from(sign != Sign::In));
        }
    }

    fn is_wanted(&self, signs: &[Sign]) -> bool {
        let is_old = |slot: usize| self.args[slot].var().is_some_and(|var| var < self.scope.types.len());
        let needs_link = signs.contains(&Sign::Either) && !signs.contains(&Sign::In);
        match (self.schema.role, &self.args[..]) {
            (Role::Equality, [Arg::Var(left), Arg::Var(right)]) => left < right,
            (Role::Comparison, [left, right]) => left != right,
            _ => !needs_link || (0..signs.len()).any(|slot| signs[slot] == Sign::Either && is_old(slot)),
        }
    }
}
