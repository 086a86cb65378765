//! Builds the values a level at a time, with the refinement operator. Nodes that agree on all the samples are
//! merged: only the first is built on.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::caller::Caller;
use super::samples::{Behaviour, Samples};
use super::values::{Call, CallId, Node, Values};
use crate::data::{OrderedSet, Term};
use crate::learn::conditions::{Arg, Literal};
use crate::learn::language::{Scope, refinements};
use crate::learn::tuning::programs::{MAX_PROGRAM_CONSTANTS, MAX_RECURSIONS};
use crate::problem::Sign;

pub(super) struct Growth {
    pub values: Values,
    /// The work that each level took.
    costs: Vec<u64>,
    seen: FxHashSet<(Term, Behaviour)>,
    shapes: OrderedSet<Literal>,
    samples: Samples,
}

impl Growth {
    /// Starts with the inputs and their selectors. `positives` has the smallest first.
    pub fn new(caller: &mut Caller, positives: &[&[Term]]) -> Growth {
        let (samples, inputs) = (Samples::new(caller, positives), &caller.direction.inputs);
        let mut values = Values { distinct: (0..inputs.len()).collect(), tests: vec![Vec::new()], ..Values::default() };
        for (number, &place) in inputs.iter().enumerate() {
            let ty = caller.language.head[place].ty;
            values.nodes.push(Node { ty, call: None, sources: 1 << number.min(63), depth: 0 });
        }
        let seen = values.nodes.iter().map(|node| node.ty).zip(samples.behaviours.iter().copied()).collect();
        let mut growth = Growth { values, costs: vec![1], seen, shapes: OrderedSet::default(), samples };
        (0..inputs.len()).for_each(|input| growth.add_refinements(&[input], caller));
        growth.values.selectors = growth.values.calls.len();
        growth
    }

    /// About how much work the next level will take.
    pub fn next_cost(&self) -> u64 {
        let [before, last] = [1, 0].map(|back| self.costs[self.values.top().saturating_sub(back)]);
        last.saturating_mul((last / before.max(1)).clamp(2, 12))
    }

    /// Adds the next level, or as much of it as the work allows.
    pub fn grow(&mut self, caller: &mut Caller) {
        let (below, work_before, nodes) = (self.values.top(), caller.work, self.values.distinct.clone());
        self.values.tests.push(Vec::new());
        if below == 0 {
            self.add_refinements(&[], caller);
            self.add_constant_outputs(caller);
        }
        for node in nodes {
            let partners = self.values.partners(node, below, &mut caller.work);
            self.add_refinements(&partners, caller);
            if caller.is_spent() {
                break;
            }
        }
        self.costs.push(caller.work - work_before);
    }

    /// Adds each refinement that uses the last of these nodes and belongs to the level being built.
    fn add_refinements(&mut self, nodes: &[usize], caller: &mut Caller) {
        let types = nodes.iter().map(|&node| self.values.nodes[node].ty).collect_vec();
        let required = nodes.len().checked_sub(1).map(|last| last..nodes.len());
        let scope = Scope { types: &types, required: required.as_slice(), fresh_outputs: true };
        for literal in refinements(caller.language, &scope) {
            caller.work += 4;
            let inputs: SmallVec<[usize; 4]> = literal.vars().filter_map(|var| nodes.get(var).copied()).collect();
            if self.values.level(&self.values.needs_of_all(&inputs)) + 1 < self.values.top() {
                continue;
            }
            for literal in self.fillings(&literal, caller) {
                let first_new = self.values.nodes.len();
                let node = |var: usize| nodes.get(var).copied().unwrap_or_else(|| first_new + var - nodes.len());
                self.add(literal.renamed(node), caller);
            }
        }
    }

    /// The forms that can bind a variable to a constant, for each of the outputs' types.
    fn add_constant_outputs(&mut self, caller: &mut Caller) {
        let language = caller.language;
        for (number, form) in language.forms.iter().enumerate() {
            let is_output_type =
                caller.direction.outputs.iter().any(|&place| form.types.first() == Some(&language.head[place].ty));
            if is_output_type && form.modes.contains(&vec![Sign::In, Sign::Constant]) && form.can_run(|slot| slot == 1)
            {
                for literal in self.fillings(&Literal::new(number, &[Arg::Var(0), Arg::Open]), caller) {
                    self.add(literal.renamed(|_| self.values.nodes.len()), caller);
                }
            }
        }
    }

