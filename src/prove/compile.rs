//! Clauses to the steps that the machine runs.

use std::sync::Arc;

use super::builtins::{Builtin, Native};
use super::library::LibraryPredicate;
use crate::data::{Clause, Goal, Pattern, Pred, Relation, Term};

/// A predicate's clauses, in order.
pub(super) struct Procedure {
    pub pred: Pred,
    pub parts: Vec<DefinitionPart>,
    pub tabling: Tabling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tabling {
    Never,
    /// Once it is seen to loop.
    OnNeed,
    Always,
}

pub(super) enum DefinitionPart {
    Facts(Arc<Relation>),
    Rule(Code),
}

pub(super) struct Code {
    pub head: Vec<Pattern>,
    pub steps: Vec<Instruction>,
    /// The clause's variables, and one more for each [`Instruction::Mark`].
    pub cells: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Callee {
    /// A position among the problem's predicates.
    Defined(usize),
    Native(Native),
    Library(&'static LibraryPredicate),
    /// `call/N`.
    Call,
    /// A construct such as `;`, which is compiled in place unless it is built at run time.
    Control,
    /// A cut in a goal built at run time, to the height in its argument.
    Cut,
    Unsupported,
    Undefined,
}

/// Jumps count the steps to skip.
pub(super) enum Instruction {
    Call(Callee, Goal),
    Cut,
    /// Notes the height of the choice stack in this cell.
    Mark(usize),
    /// Drops the choices above a mark.
    CutTo(usize),
    /// Drops only the choice just above a mark.
    SoftCut(usize),
    Try(Fallback, usize),
    Jump(usize),
    Fail,
    Return,
    /// The rest of the body depends on these variables alone, so its outcome can be remembered.
    Checkpoint(Vec<usize>),
    /// Ends a tabled call's clause.
    Answer,
    /// Ends a query.
    Solved,
}

/// When the other branch of a [`Instruction::Try`] is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fallback {
    Or,
    /// Only if the condition has no proof.
    Else,
    /// Only on an exception.
    Catch,
}

impl Code {
    pub fn new(clause: &Clause, resolve: &dyn Fn(Pred) -> Callee) -> Code {
        Code::with_checkpoints(clause, resolve, |_| None)
    }

    /// For asking many times whether the clause proves a ground goal, and never how.
    pub fn remembering(clause: &Clause, resolve: &dyn Fn(Pred) -> Callee) -> Code {
        // Each variable's first and last goal, with the head as 0.
        let mut lives = vec![(usize::MAX, 0); clause.var_count];
        for (position, goal) in clause.goals().enumerate() {
            goal.each_var(&mut |var| lives[var] = (lives[var].0.min(position), position));
        }
        let after_cuts = clause.body.iter().rposition(cuts).map_or(0, |position| position + 1);
        Code::with_checkpoints(clause, resolve, |position| {
            let forgets = lives.iter().any(|&(_, last)| last == position);
            let live = (0..lives.len()).filter(|&var| lives[var].0 <= position && position < lives[var].1);
            (forgets && position >= after_cuts && position + 1 < clause.body.len()).then(|| live.collect())
        })
    }

