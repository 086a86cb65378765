//! The language server, tested through the real binary.

mod actions;
mod capabilities;
mod client;
mod diagnostics;
mod edited_block;
mod includes;
mod learning;
mod lifecycle;
mod navigation;
mod problems;
mod report;
mod soak;
mod tower_lsp;
mod undecodable;
mod workbench;
