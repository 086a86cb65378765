//! Mistakes in facts, examples and background rules.

mod arity;
mod contradiction;
mod misspelt_constant;
mod misspelt_label;
mod misspelt_predicate;
mod near_duplicate;
mod split_example;
mod undefined;
mod unsupported;
mod variable_in_example;
mod variable_in_fact;

use super::Check::{self, Quick, Slow};

pub(super) const CHECKS: &[Check] = &[
    Quick(arity::check),
    Quick(contradiction::among_few),
    Slow(contradiction::among_many),
    Quick(misspelt_label::check),
    Slow(misspelt_predicate::check),
    Slow(near_duplicate::check),
    // After `near_duplicate`, which it defers to.
    Slow(misspelt_constant::check),
    Quick(split_example::check),
    Quick(undefined::check),
    Quick(unsupported::check),
    Quick(variable_in_example::check),
    Quick(variable_in_fact::check),
];
