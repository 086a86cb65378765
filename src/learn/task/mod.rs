//! What there is to learn: the modes in force, and each target's examples.

mod bias;
mod case;
mod examples;
mod figures;
mod infer;
mod recount;

pub use bias::Bias;
pub(super) use case::Case;
pub(super) use examples::Row;
pub use examples::{ClosedWorld, Examples, Totals};
pub use figures::Figures;
pub(super) use recount::recount;
