//! Calls: to built-ins, to goals built at run time, and to a predicate's clauses in turn.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::{Alternative, Frame, Machine, Resume};
use crate::data::{Pattern, Pred, Term, Value};
use crate::prove::compile::{Callee, Code, DefinitionPart, Instruction, Procedure, Tabling};
use crate::prove::heap::{Args, Cell, Cells, TermView};
use crate::prove::library;
use crate::prove::stuck::{Fault, Halt, MachineResult};

/// Finds a call that repeats an ancestor, by Brent's method: each call is compared with the ancestor
/// at the last depth that was a power of two.
#[derive(Clone, Copy, Default)]
pub(super) struct Ancestry {
    depth: u32,
    hash: u64,
}

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn call(&mut self, callee: Callee, name: Term, args: Cells) -> MachineResult {
        self.heap.budget.spend(1)?;
        let pred = Pred { name, arity: args.len as usize };
        match callee {
            Callee::Defined(slot) => {
                let procedure = self.program.procedure(slot);
                match procedure.tabling {
                    Tabling::Always => self.call_tabled(procedure, args),
                    Tabling::OnNeed if self.tabled.contains(&pred) => self.call_tabled(procedure, args),
                    _ => self.try_clauses(procedure, 0, args),
                }
            }
            Callee::Library(entry) => {
                if !entry.is_internal() {
                    self.culprit = pred;
                }
                self.try_clauses(entry.procedure(), 0, args)
            }
            Callee::Native(native) => {
                let result = native(&mut self.heap, Args::Built(args));
                // The error of an internal one belongs to the library predicate that called it.
                if result.is_err() && !name.as_atom().is_some_and(library::is_internal) {
                    self.culprit = pred;
                }
                result
            }
            Callee::Call => self.call_built(pred, args),
            Callee::Control => {
                let goal = self.heap.compound(name, args.iter());
                let args = self.heap.place([goal, Cell::Int(self.choices.len() as i64)]);
                self.try_clauses(library::interpreter(), 0, args)
            }
            Callee::Cut => {
                self.choices.truncate(self.height(args.start, 0)?);
                Ok(true)
            }
            Callee::Unsupported => self.halt(Halt::Unsupported, pred),
            Callee::Undefined => Ok(false),
        }
    }

    pub(super) fn halt<T>(&mut self, halt: Halt, culprit: Pred) -> MachineResult<T> {
        self.culprit = culprit;
        Err(halt)
    }

    /// `call/N`: adds the other arguments to the first, and calls it.
    fn call_built(&mut self, call: Pred, mut args: Cells) -> MachineResult {
        loop {
            let goal = Cell::Var(args.start);
            let (name, own) = match (self.heap.view(goal), self.heap.resolve(goal)) {
                (TermView::Compound(name, own), _) => (name, own),
                (TermView::Atomic(Value::Atom(_)), Cell::Term(name)) => (name, Args::Interned(&[])),
                (TermView::Var(_), _) => return self.halt(Halt::Unbound, call),
                _ => return self.halt(Fault::NotCallable.into(), call),
            };
            self.heap.budget.spend(args.len as usize)?;
            args = self.heap.place(own.iter().chain(args.iter().skip(1)));
            match self.program.resolve(Pred { name, arity: args.len as usize }) {
                Callee::Call => {}
                callee => return self.call(callee, name, args),
            }
        }
    }

    #[inline]
    pub(super) fn try_clauses(&mut self, procedure: &'p Procedure, from: usize, args: Cells) -> MachineResult {
        let cut = self.choices.len() as u32;
        let mut open = (from..procedure.parts.len()).filter(|&part| self.may_match(&procedure.parts[part], args));
        let Some(first) = open.next() else { return Ok(false) };
        if let Some(second) = open.next() {
            self.heap.budget.spend(1)?;
            self.push(Alternative::Clauses(procedure, second as u32, args));
        }
        match &procedure.parts[first] {
            DefinitionPart::Facts(relation) => self.try_facts(relation, args),
            DefinitionPart::Rule(code) => {
                let ancestry = self.descend(procedure, code, args)?;
                self.enter(code, args, cut, ancestry)
            }
        }
    }

    /// A look at the first argument, so that a call on a list leaves no choice behind.
    #[inline]
    fn may_match(&self, part: &DefinitionPart, args: Cells) -> bool {
        let DefinitionPart::Rule(code) = part else { return true };
        match code.head.first() {
            None | Some(Pattern::Var(_)) => true,
            Some(Pattern::Ground(own)) => match self.heap.resolve(Cell::Var(args.start)) {
                Cell::Term(term) => term == *own,
                Cell::Struct(..) => *own != Term::NIL,
                _ => true,
            },
            Some(Pattern::Compound(name, _)) => match self.heap.view(Cell::Var(args.start)) {
                TermView::Compound(other, _) => other == *name,
                view => matches!(view, TermView::Var(_)),
            },
        }
    }

    #[inline]
    pub(super) fn enter(&mut self, code: &'p Code, args: Cells, cut: u32, ancestry: Ancestry) -> MachineResult {
        let vars = self.heap.variables(code.cells).start;
        for (pattern, arg) in code.head.iter().zip(args.iter()) {
            if !self.heap.unify_pattern(pattern, vars, arg)? {
                return Ok(false);
            }
        }
        if code.steps.len() > 1 {
            // A last call returns straight to its caller's caller.
            let is_last = matches!(self.at.steps, [Instruction::Return, ..]);
            let then = if is_last { self.frames[self.at.frame as usize].then } else { self.at };
            self.at = Resume { steps: &code.steps, frame: self.frames.len() as u32 };
            self.frames.push(Frame { vars, cut, then, ancestry });
        }
        Ok(true)
    }

    /// The ancestry of a new frame. Halts if the call is a variant of an ancestor.
    #[inline]
    fn descend(&mut self, procedure: &Procedure, code: &Code, args: Cells) -> MachineResult<Ancestry> {
        let parent = self.frames[self.at.frame as usize].ancestry;
        if procedure.tabling != Tabling::OnNeed || code.steps.len() == 1 || !self.watches_for_loops {
            return Ok(parent);
        }
        let (mut hasher, mut variables) = (FxHasher::default(), SmallVec::<[u32; 8]>::new());
        procedure.pred.hash(&mut hasher);
        for arg in args.iter() {
            match self.heap.resolve(arg) {
                // Comparing built terms would cost a walk on each call. The budget ends such a loop.
                Cell::Struct(..) => return Ok(parent),
                Cell::Var(var) => {
                    variables.push(var);
                    variables.iter().position(|&other| other == var).hash(&mut hasher);
                }
                value => (2usize, value).hash(&mut hasher),
            }
        }
        let (depth, hash) = (parent.depth + 1, hasher.finish());
        if hash == parent.hash && parent.depth > 0 {
            return self.halt(Halt::Loop, procedure.pred);
        }
        Ok(Ancestry { depth, hash: if depth.is_power_of_two() { hash } else { parent.hash } })
    }
}
