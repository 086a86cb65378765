//! Runs rules over the data: coverage, proofs and failures. Has no side effects, and always has a budget.
//!
//! A [`Program`] compiles clauses as proofs reach them. A [`Prover`] runs them on a machine with its own
//! stacks, so neither a deep term nor a deep proof uses the native one.

mod analysis;
mod batches;
mod budget;
mod builtins;
mod cache;
mod change;
mod compile;
mod coverage;
mod covered;
mod decide;
mod frozen;
mod heap;
mod interrupt;
mod library;
mod machine;
mod materialise;
mod program;
mod proof;
mod prover;
mod sieve;
mod stuck;
mod why_not;

pub use builtins::{builtins, compare_numbers, goal_arguments, is_builtin, is_unsupported};
pub use compile::cuts;
pub use covered::{Coverage, Covered, RuleCoverage};
pub use decide::Decisions;
pub use interrupt::{Interrupt, Interruption};
pub use program::Program;
pub use proof::{Proof, Support};
pub use prover::Prover;
#[cfg(test)]
pub use stuck::Fault;
pub use stuck::{Provability, Stuck};
pub use why_not::WhyNot;

#[cfg(test)]
mod tests;
