//! Mistakes in facts, examples and background rules.

mod arity;
mod contradiction;
mod misspelt_label;
mod undefined;
mod variable_in_example;
mod variable_in_fact;

use super::Check::{self, Quick};

pub(super) const CHECKS: &[Check] = &[
    Quick(arity::check),
    Quick(contradiction::among_few),
    Quick(misspelt_label::check),
    Quick(undefined::check),
    Quick(variable_in_example::check),
    Quick(variable_in_fact::check),
];
