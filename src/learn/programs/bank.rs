//! Every value that a few literals can compute from the head's inputs, built up by size.
//!
//! A node is a variable together with the calls that give it its value. Two nodes that agree on all the
//! samples are merged, and only the smaller is built on.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::caller::Caller;
use super::samples::{SAMPLES, Samples, pick};
use super::task::Task;
use crate::data::{OrderedSet, Term};
use crate::learn::language::{Arg, Literal, Role};
use crate::learn::refine::{Scope, refinements};

pub(super) const MAX_RECURSIONS: usize = 2;
const MAX_CONSTANTS: usize = 24;

pub(super) type CallId = u32;
/// Sorted, which is also an order in which they can run.
pub(super) type Calls = SmallVec<[CallId; 8]>;
type Behaviour = [Option<Term>; SAMPLES];

pub(super) struct Call {
    /// Its variables are nodes.
    pub literal: Literal,
    pub role: Role,
    pub inputs: SmallVec<[usize; 4]>,
    pub outputs: Range<usize>,
    /// The same for calls that differ only in their nodes.
    pub shape: u32,
    /// This call and all that it rests on.
    pub needs: Calls,
    pub recursions: Calls,
    /// For a recursive call: an argument's node, and the input that it is usually smaller than.
    pub descents: SmallVec<[(usize, usize); 2]>,
}

pub(super) struct Node {
    pub ty: Term,
    /// `None` for an input of the head.
    pub call: Option<CallId>,
    /// One bit for each input that it depends on.
    sources: u64,
    depth: usize,
    behaviour: Behaviour,
}

pub(super) struct Bank {
    pub nodes: Vec<Node>,
    pub calls: Vec<Call>,
    /// The nodes that are built on, the smallest first.
    pub distinct: Vec<usize>,
    /// For each size, the calls that can fail and so can serve as a condition.
    pub tests: Vec<Vec<CallId>>,
    /// The work that each size took.
    pub costs: Vec<u64>,
    /// How many inputs the head has. They are the first nodes.
    inputs: usize,
    seen: FxHashSet<(Term, Behaviour)>,
    shapes: OrderedSet<Literal>,
    samples: Samples,
}

pub(super) fn union(a: &[CallId], b: &[CallId]) -> Calls {
    a.iter().merge(b).dedup().copied().collect()
}

impl Node {
    pub fn is_constant(&self) -> bool {
        self.sources == 0
    }
}

impl Bank {
    pub fn new(task: &Task, caller: &mut Caller) -> Bank {
        let samples = Samples::new(task);
        let input = |(number, &place): (usize, &usize)| Node {
            ty: task.type_of(place),
            call: None,
            sources: 1 << number.min(63),
            depth: 0,
            behaviour: std::array::from_fn(|sample| Some(samples.inputs[number][sample])),
        };
        let nodes = task.inputs.iter().enumerate().map(input).collect_vec();
        caller.values.resize(nodes.len(), Term::NIL);
        Bank {
            distinct: (0..nodes.len()).collect(),
            seen: nodes.iter().map(|node| (node.ty, node.behaviour)).collect(),
            inputs: nodes.len(),
            nodes,
            calls: Vec::new(),
            tests: vec![Vec::new()],
            costs: vec![1],
            shapes: OrderedSet::default(),
            samples,
        }
    }

    /// The most calls that a node or a test has.
    pub fn size(&self) -> usize {
        self.tests.len() - 1
    }

    pub fn needs(&self, node: usize) -> &[CallId] {
        self.nodes[node].call.map_or(&[], |call| &self.calls[call as usize].needs)
    }

    pub fn recursions(&self, calls: &[CallId]) -> Calls {
        calls.iter().copied().filter(|&call| self.calls[call as usize].role == Role::Recursion).collect()
    }

    /// The nodes up to `node` that take at most `size` calls together with it.
    pub fn partners(&self, node: usize, size: usize, work: &mut u64) -> Vec<usize> {
        let own = self.needs(node);
        if own.len() == size {
            let within = own.iter().flat_map(|&call| self.calls[call as usize].outputs.clone());
            let within = (0..self.inputs).chain(within).filter(|other| self.distinct.binary_search(other).is_ok());
            return within.filter(|&other| other <= node).collect();
        }
        let earlier = &self.distinct[..self.distinct.partition_point(|&other| other <= node)];
        *work += earlier.len() as u64;
        let fits =
            |&other: &usize| self.needs(other).iter().filter(|call| !own.contains(call)).count() + own.len() <= size;
        earlier.iter().copied().filter(fits).collect()
    }

