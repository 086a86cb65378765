//! Builds the bank a level at a time, with the refinement operator. Nodes that agree on all the samples are
//! merged: only the first is built on.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::bank::{Bank, Call, CallId, Calls, MAX_RECURSIONS, Node};
use super::caller::Caller;
use super::samples::{Behaviour, Samples};
use super::task::Task;
use crate::data::{OrderedSet, Term};
use crate::learn::language::{Arg, Literal, Role};
use crate::learn::refine::{Scope, refinements};

const MAX_CONSTANTS: usize = 24;

pub(super) struct Growth {
    pub bank: Bank,
    /// The work that each level took.
    costs: Vec<u64>,
    seen: FxHashSet<(Term, Behaviour)>,
    shapes: OrderedSet<Literal>,
    samples: Samples,
}

impl Growth {
    /// Starts with the inputs and their selectors.
    pub fn new(task: &Task, caller: &mut Caller) -> Growth {
        let samples = Samples::new(task);
        let input = |(number, &place): (usize, &usize)| Node {
            ty: task.type_of(place),
            call: None,
            sources: 1 << number.min(63),
            depth: 0,
        };
        let nodes = task.inputs.iter().enumerate().map(input).collect_vec();
        let seen = nodes.iter().zip(&samples.behaviours).map(|(node, behaviour)| (node.ty, *behaviour)).collect();
        let bank = Bank { distinct: (0..nodes.len()).collect(), nodes, tests: vec![Vec::new()], ..Bank::default() };
        let mut growth = Growth { bank, costs: vec![1], seen, shapes: OrderedSet::default(), samples };
        caller.values.resize(task.inputs.len(), Term::NIL);
        (0..task.inputs.len()).for_each(|input| growth.add_refinements(&[input], task, caller));
        growth.bank.selectors = growth.bank.calls.len();
        growth
    }

    /// About how much work the next level will take.
    pub fn next_cost(&self) -> u64 {
        let [before, last] = [1, 0].map(|back| self.costs[self.bank.top().saturating_sub(back)]);
        last.saturating_mul((last / before.max(1)).clamp(2, 12))
    }

    /// Adds the next level. Stops early, with a part of it, once `should_stop` says so.
    pub fn grow(&mut self, task: &Task, caller: &mut Caller, should_stop: &dyn Fn(u64) -> bool) {
        let (below, before, nodes) = (self.bank.top(), caller.work, self.bank.distinct.clone());
        self.bank.tests.push(Vec::new());
        if below == 0 {
            self.add_refinements(&[], task, caller);
            self.add_constants(task, caller);
        }
        for node in nodes {
            if !should_stop(caller.work) {
                let partners = self.bank.partners(node, below, &mut caller.work);
                self.add_refinements(&partners, task, caller);
            }
        }
        self.costs.push(caller.work - before);
    }

    /// Adds each refinement that uses the last of these nodes and belongs to the level being built.
    fn add_refinements(&mut self, nodes: &[usize], task: &Task, caller: &mut Caller) {
        let types = nodes.iter().map(|&node| self.bank.nodes[node].ty).collect_vec();
        let required = nodes.len().checked_sub(1).map(|last| last..nodes.len());
        let scope = Scope { types: &types, required: required.as_slice(), fresh_outputs: true };
        for literal in refinements(caller.language, &scope) {
            caller.work += 4;
            let inputs: SmallVec<[usize; 4]> = literal.vars().filter_map(|var| nodes.get(var).copied()).collect();
            if self.bank.level(&self.bank.needs_of_all(&inputs)) + 1 < self.bank.top() {
                continue;
            }
            for literal in fillings(literal, task, caller) {
                let first_new = self.bank.nodes.len();
                let node = |var: usize| nodes.get(var).copied().unwrap_or_else(|| first_new + var - nodes.len());
                self.add(literal.renamed(node), task, caller);
            }
        }
    }

    /// `X = constant`, for the outputs whose constants rules may name.
    fn add_constants(&mut self, task: &Task, caller: &mut Caller) {
        let outputs = task.outputs.iter().map(|&place| task.type_of(place));
        for ty in outputs.filter(|&ty| task.setup.bias.names_constants(ty)) {
            let equality = caller
                .language
                .schemas
                .iter()
                .position(|schema| schema.role == Role::Equality && schema.types[0] == ty);
            for (schema, value) in equality.into_iter().cartesian_product(constants(ty, task)) {
                let args = [Arg::Const(value), Arg::Var(self.bank.nodes.len() as u32)][..].into();
                self.add(Literal { schema: schema as u32, negated: false, args }, task, caller);
            }
        }
    }

