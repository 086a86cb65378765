//! A body run depth first on one example at a time.

use super::{Engine, Halt, Probe};
use crate::data::Term;
use crate::learn::conditions::Literal;
use crate::learn::tuning::MAX_ROWS_PER_EXAMPLE;

pub struct Query<'a> {
    steps: Vec<Step<'a>>,
    /// One for each step.
    buffers: Vec<Vec<Term>>,
    state: State,
    /// The rows visited so far.
    pub work: usize,
}

struct Step<'a> {
    probe: Probe<'a>,
    negated: bool,
    /// Whether a later literal reads its outputs.
    feeds_later: bool,
}

struct State {
    binding: Vec<Term>,
    rows_left: usize,
    /// Whether only existence matters, so that one row of a literal that feeds nothing is enough.
    first_only: bool,
}

impl<'a> Query<'a> {
    /// The first `given` variables get their values from each call.
    pub fn new(engine: &'a Engine<'a>, literals: &[Literal], given: usize) -> Query<'a> {
        let width = literals.iter().flat_map(Literal::vars).map(|var| var + 1).fold(given, usize::max);
        let mut is_bound: Vec<bool> = (0..width).map(|var| var < given).collect();
        let mut steps = Vec::new();
        for (position, literal) in literals.iter().enumerate() {
            let probe = Probe::new(engine, literal, |var| is_bound[var]);
            let mut feeds_later = false;
            for &(_, output) in &probe.outputs {
                is_bound[output] = true;
                feeds_later |= literals[position + 1..].iter().flat_map(Literal::vars).any(|var| var == output);
            }
            steps.push(Step { probe, negated: literal.negated, feeds_later });
        }
        let state = State { binding: vec![Term::NIL; width], rows_left: 0, first_only: false };
        Query { steps, buffers: vec![Vec::new(); literals.len()], state, work: 0 }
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

    #[inline]
    fn run(
        &mut self,
        given: &[Term],
        first_only: bool,
        visit: &mut impl FnMut(&[Term]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let state = &mut self.state;
        state.binding.iter_mut().zip(given).for_each(|(cell, &term)| *cell = term);
        (state.rows_left, state.first_only) = (MAX_ROWS_PER_EXAMPLE, first_only);
        let result = state.descend(&self.steps, &mut self.buffers, visit);
        self.work += MAX_ROWS_PER_EXAMPLE - state.rows_left + 1;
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
        let mut rows = probe.near_rows(&self.binding, buffer)?;
        self.rows_left = self.rows_left.checked_sub(1).ok_or(Halt::TooLarge)?;
        if step.negated || probe.outputs.is_empty() || (self.first_only && !step.feeds_later) {
            let is_found = rows.any(|row| probe.agrees(row, &self.binding));
            return if is_found == step.negated { Ok(()) } else { self.descend(later, later_buffers, visit) };
        }
        for row in rows {
            if probe.agrees(row, &self.binding) {
                self.rows_left = self.rows_left.checked_sub(1).ok_or(Halt::TooLarge)?;
                for &(slot, var) in &probe.outputs {
                    self.binding[var] = row[slot];
                }
                self.descend(later, later_buffers, visit)?;
            }
        }
        Ok(())
    }
}
