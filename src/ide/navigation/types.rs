//! Which argument has which type, according to the modes.

use itertools::Itertools;

use crate::data::{Pattern, Pred, Term};
use crate::ide::Snapshot;
use crate::problem::Mode;

fn all_modes(snapshot: &Snapshot) -> impl Iterator<Item = &Mode> {
    let problem = snapshot.problem();
    problem.head_modes.iter().chain(&problem.body_modes).map(|declared| &declared.mode)
}

/// The modes of every arity, since a call that is being typed has none yet.
pub(super) fn modes(snapshot: &Snapshot, name: Term) -> impl Iterator<Item = &Mode> {
    all_modes(snapshot).filter(move |mode| mode.template.name == name)
}

pub(super) fn argument_types(snapshot: &Snapshot, name: Term, position: usize) -> Vec<Term> {
    modes(snapshot, name).filter_map(|mode| type_at(mode, position)).unique().collect()
}

/// The arguments that hold a type's constants, starting with that of the predicate with its name.
pub(super) fn arguments_of(snapshot: &Snapshot, ty: Term) -> impl Iterator<Item = (Pred, usize)> {
    let typed = all_modes(snapshot).flat_map(move |mode| {
        (0..mode.pred().arity).filter(move |&at| type_at(mode, at) == Some(ty)).map(|at| (mode.pred(), at))
    });
    [(Pred { name: ty, arity: 1 }, 0)].into_iter().chain(typed).unique()
}

fn type_at(mode: &Mode, position: usize) -> Option<Term> {
    match mode.template.args.get(position)? {
        Pattern::Var(slot) => Some(mode.slots[*slot].ty),
        _ => None,
    }
}