    /// Adds the calls of the next size. Stops early, with a part of them, once `should_stop` says so.
    pub fn grow(&mut self, task: &Task, caller: &mut Caller, should_stop: &dyn Fn(u64) -> bool) {
        let (below, before) = (self.size(), caller.work);
        self.tests.push(Vec::new());
        if below == 0 {
            self.add_all(&[], below, task, caller);
            self.add_constants(task, caller);
        }
        for node in self.distinct.clone() {
            if self.needs(node).len() <= below && !should_stop(caller.work) {
                let partners = self.partners(node, below, &mut caller.work);
                self.add_all(&partners, below, task, caller);
            }
        }
        self.costs.push(caller.work - before);
    }

    /// Adds each refinement that uses the last of these nodes, and whose inputs take `below` calls.
    fn add_all(&mut self, nodes: &[usize], below: usize, task: &Task, caller: &mut Caller) {
        let types = nodes.iter().map(|&node| self.nodes[node].ty).collect_vec();
        let required = nodes.len().checked_sub(1).map(|last| last..nodes.len());
        let scope = Scope { types: &types, required: required.as_slice(), fresh_outputs: true };
        for literal in refinements(caller.language, &scope) {
            caller.work += 4;
            let inputs: SmallVec<[usize; 4]> = literal.vars().filter_map(|var| nodes.get(var).copied()).collect();
            let needs = inputs.iter().fold(Calls::new(), |needs, &node| union(&needs, self.needs(node)));
            if needs.len() != below {
                continue;
            }
            for literal in fillings(literal, task, caller) {
                let first_new = self.nodes.len();
                let literal =
                    literal.renamed(|var| nodes.get(var).copied().unwrap_or_else(|| first_new + var - nodes.len()));
                self.add(literal, inputs.clone(), needs.clone(), task, caller);
            }
        }
    }

    /// `X = constant`, for the outputs whose constants rules may name.
    fn add_constants(&mut self, task: &Task, caller: &mut Caller) {
        for &place in task.outputs.iter().filter(|&&place| task.setup.bias.names_constants(task.type_of(place))) {
            let schemas = &caller.language.schemas;
            let equality = schemas
                .iter()
                .position(|schema| schema.role == Role::Equality && schema.types[0] == task.type_of(place));
            for (schema, value) in equality.into_iter().cartesian_product(constants(task.type_of(place), task)) {
                let args = [Arg::Const(value), Arg::Var(self.nodes.len() as u32)][..].into();
                self.add(
                    Literal { schema: schema as u32, negated: false, args },
                    SmallVec::new(),
                    Calls::new(),
                    task,
                    caller,
                );
            }
        }
    }

