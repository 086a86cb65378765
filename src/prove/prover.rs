//! Queries. Each runs as in plain Prolog, and again with tabling if that would not end.

use super::budget::Budget;
use super::compile::{Code, cuts};
use super::heap::{Cell, Cells};
use super::machine::Machine;
use super::stuck::{Halt, MachineResult};
use super::{Interrupt, Program, Provability, Stuck};
use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred, Term};
use crate::problem::Row;

/// The share of `memory_limit` that one proof may use.
const MEMORY_SHARE: usize = 4;

/// One for each thread. It keeps finished tables, so later queries can be quicker.
pub struct Prover<'p> {
    pub(super) machine: Machine<'p>,
    /// Whether a query starts with what the last one tabled. Its answers' order then depends on history.
    pub(super) keeps_tabling: bool,
}

/// What one clause makes of a call.
#[derive(Clone, Copy)]
pub(super) struct ClauseResult {
    pub verdict: Provability,
    /// It ran a cut, or may have, so later clauses are not tried.
    pub commits: bool,
}

impl Program {
    pub fn prover(&self, interrupt: &Interrupt) -> Prover<'_> {
        let settings = &self.problem().settings;
        let bytes = (settings.memory_limit.saturating_mul(1 << 20) / MEMORY_SHARE).min(u32::MAX as usize);
        let budget = Budget::new(settings.proof_steps, bytes, interrupt);
        Prover { machine: Machine::new(self, budget), keeps_tabling: false }
    }
}

impl<'p> Prover<'p> {
    /// Replaces `proof_steps` for later queries.
    pub fn set_steps(&mut self, steps: u64) {
        self.machine.heap.budget.steps = steps;
    }

    /// The steps that all its queries have taken.
    pub fn steps_spent(&self) -> u64 {
        self.machine.heap.budget.spent()
    }

    /// The predicates that the latest query tabled. Unless a file declares it, plain Prolog may not end on one.
    pub fn tabled(&self) -> &[Pred] {
        self.machine.tables_used()
    }

    /// The distinct answers, at most `limit`, each with a value for every variable that `bindings` numbers.
    /// A variable that is neither bound nor in the goal, or is only under a negation, gets `_`.
    ///
    /// They come in Prolog's order, or in the standard order of terms if tabling was needed.
    pub fn answers(&mut self, goal: &Goal, bindings: &[Option<Term>], limit: usize) -> Result<Vec<Vec<Term>>, Stuck> {
        let callee = self.machine.program.resolve(goal.pred());
        let mut is_wanted: smallvec::SmallVec<[bool; 32]> = bindings.iter().map(Option::is_some).collect();
        if goal.name != Term::NOT {
            goal.each_var(&mut |var| is_wanted[var] = true);
        }
        let has_outputs = bindings.iter().zip(&is_wanted).any(|(binding, &wanted)| wanted && binding.is_none());
        let limit = if has_outputs { limit } else { limit.min(1) };
        let mut answers = self.attempt(goal.pred(), |machine| {
            let vars = machine.heap.variables(bindings.len());
            for (cell, binding) in machine.heap.cells.iter_mut().zip(bindings) {
                *cell = binding.map_or(*cell, Cell::Term);
            }
            let args = machine.heap.build_all(&goal.args, vars.start);
            // Most calls have one answer, which needs no set.
            let (mut first, mut others) = (None, OrderedSet::default());
            let mut found = limit > 0 && machine.solve(callee, goal.name, args)?;
            while found {
                let value = |(cell, &wanted)| if wanted { machine.heap.intern(cell) } else { Ok(Term::UNDERSCORE) };
                let row: Vec<Term> = vars.iter().zip(&is_wanted).map(value).collect::<MachineResult<_>>()?;
                match &first {
                    None => first = Some(row),
                    Some(first) if *first != row => _ = others.insert(row),
                    Some(_) => {}
                }
                found = others.len() + 1 < limit && machine.next_solution()?;
            }
            Ok(first.into_iter().chain(others).collect::<Vec<_>>())
        })?;
        if !self.tabled().is_empty() {
            answers.sort();
        }
        Ok(answers)
    }

