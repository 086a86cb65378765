//! Compares the prover with real SWI-Prolog.

mod builtins;
mod export;
mod operators;
mod swipl;
mod theories;
mod variations;

use swipl::swipl;
