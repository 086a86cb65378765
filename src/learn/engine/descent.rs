//! Admits a recursive call only when its arguments are smaller than the head's, so that programs end.
//!
//! What "smaller" means is not known in advance. Each candidate order compares the input arguments
//! lexicographically by some measure. A body keeps the orders under which all its calls descend, and
//! a theory needs one order that all its bodies keep.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Bindings, Engine, Halt, Query};
use crate::data::{OrderedSet, Pattern, Term};
use crate::learn::language::{Arg, Language, Literal, Role, Source};
use crate::learn::task::Case;
use crate::problem::Sign;

/// One bit for each candidate order.
pub(in crate::learn) type Orders = u64;

const MAX_GRAPHS: usize = 8;

enum Measure {
    /// A natural number's value, or a structure's size.
    Size,
    /// The longest path from a constant, in facts that form no cycle.
    Height(FxHashMap<Term, u64>),
}

#[derive(Default)]
pub(super) struct Descent {
    /// The head's input arguments, each with its measures.
    inputs: Vec<(usize, Vec<Measure>)>,
    /// Each order as the input to compare first and the number of its measure.
    orders: Vec<(usize, usize)>,
}

impl Descent {
    pub fn new(language: &Language, case: &Case) -> Descent {
        if !language.is_recursive() {
            return Descent::default();
        }
        let input = |(place, arg): (usize, &Pattern)| {
            let mut is_input = true;
            arg.each_var(&mut |slot| is_input &= case.slots[slot].sign != Sign::Out);
            is_input.then(|| {
                (
                    place,
                    if let &Pattern::Var(slot) = arg {
                        measures(language, case.slots[slot].ty)
                    } else {
                        vec![Measure::Size]
                    },
                )
            })
        };
        let inputs = case.head.args.iter().enumerate().filter_map(input).collect_vec();
        let orders = inputs
            .iter()
            .enumerate()
            .flat_map(|(first, (_, measures))| (0..measures.len()).map(move |measure| (first, measure)));
        Descent { orders: orders.take(Orders::BITS as usize).collect(), inputs }
    }

    /// Those of `orders` in which the call comes first. `pairs` holds each input of the head and of the call.
    fn keep(&self, orders: Orders, pairs: &[(Term, Term)]) -> Orders {
        let descends = |&(first, measure): &(usize, usize)| {
            let mut sequence = (first..pairs.len()).chain(0..first);
            sequence.find(|&input| pairs[input].0 != pairs[input].1).is_some_and(|input| {
                let ((head, call), measures) = (pairs[input], &self.inputs[input].1);
                let measure = &measures[measure.min(measures.len() - 1)];
                measure.of(call).zip(measure.of(head)).is_some_and(|(call, head)| call < head)
            })
        };
        let kept = self.orders.iter().enumerate().filter(|&(bit, order)| orders >> bit & 1 == 1 && descends(order));
        kept.fold(0, |orders, (bit, _)| orders | 1 << bit)
    }
}

