//! Runs a sketch on a few examples, with no conditions, and records every derivation.
//!
//! Conditions only remove derivations. So a sketch that cannot derive a positive is too specific whatever is added to
//! it, and is dropped at that positive.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::caller::Caller;
use super::graph::{Edge, Fact, Graph, Premises};
use super::skeletons::Skeleton;
use super::values::Values;
use crate::data::{Goal, OrderedSet, Pattern, Term};
use crate::learn::task::Row;
use crate::learn::tuning::programs::{CALLS_PER_NAME, CALLS_PER_PART, MAX_EDGES, MAX_RESULTS, MAX_UNLIKELY_RESULTS};
use crate::prove::Program;

/// Deeper calls could overflow the stack.
const MAX_DEPTH: usize = 200;

/// An example that the search works on.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct WorkingExample {
    pub inputs: Row,
    pub outputs: Row,
    /// A sketch that makes more calls than this for it is taken not to end.
    max_calls: u64,
}

#[derive(Default)]
pub(super) struct Deriver {
    pub positives: Vec<WorkingExample>,
    pub negatives: Vec<WorkingExample>,
    /// The user's own rules for the target, if there are any.
    pub given: Option<Program>,
    given_results: FxHashMap<Row, Vec<Row>>,
    /// The parts of the examples' outputs.
    pub likely: OrderedSet<Term>,
    graph: Graph,
    /// For each fact.
    results: Vec<Row>,
    /// The facts of each call. `None` while it is running.
    calls: FxHashMap<Row, Option<Range<Fact>>>,
    /// `None` once an example has taken too many.
    calls_left: Option<u64>,
    /// Whether a limit has left derivations out.
    is_partial: bool,
}

/// What every step of one run needs.
pub(super) struct SketchRun<'r, 'a> {
    pub values: &'r Values,
    pub skeletons: &'r [&'r Skeleton],
    pub caller: &'r mut Caller<'a>,
}

/// A clause that has run up to its recursive calls.
struct Pending {
    clause: usize,
    values: SmallVec<[Term; 12]>,
    /// The facts of each recursive call. `None` if one of them would never end.
    callees: Option<SmallVec<[Range<Fact>; 2]>>,
}

impl WorkingExample {
    pub fn new(caller: &Caller, row: &[Term]) -> WorkingExample {
        let inputs = caller.direction.inputs_of(row);
        let allowed = |&input: &Term| match input.as_atom() {
            Some(_) if input != Term::NIL => CALLS_PER_NAME,
            _ => (input.magnitude().unwrap_or(0) + 1).saturating_mul(CALLS_PER_PART),
        };
        let max_calls = inputs.iter().map(allowed).fold(0, u64::saturating_add);
        WorkingExample { inputs, outputs: caller.direction.outputs_of(row), max_calls }
    }
}

impl Deriver {
    /// `None` if the sketch misses more than `spare` of the positives, or runs away.
    pub fn graph(&mut self, run: &mut SketchRun, mut spare: usize) -> Option<Graph> {
        self.graph.clear();
        self.results.clear();
        self.calls.clear();
        self.is_partial = false;
        for position in 0..self.positives.len() {
            let fact = self.fact_of(run, &self.positives[position].clone())?;
            // After two positives, one that is too large for the limits here is left to the prover.
            if fact.is_none() && self.is_partial && self.graph.positives.len() >= 2 {
                continue;
            }
            spare = spare.checked_sub(usize::from(fact.is_none()))?;
            self.graph.positives.push((fact, self.graph.edges.len()));
        }
        for position in 0..self.negatives.len() {
            let fact = self.fact_of(run, &self.negatives[position].clone())?;
            self.graph.negatives.extend(fact);
        }
        self.graph.relevant(run.skeletons.len(), run.caller.direction.is_function)
    }

    /// The example's fact if it has one. `None` if the sketch runs away on it.
    fn fact_of(&mut self, run: &mut SketchRun, example: &WorkingExample) -> Option<Option<Fact>> {
        self.calls_left = Some(example.max_calls);
        let mut facts = self.call(run, &example.inputs, 0)?;
        self.calls_left.map(|_| facts.find(|&fact| self.results[fact as usize] == example.outputs))
    }

    /// The facts of a call. `None` if it is already running.
    fn call(&mut self, run: &mut SketchRun, inputs: &Row, depth: usize) -> Option<Range<Fact>> {
        if let Some(facts) = self.calls.get(inputs) {
            return facts.clone();
        }
        self.calls_left = self.calls_left.and_then(|left| left.checked_sub(1));
        if self.calls_left.is_none() || depth > MAX_DEPTH || self.graph.edges.len() + self.calls.len() > MAX_EDGES {
            self.is_partial = true;
            return Some(0..0);
        }
        self.calls.insert(inputs.clone(), None);
        run.caller.work += 8;
        let mut pending = SmallVec::<[Pending; 4]>::new();
        for (clause, skeleton) in run.skeletons.iter().enumerate() {
            run.caller.values[..inputs.len()].copy_from_slice(inputs);
            run.caller.any(&run.values.calls, &skeleton.before, &mut |caller| {
                let values = skeleton.nodes.iter().map(|&node| caller.values[node]).collect();
                pending.push(Pending { clause, values, callees: None });
                pending.len() > MAX_EDGES
            });
        }
        for step in &mut pending {
            step.callees = self.recurse(run, inputs, step, depth);
        }
        let first = self.results.len() as Fact;
        for results in self.given_results(run.caller, inputs) {
            if let Some(fact) = self.fact(first, results, true) {
                self.graph.edges.push(Edge { clause: None, fact: Some(fact), premises: Premises::new(), values: 0 });
            }
        }
        for step in &pending {
            step.load(run, inputs);
            self.finish(run, step, first, Premises::new());
        }
        let facts = first..self.results.len() as Fact;
        self.calls.insert(inputs.clone(), Some(facts.clone()));
        Some(facts)
    }

