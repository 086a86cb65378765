//! The solutions of a body, and their distinct values for the variables that a literal reads.

use hashbrown::HashTable;

use super::{Bits, Engine, Halt, Query, Window};
use crate::data::{Term, hash_terms};
use crate::learn::language::Flat;

/// Bytes for each cell of a table of bindings, with its projections, on each of several threads.
const BYTES_PER_CELL: usize = 64;

/// A join of this many rows for each example is worth telling the user about.
const HUGE_JOIN: usize = 4_000;

/// One row of values for each solution, in order of example.
pub(in crate::learn) struct Bindings {
    width: usize,
    cells: Vec<Term>,
    /// Each row's position in the window.
    pub examples: Vec<u32>,
    /// The examples that have a row.
    pub covered: Bits,
}

impl Bindings {
    /// Gives up beyond `max_rows`, or the memory limit.
    pub fn new(engine: &Engine, window: &Window, flat: &Flat, among: &Bits, max_rows: usize) -> Option<Bindings> {
        let width = flat.types.len();
        let affordable = engine.settings.memory_limit.saturating_mul(1 << 20) / BYTES_PER_CELL / (width + 1);
        let (max_rows, mut visited) = (max_rows.min(affordable), 0);
        let mut table = Bindings { width, cells: Vec::new(), examples: Vec::new(), covered: window.empty_set() };
        let mut query = Query::new(&engine.language, &flat.literals, engine.language.head.len());
        let filled = among.ones().try_for_each(|position| {
            visited += 1;
            query.each(window.example(position), |binding| {
                table.cells.extend(binding.iter().copied());
                table.examples.push(position as u32);
                table.covered.insert(position);
                if table.examples.len() > max_rows { Err(Halt::OutOfFuel) } else { Ok(()) }
            })?;
            if query.work() / 16 > max_rows { Err(Halt::OutOfFuel) } else { Ok(()) }
        });
        engine.spend(query.work());
        if filled == Err(Halt::OutOfFuel) && (table.len() > affordable || query.work() > visited * HUGE_JOIN) {
            engine.skip(flat, table.len() > affordable);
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

/// Bindings that agree on some variables form one key, and a literal is probed once for each key.
pub(in crate::learn) struct Projection<'a> {
    pub bindings: &'a Bindings,
    /// For each key, the first row that has it.
    firsts: Vec<u32>,
    /// For each row, its key.
    pub keys: Vec<u32>,
}

impl<'a> Projection<'a> {
    pub fn new(bindings: &'a Bindings, vars: &[usize]) -> Projection<'a> {
        let hash = |row: usize| hash_terms(vars.iter().map(|&var| bindings.row(row)[var]));
        let same = |a: usize, b: usize| vars.iter().all(|&var| bindings.row(a)[var] == bindings.row(b)[var]);
        let mut table = HashTable::<u32>::with_capacity(bindings.len().min(4096));
        let (mut firsts, mut keys) = (Vec::<u32>::new(), Vec::<u32>::with_capacity(bindings.len()));
        for row in 0..bindings.len() {
            let key = keys.last().copied().filter(|_| same(row, row - 1)).unwrap_or_else(|| {
                let first = |&key: &u32| firsts[key as usize] as usize;
                *table
                    .entry(hash(row), |key| same(row, first(key)), |key| hash(first(key)))
                    .or_insert(firsts.len() as u32)
                    .get()
            });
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
