//! Runs rules over the data: coverage, proofs and failures. Has no side effects, and always has a budget.

mod interrupt;

pub use interrupt::{Interrupt, Interruption};
