//! Inductive logic programming in the editor and on the command line.
//!
//! Each module imports only those declared before it. See `docs/architecture.md`.

pub mod data;

pub mod syntax;

pub mod problem;

pub mod formats;

pub mod prove;

pub mod learn;

pub mod evaluate;

pub mod check;

pub mod ide;

pub mod lsp;

pub mod cli;
