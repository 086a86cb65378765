//! Decides that recursion ends: a recursive call's inputs must be smaller than the head's.
//!
//! What "smaller" means is not known in advance. Each order compares the inputs lexicographically by some size. A body
//! keeps the orders under which all its calls descend, and a theory needs one order that all its bodies keep.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Bindings, Engine, Halt, Query};
use crate::data::{Goal, OrderedSet, Pattern, Term};
use crate::learn::conditions::{Arg, Literal};
use crate::learn::language::Language;
use crate::learn::tuning::MAX_GRAPHS;
use crate::problem::SearchMethod;

/// One bit for each order.
pub type Orders = u64;

/// An order that only bodies without recursion keep.
pub const WITHOUT_RECURSION: Orders = 1 << (Orders::BITS - 1);

/// The longest path from each constant, in facts that form no cycle.
type Heights = FxHashMap<Term, u64>;

#[derive(Default)]
pub struct Termination {
    inputs: Vec<Input>,
    /// Each order as the input to compare first, and the number of its size.
    orders: Vec<(usize, usize)>,
}

/// An argument of the head. Its sizes are its magnitude, and then each of its heights.
struct Input {
    place: usize,
    heights: Vec<Heights>,
}

impl Termination {
    pub fn new(language: &Language, head: &Goal) -> Termination {
        let mut termination = Termination::default();
        for (place, arg) in head.args.iter().enumerate().filter(|_| language.allows_recursion()) {
            let mut is_input = true;
            arg.each_var(&mut |var| is_input &= !language.is_output(var));
            if !is_input {
                continue;
            }
            let mut heights =
                if let Pattern::Var(var) = arg { heights_of(language, language.head[*var].ty) } else { Vec::new() };
            // Quinlan's FOIL has one order for each type, so it never counts numbers upwards.
            heights.retain(|heights| {
                language.task.settings().search != SearchMethod::Classic || !falls_as_numbers_rise(heights)
            });
            termination.orders.extend((0..=heights.len()).map(|size| (termination.inputs.len(), size)));
            termination.inputs.push(Input { place, heights });
        }
        termination.orders.truncate(Orders::BITS as usize - 1);
        termination
    }

    /// Whether `new` is smaller than `old`, the head's argument at `place`, by some size.
    pub fn shrinks(&self, place: usize, old: Term, new: Term) -> bool {
        let input = self.inputs.iter().find(|input| input.place == place);
        input.is_some_and(|input| (0..=input.heights.len()).any(|size| input.is_smaller(size, old, new)))
    }

    /// Whether anything could be smaller than this value of the head's argument at `place`.
    pub fn can_shrink(&self, place: usize, value: Term) -> bool {
        let input = self.inputs.iter().find(|input| input.place == place);
        input.is_some_and(|input| !input.heights.is_empty() || value.as_atom().is_none())
    }

    /// Those of `orders` in which the call comes first. `pairs` holds each input of the head and of the call.
    fn kept(&self, mut orders: Orders, pairs: &[(Term, Term)]) -> Orders {
        orders &= (1 << self.orders.len()) - 1;
        for (bit, &(first, size)) in self.orders.iter().enumerate() {
            let changed = (first..pairs.len()).chain(0..first).find(|&input| pairs[input].0 != pairs[input].1);
            let descends = |input: usize| self.inputs[input].is_smaller(size, pairs[input].0, pairs[input].1);
            if orders & (1 << bit) != 0 && !changed.is_some_and(descends) {
                orders ^= 1 << bit;
            }
        }
        orders
    }
}

impl Input {
    fn is_smaller(&self, size: usize, old: Term, new: Term) -> bool {
        match size.min(self.heights.len()).checked_sub(1) {
            Some(graph) => self.heights[graph].get(&new).unwrap_or(&0) < self.heights[graph].get(&old).unwrap_or(&0),
            None => new.magnitude().zip(old.magnitude()).is_some_and(|(new, old)| new < old),
        }
    }
}

