//! The language server, tested through the real binary.

mod actions;
mod client;
mod diagnostics;
mod edited_block;
mod learning;
mod lifecycle;
mod navigation;
mod problems;
mod report;
mod soak;
mod tower_lsp;
mod workbench;
