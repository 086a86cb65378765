//! The ways in which a proof ends without an answer.

use std::fmt::{self, Display, Formatter};

use super::Interruption;
use crate::data::Pred;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provability {
    Proved,
    Failed,
    Unknown(Stuck),
}

impl From<Result<bool, Stuck>> for Provability {
    fn from(result: Result<bool, Stuck>) -> Provability {
        result
            .map_or_else(Provability::Unknown, |proved| if proved { Provability::Proved } else { Provability::Failed })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuck {
    /// The proof took more than `proof_steps`.
    Budget,
    Memory,
    Interrupted(Interruption),
    /// This built-in met an unbound variable where it needs a value.
    Instantiation(Pred),
    /// An answer left a variable unbound.
    NonGround,
    /// This built-in raised an error.
    Error(Pred, Fault),
    Unsupported(Pred),
    /// This predicate depends on its own negation, so tabling cannot settle it.
    NegativeCycle(Pred),
}

/// Why a built-in raised an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NotANumber,
    NotAnInteger,
    NotAList,
    NotText,
    NotCallable,
    OutOfRange,
    Undefined,
    /// Prolog's integers are unbounded, and ours have 64 bits.
    Overflow,
    /// An arithmetic function that is not supported, such as `random/1`.
    UnsupportedFunction,
    Thrown,
}

impl Stuck {
    /// Whether Prolog would raise an error here too. The other reasons are limits of ours.
    pub fn is_raised(self) -> bool {
        match self {
            Stuck::Instantiation(_) => true,
            Stuck::Error(_, fault) => !matches!(fault, Fault::Overflow | Fault::UnsupportedFunction),
            _ => false,
        }
    }
}

impl Display for Stuck {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Stuck::Budget => f.write_str("the proof ran out of steps (`proof_steps`)"),
            Stuck::Memory => f.write_str("the proof ran out of memory (`memory_limit`)"),
            Stuck::Interrupted(Interruption::Cancelled) => f.write_str("the proof was cancelled"),
            Stuck::Interrupted(Interruption::TimeLimit) => f.write_str("the proof was stopped by the time limit"),
            Stuck::Instantiation(pred) => write!(f, "`{pred}` was called with an unbound variable"),
            Stuck::NonGround => f.write_str("an answer has an unbound variable"),
            Stuck::Error(pred, fault) => write!(f, "`{pred}` {}", fault.describe()),
            Stuck::Unsupported(pred) => write!(f, "the built-in `{pred}` is not supported"),
            Stuck::NegativeCycle(pred) => write!(f, "`{pred}` depends on its own negation"),
        }
    }
}

impl Fault {
    fn describe(self) -> &'static str {
        match self {
            Fault::NotANumber => "was given something that is not a number",
            Fault::NotAnInteger => "was given something that is not an integer",
            Fault::NotAList => "was given something that is not a list of the right kind",
            Fault::NotText => "was given something that is not an atom, a string or a number",
            Fault::NotCallable => "was given something that is not a goal",
            Fault::OutOfRange => "was given a value outside its range",
            Fault::Undefined => "has no result for these numbers, as in a division by zero",
            Fault::Overflow => "needs an integer of more than 64 bits",
            Fault::UnsupportedFunction => {
                "was given an arithmetic function, or an infinite operand, that is not supported"
            }
            Fault::Thrown => "raised an exception that nothing caught",
        }
    }
}

/// [`Stuck`] without its predicate, so that the machine's results fit in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Budget,
    Memory,
    Interrupted(Interruption),
    Unbound,
    NonGround,
    Error(Fault),
    Unsupported,
    NegativeCycle,
    /// A call repeated one of its ancestors.
    Loop,
}

pub(super) type MachineResult<T = bool> = Result<T, Halt>;

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Error(fault)
    }
}

impl Halt {
    pub fn blame(self, culprit: Pred) -> Stuck {
        match self {
            Halt::Budget | Halt::Loop => Stuck::Budget,
            Halt::Memory => Stuck::Memory,
            Halt::Interrupted(why) => Stuck::Interrupted(why),
            Halt::Unbound => Stuck::Instantiation(culprit),
            Halt::NonGround => Stuck::NonGround,
            Halt::Error(fault) => Stuck::Error(culprit, fault),
            Halt::Unsupported => Stuck::Unsupported(culprit),
            Halt::NegativeCycle => Stuck::NegativeCycle(culprit),
        }
    }
}
