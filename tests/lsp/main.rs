//! The language server, tested through the real binary.

mod client;
mod navigation;
