//! What can be told about rules without running them.

mod calls;
mod finite;
mod graph;
mod inputs;
mod joins;
pub(super) mod loops;

pub(super) use calls::Calls;
pub(super) use graph::CallGraph;

use crate::data::Pattern;

/// For each of a clause's variables, whether it surely has a value.
#[derive(Clone)]
struct Bound(Vec<bool>);

impl Bound {
    fn first_unbound(&self, pattern: &Pattern) -> Option<usize> {
        let mut first = None;
        pattern.each_var(&mut |var| first = first.or((!self.0[var]).then_some(var)));
        first
    }

    fn has(&self, pattern: &Pattern) -> bool {
        self.first_unbound(pattern).is_none()
    }

    fn add<'a>(&mut self, patterns: impl IntoIterator<Item = &'a Pattern>) {
        patterns.into_iter().for_each(|pattern| pattern.each_var(&mut |var| self.0[var] = true));
    }
}
