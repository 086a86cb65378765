//! What SQL cannot express.

use crate::data::Pred;

pub(super) type Expressed<T> = Result<T, Inexpressible>;

/// Each message can follow "the target has no view, because".
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Inexpressible {
    #[error("it takes a list or another term apart, and SQL's values have no parts")]
    TermParts,
    #[error("a rule holds for any value of an argument, and no mode gives that argument a type")]
    UntypedArgument,
    #[error("its rules unfold into too large a query")]
    RulesTooLarge,
    #[error("its arithmetic unfolds into too large a query")]
    ArithmeticTooLarge,
    #[error("it has a cut inside a disjunction or a negation, or two in one rule")]
    NestedCut,
    #[error("it uses the first answer of a condition before `->`")]
    FirstAnswerOfCondition,
    #[error("it depends on its own negation")]
    OwnNegation,
    #[error("it tests a variable before anything gives it a value")]
    UnboundTest,
    #[error("it does arithmetic on values that are not numbers")]
    NotNumbers,
    #[error("a rule leaves the class open")]
    OpenClass,
    #[error("it calls `{0}`, which SQL has no counterpart of")]
    Builtin(Pred),
    #[error("it computes `{0}`, which SQL has no standard counterpart of")]
    Function(Pred),
    #[error("a rule for `{0}` calls it twice, and SQL has only linear recursion")]
    CallsItselfTwice(Pred),
    #[error("the recursion through `{0}` is not linear")]
    NotLinear(Pred),
    #[error("`{0}` has facts after a rule with a cut")]
    FactsAfterCut(Pred),
    #[error("a cut in `{0}` keeps the first of several answers, and SQL's rows have no order")]
    CutPicksAnswer(Pred),
    #[error("`{0}` has facts from more than one place, and only those of one table can be told")]
    MixedFacts(Pred),
    #[error("it tells apart the rows of a table that has no key; name one with the option `key(Column)`")]
    NoKey,
    #[error("it reads column {number} of `{table}`, whose header is empty or taken; give it one of its own")]
    UnnamedColumn { number: usize, table: String },
}
