#![doc = include_str!("../docs/library.md")]
#![deny(missing_docs)]

// Each module imports only those declared before it. See `docs/architecture.md`.

mod data;

mod syntax;

mod problem;

mod formats;

mod prove;

mod learn;

mod evaluate;

mod check;

mod job;

mod api;

mod ide;

mod lsp;

mod cli;

#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;

#[cfg(test)]
mod tests;

pub use api::{Answers, Assessment, Atom, Metrics, Options, Problem, Theory};
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use job::{Error, Finding};
