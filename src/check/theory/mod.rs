//! Lints on the targets' rules, and the examples that they get wrong.

mod mode_breach;
mod singleton;
mod unsafe_negation;

use super::Check::{self, Quick};

pub(super) const CHECKS: &[Check] =
    &[Quick(mode_breach::check), Quick(singleton::check), Quick(unsafe_negation::check)];
