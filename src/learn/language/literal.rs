//! The learner's compact form of a body literal.

use smallvec::SmallVec;

use crate::data::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::learn) enum Arg {
    Var(u32),
    Const(Term),
    /// `_` under a negation.
    Any,
    /// A constant or threshold that the data has yet to supply.
    Hole,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::learn) struct Literal {
    /// A position in [`super::Language::schemas`].
    pub schema: u32,
    pub negated: bool,
    /// One for each of the schema's slots.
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
    pub fn vars(&self) -> impl Iterator<Item = usize> {
        self.args.iter().filter_map(|arg| arg.var())
    }

    pub fn renamed(&self, mut rename: impl FnMut(usize) -> usize) -> Literal {
        let args = self.args.iter().map(|&arg| arg.var().map_or(arg, |var| Arg::Var(rename(var) as u32)));
        Literal { args: args.collect(), ..*self }
    }

    /// The negation, where the first `bound` variables have values.
    pub fn negation(&self, bound: usize) -> Literal {
        let args = self.args.iter().map(|&arg| if arg.var().is_some_and(|var| var >= bound) { Arg::Any } else { arg });
        Literal { schema: self.schema, negated: true, args: args.collect() }
    }

    /// With `constants` in its holes, in order.
    pub fn filled(&self, constants: &[Term]) -> Literal {
        let mut constants = constants.iter();
        let args = self
            .args
            .iter()
            .map(|&arg| if arg == Arg::Hole { constants.next().map_or(arg, |&term| Arg::Const(term)) } else { arg });
        Literal { args: args.collect(), ..*self }
    }

    pub fn holes(&self) -> SmallVec<[usize; 2]> {
        (0..self.args.len()).filter(|&slot| self.args[slot] == Arg::Hole).collect()
    }
}
