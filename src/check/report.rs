//! Collects diagnostics, and keeps one repeated mistake from burying the others.

use rustc_hash::FxHashMap;

use super::statements::Conflicts;
use super::{Diagnostic, Fix, edits};
use crate::problem::{Place, Problem};

/// The most diagnostics with one code.
pub const MAX_PER_CODE: usize = 500;

pub(super) struct Report<'a> {
    problem: &'a Problem,
    conflicts: Conflicts,
    diagnostics: Vec<Diagnostic>,
    counts: FxHashMap<&'static str, usize>,
}

impl Report<'_> {
    pub fn new(problem: &Problem) -> Report<'_> {
        Report { problem, conflicts: Conflicts::of(problem), diagnostics: Vec::new(), counts: FxHashMap::default() }
    }

    /// Returns whether there is room for more with this code.
    pub fn add(&mut self, mut diagnostic: Diagnostic) -> bool {
        if self.conflicts.hide(&diagnostic) {
            return true;
        }
        let count = self.counts.entry(diagnostic.code).or_default();
        *count += 1;
        if *count <= MAX_PER_CODE {
            let fits = |fix: &Fix| fix.edits.iter().all(|(place, _)| !self.problem.document(*place).is_foreign());
            diagnostic.fixes.retain(fits);
            diagnostic.fixes.iter_mut().for_each(|fix| edits::spare_comments(self.problem, fix));
            self.diagnostics.push(diagnostic);
        } else if *count == MAX_PER_CODE + 1 {
            let message = format!(
                "only the first {MAX_PER_CODE} `{}` diagnostics are shown; there are more from here on",
                diagnostic.code
            );
            self.diagnostics.push(Diagnostic::info("too-many", diagnostic.place, message));
        }
        *count <= MAX_PER_CODE
    }

    /// Adds diagnostics of one code, and stops asking for them when there is no room.
    pub fn add_all(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().all(|diagnostic| self.add(diagnostic));
    }

    pub fn marks(&self, place: Place, code: &str) -> bool {
        self.diagnostics.iter().any(|found| found.place == place && found.code == code)
    }

    /// In order of place.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.place);
        self.diagnostics
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_mistake_is_cut_short_and_spares_the_others() {
        let text = format!("{}p(a, b.\n", "Big(a).\n".repeat(2 * MAX_PER_CODE));
        let codes: Vec<_> = crate::check::quick(&Problem::from_text(&text)).iter().map(|found| found.code).collect();
        assert_eq!(codes[MAX_PER_CODE - 1..], ["capital-name", "too-many", "unclosed-bracket"]);
    }
}
