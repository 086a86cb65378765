//! One literal, compiled for a known set of bound variables.

use std::cell::OnceCell;

use smallvec::SmallVec;

use crate::data::{Index, Rows, Term};
use crate::learn::language::{Arg, Language, Literal, Source};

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
    /// The usual way in: an index on one slot, and that slot's value.
    entry: Option<(&'a Index, Arg)>,
    /// The bound slots and their values, the entry's first.
    inputs: Box<[(usize, Arg)]>,
    /// The slots that give new variables their values.
    pub outputs: Box<[(usize, usize)]>,
    source: &'a Source<'a>,
    /// An index on all the bound slots.
    exact: OnceCell<&'a Index>,
    arity: usize,
}

impl<'a> Probe<'a> {
    /// Ignores negation. Variables that `is_bound` declines are outputs, and are distinct.
    pub fn new(language: &'a Language, literal: &Literal, is_bound: impl Fn(usize) -> bool) -> Probe<'a> {
        let schema = language.schema(literal);
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (slot, &arg) in literal.args.iter().enumerate() {
            match arg {
                Arg::Var(var) if !is_bound(var as usize) => outputs.push((slot, var as usize)),
                Arg::Var(_) | Arg::Const(_) => inputs.push((slot, arg)),
                Arg::Any | Arg::Hole => {}
            }
        }
        let mut entry = None;
        if let Source::Facts(relation) = &schema.source {
            let first = schema.entry_slot(inputs.iter().filter(|(_, arg)| arg.var().is_some()).map(|&(slot, _)| slot));
            inputs.sort_by_key(|&(slot, _)| Some(slot) != first);
            entry = inputs.first().map(|&(slot, arg)| (relation.index(&[slot]), arg));
        }
        let (inputs, outputs) = (inputs.into(), outputs.into());
        Probe { entry, inputs, outputs, source: &schema.source, exact: OnceCell::new(), arity: literal.args.len() }
    }

    /// The rows that agree with `binding`, among others that [`Probe::agrees`] rejects.
    #[inline(always)]
    pub fn candidates<'b>(&self, binding: &[Term], buffer: &'b mut Vec<Term>) -> Result<Rows<'b>, Halt>
    where
        'a: 'b,
    {
        if let Some((index, arg)) = self.entry {
            let rows = index.probe(|_| value(arg, binding));
            if rows.len() <= SHORT_RUN || self.inputs.len() == 1 {
                return Ok(rows);
            }
        }
        self.exact_rows(binding, buffer)
    }

    #[inline(never)]
    fn exact_rows<'b>(&self, binding: &[Term], buffer: &'b mut Vec<Term>) -> Result<Rows<'b>, Halt>
    where
        'a: 'b,
    {
        match self.source {
            Source::Facts(relation) if self.inputs.is_empty() => Ok(relation.rows()),
            Source::Facts(relation) => {
                let index = self
                    .exact
                    .get_or_init(|| relation.index(&self.inputs.iter().map(|&(slot, _)| slot).collect::<Vec<_>>()));
                Ok(index.probe(|position| value(self.inputs[position].1, binding)))
            }
            Source::Computed(computed) => {
                let mut args = SmallVec::<[Option<Term>; 4]>::from_elem(None, self.arity);
                self.inputs.iter().for_each(|&(slot, arg)| args[slot] = Some(value(arg, binding)));
                buffer.clear();
                let count = computed.solve(&args, buffer).ok_or(Halt::Stuck)?;
                Ok(Rows::new(buffer, self.arity, count))
            }
        }
    }

    #[inline(always)]
    pub fn agrees(&self, row: &[Term], binding: &[Term]) -> bool {
        self.inputs.len() < 2 || self.inputs[1..].iter().all(|&(slot, arg)| row[slot] == value(arg, binding))
    }

    /// The rows that agree with `binding`.
    #[inline(always)]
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
