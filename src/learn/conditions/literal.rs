//! A form with its slots filled.

use smallvec::SmallVec;

use crate::data::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Arg {
    Var(u32),
    Const(Term),
    /// `_` under a negation.
    Any,
    /// A constant that the data has yet to supply.
    Open,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    /// A position among the language's forms.
    pub form: u32,
    pub negated: bool,
    /// One for each of the form's slots.
    pub args: SmallVec<[Arg; 4]>,
}

impl Arg {
    #[inline]
    pub fn var(self) -> Option<usize> {
        match self {
            Arg::Var(var) => Some(var as usize),
            _ => None,
        }
    }
}

impl Literal {
    pub fn new(form: usize, args: &[Arg]) -> Literal {
        Literal { form: form as u32, negated: false, args: args.into() }
    }

    pub fn vars(&self) -> impl Iterator<Item = usize> {
        self.args.iter().filter_map(|arg| arg.var())
    }

    /// Whether it has a variable beyond the first `bound`.
    pub fn opens_beyond(&self, bound: usize) -> bool {
        self.vars().any(|var| var >= bound)
    }

    /// Whether the slot has a value, given which variables have.
    pub fn is_bound_at(&self, slot: usize, is_bound: impl Fn(usize) -> bool) -> bool {
        match self.args[slot] {
            Arg::Var(var) => is_bound(var as usize),
            Arg::Const(_) | Arg::Open => true,
            Arg::Any => false,
        }
    }

    pub fn renamed(&self, mut rename: impl FnMut(usize) -> usize) -> Literal {
        self.mapped(|arg| arg.var().map_or(arg, |var| Arg::Var(rename(var) as u32)))
    }

    /// The negation, with `_` for each variable that has no value.
    pub fn negation(&self, is_bound: impl Fn(usize) -> bool) -> Literal {
        let anonymous = self.mapped(|arg| if arg.var().is_none_or(&is_bound) { arg } else { Arg::Any });
        Literal { negated: true, ..anonymous }
    }

    pub fn open_slots(&self) -> SmallVec<[usize; 2]> {
        (0..self.args.len()).filter(|&slot| self.args[slot] == Arg::Open).collect()
    }

    /// With `constants` in its open slots, in order.
    pub fn filled(&self, constants: &[Term]) -> Literal {
        let mut filled = self.clone();
        for (slot, &constant) in self.open_slots().into_iter().zip(constants) {
            filled.args[slot] = Arg::Const(constant);
        }
        filled
    }

    /// With its constants open again.
    pub fn reopened(&self) -> Literal {
        self.mapped(|arg| if matches!(arg, Arg::Const(_)) { Arg::Open } else { arg })
    }

    fn mapped(&self, change: impl FnMut(Arg) -> Arg) -> Literal {
        Literal { args: self.args.iter().copied().map(change).collect(), ..*self }
    }
}
