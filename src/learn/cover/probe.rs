//! One literal, compiled for a known set of bound variables.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::{Engine, Projection, run_call};
use crate::data::{Index, Rows, Term};
use crate::learn::conditions::{Arg, Form, Literal, Source};
use crate::learn::tuning::{MAX_ANSWERS, MAX_ROWS_PER_LITERAL, SHORT_RUN};

/// Why a walk over rows ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The caller has what it wanted.
    Done,
    /// The join is too large.
    TooLarge,
    /// Plain Prolog would raise an error or not end, or the run was interrupted.
    Stuck,
}

pub struct Probe<'a> {
    /// The usual way in: an index on one slot, and that slot's value.
    entry: Option<(&'a Index, Arg)>,
    /// The bound slots and their values, the entry's first.
    inputs: Box<[(usize, Arg)]>,
    /// The slots that give new variables their values, with those variables.
    pub outputs: Box<[(usize, usize)]>,
    engine: &'a Engine<'a>,
    form: &'a Form,
    form_number: u32,
    /// An index on all the bound slots.
    exact: OnceCell<&'a Index>,
}

impl<'a> Probe<'a> {
    /// Ignores negation. Variables that `is_bound` declines are outputs, and must be distinct.
    pub fn new(engine: &'a Engine<'a>, literal: &Literal, is_bound: impl Fn(usize) -> bool) -> Probe<'a> {
        let form = engine.language.form(literal);
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (slot, &arg) in literal.args.iter().enumerate() {
            match arg {
                Arg::Var(var) if !is_bound(var as usize) => outputs.push((slot, var as usize)),
                Arg::Var(_) | Arg::Const(_) => inputs.push((slot, arg)),
                Arg::Any | Arg::Open => {}
            }
        }
        let mut entry = None;
        if let Some(table) = form.table() {
            let first = form.entry_slot(inputs.iter().filter(|(_, arg)| arg.var().is_some()).map(|&(slot, _)| slot));
            inputs.sort_by_key(|&(slot, _)| Some(slot) != first);
            entry = inputs.first().map(|&(slot, arg)| (table.index(&[slot]), arg));
        }
        let (inputs, outputs) = (inputs.into(), outputs.into());
        Probe { entry, inputs, outputs, engine, form, form_number: literal.form, exact: OnceCell::new() }
    }

    /// The rows that agree with `binding`.
    #[inline(always)]
    pub fn rows<'b>(
        &'b self,
        binding: &'b [Term],
        buffer: &'b mut Vec<Term>,
    ) -> Result<impl Iterator<Item = &'b [Term]>, Halt> {
        Ok(self.near_rows(binding, buffer)?.filter(move |row| self.agrees(row, binding)))
    }

    /// Visits each key of a projection with each row that it matches, or only with the first.
    #[inline]
    pub fn each_match(
        &self,
        projection: &Projection,
        wants_all: bool,
        mut visit: impl FnMut(&[Term], u32),
    ) -> Result<(), Halt> {
        let (mut buffer, mut work) = (Vec::new(), 0);
        let walked = (0..projection.key_count()).try_for_each(|key| {
            for row in self.rows(projection.binding(key), &mut buffer)? {
                visit(row, key as u32);
                if !wants_all {
                    break;
                }
                work += 2;
            }
            if work > MAX_ROWS_PER_LITERAL { Err(Halt::TooLarge) } else { Ok(()) }
        });
        self.engine.budget.spend(projection.key_count() + work);
        walked
    }

    /// The rows that agree with `binding`, among others that [`Probe::agrees`] rejects.
    #[inline(always)]
    pub fn near_rows<'b>(&self, binding: &[Term], buffer: &'b mut Vec<Term>) -> Result<Rows<'b>, Halt>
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

    #[inline(always)]
    pub fn agrees(&self, row: &[Term], binding: &[Term]) -> bool {
        self.inputs.len() < 2 || self.inputs[1..].iter().all(|&(slot, arg)| row[slot] == value(arg, binding))
    }

    #[inline(never)]
    fn exact_rows<'b>(&self, binding: &[Term], buffer: &'b mut Vec<Term>) -> Result<Rows<'b>, Halt>
    where
        'a: 'b,
    {
        if let Some(table) = self.form.table() {
            let slots = || self.inputs.iter().map(|&(slot, _)| slot).collect::<Vec<_>>();
            let index = self.exact.get_or_init(|| table.index(&slots()));
            return Ok(index.probe(|position| value(self.inputs[position].1, binding)));
        }
        let arity = self.form.types.len();
        let mut args = SmallVec::<[Option<Term>; 4]>::from_elem(None, arity);
        for &(slot, arg) in &self.inputs {
            args[slot] = Some(value(arg, binding));
        }
        buffer.clear();
        if let Source::Computed = self.form.source {
            self.form.condition.solve(&args, buffer);
            return Ok(Rows::new(buffer, arity, buffer.len() / arity));
        }
        let count = self.prove(&args, buffer).ok_or(Halt::Stuck)?;
        Ok(Rows::new(buffer, arity, count))
    }

    /// Runs the prover once for each distinct call, on whichever thread meets it first.
    fn prove(&self, args: &[Option<Term>], rows: &mut Vec<Term>) -> Option<usize> {
        let Engine { language, calls, budget, .. } = self.engine;
        // No example or fact holds `_`, so it can stand for a slot that is not given.
        let key: SmallVec<[Term; 4]> = args.iter().map(|arg| arg.unwrap_or(Term::UNDERSCORE)).collect();
        let cache = calls.read();
        if let Some(answers) = cache.get(self.form_number, &key) {
            let count = answers.count?.into();
            rows.extend((0..count).flat_map(|number| cache.row(answers, args.len(), number)));
            return Some(count);
        }
        drop(cache);
        let mut prover = language.task.program.prover(language.task.interrupt);
        let outcome = run_call(self.form, args, &mut prover, MAX_ANSWERS, rows);
        // A call that has too many answers is no use at any limit.
        if let (Err(why), true) = (outcome, rows.is_empty()) {
            budget.note_stuck(self.form.template.pred(), why);
        }
        let count = outcome.ok();
        let mut cache = calls.write();
        if cache.bytes() > budget.bytes_per_use() / 2 {
            *cache = Default::default();
        }
        cache.insert(self.form_number, &key, rows, count);
        count
    }
}

#[inline]
fn value(arg: Arg, binding: &[Term]) -> Term {
    match arg {
        Arg::Var(var) => binding[var as usize],
        Arg::Const(term) => term,
        Arg::Any | Arg::Open => unreachable!("only variables and constants are inputs"),
    }
}
