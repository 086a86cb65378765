//! Modes that are malformed or useless, and targets that do not meet their examples.

mod malformed;
mod missing_sign;
mod repeated;
mod targets;
mod unbound_input;
mod unsupplied;

use super::Check::{self, Quick};

pub(super) const CHECKS: &[Check] = &[
    Quick(malformed::check),
    Quick(missing_sign::check),
    Quick(repeated::check),
    Quick(targets::check),
    Quick(unbound_input::check),
    Quick(unsupplied::check),
];
