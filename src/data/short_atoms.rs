//! Each thread's cache of short atoms. A hit reads one slot, and takes none of the interner's locks.

use std::cell::RefCell;

use super::{Term, Value, interner};

/// A slot holds a 1, the name's bytes, and the term in its low 32 bits.
const MAX_BYTES: usize = 11;
const SLOTS: std::ops::RangeInclusive<usize> = 1 << 6..=1 << 16;

struct Cache {
    slots: Vec<u128>,
    misses: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::new(Cache { slots: vec![0; *SLOTS.start()], misses: 0 });
}

#[inline]
pub(super) fn intern(name: &str) -> Term {
    if name.len() > MAX_BYTES {
        return interner::intern(Value::Atom(name));
    }
    let key = name.bytes().fold(1, |key: u128, byte| key << 8 | u128::from(byte));
    let hash = ((key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize;
    CACHE.with_borrow_mut(|cache| match cache.slots[hash & (cache.slots.len() - 1)] {
        slot if slot >> 32 == key => Term(slot as u32),
        _ => cache.add(name, key, hash),
    })
}

impl Cache {
    /// Grows with use, so that a small run touches little memory.
    fn add(&mut self, name: &str, key: u128, hash: usize) -> Term {
        self.misses += 1;
        if self.misses > 2 * self.slots.len() && self.slots.len() < *SLOTS.end() {
            self.slots = self.slots.repeat(4);
        }
        let (term, mask) = (interner::intern(Value::Atom(name)), self.slots.len() - 1);
        self.slots[hash & mask] = key << 32 | u128::from(term.0);
        term
    }
}
