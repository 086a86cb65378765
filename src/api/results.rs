//! Scores and predictions as plain values.

use std::fmt::{self, Display, Formatter};

use crate::data::{Goal, Pattern};
use crate::evaluate::Score;
use crate::formats::plain;
use crate::job::Solutions;

/// How well one target's rules do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// As `name/arity`.
    pub target: String,
    /// On the examples that learning sees, with any negatives that the closed world adds.
    pub training: Metrics,
    /// On `test_pos` and `test_neg`, or on the examples of new data, if there are any.
    pub held_out: Option<Metrics>,
}

/// Figures on one set of examples. Each is `None` where the examples leave it undefined.
///
/// For a target with classes, precision, recall and F1 are means over the classes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The share of the examples that the rules get right.
    pub accuracy: Option<f64>,
    /// The share of the covered examples that are positive.
    pub precision: Option<f64>,
    /// The share of the positive examples that are covered.
    pub recall: Option<f64>,
    /// The harmonic mean of precision and recall.
    pub f1: Option<f64>,
    /// The Matthews correlation, from -1 to 1.
    pub mcc: Option<f64>,
    /// How many examples had a proof that did not end. They count as not covered.
    pub unknown: usize,
}

impl Metrics {
    pub(super) fn new(score: &Score) -> Metrics {
        Metrics {
            accuracy: score.accuracy(),
            precision: score.precision(),
            recall: score.recall(),
            f1: score.f1(),
            mcc: score.mcc(),
            unknown: score.unknown(),
        }
    }
}

/// What one query, or one whole target, gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answers {
    /// The query, or the target as `name/arity`.
    pub asked: String,
    /// The atoms that hold.
    pub atoms: Vec<Atom>,
    /// Why there may be more, such as a proof that ran out of steps.
    pub incomplete: Option<String>,
}

impl Answers {
    pub(super) fn new(solutions: &Solutions) -> Answers {
        Answers {
            asked: solutions.asked.clone(),
            atoms: solutions.atoms.iter().cloned().map(Atom).collect(),
            incomplete: solutions.incomplete.map(|why| why.to_string()),
        }
    }
}

/// A predicate and values for which it holds. It displays as Prolog, such as `daughter(mary, ann)`.
#[derive(Clone, PartialEq, Eq)]
pub struct Atom(Goal);

impl Atom {
    /// The predicate's name, without quotes.
    pub fn name(&self) -> String {
        plain(self.0.name)
    }

    /// Each value as text: a name without its quotes, and anything else as Prolog writes it.
    pub fn arguments(&self) -> Vec<String> {
        let text = |argument: &Pattern| plain(argument.as_ground().expect("an answer is ground"));
        self.0.args.iter().map(text).collect()
    }
}

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}
