//! What there is to learn: the modes in force, and each target's examples.

mod bias;
mod case;
mod examples;
mod infer;

pub use bias::Bias;
pub(super) use case::Case;
pub(super) use examples::Row;
pub use examples::{ClosedWorld, Examples};
