//! Runs one call of a form, and remembers the answers of calls that are dear.

use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::data::{Term, hash_terms};
use crate::learn::conditions::{Form, Source};
use crate::prove::{Prover, Stuck};

/// Appends the rows that agree with `args`, and counts them. A call with more than `limit` is taken not to end.
pub fn run_call(
    form: &Form,
    args: &[Option<Term>],
    prover: &mut Prover,
    limit: usize,
    rows: &mut Vec<Term>,
) -> Result<usize, Stuck> {
    let start = rows.len();
    let count = match &form.source {
        Source::Table(table) => {
            let bound = args.iter().enumerate().filter_map(|(slot, arg)| Some((slot, (*arg)?)));
            let (slots, key): (SmallVec<[usize; 4]>, SmallVec<[Term; 4]>) = bound.unzip();
            let wanted = if slots.len() == args.len() { 1 } else { limit + 1 };
            table.index(&slots).get(&key).take(wanted).map(|row| rows.extend(row)).count()
        }
        Source::Prolog => prover.answers(&form.template, args, limit + 1)?.iter().map(|row| rows.extend(row)).count(),
        Source::Computed => {
            form.condition.solve(args, rows);
            (rows.len() - start) / args.len()
        }
    };
    if count > limit { Err(Stuck::Budget) } else { Ok(count) }
}

#[derive(Default)]
pub struct CallCache {
    entries: HashTable<Entry>,
    /// For each call, its inputs and then its rows.
    cells: Vec<Term>,
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    /// Tells the form, and which of its slots are given.
    shape: u32,
    answers: Answers,
}

/// Where the cache has a call's rows.
#[derive(Clone, Copy)]
pub struct Answers {
    start: u32,
    /// `None` if plain Prolog would raise an error or not end.
    pub count: Option<u16>,
}

impl CallCache {
    /// Calls with one `shape` must have the same form and the same slots given.
    #[inline]
    pub fn get(&self, shape: u32, inputs: &[Term]) -> Option<Answers> {
        let is_same = |entry: &Entry| {
            let end = entry.answers.start as usize;
            entry.shape == shape && self.cells[end - inputs.len()..end].iter().zip(inputs).all(|(a, b)| a == b)
        };
        self.entries.find(hash(shape, inputs), is_same).map(|entry| entry.answers)
    }

    pub fn insert(&mut self, shape: u32, inputs: &[Term], rows: &[Term], count: Option<usize>) -> Answers {
        self.cells.extend(inputs);
        let answers = Answers { start: self.cells.len() as u32, count: count.and_then(|count| count.try_into().ok()) };
        if count.is_some() {
            self.cells.extend(rows);
        }
        let entry = Entry { hash: hash(shape, inputs), shape, answers };
        self.entries.insert_unique(entry.hash, entry, |entry| entry.hash);
        answers
    }

    #[inline]
    pub fn row(&self, answers: Answers, width: usize, number: usize) -> &[Term] {
        &self.cells[answers.start as usize + number * width..][..width]
    }

    pub fn bytes(&self) -> usize {
        self.entries.allocation_size() + self.cells.capacity() * size_of::<Term>()
    }
}

#[inline]
fn hash(shape: u32, inputs: &[Term]) -> u64 {
    hash_terms(std::iter::once(Term::int(shape.into())).chain(inputs.iter().copied()))
}
