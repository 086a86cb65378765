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

use rayon::prelude::*;

use super::Bias;
use crate::data::{Pred, Term};
use crate::problem::{Sign, Slot};
use crate::prove::{Interrupt, Program};

/// Each kind of literal, as the function that lists its schemas.
const KINDS: [for<'a> fn(&Setup<'a>) -> Vec<Schema<'a>>; 3] =
    [predicate::schemas, equality::schemas, comparison::schemas];

const OPERATOR_BITS: f64 = 2.0;
const THRESHOLD_BITS: f64 = 7.0;
/// These make a rule read as a person would write it: with few negations, and few variables twice in one literal.
const NEGATION_BITS: f64 = 4.0;
const REPEAT_BITS: f64 = 2.0;

/// What a language is made from.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub program: &'a Program,
    pub bias: &'a Bias,
    pub target: Pred,
    /// Targets that the rules must not call.
    pub forbidden: &'a [Pred],
    pub interrupt: &'a Interrupt,
    /// Whether a recursive rule may take the head's output for granted, which costs it the power to compute it.
    pub reads_outputs: bool,
}

pub(super) struct Language<'a> {
    pub setup: Setup<'a>,
    pub schemas: Vec<Schema<'a>>,
    /// The head's variables, which are numbered first.
    pub head: Vec<Slot>,
    pub negation: bool,
    /// What it takes to name a predicate.
    name_bits: f64,
}

impl<'a> Language<'a> {
    pub fn new(setup: Setup<'a>, head: Vec<Slot>) -> Language<'a> {
        let schemas: Vec<Schema> = KINDS.iter().flat_map(|kind| kind(&setup)).collect();
        // Left to their first use, indexes are built one at a time while the other threads wait.
        let lookups: Vec<_> = schemas.iter().flat_map(Schema::large_lookups).collect();
        lookups.into_par_iter().with_max_len(1).for_each(|(rows, slot)| _ = rows.index(&[slot]));
        let name_bits = 1.0 + (setup.bias.body.len().max(1) as f64).log2();
        Language { setup, schemas, head, name_bits, negation: setup.program.problem().settings.negation }
    }

    pub fn schema(&self, literal: &Literal) -> &Schema<'a> {
        &self.schemas[literal.schema as usize]
    }

    pub fn is_recursive(&self) -> bool {
        self.schemas.iter().any(|schema| schema.role == Role::Recursion)
    }

    /// Whether a recursive call could reach the literal before one of its variables has a value.
    pub fn reads_output(&self, literal: &Literal) -> bool {
        literal.vars().any(|var| self.head.get(var).is_some_and(|slot| slot.sign == Sign::Out))
    }

    /// Whether a literal can be called with the head's outputs still open, or need not be.
    pub fn respects_outputs(&self, literal: &Literal, bound: usize) -> bool {
        let schema = self.schema(literal);
        let is_output = |var: usize| self.head.get(var).is_some_and(|slot| slot.sign == Sign::Out);
        match schema.role {
            // Unifying gives an output its value, under the user's own mode for `=` too.
            _ if schema.template.name == Term::EQUALS => true,
            _ if !self.reads_output(literal) => true,
            Role::Comparison => false,
            _ => {
                self.setup.reads_outputs
                    || schema
                        .is_callable(|slot| literal.args[slot].var().is_none_or(|var| var < bound && !is_output(var)))
            }
        }
    }

    pub fn may_negate(&self, literal: &Literal) -> bool {
        let role = self.schema(literal).role;
        self.negation && matches!(role, Role::Background | Role::Equality) && !self.reads_output(literal)
    }

    /// About how many rows a call returns, times 16.
    pub fn fanout(&self, literal: &Literal, is_bound: impl Fn(usize) -> bool) -> usize {
        let schema = self.schema(literal);
        let Source::Facts(rows) = &schema.source else { return 16 };
        let bound = || (0..literal.args.len()).filter(|&slot| is_bound(slot));
        let keys = schema
            .entry_slot(bound().filter(|&slot| literal.args[slot].var().is_some()))
            .map_or(1, |slot| rows.index(&[slot]).key_count());
        1 + 16 * rows.len() / keys.max(1) / bound().count().max(1).pow(2)
    }

    /// The length of a literal's description, in a body whose variables have `types`.
    pub fn bits(&self, literal: &Literal, types: &[Term]) -> f64 {
        let schema = self.schema(literal);
        let arg_bits = |(slot, arg): (usize, &Arg)| {
            let new_or_old =
                f64::from(schema.modes.iter().any(|signs| matches!(signs[slot], Sign::Out | Sign::Either)));
            match *arg {
                Arg::Const(_) | Arg::Hole if schema.role == Role::Comparison => THRESHOLD_BITS,
                Arg::Const(_) | Arg::Hole => schema.constant_bits(slot),
                Arg::Var(var) if (var as usize) < types.len() => {
                    let choices = types.iter().filter(|&&ty| ty == schema.types[slot]).count().max(1);
                    new_or_old + (choices as f64).log2() + REPEAT_BITS * f64::from(literal.args[..slot].contains(arg))
                }
                Arg::Var(_) | Arg::Any => new_or_old,
            }
        };
        let name =
            if matches!(schema.role, Role::Equality | Role::Comparison) { OPERATOR_BITS } else { self.name_bits };
        name + literal.args.iter().enumerate().map(arg_bits).sum::<f64>() + NEGATION_BITS * f64::from(literal.negated)
    }
}