    fn recurse(
        &mut self,
        run: &mut SketchRun,
        inputs: &Row,
        step: &Pending,
        depth: usize,
    ) -> Option<SmallVec<[Range<Fact>; 2]>> {
        let mut callees = SmallVec::new();
        for &id in &run.skeletons[step.clause].recursions {
            step.load(run, inputs);
            let (call, caller) = (run.values.call(id), &mut *run.caller);
            call.descents
                .iter()
                .find(|&&(argument, input)| caller.descends(input, inputs[input], caller.values[argument]))?;
            let arguments = call.inputs.iter().map(|&node| caller.values[node]).collect();
            callees.push(self.call(run, &arguments, depth + 1)?);
        }
        Some(callees)
    }

    /// Chooses a result for each recursive call after those in `premises`, and runs the rest of the clause.
    fn finish(&mut self, run: &mut SketchRun, step: &Pending, first: Fact, premises: Premises) {
        let skeleton = run.skeletons[step.clause];
        let add_edge = |graph: &mut Graph, caller: &Caller, fact| {
            let (values, inputs) = (graph.cells.len(), 0..caller.direction.inputs.len());
            graph.cells.extend(inputs.chain(skeleton.nodes.iter().copied()).map(|node| caller.values[node]));
            graph.edges.push(Edge { clause: Some(step.clause), fact, premises: premises.clone(), values });
        };
        let Some(callees) = &step.callees else { return add_edge(&mut self.graph, run.caller, None) };
        if let Some(facts) = callees.get(premises.len()) {
            let outputs = &run.values.call(skeleton.recursions[premises.len()]).outputs;
            for fact in facts.clone() {
                run.caller.values[outputs.clone()].copy_from_slice(&self.results[fact as usize]);
                self.finish(run, step, first, premises.iter().copied().chain([fact]).collect());
            }
            return;
        }
        let keeps_all = run.skeletons.iter().map(|skeleton| skeleton.recursions.len()).sum::<usize>() <= 1;
        run.caller.work += 3;
        run.caller.any(&run.values.calls, &skeleton.after, &mut |caller| {
            let results = skeleton.results.iter().map(|&node| caller.values[node]).collect();
            if let Some(fact) = self.fact(first, results, keeps_all) {
                add_edge(&mut self.graph, caller, Some(fact));
            }
            false
        });
    }

    /// The running call's fact with these results. Its facts start at `first`. Where clauses compete the results
    /// multiply, so only a few are kept beyond those that look like part of an example's output.
    fn fact(&mut self, first: Fact, results: Row, keeps_all: bool) -> Option<Fact> {
        let known = &self.results[first as usize..];
        if let Some(position) = known.iter().position(|known| *known == results) {
            return Some(first + position as Fact);
        }
        let is_likely = || results.iter().all(|term| term.as_number().is_some() || self.likely.contains(term));
        if known.len() >= MAX_RESULTS || (known.len() >= MAX_UNLIKELY_RESULTS && !keeps_all && !is_likely()) {
            self.is_partial = true;
            return None;
        }
        self.results.push(results);
        self.graph.calls.push(first);
        Some(self.results.len() as Fact - 1)
    }

    fn given_results(&mut self, caller: &Caller, inputs: &Row) -> Vec<Row> {
        let (Some(program), task) = (&self.given, caller.language.task) else { return Vec::new() };
        let results = self.given_results.entry(inputs.clone()).or_insert_with(|| {
            let mut bindings = vec![None; task.target.arity];
            caller.direction.inputs.iter().zip(inputs).for_each(|(&place, &value)| bindings[place] = Some(value));
            let goal = Goal { name: task.target.name, args: (0..bindings.len()).map(Pattern::Var).collect() };
            let answers = program.prover(task.interrupt).answers(&goal, &bindings, MAX_RESULTS);
            answers.unwrap_or_default().iter().map(|row| caller.direction.outputs_of(row)).collect()
        });
        results.clone()
    }
}

impl Pending {
    fn load(&self, run: &mut SketchRun, inputs: &[Term]) {
        run.caller.values[..inputs.len()].copy_from_slice(inputs);
        for (&node, &value) in run.skeletons[self.clause].nodes.iter().zip(&self.values) {
            run.caller.values[node] = value;
        }
    }
}
