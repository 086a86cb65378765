//! The space of rules: the kinds of literal that the modes allow, and bodies made of them.

mod body;
mod comparison;
mod convert;
mod equality;
mod literal;
mod predicate;
mod schema;

pub(super) use body::{Body, Flat, Part};
pub(super) use literal::{Arg, Literal};
pub(super) use schema::{Computed, Role, Schema, Source};

use super::Bias;
use crate::data::Pred;
use crate::problem::{Sign, Slot};
use crate::prove::{Interrupt, Program};

/// Each kind of literal, as the function that lists its schemas.
const KINDS: [for<'a> fn(&Setup<'a>) -> Vec<Schema<'a>>; 3] =
    [predicate::schemas, equality::schemas, comparison::schemas];

/// What a language is made from.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub program: &'a Program,
    pub bias: &'a Bias,
    pub target: Pred,
    /// Targets that the rules must not call.
    pub forbidden: &'a [Pred],
    pub interrupt: &'a Interrupt,
}

pub(super) struct Language<'a> {
    pub setup: Setup<'a>,
    pub schemas: Vec<Schema<'a>>,
    /// The head's variables, which are numbered first.
    pub head: Vec<Slot>,
    pub negation: bool,
}

impl<'a> Language<'a> {
    pub fn new(setup: Setup<'a>, head: Vec<Slot>) -> Language<'a> {
        let schemas = KINDS.iter().flat_map(|kind| kind(&setup)).collect();
        Language { setup, schemas, head, negation: setup.program.problem().settings.negation }
    }

    pub fn schema(&self, literal: &Literal) -> &Schema<'a> {
        &self.schemas[literal.schema as usize]
    }

    pub fn is_recursive(&self) -> bool {
        self.schemas.iter().any(|schema| schema.role == Role::Recursion)
    }

    /// Whether a recursive call could reach the literal before one of its variables has a value.
    pub fn reads_output(&self, literal: &Literal) -> bool {
        literal.vars().any(|var| self.head.get(var).is_some_and(|slot| slot.sign == Sign::Out)) && self.is_recursive()
    }

    pub fn may_negate(&self, literal: &Literal) -> bool {
        let role = self.schema(literal).role;
        self.negation && matches!(role, Role::Background | Role::Equality) && !self.reads_output(literal)
    }

    /// The length of a literal's description.
    pub fn bits(&self, literal: &Literal) -> f64 {
        let schema = self.schema(literal);
        let arg_bits = |(slot, arg): (usize, &Arg)| match arg {
            Arg::Const(_) | Arg::Hole => schema.constant_bits(slot),
            Arg::Var(_) | Arg::Any => 1.0,
        };
        let negation = if literal.negated { super::knob("NEG", 3.0) } else { 0.0 };
        let name = if schema.role == Role::Equality { 2.0 } else { (self.schemas.len() as f64).log2() };
        let repeats = literal
            .vars()
            .enumerate()
            .filter(|&(at, var)| literal.vars().take(at).any(|earlier| earlier == var))
            .count();
        name + 2.0 * repeats as f64 + literal.args.iter().enumerate().map(arg_bits).sum::<f64>() + negation
    }
}
