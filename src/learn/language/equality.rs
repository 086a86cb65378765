//! `X = Y` and `X = constant`, and their negations.

use super::{Computed, Role, Schema, Setup, Source};
use crate::data::{Goal, OrderedSet, Pattern, Term};
use crate::problem::Sign;

pub(super) fn schemas<'a>(setup: &Setup<'a>) -> Vec<Schema<'a>> {
    let bias = setup.bias;
    let slots = bias.heads_of(setup.target).chain(&bias.body).flat_map(|mode| &mode.slots);
    let types: OrderedSet<Term> = slots.filter(|slot| slot.sign != Sign::Constant).map(|slot| slot.ty).collect();
    let schema = |ty: Term| {
        // Two measurements are equal only by chance.
        let mut modes = Vec::from_iter((!bias.continuous.contains(&ty)).then(|| vec![Sign::In, Sign::In]));
        modes.extend(bias.names_constants(ty).then(|| vec![Sign::In, Sign::Constant]));
        let template = Goal { name: Term::EQUALS, args: vec![Pattern::Var(0), Pattern::Var(1)] };
        Schema::new(template, vec![ty; 2], modes, Source::Computed(Box::new(Equal)), Role::Equality)
    };
    types.into_iter().map(schema).collect()
}

struct Equal;

impl Computed for Equal {
    fn solve(&self, args: &[Option<Term>], rows: &mut Vec<Term>) -> Option<usize> {
        let left = args[0]?;
        let holds = args[1].is_none_or(|right| right == left);
        if holds {
            rows.extend([left, left]);
        }
        Some(holds.into())
    }
}
