//! Runs background calls, each distinct one once, and counts the search's work.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bank::{Call, CallId};
use crate::data::Term;
use crate::learn::language::{Arg, Language, Role, Source};
use crate::learn::task::Row;
use crate::prove::{Prover, Stuck};

/// A call with more answers than this is taken to have none.
const MAX_ANSWERS: usize = 64;
const STEPS_PER_CALL: u64 = 20_000;
/// A predicate that runs out of steps this often is not called again.
const MAX_RUNAWAYS: usize = 16;
/// What a call that is not remembered costs, where a remembered one costs 1.
const WORK_PER_PROOF: u64 = 24;

/// Rows of a call's outputs.
#[derive(Clone, Copy, Default)]
pub(super) struct Answers {
    start: u32,
    pub count: u32,
}

pub(super) struct Caller<'a> {
    pub language: &'a Language<'a>,
    /// The value of each of the bank's nodes, for the calls that have been run.
    pub values: Vec<Term>,
    /// Counts calls, so that the effort does not depend on the clock.
    pub work: u64,
    prover: Prover<'a>,
    /// By the call's shape and inputs. Most calls have so few inputs that their key is one number.
    narrow: FxHashMap<u128, Answers>,
    wide: FxHashMap<(u32, Row), Answers>,
    cells: Vec<Term>,
    runaways: Vec<usize>,
    magnitudes: FxHashMap<Term, Option<u64>>,
}

impl<'a> Caller<'a> {
    pub fn new(language: &'a Language<'a>) -> Caller<'a> {
        let mut prover = language.setup.program.prover(language.setup.interrupt);
        prover.set_steps(STEPS_PER_CALL);
        Caller {
            language,
            values: Vec::new(),
            work: 0,
            prover,
            narrow: FxHashMap::default(),
            wide: FxHashMap::default(),
            cells: Vec::new(),
            runaways: vec![0; language.schemas.len()],
            magnitudes: FxHashMap::default(),
        }
    }

    /// Runs the calls in order, and visits each solution until `visit` returns true. Returns whether it did.
    pub fn any(&mut self, calls: &[Call], order: &[CallId], visit: &mut impl FnMut(&mut Caller) -> bool) -> bool {
        let Some((&first, rest)) = order.split_first() else { return visit(self) };
        let call = &calls[first as usize];
        let answers = self.answers(call);
        (0..answers.count as usize).any(|answer| {
            self.bind(call, answers, answer);
            self.any(calls, rest, visit)
        })
    }

    #[inline]
    pub fn bind(&mut self, call: &Call, answers: Answers, answer: usize) {
        let row = &self.cells[answers.start as usize + answer * call.outputs.len()..];
        call.outputs.clone().zip(row).for_each(|(node, &value)| self.values[node] = value);
    }

    /// For the inputs that [`Caller::values`] holds.
    #[inline]
    pub fn answers(&mut self, call: &Call) -> Answers {
        self.work += 1;
        let inputs = call.inputs.iter().map(|&node| self.values[node]);
        if call.inputs.len() > 3 {
            let key = (call.shape, inputs.collect());
            return self.wide.get(&key).copied().unwrap_or_else(|| {
                let answers = self.run(call);
                *self.wide.entry(key).or_insert(answers)
            });
        }
        if let (Role::Equality, &[left, right]) = (call.role, &call.inputs[..]) {
            return Answers { start: 0, count: u32::from(self.values[left] == self.values[right]) };
        }
        let key = inputs.fold(0, |key, term| key << 32 | u128::from(term.number())) << 32 | u128::from(call.shape);
        self.narrow.get(&key).copied().unwrap_or_else(|| {
            let answers = self.run(call);
            *self.narrow.entry(key).or_insert(answers)
        })
    }

    /// An error counts as failure here. A program that would raise one is refused when it is run for real.
    fn run(&mut self, call: &Call) -> Answers {
        self.work += WORK_PER_PROOF;
        let schema = self.language.schema(&call.literal);
        let given = |arg: &Arg| match *arg {
            Arg::Const(term) => Some(term),
            _ => arg.var().filter(|node| !call.outputs.contains(node)).map(|node| self.values[node]),
        };
        let args: SmallVec<[Option<Term>; 4]> = call.literal.args.iter().map(given).collect();
        let start = self.cells.len();
        let mut count = 0;
        let mut keep = |row: &[Term]| {
            self.cells.extend(row.iter().zip(&args).filter(|(_, arg)| arg.is_none()).map(|(&term, _)| term));
            count += 1;
        };
        let (limit, runaways) = (
            if call.outputs.is_empty() { 1 } else { MAX_ANSWERS + 1 },
            &mut self.runaways[call.literal.schema as usize],
        );
        match &schema.source {
            Source::Facts(rows) => {
                let (columns, key): (Vec<usize>, Row) =
                    args.iter().enumerate().filter_map(|(at, arg)| Some((at, (*arg)?))).unzip();
                rows.index(&columns).get(&key).take(limit).for_each(keep);
            }
            Source::Computed(_) if *runaways >= MAX_RUNAWAYS => {}
            Source::Computed(_) if call.role == Role::Background => {
                match self.prover.answers(&schema.template, &args, limit) {
                    Ok(rows) => rows.iter().for_each(|row| keep(row)),
                    Err(stuck) => *runaways += usize::from(matches!(stuck, Stuck::Budget | Stuck::Memory)),
                }
            }
            Source::Computed(computed) => {
                let mut cells = Vec::new();
                computed.solve(&args, &mut cells);
                cells.chunks(args.len()).for_each(keep);
            }
        }
        Answers { start: start as u32, count: if count > MAX_ANSWERS { 0 } else { count as u32 } }
    }

    pub fn magnitude(&mut self, term: Term) -> Option<u64> {
        if term.as_number().is_some() {
            return term.magnitude();
        }
        *self.magnitudes.entry(term).or_insert_with(|| term.magnitude())
    }

    /// Whether a step from `old` to `new` brings a recursion nearer its end. Names have no size, so for
    /// them any change does, and a cycle shows when the recursion is run.
    pub fn descends(&mut self, old: Term, new: Term) -> bool {
        let is_name = |term: Term| term.as_atom().is_some() && term != Term::NIL;
        if is_name(old) && is_name(new) {
            return old != new;
        }
        self.magnitude(new).zip(self.magnitude(old)).is_some_and(|(new, old)| new < old)
    }
}
