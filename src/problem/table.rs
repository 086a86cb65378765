//! The rows of one kind, gathered from the chunks of every file.

use std::sync::{Arc, OnceLock};

use crate::data::{Relation, Term};
use crate::syntax::RowGroup;

/// Becomes a [`Relation`] on first use. Snapshots with the same rows share it, and so its indexes.
#[derive(Clone)]
pub struct Table {
    arity: usize,
    len: usize,
    groups: Vec<Arc<RowGroup>>,
    relation: Arc<OnceLock<Arc<Relation>>>,
}

impl Table {
    pub(super) fn empty(arity: usize) -> Table {
        Table { arity, len: 0, groups: Vec::new(), relation: Arc::default() }
    }

    pub(super) fn push(&mut self, group: &Arc<RowGroup>) {
        self.len += group.rows().len();
        self.groups.push(group.clone());
    }

    pub fn groups(&self) -> &[Arc<RowGroup>] {
        &self.groups
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn relation(&self) -> &Arc<Relation> {
        self.relation.get_or_init(|| {
            let cells = self.groups.iter().map(|group| group.cells()).collect::<Vec<_>>().concat();
            Arc::new(Relation::from_cells(self.arity, self.len, cells))
        })
    }

    /// Whether this is known to hold the rows of `other`, from an earlier snapshot. Takes constant time.
    pub fn is_unchanged_from(&self, other: &Table) -> bool {
        Arc::ptr_eq(&self.relation, &other.relation) || self.is_empty() && other.is_empty()
    }

    /// A hash of the rows in the files, in any order, that is the same in every process.
    pub fn fingerprint(&self) -> u64 {
        self.groups.iter().map(|group| group.fingerprint()).fold(0, u64::wrapping_add)
    }

    /// Shares `previous`'s relation if the rows are the same. Only groups that an edit rebuilt are compared.
    pub(super) fn reuse(&mut self, previous: &Table) {
        let (mut new, mut old) = (&self.groups[..], &previous.groups[..]);
        while let ([a, new_rest @ ..], [b, old_rest @ ..]) = (new, old)
            && Arc::ptr_eq(a, b)
        {
            (new, old) = (new_rest, old_rest);
        }
        while let ([new_rest @ .., a], [old_rest @ .., b]) = (new, old)
            && Arc::ptr_eq(a, b)
        {
            (new, old) = (new_rest, old_rest);
        }
        fn cells(groups: &[Arc<RowGroup>]) -> impl Iterator<Item = &Term> {
            groups.iter().flat_map(|group| group.cells())
        }
        if self.len == previous.len && cells(new).eq(cells(old)) {
            self.relation = previous.relation.clone();
        }
    }
}

/// Rows that no file holds, such as a fold's examples.
impl From<Relation> for Table {
    fn from(relation: Relation) -> Table {
        Table {
            arity: relation.arity(),
            len: relation.len(),
            groups: Vec::new(),
            relation: Arc::new(Arc::new(relation).into()),
        }
    }
}
