//! Runs compiled clauses depth first, as Prolog does, on stacks of its own.

mod call;
mod catch;
mod facts;
mod memo;
mod tabling;

use super::Program;
use super::budget::Budget;
use super::compile::{Callee, Code, Fallback, Instruction, Procedure};
use super::heap::{Cell, Cells, Heap, Mark};
use super::stuck::MachineResult;
use crate::data::{Pred, Rows, Term};
use call::Ancestry;
use memo::ProvedCalls;
use tabling::Tables;

static SOLVED: [Instruction; 1] = [Instruction::Solved];

pub(super) struct Machine<'p> {
    pub program: &'p Program,
    pub heap: Heap,
    /// The predicates that are tabled because they would not end otherwise.
    pub tabled: Vec<Pred>,
    /// Whether a call that repeats an ancestor halts the proof.
    pub watches_for_loops: bool,
    /// The predicate that caused the latest halt.
    pub culprit: Pred,
    at: Resume<'p>,
    frames: Vec<Frame<'p>>,
    choices: Vec<Choice<'p>>,
    tables: Tables,
    memo: ProvedCalls,
}

#[derive(Clone, Copy)]
struct Resume<'p> {
    steps: &'p [Instruction],
    frame: u32,
}

/// One use of a clause. Frames are freed only by backtracking.
#[derive(Clone, Copy)]
struct Frame<'p> {
    vars: u32,
    /// The height of the choice stack when the predicate was called.
    cut: u32,
    then: Resume<'p>,
    ancestry: Ancestry,
}

struct Choice<'p> {
    other: Alternative<'p>,
    at: Resume<'p>,
    mark: Mark,
    frames: u32,
    /// How many tables were unfinished when the innermost open condition began.
    unfinished: u32,
}

