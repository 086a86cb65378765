//! The refinement operator: every literal that may be added to a body, each once up to renaming.
//!
//! Constants are left open and negations are left out, since one pass over the data finds all of those.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::Language;
use crate::data::Term;
use crate::learn::conditions::{Arg, Form, Literal};
use crate::learn::tuning::{MAX_LITERALS_PER_FORM, MAX_REUSED_OUTPUTS};
use crate::problem::Sign;

pub struct Scope<'a> {
    /// The type of each variable that has a value. New variables are numbered after them.
    pub types: &'a [Term],
    /// A literal must use a variable from each of these.
    pub required: &'a [Range<usize>],
    /// Leaves outputs new wherever it can, for a caller that compares them with old variables itself.
    pub fresh_outputs: bool,
}

pub fn refinements(language: &Language, scope: &Scope) -> Vec<Literal> {
    let mut literals = Vec::new();
    for (number, form) in language.forms.iter().enumerate() {
        let can_reach = |range: &Range<usize>| scope.types[range.clone()].iter().any(|ty| form.types.contains(ty));
        if form.types.len() < scope.required.len() || !scope.required.iter().all(can_reach) {
            continue;
        }
        let mut walk = Walk { scope, form, args: SmallVec::new(), found: Vec::new() };
        for signs in &form.modes {
            walk.fill(signs, scope.types.len(), 0);
        }
        if form.modes.len() > 1 {
            walk.found = walk.found.into_iter().unique().collect();
        }
        literals.extend(walk.found.iter().map(|args| Literal::new(number, args)));
    }
    literals
}

/// Fills one form's slots from left to right, in every way.
struct Walk<'a> {
    scope: &'a Scope<'a>,
    form: &'a Form,
    args: SmallVec<[Arg; 4]>,
    found: Vec<SmallVec<[Arg; 4]>>,
}

impl Walk<'_> {
    /// `reused` counts the old variables that stand where the mode would allow new ones.
    fn fill(&mut self, signs: &[Sign], next_new: usize, reused: usize) {
        let (scope, slot) = (self.scope, self.args.len());
        let vars = || self.args.iter().filter_map(|arg| arg.var());
        let unmet = scope.required.iter().filter(|range| !vars().any(|var| range.contains(&var))).count();
        if unmet > signs.len() - slot || self.found.len() == MAX_LITERALS_PER_FORM {
            return;
        }
        let Some(&sign) = signs.get(slot) else {
            if self.is_linked(signs) && self.form.condition.admits(&self.args) {
                self.found.push(self.args.clone());
            }
            return;
        };
        let ty = self.form.types[slot];
        let mut try_arg = |arg, next_new, reused| {
            self.args.push(arg);
            self.fill(signs, next_new, reused);
            self.args.pop();
        };
        let may_reuse = match sign {
            Sign::Constant => return try_arg(Arg::Open, next_new, reused),
            Sign::In => true,
            Sign::Out if scope.fresh_outputs => false,
            Sign::Either if scope.fresh_outputs => reused < (signs.len() - 1).clamp(1, 2),
            Sign::Out | Sign::Either => reused < MAX_REUSED_OUTPUTS,
        };
        if sign != Sign::In {
            try_arg(Arg::Var(next_new as u32), next_new + 1, reused);
        }
        for var in (0..scope.types.len()).filter(|&var| may_reuse && scope.types[var] == ty) {
            try_arg(Arg::Var(var as u32), next_new, reused + usize::from(sign != Sign::In));
        }
    }

    /// A mode with `?` and no `+` needs an old variable in some `?`.
    fn is_linked(&self, signs: &[Sign]) -> bool {
        let is_old = |slot: usize| self.args[slot].var().is_some_and(|var| var < self.scope.types.len());
        let needs_link = signs.contains(&Sign::Either) && !signs.contains(&Sign::In);
        !needs_link || (0..signs.len()).any(|slot| signs[slot] == Sign::Either && is_old(slot))
    }
}