impl Engine<'_> {
    /// The orders under which the last of `literals` descends on `examples`: all, unless it is recursive.
    pub fn orders_of_last<'e>(&self, literals: &[Literal], mut examples: impl Iterator<Item = &'e [Term]>) -> Orders {
        let Some((call, before)) = literals.split_last() else { return Orders::MAX };
        let head = self.language.head.len();
        let bound = before.iter().flat_map(Literal::vars).map(|var| var + 1).fold(head, usize::max);
        self.orders(call, bound, |visit| {
            let mut query = Query::new(self, before, head);
            let walked = examples.try_for_each(|example| query.each(example, &mut *visit));
            self.budget.spend(4 * query.work);
            walked
        })
    }

    /// The same for a literal that follows a body whose solutions are at hand.
    pub fn orders_after(&self, call: &Literal, bound: usize, bindings: &Bindings) -> Orders {
        self.orders(call, bound, |visit| (0..bindings.len()).try_for_each(|row| visit(bindings.row(row))))
    }

    /// `walk` visits each binding of the first `bound` variables.
    fn orders(
        &self,
        call: &Literal,
        bound: usize,
        walk: impl FnOnce(&mut dyn FnMut(&[Term]) -> Result<(), Halt>) -> Result<(), Halt>,
    ) -> Orders {
        if !self.language.is_recursive(call) {
            return Orders::MAX;
        }
        let called = &self.language.form(call).template;
        let places = || self.termination.inputs.iter().map(|input| input.place);
        let has_value = |arg: Arg| arg.var().map_or(matches!(arg, Arg::Const(_)), |var| var < bound);
        let mut has_inputs = places().next().is_some();
        places().for_each(|place| called.args[place].each_var(&mut |slot| has_inputs &= has_value(call.args[slot])));
        let (mut orders, mut pairs, mut previous) = (Orders::MAX, Vec::new(), Vec::new());
        let mut visit = |binding: &[Term]| {
            let in_head = |place: usize| self.head.args[place].instantiate(&|var| binding[var]);
            let in_call = |place: usize| {
                called.args[place].instantiate(&|slot| match call.args[slot] {
                    Arg::Const(term) => term,
                    arg => binding[arg.var().unwrap_or_default()],
                })
            };
            pairs.clear();
            pairs.extend(places().map(|place| (in_head(place), in_call(place))));
            if pairs != previous {
                orders = self.termination.kept(orders, &pairs);
                std::mem::swap(&mut pairs, &mut previous);
            }
            if orders == 0 { Err(Halt::Done) } else { Ok(()) }
        };
        if has_inputs && walk(&mut visit).is_ok() { orders } else { 0 }
    }
}

/// For each pair of columns of the type: the heights in it alone, and with all others that add no cycle.
fn heights_of(language: &Language, ty: Term) -> Vec<Heights> {
    let mut graphs = Vec::new();
    for form in language.forms.iter().filter(|form| !form.condition.is_recursive()) {
        let Some(rows) = form.table() else { continue };
        for [from, to] in form.types.iter().positions(|&own| own == ty).array_combinations() {
            let edges = rows.rows().map(|row| (row[from], row[to])).filter(|(from, to)| from != to).collect_vec();
            if graphs.len() < MAX_GRAPHS && !edges.is_empty() && heights(edges.iter().copied()).is_some() {
                graphs.push(edges);
            }
        }
    }
    let mut found = Vec::new();
    for first in &graphs {
        let mut joined = first.clone();
        for other in graphs.iter().filter(|&other| other != first) {
            if heights(joined.iter().chain(other).copied()).is_some() {
                joined.extend(other);
            }
        }
        for edges in [first, &joined] {
            let both_ways = [heights(edges.iter().copied()), heights(edges.iter().map(|&(from, to)| (to, from)))];
            let new = both_ways.into_iter().flatten().filter(|heights| !found.contains(heights)).collect_vec();
            found.extend(new);
        }
    }
    found
}

fn falls_as_numbers_rise(heights: &Heights) -> bool {
    let numbered: Option<Vec<(i64, u64)>> =
        heights.iter().map(|(term, &height)| Some((term.as_int()?, height))).collect();
    numbered.is_some_and(|numbered| numbered.into_iter().sorted().is_sorted_by(|a, b| a.1 > b.1))
}

/// `None` if there is a cycle.
fn heights(edges: impl Iterator<Item = (Term, Term)>) -> Option<Heights> {
    let mut nodes = OrderedSet::default();
    let edges = edges.map(|(from, to)| (nodes.insert_full(from).0, nodes.insert_full(to).0)).collect_vec();
    let (mut parents, mut waiting) = (vec![Vec::new(); nodes.len()], vec![0; nodes.len()]);
    for (from, to) in edges {
        parents[to].push(from);
        waiting[from] += 1;
    }
    let mut height = vec![0; nodes.len()];
    let mut ready = waiting.iter().positions(|&children| children == 0).collect_vec();
    while let Some(node) = ready.pop() {
        for &parent in &parents[node] {
            height[parent] = height[parent].max(height[node] + 1);
            waiting[parent] -= 1;
            if waiting[parent] == 0 {
                ready.push(parent);
            }
        }
    }
    waiting.iter().all(|&children| children == 0).then(|| nodes.into_iter().zip(height).collect())
}