    fn add(
        &mut self,
        literal: Literal,
        inputs: SmallVec<[usize; 4]>,
        mut needs: Calls,
        task: &Task,
        caller: &mut Caller,
    ) {
        let (id, schema, first) = (self.calls.len() as CallId, caller.language.schema(&literal), self.nodes.len());
        let types =
            literal.args.iter().zip(&schema.types).filter(|(arg, _)| arg.var().is_some_and(|node| node >= first));
        let types: SmallVec<[Term; 2]> = types.map(|(_, &ty)| ty).collect();
        let sources = inputs.iter().fold(0, |sources, &node| sources | self.nodes[node].sources);
        let depth = 1 + inputs.iter().map(|&node| self.nodes[node].depth).max().unwrap_or(0);
        let shape = self.shapes.insert_full(literal.renamed(|node| usize::from(node >= first))).0 as u32;
        let mut call = Call {
            literal,
            role: schema.role,
            inputs,
            outputs: first..first + types.len(),
            shape,
            recursions: self.recursions(&needs),
            needs: Calls::new(),
            descents: SmallVec::new(),
        };
        let is_recursion = call.role == Role::Recursion;
        if is_recursion {
            call.descents = self.descents(&call, caller);
        }
        let is_allowed = if is_recursion {
            call.recursions.is_empty() && !call.descents.is_empty()
        } else {
            call.recursions.len() <= MAX_RECURSIONS
        };
        if !is_allowed
            || types.is_empty() && sources == 0
            || !types.is_empty() && depth > task.setup.program.problem().settings.max_depth
        {
            return;
        }
        caller.values.resize(call.outputs.end, Term::NIL);
        let (behaviours, can_fail) = self.behaviours(&call, caller);
        let is_new = |(&ty, behaviour): (&Term, &Behaviour)| {
            !self.repeats(ty, behaviour, &needs) && !self.seen.contains(&(ty, *behaviour))
        };
        let new: SmallVec<[usize; 2]> = types.iter().zip(&behaviours).positions(is_new).collect();
        if new.is_empty() && !types.is_empty() {
            return;
        }
        self.distinct.extend(new.iter().map(|output| first + output));
        for (&ty, behaviour) in types.iter().zip(behaviours) {
            self.seen.insert((ty, behaviour));
            self.nodes.push(Node { ty, call: Some(id), sources, depth, behaviour });
        }
        needs.push(id);
        call.recursions.extend(is_recursion.then_some(id));
        self.tests[needs.len()].extend((can_fail && !is_recursion).then_some(id));
        self.calls.push(Call { needs, ..call });
    }

    /// The outputs on each sample, and whether the call can fail. Of several answers, one stands for all.
    fn behaviours(&self, call: &Call, caller: &mut Caller) -> (SmallVec<[Behaviour; 1]>, bool) {
        let mut behaviours: SmallVec<[Behaviour; 1]> = SmallVec::from_elem([None; SAMPLES], call.outputs.len());
        let mut can_fail = call.outputs.is_empty();
        for sample in (0..SAMPLES).filter(|_| !call.outputs.is_empty()) {
            let mut load =
                |&node: &usize| self.nodes[node].behaviour[sample].map(|value| caller.values[node] = value).is_some();
            if !call.inputs.iter().all(&mut load) {
                continue;
            }
            if call.role == Role::Recursion {
                let result = |output| self.samples.result(output, self.calls.len(), sample);
                behaviours
                    .iter_mut()
                    .enumerate()
                    .for_each(|(output, behaviour)| behaviour[sample] = Some(result(output)));
                continue;
            }
            let answers = caller.answers(call);
            let answer = match answers.count as usize {
                0 => {
                    can_fail = true;
                    continue;
                }
                1 => 0,
                count => pick(count, (call.shape, sample)),
            };
            caller.bind(call, answers, answer);
            call.outputs
                .clone()
                .zip(&mut behaviours)
                .for_each(|(node, behaviour)| behaviour[sample] = Some(caller.values[node]));
        }
        (behaviours, can_fail)
    }

    /// Whether, wherever it has a value, that is the value of a node that it is built from.
    fn repeats(&self, ty: Term, behaviour: &Behaviour, needs: &[CallId]) -> bool {
        let parts = (0..self.inputs).chain(needs.iter().flat_map(|&call| self.calls[call as usize].outputs.clone()));
        let agrees =
            |node: &Node| behaviour.iter().zip(&node.behaviour).all(|(own, other)| own.is_none() || own == other);
        behaviour.iter().all(Option::is_none)
            || parts.map(|node| &self.nodes[node]).any(|node| node.ty == ty && agrees(node))
    }

    fn descents(&self, call: &Call, caller: &mut Caller) -> SmallVec<[(usize, usize); 2]> {
        let mut descends = |&(argument, input): &(usize, usize)| {
            let (new, old) = (&self.nodes[argument], &self.nodes[input]);
            let steps = old.behaviour.iter().zip(&new.behaviour).filter_map(|(old, new)| old.zip(*new));
            let mut smaller = 0;
            for (old, new) in steps.clone() {
                if caller.descends(old, new) {
                    smaller += 1;
                } else if old.as_atom().is_none() && caller.descends(new, old) {
                    return false;
                }
            }
            new.ty == old.ty && new.sources & old.sources != 0 && 3 * smaller > steps.count()
        };
        call.inputs.iter().copied().cartesian_product(0..self.inputs).filter(|pair| descends(pair)).collect()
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
