//! Lints on the targets' rules, and the examples that they get wrong.

mod covers_nothing;
mod endless;
mod logic;
mod misclassified;
mod mode_breach;
mod redundant;
mod singleton;
mod stale_block;
mod subsumed;
mod unsafe_negation;

pub use mode_breach::why_breached;

use super::Check::{self, Judged, Quick, Slow};

pub(super) const CHECKS: &[Check] = &[
    Judged(covers_nothing::check),
    Judged(endless::check),
    Judged(misclassified::check),
    Quick(mode_breach::check),
    Slow(redundant::check),
    Quick(singleton::check),
    Quick(stale_block::check),
    Slow(subsumed::check),
    Quick(unsafe_negation::check),
];
