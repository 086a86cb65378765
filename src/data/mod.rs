//! Interned terms, clauses, relations and their indexes. Knows nothing about source text.

mod clause;
mod index;
mod interner;
mod relation;
mod short_atoms;
mod subsume;
mod term;

pub use clause::{Clause, Goal, Label, Pattern, Pred};
pub use index::{Index, hash_terms};
pub use relation::{Relation, Rows};
pub use term::{Term, Value};

/// A hash map that iterates in insertion order, so that results never depend on term numbers.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// The set that goes with [`OrderedMap`].
pub type OrderedSet<K> = indexmap::IndexSet<K, rustc_hash::FxBuildHasher>;
