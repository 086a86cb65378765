//! What a learner inside the editor adds: coverage, explanations, and refining rules by hand.
//! All of it is a view of `prove` and `learn`.

mod actions;
mod explain;
mod figures;
mod gain;
mod hints;
mod hover;
mod keep;
mod lenses;
mod listing;
mod modes;
mod refine;
mod run;
mod theory_hover;
mod theory_rule;
mod why;

pub use actions::{Action, ActionKind, Effect, actions};
pub use explain::explain;
pub(super) use figures::{NOT_COUNTED, brief, decimal, percent};
pub(super) use gain::next_literals;
pub use hints::{Hint, hints};
pub use hover::hover;
pub use lenses::{Lens, lenses};
pub use listing::{Listing, listed};
pub use modes::write_modes;
pub use refine::{generalise, specialise};
pub use run::{FinishedRun, NotRun, Reasons, chosen, evaluate, learn};
pub(super) use why::{failure_steps, proof_text};

use crate::data::Pred;
use crate::problem::{FileId, Place};

/// What a lens or an action asks of the server. An offset points into a rule or a block's first line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// `None` stands for every target.
    Learn(Option<Pred>),
    /// The runs that were started in this file.
    Cancel(FileId),
    Evaluate(Pred),
    Report,
    List(u32, Listing),
    Specialise(u32),
    Generalise(u32),
    Explain(u32),
    WriteModes,
}

/// A run in progress: the file that it was started in, and its target.
pub type Running = (FileId, Option<Pred>);

/// What a command changes, and the one line that it has to say.
#[derive(Default)]
pub struct Reply {
    pub edits: Vec<(Place, String)>,
    pub message: String,
}

impl Reply {
    fn saying(message: impl Into<String>) -> Reply {
        Reply { edits: Vec::new(), message: message.into() }
    }
}

#[cfg(test)]
mod tests;
