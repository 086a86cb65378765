//! Names for views and their columns that every database tells apart.

use rustc_hash::FxHashSet;

/// PostgreSQL ignores the rest of a name.
const SIGNIFICANT_BYTES: usize = 63;

/// The names in one scope.
#[derive(Default)]
pub(super) struct SqlNames(FxHashSet<String>);

impl SqlNames {
    /// `false` if it was taken. SQLite and DuckDB ignore case.
    pub fn reserve(&mut self, name: &str) -> bool {
        self.0.insert(start(name, SIGNIFICANT_BYTES).to_lowercase())
    }

    /// `wanted`, or if that is taken, as much of it as leaves room for `_derived`, `_derived_2` and so on.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut count = 0;
        while !self.reserve(&name) {
            count += 1;
            let suffix = if count == 1 { "_derived".into() } else { format!("_derived_{count}") };
            name = format!("{}{suffix}", start(wanted, SIGNIFICANT_BYTES - suffix.len()));
        }
        name
    }
}

/// As many whole characters as fit.
fn start(name: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(name.len())).rfind(|&end| name.is_char_boundary(end));
    &name[..end.unwrap_or(0)]
}
