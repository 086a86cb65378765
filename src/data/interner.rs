//! The process-wide table of terms.
//!
//! It only grows. In exchange every snapshot and thread shares one numbering, so an edit interns
//! only what it adds, and reading a term takes no lock.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use super::short_atoms::ShortAtom;
use super::term::{KNOWN_ATOMS, Term, Value};

const SHARDS: usize = 32;
const RECENT: usize = 1024;

static VALUES: boxcar::Vec<Value<'static>> = boxcar::Vec::new();

static TABLES: LazyLock<[Mutex<Shard>; SHARDS]> = LazyLock::new(|| {
    let mut shards: [Mutex<Shard>; SHARDS] = Default::default();
    for name in KNOWN_ATOMS {
        let atom = ShortAtom::named(name).expect("known atoms are short");
        shards[atom.hash() as usize % SHARDS].get_mut().intern_short(name, atom);
    }
    // This is `Term::QUOTED_NIL`, which no name finds.
    VALUES.push(Value::Atom("[]"));
    shards
});

thread_local! {
    /// Names repeat on nearby lines, and a hit here takes no lock. Holds each hash plus one.
    static RECENT_TERMS: [Cell<(u32, Term)>; RECENT] = const { [const { Cell::new((0, Term::NIL)) }; RECENT] };
}

#[derive(Default)]
#[repr(align(64))]
struct Shard {
    short_atoms: HashTable<ShortAtom>,
    /// All other terms, with their hashes.
    terms: HashTable<(u32, Term)>,
    free_text: &'static mut [u8],
    free_args: &'static mut [Term],
}

#[inline]
pub(super) fn value(term: Term) -> Value<'static> {
    match VALUES.get(term.0 as usize) {
        Some(&value) => value,
        // A constant such as `Term::NIL` can be read before anything is interned.
        None if term == Term::QUOTED_NIL => Value::Atom("[]"),
        None => Value::Atom(KNOWN_ATOMS[term.0 as usize]),
    }
}

pub(super) fn intern_short(name: &str, atom: ShortAtom) -> Term {
    TABLES[atom.hash() as usize % SHARDS].lock().intern_short(name, atom)
}

/// For anything but a short atom.
#[inline]
pub(super) fn intern(wanted: Value) -> Term {
    let hash = hash_of(wanted);
    RECENT_TERMS.with(|recent| {
        let slot = &recent[hash as usize % RECENT];
        let (tag, term) = slot.get();
        if tag == hash.wrapping_add(1) && value(term) == wanted {
            return term;
        }
        let term = TABLES[hash as usize % SHARDS].lock().intern(hash, wanted);
        slot.set((hash.wrapping_add(1), term));
        term
    })
}

pub(super) fn find(wanted: Value) -> Option<Term> {
    if let Value::Atom(name) = wanted
        && let Some(atom) = ShortAtom::named(name)
    {
        return TABLES[atom.hash() as usize % SHARDS].lock().find_short(atom);
    }
    let hash = hash_of(wanted);
    TABLES[hash as usize % SHARDS].lock().find(hash, wanted)
}

#[inline]
fn hash_of(value: Value) -> u32 {
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ hash >> 32) as u32
}

/// The low bits chose the shard, so the table needs the others mixed in.
fn widen(hash: u32) -> u64 {
    u64::from(hash / SHARDS as u32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Shard {
    fn find_short(&self, atom: ShortAtom) -> Option<Term> {
        self.short_atoms.find(widen(atom.hash()), |known| known.has_name_of(atom)).map(|known| known.term())
    }

    fn intern_short(&mut self, name: &str, atom: ShortAtom) -> Term {
        self.find_short(atom).unwrap_or_else(|| {
            let term = Term(VALUES.push(Value::Atom(self.keep_text(name))) as u32);
            self.short_atoms.insert_unique(widen(atom.hash()), atom.with_term(term), |known| widen(known.hash()));
            term
        })
    }

    #[inline]
    fn find(&self, hash: u32, wanted: Value) -> Option<Term> {
        self.terms.find(widen(hash), |&(h, term)| h == hash && value(term) == wanted).map(|&(_, term)| term)
    }

    fn intern(&mut self, hash: u32, wanted: Value) -> Term {
        if let Some(term) = self.find(hash, wanted) {
            return term;
        }
        let kept = match wanted {
            Value::Atom(text) => Value::Atom(self.keep_text(text)),
            Value::Str(text) => Value::Str(self.keep_text(text)),
            Value::Int(value) => Value::Int(value),
            Value::Float(value) => Value::Float(value),
            Value::Compound(name, args) => Value::Compound(name, keep(&mut self.free_args, args, Term::NIL)),
        };
        let term = Term(VALUES.push(kept) as u32);
        self.terms.insert_unique(widen(hash), (hash, term), |&(h, _)| widen(h));
        term
    }

    fn keep_text(&mut self, text: &str) -> &'static str {
        str::from_utf8(keep(&mut self.free_text, text.as_bytes(), 0)).expect("copied from a string")
    }
}

/// Copies `items` into a block that is never freed, without one allocation for each term.
fn keep<T: Copy>(free: &mut &'static mut [T], items: &[T], filler: T) -> &'static [T] {
    if free.len() < items.len() {
        *free = vec![filler; items.len().max(256)].leak();
    }
    let (kept, rest) = std::mem::take(free).split_at_mut(items.len());
    *free = rest;
    kept.copy_from_slice(items);
    kept
}
