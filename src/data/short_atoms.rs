//! Short atoms, kept with their names beside their terms, so that a lookup reads one place in memory.
//!
//! Each thread caches them, and a hit there takes none of the interner's locks.

use std::cell::RefCell;

use super::{Term, Value, interner};

const MAX_BYTES: usize = 11;
const SLOTS: std::ops::RangeInclusive<usize> = 1 << 6..=1 << 16;

/// A 1, the name's bytes, and the term in the low 32 bits.
#[derive(Clone, Copy, Default)]
pub(super) struct ShortAtom(u128);

impl ShortAtom {
    /// Without its term as yet. `None` for a long name.
    #[inline]
    pub fn named(name: &str) -> Option<ShortAtom> {
        let pack = |key: u128, byte| key << 8 | u128::from(byte);
        (name.len() <= MAX_BYTES).then(|| ShortAtom(name.bytes().fold(1, pack) << 32))
    }

    pub fn with_term(self, term: Term) -> ShortAtom {
        ShortAtom(self.0 | u128::from(term.0))
    }

    pub fn term(self) -> Term {
        Term(self.0 as u32)
    }

    #[inline]
    pub fn has_name_of(self, other: ShortAtom) -> bool {
        self.0 >> 32 == other.0 >> 32
    }

    /// Of the name alone.
    #[inline]
    pub fn hash(self) -> u32 {
        (((self.0 >> 32) as u64 ^ (self.0 >> 96) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
    }
}

struct AtomCache {
    slots: Vec<ShortAtom>,
    misses: usize,
}

thread_local! {
    static CACHE: RefCell<AtomCache> = RefCell::new(AtomCache { slots: vec![ShortAtom::default(); *SLOTS.start()], misses: 0 });
}

#[inline]
pub(super) fn intern(name: &str) -> Term {
    let Some(wanted) = ShortAtom::named(name) else { return interner::intern(Value::Atom(name)) };
    CACHE.with_borrow_mut(|cache| match *cache.slot(wanted) {
        known if known.has_name_of(wanted) => known.term(),
        _ => cache.add(name, wanted),
    })
}

impl AtomCache {
    #[inline]
    fn slot(&mut self, atom: ShortAtom) -> &mut ShortAtom {
        let position = (atom.hash() >> 16) as usize & (self.slots.len() - 1);
        &mut self.slots[position]
    }

    /// Grows with use, so that a small run touches little memory.
    fn add(&mut self, name: &str, wanted: ShortAtom) -> Term {
        self.misses += 1;
        if self.misses > 2 * self.slots.len() && self.slots.len() < *SLOTS.end() {
            self.slots = self.slots.repeat(4);
        }
        let term = interner::intern_short(name, wanted);
        *self.slot(wanted) = wanted.with_term(term);
        term
    }
}
