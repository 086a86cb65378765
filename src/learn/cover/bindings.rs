//! The solutions of a body, and their distinct values for the variables that a literal reads.

use hashbrown::HashTable;

use super::{Bits, Engine, Halt, Query, Window};
use crate::data::{Term, hash_terms};
use crate::learn::conditions::Literal;
use crate::learn::tuning::MAX_MEAN_ROWS;

/// For each cell of a table of bindings, with its projections, on each of several threads.
const BYTES_PER_CELL: usize = 16;

/// One row of values for each solution, in order of example.
pub struct Bindings {
    width: usize,
    cells: Vec<Term>,
    /// Each row's position in the window.
    pub examples: Vec<u32>,
    /// The examples that have a row.
    pub covered: Bits,
}

/// Bindings that agree on some variables form one key, and a literal is probed once for each key.
pub struct Projection<'a> {
    pub bindings: &'a Bindings,
    /// For each key, the first row that has it.
    firsts: Vec<u32>,
    /// For each row, its key.
    pub keys: Vec<u32>,
}

impl Bindings {
    /// Gives up beyond `max_rows`, or the memory limit.
    pub fn new(
        engine: &Engine,
        window: &Window,
        literals: &[Literal],
        among: &Bits,
        max_rows: usize,
    ) -> Option<Bindings> {
        let head = engine.language.head.len();
        let width = literals.iter().flat_map(Literal::vars).map(|var| var + 1).fold(head, usize::max);
        let affordable = engine.budget.bytes_per_use() / BYTES_PER_CELL / (width + 1);
        let max_rows = max_rows.min(affordable);
        let mut table = Bindings { width, cells: Vec::new(), examples: Vec::new(), covered: window.empty_set() };
        let (mut query, mut visited) = (Query::new(engine, literals, head), 0);
        let filled = among.ones().try_for_each(|position| {
            visited += 1;
            query.each(window.example(position), |binding| {
                table.cells.extend(binding.iter().copied());
                table.examples.push(position as u32);
                table.covered.insert(position);
                if table.len() > max_rows { Err(Halt::TooLarge) } else { Ok(()) }
            })?;
            match query.work / 16 > max_rows {
                true => Err(Halt::TooLarge),
                false if visited % 256 == 0 && engine.budget.is_interrupted() => Err(Halt::Stuck),
                false => Ok(()),
            }
        });
        engine.budget.spend(query.work);
        if filled == Err(Halt::TooLarge) && (table.len() > affordable || query.work > visited * MAX_MEAN_ROWS) {
            engine.note_skipped(literals, table.len() > affordable);
        }
        filled.ok().map(|()| table)
    }

    pub fn len(&self) -> usize {
        self.examples.len()
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Term] {
        &self.cells[row * self.width..][..self.width]
    }
}

impl<'a> Projection<'a> {
    pub fn new(bindings: &'a Bindings, vars: &[usize]) -> Projection<'a> {
        let hash = |row: usize| hash_terms(vars.iter().map(|&var| bindings.row(row)[var]));
        let is_same = |a: usize, b: usize| vars.iter().all(|&var| bindings.row(a)[var] == bindings.row(b)[var]);
        let mut table = HashTable::<u32>::with_capacity(bindings.len().min(4096));
        let (mut firsts, mut keys) = (Vec::<u32>::new(), Vec::<u32>::with_capacity(bindings.len()));
        for row in 0..bindings.len() {
            if row > 0 && is_same(row, row - 1) {
                keys.push(keys[row - 1]);
                continue;
            }
            let first = |&key: &u32| firsts[key as usize] as usize;
            let entry = table.entry(hash(row), |key| is_same(row, first(key)), |key| hash(first(key)));
            let key = *entry.or_insert(firsts.len() as u32).get();
            if key as usize == firsts.len() {
                firsts.push(row as u32);
            }
            keys.push(key);
        }
        Projection { bindings, firsts, keys }
    }

    pub fn key_count(&self) -> usize {
        self.firsts.len()
    }

    /// A binding that has the key.
    #[inline]
    pub fn binding(&self, key: usize) -> &[Term] {
        self.bindings.row(self.firsts[key] as usize)
    }
}
