//! Which argument has which type, according to the declared or inferred modes.

use itertools::Itertools;

use crate::data::{OrderedMap, Pred, Term};
use crate::ide::Snapshot;
use crate::problem::Mode;

pub(super) struct Types {
    /// By name alone, since a call that is being typed has no arity yet.
    by_name: OrderedMap<Term, Vec<Mode>>,
    /// Then the types' names are ours, and mean little to the user.
    pub is_inferred: bool,
}

impl Types {
    pub fn of(snapshot: &Snapshot) -> Types {
        let (heads, body) = snapshot.problem().modes();
        // Inference reads the data, so it is not asked where the file has modes.
        let inferred = if heads.is_empty() || body.is_empty() { snapshot.bias() } else { None };
        let is_inferred = inferred.as_ref().is_some_and(|bias| bias.inferred);
        let (heads, body) = inferred.map_or((heads, body), |bias| (bias.heads.clone(), bias.body.clone()));
        let mut by_name = OrderedMap::<Term, Vec<Mode>>::default();
        heads
            .into_iter()
            .chain(body)
            .unique()
            .for_each(|mode| by_name.entry(mode.template.name).or_default().push(mode));
        Types { by_name, is_inferred }
    }

    pub fn modes(&self, name: Term) -> &[Mode] {
        self.by_name.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn of_argument(&self, name: Term, position: usize) -> Vec<Term> {
        self.modes(name).iter().filter_map(|mode| Some(mode.slot_at(position)?.ty)).unique().collect()
    }

    /// The arguments that hold a type's constants, starting with that of the predicate with its name.
    pub fn arguments(&self, ty: Term) -> impl Iterator<Item = (Pred, usize)> {
        let typed = self.by_name.values().flatten().flat_map(move |mode| {
            (0..mode.pred().arity)
                .filter(move |&at| mode.slot_at(at).is_some_and(|slot| slot.ty == ty))
                .map(|at| (mode.pred(), at))
        });
        [(Pred { name: ty, arity: 1 }, 0)].into_iter().chain(typed).unique()
    }
}
