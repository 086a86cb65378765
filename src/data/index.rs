//! Finds the rows that have given values in given columns.

use hashbrown::HashTable;

use super::{Rows, Term};

/// A copy of a relation's rows, grouped by key, so that one probe reads one run of memory.
/// Within a group, rows keep their order.
pub struct Index {
    arity: usize,
    columns: Box<[usize]>,
    cells: Vec<Term>,
    /// Group `g` is the rows `starts[g]..starts[g + 1]`.
    starts: Vec<u32>,
    groups: Groups,
    key_count: usize,
}

enum Groups {
    /// One column whose term numbers lie close together: the group is the number less this base.
    Direct(u32),
    Hashed(HashTable<u32>),
}

/// A direct index may spend this many slots on each row, beyond a few pages.
const SLOTS_PER_ROW: usize = 6;

impl Index {
    pub(super) fn new(rows: Rows, columns: &[usize]) -> Index {
        let (groups, group_count, group_of) =
            direct_groups(&rows, columns).unwrap_or_else(|| hashed_groups(&rows, columns));
        let mut starts = vec![0u32; group_count + 2];
        group_of.iter().for_each(|&group| starts[group as usize + 2] += 1);
        let key_count = starts.iter().filter(|&&size| size > 0).count();
        for group in 2..starts.len() {
            starts[group] += starts[group - 1];
        }
        // Placing the rows advances each `starts[g + 1]` from the start of group `g` to its end.
        let arity = rows.arity();
        let mut cells = vec![Term::NIL; rows.len() * arity];
        for (row, &group) in rows.zip(&group_of) {
            let next = &mut starts[group as usize + 1];
            cells[*next as usize * arity..][..arity].iter_mut().zip(row).for_each(|(cell, &term)| *cell = term);
            *next += 1;
        }
        Index { arity, columns: columns.into(), cells, starts, groups, key_count }
    }

    /// The rows whose indexed columns hold `key`.
    #[inline]
    pub fn get(&self, key: &[Term]) -> Rows<'_> {
        self.probe(|position| key[position])
    }

    /// As [`Index::get`], with the key's terms given by position.
    #[inline(always)]
    pub fn probe(&self, key: impl Fn(usize) -> Term) -> Rows<'_> {
        let group = match &self.groups {
            Groups::Direct(base) => key(0).number().wrapping_sub(*base) as usize,
            Groups::Hashed(table) => self.hashed_group(table, key),
        };
        match self.starts.get(group..group + 2) {
            Some(&[start, end]) => {
                let cells = &self.cells[start as usize * self.arity..end as usize * self.arity];
                Rows::new(cells, self.arity, (end - start) as usize)
            }
            _ => Rows::new(&[], self.arity, 0),
        }
    }

    #[inline(never)]
    fn hashed_group(&self, table: &HashTable<u32>, key: impl Fn(usize) -> Term) -> usize {
        let holds_key = |&group: &u32| {
            let row = &self.cells[self.starts[group as usize] as usize * self.arity..];
            self.columns.iter().enumerate().all(|(position, &column)| row[column] == key(position))
        };
        let hash = hash_terms((0..self.columns.len()).map(&key));
        table.find(hash, holds_key).map_or(self.starts.len(), |&group| group as usize)
    }

    /// The number of distinct keys.
    pub fn key_count(&self) -> usize {
        self.key_count
    }
}

type Grouping = (Groups, usize, Vec<u32>);

fn direct_groups(rows: &Rows, columns: &[usize]) -> Option<Grouping> {
    let &[column] = columns else { return None };
    let numbers = || rows.clone().map(|row| row[column].number());
    let (low, high) = numbers().fold((u32::MAX, 0), |(low, high), number| (low.min(number), high.max(number)));
    let slots = high.checked_sub(low)? as usize + 1;
    (slots <= rows.len() * SLOTS_PER_ROW + 8192)
        .then(|| (Groups::Direct(low), slots, numbers().map(|number| number - low).collect()))
}

fn hashed_groups(rows: &Rows, columns: &[usize]) -> Grouping {
    let hash = |row: &[Term]| hash_terms(columns.iter().map(|&column| row[column]));
    let mut table = HashTable::with_capacity(rows.len().min(4096));
    let mut firsts: Vec<&[Term]> = Vec::new();
    let group_of = rows.clone().map(|row| {
        let same = |&group: &u32| columns.iter().all(|&column| firsts[group as usize][column] == row[column]);
        let entry = table.entry(hash(row), same, |&group| hash(firsts[group as usize]));
        let group = *entry.or_insert(firsts.len() as u32).get();
        if group as usize == firsts.len() {
            firsts.push(row);
        }
        group
    });
    let group_of = group_of.collect();
    (Groups::Hashed(table), firsts.len(), group_of)
}

/// A quick hash of some terms, for tables whose keys are stored elsewhere.
#[inline]
pub fn hash_terms(key: impl Iterator<Item = Term>) -> u64 {
    let mixed = key.fold(0u64, |hash, term| (hash ^ u64::from(term.number())).wrapping_mul(0xF135_7AEA_2E62_A9C5));
    mixed ^ mixed >> 32
}

#[cfg(test)]
mod tests {
    use crate::data::{Relation, Term};

    #[test]
    fn a_probe_equals_a_scan() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (arity, spread) = (rng.usize(0..4), [1, 1_000_000][rng.usize(0..2)]);
            let mut random_row = || (0..arity).map(|_| Term::int(rng.i64(0..4) * spread)).collect::<Vec<_>>();
            let relation = Relation::from_rows(arity, (0..20).map(|_| random_row()).collect::<Vec<_>>());
            let wanted = random_row();
            let columns: Vec<usize> = (0..arity).filter(|_| rng.bool()).collect();
            let key: Vec<Term> = columns.iter().map(|&column| wanted[column]).collect();
            let scanned = relation.rows().filter(|row| columns.iter().all(|&column| row[column] == wanted[column]));
            assert!(relation.index(&columns).get(&key).eq(scanned));
        }
    }
}
