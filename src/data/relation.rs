//! Tables of ground rows.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Goal, Index, Term};

/// Rows of one arity, in the order given and with any repeats. Indexes are built on first use.
pub struct Relation {
    arity: usize,
    len: usize,
    cells: Vec<Term>,
    indexes: boxcar::Vec<(Box<[usize]>, OnceLock<Index>)>,
    adding_index: Mutex<()>,
}

impl Relation {
    pub fn new(arity: usize) -> Relation {
        Relation::from_cells(arity, 0, Vec::new())
    }

    /// `cells` holds `len` rows, one after another.
    pub fn from_cells(arity: usize, len: usize, cells: Vec<Term>) -> Relation {
        debug_assert_eq!(cells.len(), arity * len);
        Relation { arity, len, cells, indexes: boxcar::Vec::new(), adding_index: Mutex::new(()) }
    }

    pub fn from_rows<R: AsRef<[Term]>>(arity: usize, rows: impl IntoIterator<Item = R>) -> Relation {
        let mut cells = Vec::new();
        let len = rows.into_iter().map(|row| cells.extend_from_slice(row.as_ref())).count();
        Relation::from_cells(arity, len, cells)
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn row(&self, position: usize) -> &[Term] {
        &self.cells[position * self.arity..][..self.arity]
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.cells, self.arity, self.len)
    }

    /// The index on `columns`. Keep the reference for repeated probes.
    pub fn index(&self, columns: &[usize]) -> &Index {
        let find = || self.indexes.iter().map(|(_, entry)| entry).find(|(known, _)| **known == *columns);
        let (_, slot) = find().unwrap_or_else(|| {
            let _adding = self.adding_index.lock();
            find().unwrap_or_else(|| &self.indexes[self.indexes.push((columns.into(), OnceLock::new()))])
        });
        slot.get_or_init(|| Index::new(self.rows(), columns))
    }

    /// The index on every column, which tells whether a row is present.
    pub fn row_index(&self) -> &Index {
        self.index(&(0..self.arity).collect::<smallvec::SmallVec<[usize; 8]>>())
    }

    /// For each row that fits `template`, the values of its variables, which are numbered in order.
    pub fn matching(self: &Arc<Relation>, template: &Goal) -> Arc<Relation> {
        if template.is_open() {
            return self.clone();
        }
        let mut width = 0;
        template.each_var(&mut |var| width = width.max(var + 1));
        let (mut bindings, mut cells) = (vec![None; width], Vec::new());
        let fits = |row: &&[Term]| {
            bindings.fill(None);
            let is_match = template.matches(row, &mut bindings);
            if is_match {
                cells.extend(bindings.iter().flatten());
            }
            is_match
        };
        let len = self.rows().filter(fits).count();
        Arc::new(Relation::from_cells(width, len, cells))
    }

    pub fn contains(&self, row: &[Term]) -> bool {
        self.row_index().get(row).len() > 0
    }
}

/// Some consecutive rows.
#[derive(Clone)]
pub struct Rows<'a> {
    cells: &'a [Term],
    arity: usize,
    len: usize,
}

impl<'a> Rows<'a> {
    #[inline]
    pub fn new(cells: &'a [Term], arity: usize, len: usize) -> Rows<'a> {
        Rows { cells, arity, len }
    }

    pub fn arity(&self) -> usize {
        self.arity
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = &'a [Term];

    #[inline]
    fn next(&mut self) -> Option<&'a [Term]> {
        self.len = self.len.checked_sub(1)?;
        let (row, rest) = self.cells.split_at(self.arity);
        self.cells = rest;
        Some(row)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Rows<'_> {}
