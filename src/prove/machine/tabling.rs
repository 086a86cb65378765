//! Linear tabling. A tabled call collects its answers before it returns any. A call that meets itself
//! reads the answers so far, and the outermost call of such a cycle is run again until none is new.

use super::call::Ancestry;
use super::{Alternative, Frame, Machine, Resume};
use crate::data::{OrderedMap, OrderedSet, Pred};
use crate::prove::compile::{Instruction, Procedure};
use crate::prove::frozen::Frozen;
use crate::prove::heap::{Cell, Cells};
use crate::prove::stuck::{Halt, MachineResult};

static ANSWER: [Instruction; 1] = [Instruction::Answer];

#[derive(Default)]
pub(super) struct Tables {
    pub used: Vec<Pred>,
    calls: OrderedMap<(Pred, Frozen), AnswerTable>,
    /// The unfinished tables that this round has reached, in that order, as in Tarjan's algorithm.
    reached: Vec<usize>,
    running: Vec<OpenTable>,
    answer_count: usize,
    bytes: usize,
}

#[derive(Default)]
struct AnswerTable {
    answers: OrderedSet<Frozen>,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Stale,
    /// With its position in [`Tables::reached`].
    Reached(usize),
    Complete,
}

struct OpenTable {
    table: usize,
    args: Cells,
    is_ground: bool,
    position: usize,
    /// The earliest unfinished table that it has read.
    earliest: usize,
    answers_before: usize,
}

impl Tables {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn unfinished(&self) -> u32 {
        self.reached.len() as u32
    }

    pub fn abandon_from(&mut self, position: usize) {
        self.settle_from(position, State::Stale);
        while self.running.pop_if(|evaluation| evaluation.position >= position).is_some() {}
    }

    fn settle_from(&mut self, position: usize, state: State) {
        for table in self.reached.drain(position..) {
            self.calls[table].state = state;
        }
    }

    fn depend_on(&mut self, position: usize) {
        if let Some(evaluation) = self.running.last_mut() {
            evaluation.earliest = evaluation.earliest.min(position);
        }
    }
}

impl<'p> Machine<'p> {
    pub(super) fn call_tabled(&mut self, procedure: &'p Procedure, args: Cells) -> MachineResult {
        let (pred, call) = (procedure.pred, self.heap.freeze_canonical(args.iter())?);
        if !self.tables.used.contains(&pred) {
            self.tables.used.push(pred);
        }
        let (known, size) = (self.tables.calls.len(), call.len() * size_of::<Cell>() + 256);
        let entry = self.tables.calls.entry((pred, call));
        let (table, state) = (entry.index(), entry.or_default().state);
        self.tables.bytes += if table == known { size } else { 0 };
        match state {
            State::Stale => return self.start_round(procedure, table, args),
            State::Reached(position) => {
                if self.choices.last().is_some_and(|choice| position < choice.unfinished as usize) {
                    return self.halt(Halt::NegativeCycle, pred);
                }
                self.tables.depend_on(position);
            }
            State::Complete => {}
        }
        self.try_answers(table as u32, 0, args)
    }

    fn start_round(&mut self, procedure: &'p Procedure, table: usize, args: Cells) -> MachineResult {
        let tables = &mut self.tables;
        let position = tables.reached.len();
        let has_variable = |(_, call): &(Pred, Frozen)| call.iter().any(|cell| matches!(cell, Cell::Var(_)));
        let is_ground = !tables.calls.get_index(table).is_some_and(|(call, _)| has_variable(call));
        tables.calls[table].state = State::Reached(position);
        tables.reached.push(table);
        let answers_before = tables.answer_count;
        tables.running.push(OpenTable { table, args, is_ground, position, earliest: usize::MAX, answers_before });
        self.push(Alternative::Evaluated(procedure, args));
        let frame = Frame { vars: 0, cut: self.choices.len() as u32, then: self.at, ancestry: Ancestry::default() };
        self.at = Resume { steps: &ANSWER, frame: self.frames.len() as u32 };
        self.frames.push(frame);
        self.try_clauses(procedure, 0, args)
    }

    pub(super) fn add_answer(&mut self) -> MachineResult {
        let Some(&OpenTable { table, args, is_ground, .. }) = self.tables.running.last() else { return Ok(false) };
        let answer = self.heap.freeze_canonical(args.iter())?;
        let size = answer.len() * size_of::<Cell>() + 48;
        if self.tables.calls[table].answers.insert(answer) {
            self.tables.answer_count += 1;
            self.tables.bytes += size;
        }
        if is_ground {
            self.choices.truncate(self.frames[self.at.frame as usize].cut as usize);
        }
        Ok(false)
    }

    pub(super) fn finish_round(&mut self, procedure: &'p Procedure, args: Cells) -> MachineResult {
        let tables = &mut self.tables;
        let Some(OpenTable { table, is_ground, position, earliest, answers_before, .. }) = tables.running.pop() else {
            return Ok(false);
        };
        if is_ground && !tables.calls[table].answers.is_empty() {
            // It can have no other answer, but the calls that it made were cut short.
            tables.settle_from(position, State::Stale);
            tables.calls[table].state = State::Complete;
        } else if earliest < position {
            tables.depend_on(earliest);
        } else if earliest == position && tables.answer_count > answers_before {
            tables.settle_from(position, State::Stale);
            return self.start_round(procedure, table, args);
        } else {
            tables.settle_from(position, State::Complete);
        }
        self.try_answers(table as u32, 0, args)
    }

    pub(super) fn try_answers(&mut self, table: u32, from: u32, args: Cells) -> MachineResult {
        let AnswerTable { answers, state } = &self.tables.calls[table as usize];
        if from as usize >= answers.len() {
            return Ok(false);
        }
        if *state != State::Complete || from as usize + 1 < answers.len() {
            self.push(Alternative::Answers(table, from + 1, args));
        }
        self.heap.budget.spend(1)?;
        let values = self.heap.thaw(&self.tables.calls[table as usize].answers[from as usize])?;
        self.unify_all(args, values)
    }
}
