//! Scores a theory, and applies it to new cases. Every figure comes from proof.

mod classes;
mod confusion;
mod evaluation;
mod folds;
mod other_data;
mod predict;
mod score;
mod split;

pub use classes::{ClassMatrix, classify};
pub use confusion::Confusion;
pub use evaluation::{Evaluation, on_held_out, on_training};
pub use folds::{CrossValidation, FoldError, cross_validate};
pub use other_data::{missing_facts, with_data, with_held_out, with_rows};
pub use predict::Predictor;
pub use score::{Score, rule_precision};

#[cfg(test)]
mod tests;
