//! What a run has to say beside its rules: what it assumed, and why a result is imperfect.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{ClosedWorld, Examples};
use crate::data::{Goal, Pred};
use crate::problem::Mode;
use crate::prove::Stuck;

/// Displays as a sentence or two, on one line.
#[derive(Clone, Debug)]
pub enum Note {
    NoPositives,
    /// None is listed, and the closed world adds none.
    NoNegatives,
    ClosedWorld {
        world: ClosedWorld,
        used: usize,
    },
    InferredModes,
    /// The rules call another target.
    UsesTarget(Pred),
    /// The rules end in cuts, so the first that applies decides the class.
    OrderedClasses,
    /// The examples look like a function, and the program found is none.
    OtherOutputs,
    /// Positives that the theory does not prove: how many, and the first few.
    Uncovered {
        count: usize,
        first: Vec<Goal>,
    },
    /// The same for a target with classes.
    WrongClass {
        count: usize,
        first: Vec<Goal>,
    },
    CoveredNegatives {
        count: usize,
        first: Vec<Goal>,
    },
    /// Proofs that ran out of budget.
    Unknown {
        count: usize,
    },
    /// No literal tried separates these two. `unused` holds modes that would let rules see more.
    Indistinguishable {
        positive: Goal,
        negative: Goal,
        unused: Vec<Mode>,
    },
    /// The result is imperfect, and the closed world may be to blame.
    TooFewPositives,
    /// Predicates with a mode that could not be used, because their rules depend on this target.
    WouldCycle(Vec<Pred>),
    /// A setting that refused candidates, and its value.
    Limit {
        key: &'static str,
        value: usize,
    },
    /// A predicate of the background that could not be run on some example.
    Unusable {
        pred: Pred,
        why: Stuck,
    },
    /// A rule that was not searched further, because its join is too large.
    Skipped {
        rule: String,
        /// Whether it was `memory_limit` that refused it.
        for_memory: bool,
    },
    /// The search ended by itself, and no more rules were worth their length.
    NotWorthIt {
        unused: Vec<Mode>,
    },
}

impl Note {
    /// A theory has one note on each topic, however many classes it has.
    pub(super) fn topic(&self) -> (std::mem::Discriminant<Note>, &'static str) {
        (std::mem::discriminant(self), if let Note::Limit { key, .. } = self { key } else { "" })
    }

    /// What is missing from a target's examples, or where its negatives come from if no file lists them.
    pub fn on_examples(examples: &Examples) -> Option<Note> {
        match examples.closed_world {
            _ if examples.positives.is_empty() => Some(Note::NoPositives),
            _ if examples.has_classes() => None,
            _ if examples.negatives.is_empty() => Some(Note::NoNegatives),
            world => world.map(|world| Note::ClosedWorld { world, used: examples.negatives.len() }),
        }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let some = |count: usize, first: &[Goal]| {
            let more = if count > first.len() { format!(" and {} more", count - first.len()) } else { String::new() };
            format!("{}{more}", first.iter().join(", "))
        };
        let no_mode = |unused: &[Mode]| match &unused.iter().map(Mode::pred).collect_vec()[..] {
            [] => String::new(),
            [pred] => format!(" {pred} has no mode."),
            preds => format!(
                " {} have no mode.",
                preds.iter().take(5).join(", ") + if preds.len() > 5 { " and others" } else { "" }
            ),
        };
        match self {
            Note::NoPositives => write!(f, "There are no positive examples to learn from."),
            Note::NoNegatives => {
                write!(f, "There are no negatives, so nothing limits the rules. Add some with neg(...).")
            }
            Note::ClosedWorld { world, used } => {
                let listed = &world.listed;
                let start = if *listed == 0 {
                    "There are no negatives; the".into()
                } else {
                    format!("To {listed} listed negatives, the")
                };
                write!(f, "{start} closed world adds {}", world.total.saturating_sub(*listed as u128))?;
                if world.sampled { write!(f, ", and the counts are of a sample of {used}.") } else { write!(f, ".") }
            }
            Note::InferredModes => write!(f, "There are no body modes; they were inferred from the data."),
            Note::UsesTarget(pred) => write!(f, "A call to {pred} finds what its rules derive."),
            Note::OrderedClasses => write!(f, "The first rule that applies decides the class."),
            Note::OtherOutputs => write!(
                f,
                "Each input has one output in the examples, but these rules give others too. If those are wrong, add them as negatives or raise max_program."
            ),
            Note::Uncovered { count, first } => write!(f, "Exceptions, which no rule covers: {}.", some(*count, first)),
            Note::WrongClass { count, first } => {
                write!(f, "Rows that do not get their class: {}.", some(*count, first))
            }
            Note::CoveredNegatives { count, first } => {
                write!(f, "Negatives that are covered, perhaps noise: {}.", some(*count, first))
            }
            Note::Unknown { count } => write!(f, "{count} proofs ran out of budget, so those examples are unknown."),
            Note::Indistinguishable { positive, negative, unused } => {
                write!(
                    f,
                    "The positive {positive} and the negative {negative} look the same under these modes.{}",
                    no_mode(unused)
                )
            }
            Note::TooFewPositives => write!(
                f,
                "If more is true than is listed, the closed world counts that as negative. List all the positives, or add negatives."
            ),
            Note::WouldCycle(preds) => write!(
                f,
                "Not used, because they depend on this target and would close a cycle: {}.",
                preds.iter().join(", ")
            ),
            Note::Limit { key, value } => {
                write!(f, "The limit {key} = {value} refused candidates; raising it may help.")
            }
            Note::Unusable { pred, why } => write!(f, "Rules that call {pred} could not be tried, because {why}."),
            Note::Skipped { rule, .. } => write!(f, "Skipped, because its join is too large: {rule}"),
            Note::NotWorthIt { unused } => {
                write!(f, "No change that was found would save more bits than it takes to write.{}", no_mode(unused))
            }
        }
    }
}
