//! Statements that cannot be read, or that do not mean what they seem to.

mod conflict;
mod directive;
mod import;
mod missing_neck;
mod not_a_clause;
mod operator;
mod setting;
mod syntax;

pub(super) use conflict::Conflicts;
pub use setting::setting_meant;

use super::Check::{self, Quick};

pub(super) const CHECKS: &[Check] = &[
    Quick(syntax::check),
    Quick(directive::check),
    Quick(import::check),
    Quick(missing_neck::check),
    Quick(not_a_clause::check),
    Quick(operator::check),
    Quick(setting::check),
];
