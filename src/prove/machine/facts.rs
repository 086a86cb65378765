//! Calls to ground facts, through the relation's indexes.

use smallvec::SmallVec;

use super::{Alternative, Machine};
use crate::data::{Relation, Rows, Term};
use crate::prove::heap::{Cell, Cells};
use crate::prove::stuck::MachineResult;

/// So few rows are scanned, which saves building an index.
const FEW_ROWS: usize = 12;

impl<'p> Machine<'p> {
    pub(super) fn try_facts(&mut self, relation: &'p Relation, args: Cells) -> MachineResult {
        let mut rows = relation.rows();
        if rows.len() > FEW_ROWS {
            let (mut columns, mut key) = (SmallVec::<[usize; 8]>::new(), SmallVec::<[Term; 8]>::new());
            for (column, arg) in args.iter().enumerate() {
                let term = match self.heap.resolve(arg) {
                    Cell::Term(term) => term,
                    Cell::Var(_) => continue,
                    built => match &self.heap.freeze_canonical(std::iter::once(built))?[..] {
                        &[Cell::Term(term)] => term,
                        parts if parts.iter().any(|part| matches!(part, Cell::Var(_))) => continue,
                        // No fact holds a term that was never interned.
                        _ => return Ok(false),
                    },
                };
                columns.push(column);
                key.push(term);
            }
            // An index on one column is the quickest to build and to probe, and is usually enough.
            if !columns.is_empty() {
                rows = relation.index(&columns[..1]).get(&key);
            }
            if columns.len() > 1 && rows.len() > FEW_ROWS {
                rows = relation.index(&columns).get(&key);
            }
        }
        self.try_rows(rows, args)
    }

    #[inline]
    pub(super) fn try_rows(&mut self, mut rows: Rows<'p>, args: Cells) -> MachineResult {
        let clashes = |(arg, &term): (Cell, &Term)| matches!(self.heap.resolve(arg), Cell::Term(own) if own != term);
        let Some(row) = rows.find(|row| !args.iter().zip(*row).any(clashes)) else { return Ok(false) };
        self.heap.budget.spend(1)?;
        if rows.len() > 0 {
            self.push(Alternative::Rows(rows, args));
        }
        self.unify_all(args, row.iter().map(|&term| Cell::Term(term)))
    }

    #[inline]
    pub(super) fn unify_all(&mut self, args: Cells, values: impl IntoIterator<Item = Cell>) -> MachineResult {
        for (arg, value) in args.iter().zip(values) {
            if !self.heap.unify(arg, value)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