impl Engine<'_> {
    /// The orders under which the last of `literals` descends on `examples`: all, unless it is recursive.
    pub fn orders_of_last<'e>(&self, literals: &[Literal], mut examples: impl Iterator<Item = &'e [Term]>) -> Orders {
        let (Some((call, before)), head) = (literals.split_last(), self.language.head.len()) else {
            return Orders::MAX;
        };
        let bound = before.iter().flat_map(Literal::vars).map(|var| var + 1).fold(head, usize::max);
        self.orders(call, bound, |visit| {
            let mut query = Query::new(&self.language, before, head);
            let walked = examples.try_for_each(|example| query.each(example, &mut *visit));
            self.spend(4 * query.work());
            walked
        })
    }

    /// The same for a literal that follows a body whose solutions are at hand.
    pub fn orders_on(&self, call: &Literal, bound: usize, bindings: &Bindings) -> Orders {
        self.orders(call, bound, |visit| (0..bindings.len()).try_for_each(|row| visit(bindings.row(row))))
    }

    /// `walk` visits each binding of the first `bound` variables.
    fn orders(
        &self,
        call: &Literal,
        bound: usize,
        walk: impl FnOnce(&mut dyn FnMut(&[Term]) -> Result<(), Halt>) -> Result<(), Halt>,
    ) -> Orders {
        let (schema, inputs) = (self.language.schema(call), &self.descent.inputs);
        if schema.role != Role::Recursion {
            return Orders::MAX;
        }
        let is_bound = |arg: Arg| arg.var().map_or(matches!(arg, Arg::Const(_)), |var| var < bound);
        let mut orders = Orders::MAX;
        for (place, _) in inputs {
            schema.template.args[*place].each_var(&mut |slot| orders *= Orders::from(is_bound(call.args[slot])));
        }
        let (has_inputs, mut pairs, mut previous) = (orders != 0 && !call.negated, Vec::new(), Vec::new());
        let mut visit = |binding: &[Term]| {
            let value = |slot: usize| match call.args[slot] {
                Arg::Const(term) => term,
                arg => binding[arg.var().unwrap_or_default()],
            };
            let pair = |&(place, _): &(usize, _)| {
                (
                    self.case.head.args[place].instantiate(&|slot| binding[slot]),
                    schema.template.args[place].instantiate(&value),
                )
            };
            pairs.clear();
            pairs.extend(inputs.iter().map(pair));
            if pairs != previous || pairs.is_empty() {
                orders = self.descent.keep(orders, &pairs);
                std::mem::swap(&mut pairs, &mut previous);
            }
            if orders == 0 { Err(Halt::Done) } else { Ok(()) }
        };
        if has_inputs && walk(&mut visit).is_ok() { orders } else { 0 }
    }
}

impl Measure {
    fn of(&self, term: Term) -> Option<u64> {
        match self {
            Measure::Height(heights) => Some(heights.get(&term).copied().unwrap_or(0)),
            Measure::Size => term.magnitude(),
        }
    }
}

type Edges = Vec<(Term, Term)>;

/// For each pair of same-typed columns: heights in it together with all others that add no cycle.
fn measures(language: &Language, ty: Term) -> Vec<Measure> {
    let mut graphs: Vec<Edges> = Vec::new();
    for schema in language.schemas.iter().filter(|schema| schema.role == Role::Background) {
        let Source::Facts(rows) = &schema.source else { continue };
        let slots = (0..schema.types.len()).filter(|&slot| schema.types[slot] == ty);
        for (from, to) in slots.clone().cartesian_product(slots).filter(|(from, to)| from != to) {
            let edges = rows.rows().map(|row| (row[from], row[to])).filter(|(from, to)| from != to).collect_vec();
            if graphs.len() < MAX_GRAPHS && !edges.is_empty() && heights(&edges).is_some() {
                graphs.push(edges);
            }
        }
    }
    let mut found: Vec<FxHashMap<Term, u64>> = Vec::new();
    for first in 0..graphs.len() {
        // A relation's two directions are neighbours, so a step of two keeps to one direction.
        let grow = |joined: Edges, other: &Edges| {
            Some([&joined[..], other].concat()).filter(|both| heights(both).is_some()).unwrap_or(joined)
        };
        let joined = graphs.iter().skip(first % 2).step_by(2).fold(graphs[first].clone(), grow);
        for measure in [heights(&graphs[first]), heights(&joined)].into_iter().flatten() {
            found.extend((!found.contains(&measure)).then_some(measure));
        }
    }
    [Measure::Size].into_iter().chain(found.into_iter().map(Measure::Height)).collect()
}

/// `None` if there is a cycle.
fn heights(edges: &[(Term, Term)]) -> Option<FxHashMap<Term, u64>> {
    let nodes: OrderedSet<Term> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
    let (mut parents, mut waiting) = (vec![Vec::new(); nodes.len()], vec![0; nodes.len()]);
    for (from, to) in edges {
        let from = nodes.get_index_of(from)?;
        parents[nodes.get_index_of(to)?].push(from);
        waiting[from] += 1;
    }
    let mut height = vec![0; nodes.len()];
    let mut ready = waiting.iter().positions(|&children| children == 0).collect_vec();
    while let Some(node) = ready.pop() {
        for &parent in &parents[node] {
            height[parent] = height[parent].max(height[node] + 1);
            waiting[parent] -= 1;
            ready.extend((waiting[parent] == 0).then_some(parent));
        }
    }
    waiting.iter().all(|&children| children == 0).then(|| nodes.into_iter().zip(height).collect())
}
