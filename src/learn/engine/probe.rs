//! One literal, compiled for a known set of bound variables.

use std::cell::OnceCell;

use smallvec::SmallVec;

use crate::data::{Index, Relation, Rows, Term};
use crate::learn::language::{Arg, Computed, Language, Literal, Source};

/// Up to this many rows are filtered by hand. Past it, an index on all bound slots is worth building.
const SHORT_RUN: usize = 12;

/// Why a walk over rows ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::learn) enum Halt {
    /// The caller has what it wanted.
    Done,
    /// The join is too large.
    OutOfFuel,
    /// Plain Prolog would raise an error or loop.
    Stuck,
}

pub(in crate::learn) struct Probe<'a> {
    /// The bound slots and their values. The first is the one that `Access::Facts::entry` indexes.
    inputs: SmallVec<[(usize, Arg); 4]>,
    /// The slots that give new variables their values.
    pub outputs: SmallVec<[(usize, usize); 2]>,
    access: Access<'a>,
    arity: usize,
}

enum Access<'a> {
    Facts { relation: &'a Relation, entry: Option<&'a Index>, exact: OnceCell<&'a Index> },
    Computed(&'a dyn Computed),
}

impl<'a> Probe<'a> {
    /// Ignores negation. Variables that `is_bound` declines are outputs, and are distinct.
    pub fn new(language: &'a Language, literal: &Literal, is_bound: impl Fn(usize) -> bool) -> Probe<'a> {
        let schema = language.schema(literal);
        let (mut inputs, mut outputs) = (SmallVec::<[(usize, Arg); 4]>::new(), SmallVec::new());
        for (slot, &arg) in literal.args.iter().enumerate() {
            match arg {
                Arg::Var(var) if !is_bound(var as usize) => outputs.push((slot, var as usize)),
                Arg::Var(_) | Arg::Const(_) => inputs.push((slot, arg)),
                Arg::Any | Arg::Hole => {}
            }
        }
        let access = match &schema.source {
            Source::Computed(computed) => Access::Computed(&**computed),
            Source::Facts(relation) => {
                let entry =
                    schema.entry_slot(inputs.iter().filter(|(_, arg)| arg.var().is_some()).map(|&(slot, _)| slot));
                inputs.sort_by_key(|&(slot, _)| Some(slot) != entry);
                let entry = inputs.first().map(|&(slot, _)| relation.index(&[slot]));
                Access::Facts { relation, entry, exact: OnceCell::new() }
            }
        };
        Probe { inputs, outputs, access, arity: literal.args.len() }
    }

    /// The rows that agree with `binding`, among others that [`Probe::agrees`] rejects.
    #[inline]
    pub fn candidates<'b>(&self, binding: &[Term], buffer: &'b mut Vec<Term>) -> Result<Rows<'b>, Halt>
    where
        'a: 'b,
    {
        let input = |position: usize| value(self.inputs[position].1, binding);
        match &self.access {
            Access::Facts { relation, entry: None, .. } => Ok(relation.rows()),
            Access::Facts { relation, entry: Some(entry), exact } => {
                let rows = entry.probe(input);
                if rows.len() <= SHORT_RUN || self.inputs.len() == 1 {
                    return Ok(rows);
                }
                let exact = exact
                    .get_or_init(|| relation.index(&self.inputs.iter().map(|&(slot, _)| slot).collect::<Vec<_>>()));
                Ok(exact.probe(input))
            }
            Access::Computed(computed) => {
                let mut args = SmallVec::<[Option<Term>; 4]>::from_elem(None, self.arity);
                self.inputs.iter().for_each(|&(slot, arg)| args[slot] = Some(value(arg, binding)));
                buffer.clear();
                let count = computed.solve(&args, buffer).ok_or(Halt::Stuck)?;
                Ok(Rows::new(buffer, self.arity, count))
            }
        }
    }

    #[inline]
    pub fn agrees(&self, row: &[Term], binding: &[Term]) -> bool {
        self.inputs.iter().skip(1).all(|&(slot, arg)| row[slot] == value(arg, binding))
    }

    /// The rows that agree with `binding`.
    #[inline]
    pub fn rows<'b>(
        &'b self,
        binding: &'b [Term],
        buffer: &'b mut Vec<Term>,
    ) -> Result<impl Iterator<Item = &'b [Term]>, Halt> {
        Ok(self.candidates(binding, buffer)?.filter(move |row| self.agrees(row, binding)))
    }
}

#[inline]
fn value(arg: Arg, binding: &[Term]) -> Term {
    match arg {
        Arg::Var(var) => binding[var as usize],
        Arg::Const(term) => term,
        Arg::Any | Arg::Hole => unreachable!("only variables and constants are inputs"),
    }
}
