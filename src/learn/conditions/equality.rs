//! `X = Y` and `X = constant`, which are printed by substitution, and their negations.

use super::{Arg, Condition, Form};
use crate::data::{Goal, OrderedSet, Pattern, Term};
use crate::learn::task::Task;
use crate::learn::tuning::{OPERATOR_BITS, UNLISTED_CONSTANT_BITS};
use crate::problem::Sign;

struct Equality;

pub(super) fn forms(task: &Task) -> Vec<Form> {
    let bias = task.bias;
    let slots = bias.heads_of(task.target).chain(&bias.body).flat_map(|mode| &mode.slots);
    let types: OrderedSet<Term> = slots.filter(|slot| slot.sign != Sign::Constant).map(|slot| slot.ty).collect();
    let mut forms = Vec::new();
    for ty in types {
        let mut modes = Vec::new();
        // Two measurements are equal only by chance.
        if !bias.continuous.contains(&ty) {
            modes.push(vec![Sign::In, Sign::In]);
        }
        if bias.names_constants(ty) {
            modes.push(vec![Sign::In, Sign::Constant]);
        }
        forms.push(Form::operator("=", ty, modes, Equality));
    }
    forms
}

impl Condition for Equality {
    fn name_bits(&self) -> f64 {
        OPERATOR_BITS
    }

    fn constant_bits(&self, _slot: usize, _constant: Term) -> f64 {
        UNLISTED_CONSTANT_BITS
    }

    fn solve(&self, args: &[Option<Term>], rows: &mut Vec<Term>) {
        match *args {
            [Some(left), Some(right)] if left != right => {}
            [Some(value), _] | [_, Some(value)] => rows.extend([value, value]),
            _ => {}
        }
    }

    fn admits(&self, args: &[Arg]) -> bool {
        !matches!(args, [Arg::Var(left), Arg::Var(right)] if left >= right)
    }

    fn write(&self, goal: Goal, negated: bool, _fresh: &mut dyn FnMut() -> Pattern, body: &mut Vec<Goal>) {
        body.push(if negated { Goal { name: Term::atom("\\=="), ..goal } } else { goal });
    }

    fn goal_count(&self, negated: bool) -> usize {
        usize::from(negated)
    }
}
