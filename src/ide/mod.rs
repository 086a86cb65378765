//! What the editor shows, as plain structs in byte offsets. Each feature is a function of a [`Snapshot`].

mod analysis;
pub mod block;
pub mod diagnostics;
mod edits;
mod includes;
pub mod markdown;
mod memo;
pub mod navigation;
pub mod report;
mod snapshot;
mod tally;
pub mod workbench;
mod workspace;

pub use edits::FileEdits;
pub use snapshot::Snapshot;
pub use tally::Tally;
pub use workspace::Workspace;

#[cfg(test)]
pub(crate) mod fixture;