    /// Runs a ground query. For a target that runs its theory, and never looks among its own positives.
    pub fn proves(&mut self, pred: Pred, row: &[Term]) -> Provability {
        let callee = self.machine.program.resolve(pred);
        let proved = self.attempt(pred, |machine| {
            let args = place_row(machine, row);
            machine.solve(callee, pred.name, args)
        });
        proved.into()
    }

    /// Whether one clause, compiled as `code`, proves the row.
    pub(super) fn test(&mut self, clause: &Clause, code: &'p Code, row: &[Term]) -> ClauseResult {
        let proved = self.attempt(clause.head.pred(), |machine| {
            let args = place_row(machine, row);
            machine.test_clause(code, args)
        });
        let commits = if proved.is_ok() { self.machine.has_cut() } else { clause.body.iter().any(cuts) };
        ClauseResult { verdict: proved.into(), commits }
    }

    /// The row in one clause's first answer, when it is called with the arguments at `open` unbound.
    pub(super) fn first_answer(
        &mut self,
        clause: &Clause,
        code: &'p Code,
        row: &[Term],
        open: &[usize],
    ) -> Result<Option<Row>, Stuck> {
        self.attempt(clause.head.pred(), |machine| {
            let args = machine.heap.variables(row.len());
            for place in (0..row.len()).filter(|place| !open.contains(place)) {
                machine.heap.cells[args.start as usize + place] = Cell::Term(row[place]);
            }
            if !machine.solve_clause(code, args)? {
                return Ok(None);
            }
            args.iter().map(|arg| machine.heap.intern(arg)).collect::<MachineResult<Row>>().map(Some)
        })
    }

    /// The values of a clause's variables in each of its first solutions for `call`.
    /// If there is none, also whether it ran a cut.
    pub(super) fn solutions(
        &mut self,
        (clause, code): (&Clause, &'p Code),
        call: &Goal,
        limit: usize,
    ) -> Result<(Vec<Vec<Pattern>>, bool), Stuck> {
        let mut var_count = 0;
        call.each_var(&mut |var| var_count = var_count.max(var + 1));
        self.attempt(call.pred(), |machine| {
            let call_vars = machine.heap.variables(var_count);
            let args = machine.heap.build_all(&call.args, call_vars.start);
            let vars = Cells { start: machine.heap.cells.len() as u32, len: clause.var_count as u32 };
            let (mut solutions, mut found) = (Vec::new(), machine.solve_clause(code, args)?);
            while found {
                solutions.push(machine.heap.show(vars)?);
                found = solutions.len() < limit && machine.next_solution()?;
            }
            Ok((solutions, machine.has_cut()))
        })
    }

    /// Runs a query on `pred` until it ends: tabling each predicate that is seen to loop, then every recursive
    /// one, and at last none, since a generator with endless answers can still give the one that is wanted.
    pub(super) fn attempt<T>(
        &mut self,
        pred: Pred,
        mut query: impl FnMut(&mut Machine<'p>) -> MachineResult<T>,
    ) -> Result<T, Stuck> {
        let (program, machine) = (self.machine.program, &mut self.machine);
        if !self.keeps_tabling {
            machine.tabled.clear();
        }
        machine.watches_for_loops = true;
        let (mut has_looped, mut has_widened) = (!machine.tabled.is_empty(), false);
        loop {
            machine.reset();
            match query(machine) {
                Ok(result) => {
                    machine.tables_used().iter().for_each(|&pred| program.note_loop(pred));
                    return Ok(result);
                }
                Err(Halt::Loop) if !machine.tabled.contains(&machine.culprit) => {
                    machine.tabled.push(machine.culprit);
                    has_looped = true;
                }
                Err(halt @ (Halt::Budget | Halt::Memory | Halt::Loop)) if machine.watches_for_loops => {
                    let mut untabled = if has_widened { Vec::new() } else { program.recursive_below(pred) };
                    untabled.retain(|pred| !machine.tabled.contains(pred));
                    has_widened = true;
                    if untabled.is_empty() {
                        machine.tabled.clear();
                        machine.watches_for_loops = false;
                        if !has_looped {
                            return Err(halt.blame(machine.culprit));
                        }
                    }
                    machine.tabled.extend(untabled);
                }
                Err(halt) => return Err(halt.blame(machine.culprit)),
            }
        }
    }
}

fn place_row(machine: &mut Machine, row: &[Term]) -> Cells {
    machine.heap.place(row.iter().map(|&term| Cell::Term(term)))
}