    /// Adds the call unless it is not allowed, or gives nothing new.
    fn add(&mut self, literal: Literal, task: &Task, caller: &mut Caller) {
        let (bank, schema, first) = (&self.bank, caller.language.schema(&literal), self.bank.nodes.len());
        let is_output = |(arg, _): &(&Arg, &Term)| arg.var().is_some_and(|node| node >= first);
        let types: SmallVec<[Term; 2]> =
            literal.args.iter().zip(&schema.types).filter(is_output).map(|(_, &ty)| ty).collect();
        let inputs: SmallVec<[usize; 4]> = literal.vars().filter(|&node| node < first).collect();
        let sources = inputs.iter().fold(0, |sources, &node| sources | bank.nodes[node].sources);
        let depth = 1 + inputs.iter().map(|&node| bank.nodes[node].depth).max().unwrap_or(0);
        let needs = bank.needs_of_all(&inputs);
        let mut call = Call {
            shape: self.shapes.insert_full(literal.renamed(|node| usize::from(node >= first))).0 as u32,
            recursions: needs
                .iter()
                .copied()
                .filter(|&call| bank.calls[call as usize].role == Role::Recursion)
                .collect::<Calls>(),
            role: schema.role,
            outputs: first..first + types.len(),
            descents: SmallVec::new(),
            literal,
            inputs,
            needs,
        };
        let is_recursion = call.role == Role::Recursion;
        let is_allowed = if is_recursion {
            call.descents = self.samples.descents(bank, &call, caller);
            call.recursions.is_empty() && !call.descents.is_empty()
        } else {
            call.recursions.len() <= MAX_RECURSIONS
        };
        let is_useful =
            if types.is_empty() { sources != 0 } else { depth <= task.setup.program.problem().settings.max_depth };
        if !is_allowed || !is_useful {
            return;
        }
        caller.values.resize(call.outputs.end, Term::NIL);
        let (behaviours, can_fail) = self.samples.run(bank, &call, caller);
        let is_new = |(&ty, behaviour): (&Term, &Behaviour)| {
            !self.samples.repeats(bank, &call, ty, behaviour) && !self.seen.contains(&(ty, *behaviour))
        };
        let new: SmallVec<[usize; 2]> = types.iter().zip(&behaviours).positions(is_new).collect();
        let is_too_early = bank.top() == 0 && (is_recursion || !self.samples.selects(&call, &behaviours, caller));
        if new.is_empty() && !types.is_empty() || is_too_early {
            return;
        }
        let (id, level, bank) = (bank.calls.len() as CallId, bank.top(), &mut self.bank);
        bank.distinct.extend(new.iter().map(|output| first + output));
        bank.nodes.extend(types.iter().map(|&ty| Node { ty, call: Some(id), sources, depth }));
        self.seen.extend(types.into_iter().zip(behaviours.iter().copied()));
        self.samples.behaviours.extend(behaviours);
        call.needs.push(id);
        call.recursions.extend(is_recursion.then_some(id));
        bank.tests[level].extend((can_fail && !is_recursion).then_some(id));
        bank.calls.push(call);
    }
}

/// The literal with constants in its holes. Thresholds are left to the other strategy.
fn fillings(literal: Literal, task: &Task, caller: &Caller) -> Vec<Literal> {
    let (schema, holes) = (caller.language.schema(&literal), literal.holes());
    if holes.is_empty() {
        return vec![literal];
    }
    let choices = holes
        .iter()
        .map(|&slot| if schema.role == Role::Comparison { Vec::new() } else { constants(schema.types[slot], task) });
    choices.multi_cartesian_product().take(MAX_CONSTANTS).map(|constants| literal.filled(&constants)).collect()
}

/// The smallest, since those are where a recursion ends.
fn constants(ty: Term, task: &Task) -> Vec<Term> {
    let places = (0..task.head.slots.len()).filter(|&place| task.type_of(place) == ty);
    let within = places.flat_map(|place| task.values_within(place, MAX_CONSTANTS));
    let all = task.setup.bias.constants(task.setup.program, ty, task.setup.interrupt).into_iter().chain(within);
    all.unique().sorted_by_cached_key(|value| value.magnitude().unwrap_or(u64::MAX)).take(MAX_CONSTANTS).collect()
}