enum Alternative<'p> {
    Branch(Fallback),
    /// The clauses from this position on.
    Clauses(&'p Procedure, u32, Cells),
    Rows(Rows<'p>, Cells),
    /// A table's answers from this position on.
    Answers(u32, u32, Cells),
    /// A tabled call has run out of clauses.
    Evaluated(&'p Procedure, Cells),
    /// The rest of a body, begun when this many steps were spent, has failed.
    Remember(&'p [usize], u64),
    /// Lies under a query's clause until the clause cuts it away.
    Uncut,
    Nothing,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, budget: Budget) -> Machine<'p> {
        Machine {
            program,
            heap: Heap::new(budget),
            tabled: Vec::new(),
            watches_for_loops: true,
            culprit: Pred { name: Term::NIL, arity: 0 },
            at: Resume { steps: &SOLVED, frame: 0 },
            frames: Vec::new(),
            choices: Vec::new(),
            tables: Tables::default(),
            memo: ProvedCalls::default(),
        }
    }

    /// Readies the machine for a query. What it learned from earlier ones is kept.
    pub fn reset(&mut self) {
        if self.tables.bytes() + self.memo.bytes() > self.heap.budget.bytes / 2 {
            (self.tables, self.memo) = (Tables::default(), ProvedCalls::default());
        }
        self.tables.abandon_from(0);
        self.tables.used.clear();
        self.heap.clear();
        self.heap.budget.renew();
        self.choices.clear();
        self.frames.clear();
        self.at = Resume { steps: &SOLVED, frame: 0 };
        self.frames.push(Frame { vars: 0, cut: 0, then: self.at, ancestry: Ancestry::default() });
    }

    /// The predicates whose tables the latest query used.
    pub fn tables_used(&self) -> &[Pred] {
        &self.tables.used
    }

    /// Finds the first solution of a call.
    pub fn solve(&mut self, callee: Callee, name: Term, args: Cells) -> MachineResult {
        let started = self.call(callee, name, args);
        self.run(started)
    }

    /// Finds the first solution of a call to one clause. The clause's variables follow `args` on the heap.
    pub fn solve_clause(&mut self, code: &'p Code, args: Cells) -> MachineResult {
        self.push(Alternative::Uncut);
        let started = self.enter(code, args, 0, Ancestry::default());
        self.run(started)
    }

    /// As [`Machine::solve_clause`], when the solution itself is not wanted.
    pub fn test_clause(&mut self, code: &'p Code, args: Cells) -> MachineResult {
        let began = self.heap.budget.spent();
        let proved = self.solve_clause(code, args)?;
        if proved {
            self.remember_success(began);
        }
        Ok(proved)
    }

    /// Whether the clause given to [`Machine::solve_clause`] ran a cut, which rules out those after it.
    pub fn has_cut(&self) -> bool {
        !matches!(self.choices.first(), Some(Choice { other: Alternative::Uncut, .. }))
    }

    pub fn next_solution(&mut self) -> MachineResult {
        self.run(Ok(false))
    }

    fn run(&mut self, mut state: MachineResult) -> MachineResult {
        loop {
            if self.heap.budget.is_check_due() {
                let stacks = self.frames.len() * size_of::<Frame>() + self.choices.len() * size_of::<Choice>();
                self.heap.budget.check(stacks + self.heap.bytes() + self.tables.bytes())?;
            }
            state = match state {
                Ok(true) => match self.at.steps {
                    [Instruction::Solved, ..] | [] => return Ok(true),
                    [step, rest @ ..] => {
                        self.at.steps = rest;
                        self.step(step)
                    }
                },
                Ok(false) if self.choices.len() == 1 && !self.has_cut() => return Ok(false),
                Ok(false) => match self.choices.pop() {
                    Some(choice) => self.retry(choice),
                    None => return Ok(false),
                },
                Err(halt) => Ok(self.catch(halt)?),
            };
        }
    }

    #[inline]
    fn step(&mut self, step: &'p Instruction) -> MachineResult {
        let frame = &self.frames[self.at.frame as usize];
        let vars = frame.vars;
        match step {
            Instruction::Call(callee, goal) => {
                let args = self.heap.build_all(&goal.args, vars);
                return self.call(*callee, goal.name, args);
            }
            Instruction::Return => self.at = frame.then,
            Instruction::Cut => self.choices.truncate(frame.cut as usize),
            Instruction::Mark(cell) => self.heap.cells[vars as usize + cell] = Cell::Int(self.choices.len() as i64),
            Instruction::CutTo(cell) => self.choices.truncate(self.height(vars, *cell)?),
            Instruction::SoftCut(cell) => {
                let height = self.height(vars, *cell)?;
                self.choices[height].other = Alternative::Nothing;
            }
            &Instruction::Try(branch, skip) => {
                let unfinished = self.tables.unfinished();
                let choice = self.push(Alternative::Branch(branch));
                choice.at.steps = &choice.at.steps[skip..];
                if branch != Fallback::Or {
                    choice.unfinished = unfinished;
                }
            }
            Instruction::Jump(skip) => self.at.steps = &self.at.steps[*skip..],
            Instruction::Fail => return Ok(false),
            Instruction::Checkpoint(live) => return Ok(self.checkpoint(live)),
            Instruction::Answer => return self.add_answer(),
            Instruction::Solved => {}
        }
        Ok(true)
    }

    fn height(&self, vars: u32, cell: usize) -> MachineResult<usize> {
        Ok(self.heap.integer(Cell::Var(vars + cell as u32))? as usize)
    }

    #[inline]
    fn push(&mut self, other: Alternative<'p>) -> &mut Choice<'p> {
        let (height, unfinished) = (self.choices.len(), self.choices.last().map_or(0, |choice| choice.unfinished));
        let frames = self.frames.len() as u32;
        self.choices.push(Choice { other, at: self.at, mark: self.heap.mark(), frames, unfinished });
        &mut self.choices[height]
    }

    #[inline]
    fn restore(&mut self, choice: &Choice<'p>) {
        self.heap.undo(choice.mark);
        self.frames.truncate(choice.frames as usize);
        self.at = choice.at;
    }

    #[inline]
    fn retry(&mut self, choice: Choice<'p>) -> MachineResult {
        self.restore(&choice);
        match choice.other {
            Alternative::Branch(branch) => self.heap.budget.spend(1).map(|()| branch != Fallback::Catch),
            Alternative::Clauses(procedure, from, args) => self.try_clauses(procedure, from as usize, args),
            Alternative::Rows(rows, args) => self.try_rows(rows, args),
            Alternative::Answers(table, from, args) => self.try_answers(table, from, args),
            Alternative::Evaluated(procedure, args) => self.finish_round(procedure, args),
            Alternative::Remember(live, since) => {
                self.remember(live, since, false);
                Ok(false)
            }
            Alternative::Uncut | Alternative::Nothing => Ok(false),
        }
    }
}