    /// The literal with the smallest constants in its open slots, since those are where a recursion ends.
    fn fillings(&self, literal: &Literal, caller: &Caller) -> Vec<Literal> {
        let (task, form, open) = (caller.language.task, caller.language.form(literal), literal.open_slots());
        if open.is_empty() {
            return vec![literal.clone()];
        }
        let constants = |&slot: &usize| {
            let places = caller.language.head.iter().positions(|own| own.ty == form.types[slot]);
            let met = places.flat_map(|place| self.samples.met[place].iter().copied());
            let all =
                task.bias.constants(task.program, form.types[slot], task.interrupt).into_iter().chain(met).unique();
            all.sorted_by_cached_key(|value| value.magnitude().unwrap_or(u64::MAX))
                .take(MAX_PROGRAM_CONSTANTS)
                .collect_vec()
        };
        let count = if form.condition.is_graded() { 0 } else { MAX_PROGRAM_CONSTANTS };
        open.iter()
            .map(constants)
            .multi_cartesian_product()
            .take(count)
            .map(|constants| literal.filled(&constants))
            .collect()
    }

    /// Adds the call unless it is not allowed, or gives nothing new.
    fn add(&mut self, literal: Literal, caller: &mut Caller) {
        let (first, form) = (self.values.nodes.len(), caller.language.form(&literal));
        let output_slots = literal.args.iter().positions(|arg| arg.var().is_some_and(|node| node >= first));
        let types: SmallVec<[Term; 2]> = output_slots.map(|slot| form.types[slot]).collect();
        let Some(mut call) = self.new_call(literal, types.len(), caller) else { return };
        let (values, read) = (&self.values, || call.inputs.iter().map(|&node| &self.values.nodes[node]));
        let sources = read().fold(0, |sources, node| sources | node.sources);
        let depth = 1 + read().map(|node| node.depth).max().unwrap_or(0);
        if if types.is_empty() { sources == 0 } else { depth > caller.language.task.settings().max_depth } {
            return;
        }
        caller.values.resize(call.outputs.end, Term::NIL);
        let (behaviours, can_fail) = self.samples.run(&call, caller);
        let is_new = |(&ty, behaviour): (&Term, &Behaviour)| {
            let parts = (0..caller.direction.inputs.len()).chain(values.outputs(&call.needs));
            let repeats = self.samples.repeats(behaviour, parts.filter(|&node| values.nodes[node].ty == ty));
            !repeats && !self.seen.contains(&(ty, *behaviour))
        };
        let new: SmallVec<[usize; 2]> = types.iter().zip(&behaviours).positions(is_new).collect();
        let is_too_early =
            values.top() == 0 && (call.is_recursive || !self.samples.selects(&call, &behaviours, caller));
        if (new.is_empty() && !types.is_empty()) || is_too_early {
            return;
        }
        let (id, level, values) = (values.calls.len() as CallId, values.top(), &mut self.values);
        values.distinct.extend(new.iter().map(|output| first + output));
        values.nodes.extend(types.iter().map(|&ty| Node { ty, call: Some(id), sources, depth }));
        self.seen.extend(types.into_iter().zip(behaviours.iter().copied()));
        self.samples.behaviours.extend(behaviours);
        call.needs.push(id);
        if call.is_recursive {
            call.recursions.push(id);
        } else if can_fail {
            values.tests[level].push(id);
        }
        values.calls.push(call);
    }

    /// `None` for one that recurs without descending, on another's result, or too often.
    fn new_call(&mut self, literal: Literal, outputs: usize, caller: &mut Caller) -> Option<Call> {
        let (values, first) = (&self.values, self.values.nodes.len());
        let condition = &caller.language.form(&literal).condition;
        let inputs: SmallVec<[usize; 4]> = literal.vars().filter(|&node| node < first).collect();
        let needs = values.needs_of_all(&inputs);
        let mut call = Call {
            shape: self.shapes.insert_full(literal.renamed(|node| usize::from(node >= first))).0 as u32,
            recursions: needs.iter().copied().filter(|&id| values.call(id).is_recursive).collect(),
            is_recursive: condition.is_recursive(),
            is_unwritten: condition.goal_count(false) == 0,
            outputs: first..first + outputs,
            descents: SmallVec::new(),
            literal,
            inputs,
            needs,
        };
        if call.is_recursive && call.recursions.is_empty() {
            call.descents = self.samples.descents(values, &call, caller);
        }
        let is_allowed =
            if call.is_recursive { !call.descents.is_empty() } else { call.recursions.len() <= MAX_RECURSIONS };
        is_allowed.then_some(call)
    }
}
