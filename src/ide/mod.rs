//! What the editor shows, as plain structs in byte offsets. Each feature is a function of a [`Snapshot`].

mod analysis;
pub mod block;
pub mod markdown;
pub mod navigation;
mod snapshot;
mod workspace;

pub use snapshot::Snapshot;
pub use workspace::Workspace;

#[cfg(test)]
pub(crate) mod fixture;
