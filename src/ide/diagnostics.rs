//! A problem's diagnostics, worked out once for each of its states.

use super::Snapshot;
use crate::check::{self, Diagnostic};
use crate::prove::Interrupt;

pub(super) fn quick(snapshot: &Snapshot) -> &[Diagnostic] {
    snapshot.analysis.quick.get_or_init(|| check::quick(snapshot.problem()))
}

/// The quick ones, those that [`prove`] has found, and the last run's reasons.
pub fn known(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let proved = snapshot.analysis.proved.get().into_iter().flatten();
    quick(snapshot).iter().chain(proved).cloned().chain(snapshot.reasons.about(snapshot.problem())).collect()
}

/// Looks for those that need proof. Returns whether there are any.
pub fn prove(snapshot: &Snapshot, interrupt: &Interrupt) -> bool {
    let proved = &snapshot.analysis.proved;
    if proved.get().is_none() && interrupt.check().is_ok() {
        let found = check::proved(snapshot.program(), interrupt);
        if interrupt.check().is_ok() {
            proved.get_or_init(|| found);
        }
    }
    proved.get().is_some_and(|found| !found.is_empty())
}