    fn with_checkpoints(
        clause: &Clause,
        resolve: &dyn Fn(Pred) -> Callee,
        checkpoint: impl Fn(usize) -> Option<Vec<usize>>,
    ) -> Code {
        let mut compiler = Compiler { steps: Vec::new(), cells: clause.var_count, resolve };
        for (position, goal) in clause.body.iter().enumerate() {
            compiler.steps.extend(checkpoint(position).map(Instruction::Checkpoint));
            compiler.goal(goal, None, position + 1 == clause.body.len());
        }
        compiler.steps.push(Instruction::Return);
        Code { head: clause.head.args.clone(), steps: compiler.steps, cells: compiler.cells }
    }
}

/// Whether the goal holds a cut that commits its clause.
pub fn cuts(goal: &Goal) -> bool {
    let inside = |pattern| cuts(&Goal::from_pattern(pattern));
    match (goal.name.as_atom(), &goal.args[..]) {
        (Some("!"), []) => true,
        (Some("," | ";" | "|"), [left, right]) => inside(left) || inside(right),
        (Some("->" | "*->"), [_, then]) => inside(then),
        _ => false,
    }
}

struct Compiler<'a> {
    steps: Vec<Instruction>,
    cells: usize,
    resolve: &'a dyn Fn(Pred) -> Callee,
}

impl Compiler<'_> {
    /// `cut` is the mark that a cut returns to, inside a condition. `last`: nothing follows in the clause.
    fn goal(&mut self, goal: &Goal, cut: Option<usize>, last: bool) {
        let callee = (self.resolve)(goal.pred());
        if !matches!(callee, Callee::Control) {
            return self.steps.push(Instruction::Call(callee, goal.clone()));
        }
        let part = |position: usize| Goal::from_pattern(&goal.args[position]);
        let atom = |name| Goal::ground(Term::atom(name), &[]);
        match goal.name.as_atom().unwrap_or_default() {
            "!" => self.steps.push(cut.map_or(Instruction::Cut, Instruction::CutTo)),
            "true" => {}
            "fail" => self.steps.push(Instruction::Fail),
            "," => {
                self.goal(&part(0), cut, false);
                self.goal(&part(1), cut, last);
            }
            "\\+" => self.condition(&part(0), Instruction::CutTo, [&atom("fail"), &atom("true")], cut, last),
            "->" => self.condition(&part(0), Instruction::CutTo, [&part(1), &atom("fail")], cut, last),
            "*->" => self.condition(&part(0), Instruction::SoftCut, [&part(1), &atom("fail")], cut, last),
            "$catch" => self.branches(Fallback::Catch, |this| this.goal(&part(0), cut, false), &part(1), cut, false),
            _ => {
                let left = part(0);
                let commit = match (left.name.as_atom(), left.args.len()) {
                    (Some("->"), 2) => Instruction::CutTo,
                    (Some("*->"), 2) => Instruction::SoftCut,
                    _ => return self.branches(Fallback::Or, |this| this.goal(&left, cut, last), &part(1), cut, last),
                };
                let [test, then] = [0, 1].map(|position| Goal::from_pattern(&left.args[position]));
                self.condition(&test, commit, [&then, &part(1)], cut, last);
            }
        }
    }

    fn condition(
        &mut self,
        test: &Goal,
        commit: fn(usize) -> Instruction,
        arms: [&Goal; 2],
        cut: Option<usize>,
        last: bool,
    ) {
        let outer = self.mark();
        let first = |this: &mut Self| {
            let inner = cuts(test).then(|| this.mark());
            this.goal(test, inner, false);
            this.steps.push(commit(outer));
            this.goal(arms[0], cut, last);
        };
        let can_only_fail = arms[1].pred() == Pred::new("fail", 0);
        self.branches(if can_only_fail { Fallback::Or } else { Fallback::Else }, first, arms[1], cut, last);
    }

    fn branches(
        &mut self,
        kind: Fallback,
        first: impl FnOnce(&mut Self),
        second: &Goal,
        cut: Option<usize>,
        last: bool,
    ) {
        let start = self.steps.len();
        self.steps.push(Instruction::Fail);
        first(self);
        let middle = self.steps.len();
        self.steps.push(Instruction::Return);
        self.goal(second, cut, last);
        self.steps[start] = Instruction::Try(kind, middle - start);
        if !last {
            self.steps[middle] = Instruction::Jump(self.steps.len() - middle - 1);
        }
    }

    fn mark(&mut self) -> usize {
        self.steps.push(Instruction::Mark(self.cells));
        self.cells += 1;
        self.cells - 1
    }
}

impl Callee {
    pub fn builtin(pred: Pred) -> Callee {
        Builtin::find(pred).map_or(Callee::Undefined, |builtin| builtin.callee)
    }
}
