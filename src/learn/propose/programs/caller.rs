//! Runs the calls that give nodes their values, and counts the search's work.

use rustc_hash::FxHashMap;

use super::Direction;
use super::values::{Call, CallId};
use crate::data::{Goal, Term};
use crate::learn::conditions::{Arg, Source};
use crate::learn::cover::{Answers, CallCache, Termination, run_call};
use crate::learn::language::Language;
use crate::learn::task::Row;
use crate::learn::tuning::programs::{MAX_CALL_ANSWERS, MAX_RUNAWAYS, STEPS_PER_CALL, WORK_PER_PROOF};
use crate::prove::{Prover, Stuck};

pub(super) struct Caller<'a> {
    pub language: &'a Language<'a>,
    pub direction: &'a Direction,
    /// The value of each node, for the calls that have been run.
    pub values: Vec<Term>,
    pub work: u64,
    pub max_work: u64,
    prover: Prover<'a>,
    cache: CallCache,
    buffer: Vec<Term>,
    /// For each form, how often it has run out of steps.
    runaways: Vec<usize>,
    termination: Termination,
    steps_down: FxHashMap<(usize, Term, Term), bool>,
}

impl<'a> Caller<'a> {
    pub fn new(language: &'a Language<'a>, direction: &'a Direction, head: &Goal) -> Caller<'a> {
        let mut prover = language.task.program.prover(language.task.interrupt);
        prover.set_steps(STEPS_PER_CALL);
        Caller {
            language,
            direction,
            values: vec![Term::NIL; direction.inputs.len()],
            work: 0,
            max_work: 0,
            prover,
            cache: CallCache::default(),
            buffer: Vec::new(),
            runaways: vec![0; language.forms.len()],
            termination: Termination::new(language, head),
            steps_down: FxHashMap::default(),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.work > self.max_work || self.language.task.interrupt.check().is_err()
    }

    /// Runs the calls in order, and visits each solution until `visit` returns true. Returns whether it did.
    pub fn any(&mut self, calls: &[Call], order: &[CallId], visit: &mut impl FnMut(&mut Caller) -> bool) -> bool {
        let Some((&first, rest)) = order.split_first() else { return visit(self) };
        let call = &calls[first as usize];
        if call.outputs.is_empty() {
            return self.holds(call) && self.any(calls, rest, visit);
        }
        let answers = self.answers(call);
        (0..answers.count.unwrap_or(0)).any(|answer| {
            self.bind(call, answers, answer.into());
            self.any(calls, rest, visit)
        })
    }

    /// An error counts as failure here. A program that would raise one is refused when it is run for real.
    #[inline]
    pub fn holds(&mut self, call: &Call) -> bool {
        let form = self.language.form(&call.literal);
        if let (Source::Computed, &[left, right], 2) = (&form.source, &call.inputs[..], form.types.len()) {
            self.work += 1;
            self.buffer.clear();
            form.condition.solve(&[Some(self.values[left]), Some(self.values[right])], &mut self.buffer);
            return !self.buffer.is_empty();
        }
        self.answers(call).count.is_some_and(|count| count > 0)
    }

    /// For the inputs that [`Caller::values`] holds.
    #[inline]
    pub fn answers(&mut self, call: &Call) -> Answers {
        self.work += 1;
        self.buffer.clear();
        self.buffer.extend(call.inputs.iter().map(|&node| self.values[node]));
        self.cache.get(call.shape, &self.buffer).unwrap_or_else(|| self.run(call))
    }

    #[inline]
    pub fn bind(&mut self, call: &Call, answers: Answers, answer: usize) {
        let row = self.cache.row(answers, call.outputs.len(), answer);
        call.outputs.clone().zip(row).for_each(|(node, &value)| self.values[node] = value);
    }

    /// Whether a step from `old` to `new`, in one of the inputs, brings a recursion nearer its end.
    pub fn descends(&mut self, input: usize, old: Term, new: Term) -> bool {
        let shrinks = || self.termination.shrinks(self.direction.inputs[input], old, new);
        *self.steps_down.entry((input, old, new)).or_insert_with(shrinks)
    }

    #[inline(never)]
    fn run(&mut self, call: &Call) -> Answers {
        self.work += WORK_PER_PROOF;
        let given = |arg: &Arg| match *arg {
            Arg::Const(term) => Some(term),
            _ => arg.var().filter(|node| !call.outputs.contains(node)).map(|node| self.values[node]),
        };
        let args: Vec<Option<Term>> = call.literal.args.iter().map(given).collect();
        let (mut rows, runaways) = (Vec::new(), &mut self.runaways[call.literal.form as usize]);
        let mut count = Err(Stuck::Budget);
        if *runaways < MAX_RUNAWAYS {
            let form = self.language.form(&call.literal);
            count = run_call(form, &args, &mut self.prover, MAX_CALL_ANSWERS, &mut rows);
            *runaways += usize::from(rows.is_empty() && matches!(count, Err(Stuck::Budget | Stuck::Memory)));
        }
        let outputs = rows.iter().zip(args.iter().cycle()).filter(|(_, arg)| arg.is_none());
        let outputs: Row = outputs.map(|(&value, _)| value).collect();
        self.cache.insert(call.shape, &self.buffer, &outputs, count.ok())
    }
}
