//! A body run depth first on one example at a time.

use super::{Halt, Probe};
use crate::data::Term;
use crate::learn::language::{Language, Literal};

/// A body that visits more rows than this for one example would be too slow in Prolog as well.
const FUEL_PER_EXAMPLE: usize = 200_000;

pub(in crate::learn) struct Query<'a> {
    steps: Vec<Step<'a>>,
    state: State,
}

struct Step<'a> {
    probe: Probe<'a>,
    negated: bool,
    /// Whether a later literal reads its outputs.
    feeds_later: bool,
}

struct State {
    binding: Vec<Term>,
    buffers: Vec<Vec<Term>>,
    fuel: usize,
    work: usize,
    /// Whether only existence matters, so that one row of a literal that feeds nothing is enough.
    first_only: bool,
}

impl<'a> Query<'a> {
    /// The first `given` variables get their values from each call.
    pub fn new(language: &'a Language, literals: &[Literal], given: usize) -> Query<'a> {
        let width = literals.iter().flat_map(Literal::vars).map(|var| var + 1).fold(given, usize::max);
        let mut bound: Vec<bool> = (0..width).map(|var| var < given).collect();
        let step = |(position, literal): (usize, &Literal)| {
            let probe = Probe::new(language, literal, |var| bound[var]);
            probe.outputs.iter().for_each(|&(_, var)| bound[var] = true);
            let is_output = |var| probe.outputs.iter().any(|&(_, output)| output == var);
            let feeds_later = literals[position + 1..].iter().flat_map(Literal::vars).any(is_output);
            Step { probe, negated: literal.negated, feeds_later }
        };
        let steps = literals.iter().enumerate().map(step).collect();
        let state = State {
            binding: vec![Term::NIL; width],
            buffers: vec![Vec::new(); literals.len()],
            fuel: 0,
            work: 0,
            first_only: false,
        };
        Query { steps, state }
    }

    #[inline]
    pub fn holds(&mut self, given: &[Term]) -> Result<bool, Halt> {
        match self.run(given, true, &mut |_| Err(Halt::Done)) {
            Err(Halt::Done) => Ok(true),
            other => other.map(|()| false),
        }
    }

    /// Visits the values of all variables in each solution.
    pub fn each(&mut self, given: &[Term], mut visit: impl FnMut(&[Term]) -> Result<(), Halt>) -> Result<(), Halt> {
        self.run(given, false, &mut visit)
    }

    /// The rows visited so far.
    pub fn work(&self) -> usize {
        self.state.work
    }

    #[inline]
    fn run(
        &mut self,
        given: &[Term],
        first_only: bool,
        visit: &mut impl FnMut(&[Term]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let state = &mut self.state;
        state.binding.iter_mut().zip(given).for_each(|(slot, &term)| *slot = term);
        (state.fuel, state.first_only) = (FUEL_PER_EXAMPLE, first_only);
        let mut buffers = std::mem::take(&mut state.buffers);
        let result = state.descend(&self.steps, &mut buffers, visit);
        state.buffers = buffers;
        state.work += FUEL_PER_EXAMPLE - state.fuel + 1;
        result
    }
}

impl State {
    fn descend(
        &mut self,
        steps: &[Step],
        buffers: &mut [Vec<Term>],
        visit: &mut impl FnMut(&[Term]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let ([step, later @ ..], [buffer, later_buffers @ ..]) = (steps, buffers) else { return visit(&self.binding) };
        let probe = &step.probe;
        let mut rows = probe.candidates(&self.binding, buffer)?;
        self.fuel = self.fuel.checked_sub(1).ok_or(Halt::OutOfFuel)?;
        if step.negated || probe.outputs.is_empty() || self.first_only && !step.feeds_later {
            let found = rows.any(|row| probe.agrees(row, &self.binding));
            return if found == step.negated { Ok(()) } else { self.descend(later, later_buffers, visit) };
        }
        for row in rows {
            if probe.agrees(row, &self.binding) {
                self.fuel = self.fuel.checked_sub(1).ok_or(Halt::OutOfFuel)?;
                probe.outputs.iter().for_each(|&(slot, var)| self.binding[var] = row[slot]);
                self.descend(later, later_buffers, visit)?;
            }
        }
        Ok(())
    }
}
