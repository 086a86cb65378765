//! The space of rules for one head: the literals that the modes allow, bodies made of them, and their Prolog.

mod body;
mod plan;
mod prolog;
mod refine;

use itertools::Itertools;
use rayon::prelude::*;

pub(super) use body::{Body, Conjunction, Part};
pub(super) use plan::Plan;
pub(super) use prolog::WrittenRule;
pub(super) use refine::{Scope, refinements};

use super::conditions::{Arg, Form, KINDS, Literal};
use super::task::Task;
use super::tuning::{NEGATION_BITS, PARALLEL_INDEX_ROWS, READ_OUTPUT_BITS, UNBOUND_OUTPUT_BITS};
use crate::data::Term;
use crate::problem::{Sign, Slot};

pub(super) struct Language<'a> {
    pub task: Task<'a>,
    pub forms: Vec<Form>,
    /// The head's variables, which are numbered first.
    pub head: Vec<Slot>,
}

impl<'a> Language<'a> {
    pub fn new(task: Task<'a>, head: Vec<Slot>) -> Language<'a> {
        let forms = KINDS.iter().flat_map(|kind| kind(&task)).collect_vec();
        build_large_indexes(&forms);
        Language { task, forms, head }
    }

    #[inline]
    pub fn form(&self, literal: &Literal) -> &Form {
        &self.forms[literal.form as usize]
    }

    pub fn allows_recursion(&self) -> bool {
        self.forms.iter().any(|form| form.condition.is_recursive())
    }

    pub fn is_recursive(&self, literal: &Literal) -> bool {
        self.form(literal).condition.is_recursive()
    }

    pub fn may_negate(&self, literal: &Literal) -> bool {
        self.task.settings().negation && self.form(literal).condition.can_negate()
    }

    /// The literals with an open constant that test the value of `var`.
    pub fn value_tests(&self, var: usize, ty: Term) -> impl Iterator<Item = Literal> {
        let forms = self.forms.iter().positions(move |form| form.condition.tests_value() && form.types[0] == ty);
        forms.map(move |form| Literal::new(form, &[Arg::Var(var as u32), Arg::Open]))
    }

    /// Whether the variable is one that the rule should compute for its caller.
    pub fn is_output(&self, var: usize) -> bool {
        self.head.get(var).is_some_and(|slot| slot.sign == Sign::Out)
    }

    /// The length of a literal's description, in a body whose variables have `types`.
    pub fn literal_bits(&self, literal: &Literal, types: &[Term]) -> f64 {
        let form = self.form(literal);
        let mut bits = form.condition.name_bits();
        for (slot, &arg) in literal.args.iter().enumerate() {
            let new_or_old = f64::from(form.modes.iter().any(|signs| matches!(signs[slot], Sign::Out | Sign::Either)));
            bits += match arg {
                Arg::Const(constant) => form.condition.constant_bits(slot, constant),
                Arg::Var(var) if (var as usize) < types.len() => {
                    let choices = types.iter().filter(|&&ty| ty == form.types[slot]).count().max(1);
                    new_or_old + (choices as f64).log2()
                }
                Arg::Var(_) | Arg::Any | Arg::Open => new_or_old,
            };
        }
        bits + NEGATION_BITS * f64::from(literal.negated)
            + READ_OUTPUT_BITS * f64::from(self.reads_output(literal, types.len()))
    }

    /// Whether the literal needs the value of one of the head's outputs, when the first `bound` variables have values.
    pub fn reads_output(&self, literal: &Literal, bound: usize) -> bool {
        let is_known = |var: usize| var < bound && !self.is_output(var);
        literal.vars().any(|var| self.is_output(var))
            && (literal.negated || !self.form(literal).can_run(|slot| literal.is_bound_at(slot, is_known)))
    }

    /// The length of a rule's description. One that does not compute the head's outputs pays for that.
    pub fn rule_bits(&self, body: &Body) -> f64 {
        let has_outputs = (0..self.head.len()).any(|var| self.is_output(var));
        if has_outputs && Plan::for_outputs(self, body.conjunction(self).literals).is_none() {
            return body.bits() + UNBOUND_OUTPUT_BITS;
        }
        body.bits()
    }
}

/// Left to their first use, indexes are built one at a time while the other threads wait.
fn build_large_indexes(forms: &[Form]) {
    let mut lookups = Vec::new();
    for form in forms {
        let Some(rows) = form.table().filter(|rows| rows.len() >= PARALLEL_INDEX_ROWS) else { continue };
        for signs in &form.modes {
            if let Ok(slot) = signs.iter().positions(|&sign| sign == Sign::In).exactly_one() {
                lookups.push((rows, slot));
            }
        }
    }
    lookups.into_par_iter().with_max_len(1).for_each(|(rows, slot)| _ = rows.index(&[slot]));
}
