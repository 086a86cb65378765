//! Runs a sketch on the examples, with no conditions, and records every derivation.
//!
//! Conditions only remove derivations. So a sketch that cannot derive a positive is too specific whatever is added
//! to it, and is dropped at that positive.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::actions::Action;
use super::bank::{Bank, MAX_RECURSIONS};
use super::caller::Caller;
use super::graph::{Edge, Fact, Graph};
use super::task::{Example, Task, within};
use crate::data::{Goal, OrderedSet, Pattern, Term};
use crate::learn::task::Row;
use crate::prove::Program;

const MAX_DEPTH: usize = 200;
const MAX_EDGES: usize = 40_000;
/// Actions that make more calls than this for each part of an example's inputs are taken not to end.
const CALLS_PER_PART: u64 = 3;
/// The same for a name, which has no parts.
const CALLS_PER_NAME: u64 = 200;
/// A call keeps at most this many results. Where clauses compete the results multiply, and it keeps only a few
/// beyond those that look like part of an example's output.
const MAX_RESULTS: usize = 128;
const MAX_UNLIKELY_RESULTS: usize = 6;
const LIKELY_EXAMPLES: usize = 100;
/// After this many positives, one that is too large for these limits is left to the judge.
const ENOUGH_POSITIVES: usize = 2;

pub(super) struct Builder<'a> {
    /// The user's own rules for the target, if there are any.
    given: Option<&'a Program>,
    given_results: FxHashMap<Row, Vec<Row>>,
    likely: OrderedSet<Term>,
    graph: Graph,
    results: Vec<Row>,
    /// The facts of each call. `None` while it is running.
    calls: FxHashMap<Row, Option<Range<Fact>>>,
    /// `None` once an example has taken too many.
    calls_left: Option<u64>,
    /// Whether a limit has left derivations out.
    is_partial: bool,
}

/// What every step of one build needs.
struct Context<'c, 'a> {
    task: &'c Task<'c>,
    bank: &'c Bank,
    actions: &'c [&'c Action],
    caller: &'c mut Caller<'a>,
}

/// An action that has run up to its recursive calls.
struct Pending {
    clause: usize,
    values: SmallVec<[Term; 12]>,
    /// `None` if one of them would never end.
    callees: Option<SmallVec<[Range<Fact>; MAX_RECURSIONS]>>,
}

impl<'a> Builder<'a> {
    pub fn new(task: &Task, given: Option<&'a Program>) -> Builder<'a> {
        let rows = [&task.positives, &task.negatives].into_iter().flat_map(|rows| rows.rows().take(LIKELY_EXAMPLES));
        let likely = within(rows.flat_map(|row| task.example(row).outputs).collect());
        Builder {
            given,
            given_results: FxHashMap::default(),
            likely,
            graph: Graph::default(),
            results: Vec::new(),
            calls: FxHashMap::default(),
            calls_left: None,
            is_partial: false,
        }
    }

    /// `None` if the actions miss more than `spare` of the working positives.
    pub fn build(
        &mut self,
        task: &Task,
        bank: &Bank,
        actions: &[&Action],
        caller: &mut Caller,
        mut spare: usize,
    ) -> Option<Graph> {
        let Graph { edges, cells, calls, positives, negatives } = &mut self.graph;
        edges.clear();
        cells.clear();
        calls.clear();
        positives.clear();
        negatives.clear();
        self.results.clear();
        self.calls.clear();
        self.is_partial = false;
        let context = &mut Context { task, bank, actions, caller };
        for example in &task.working[0] {
            let fact = self.fact_of(context, example)?;
            if fact.is_none() && self.is_partial && self.graph.positives.len() >= ENOUGH_POSITIVES {
                continue;
            }
            spare = spare.checked_sub(usize::from(fact.is_none()))?;
            self.graph.positives.push((fact, self.graph.edges.len()));
        }
        for example in &task.working[1] {
            let fact = self.fact_of(context, example)?;
            self.graph.negatives.extend(fact);
        }
        self.graph.relevant(actions.len(), task.is_function)
    }

    /// The example's fact if it has one. `None` if the actions run away on it.
    fn fact_of(&mut self, context: &mut Context, example: &Example) -> Option<Option<Fact>> {
        let allowed = |&input: &Term| match input.as_atom() {
            Some(_) if input != Term::NIL => CALLS_PER_NAME,
            _ => (context.caller.magnitude(input).unwrap_or(0) + 1).saturating_mul(CALLS_PER_PART),
        };
        self.calls_left = Some(example.inputs.iter().map(allowed).fold(0, u64::saturating_add));
        let mut facts = self.call(context, &example.inputs, 0)?;
        self.calls_left.map(|_| facts.find(|&fact| self.results[fact as usize] == example.outputs))
    }

    /// The facts of a call. `None` if it is already running.
    fn call(&mut self, context: &mut Context, inputs: &Row, depth: usize) -> Option<Range<Fact>> {
        if let Some(facts) = self.calls.get(inputs) {
            return facts.clone();
        }
        self.calls_left = self.calls_left.and_then(|left| left.checked_sub(1));
        if self.calls_left.is_none() || depth > MAX_DEPTH || self.graph.edges.len() + self.calls.len() > MAX_EDGES {
            self.is_partial = true;
            return Some(0..0);
        }
        self.calls.insert(inputs.clone(), None);
        context.caller.work += 8;
        let mut pending = SmallVec::<[Pending; 4]>::new();
        for (clause, action) in context.actions.iter().enumerate() {
            context.caller.values[..inputs.len()].copy_from_slice(inputs);
            context.caller.any(&context.bank.calls, &action.stages[0], &mut |caller| {
                let values = action.nodes.iter().map(|&node| caller.values[node]).collect();
                pending.push(Pending { clause, values, callees: None });
                false
            });
        }
        for step in &mut pending {
            step.callees = self.recurse(context, inputs, step, depth);
        }
        let first = self.results.len() as Fact;
        for results in self.given_results(context, inputs) {
            let fact = self.fact(first, results, true);
            self.graph.edges.extend(fact.map(|fact| Edge {
                clause: None,
                fact: Some(fact),
                premises: SmallVec::new(),
                values: 0,
            }));
        }
        for step in &pending {
            step.load(context, inputs);
            self.finish(context, step, first, SmallVec::new());
        }
        let facts = first..self.results.len() as Fact;
        self.calls.insert(inputs.clone(), Some(facts.clone()));
        Some(facts)
    }

    fn recurse(
        &mut self,
        context: &mut Context,
        inputs: &Row,
        step: &Pending,
        depth: usize,
    ) -> Option<SmallVec<[Range<Fact>; MAX_RECURSIONS]>> {
        let recursions =
            context.actions[step.clause].recursions().iter().map(|&call| &context.bank.calls[call as usize]);
        let callees = recursions.map(|call| {
            step.load(context, inputs);
            let caller = &mut *context.caller;
            call.descents.iter().find(|&&(argument, input)| caller.descends(inputs[input], caller.values[argument]))?;
            let arguments = call.inputs.iter().map(|&node| caller.values[node]).collect();
            self.call(context, &arguments, depth + 1)
        });
        callees.collect()
    }

    /// Chooses a result for each recursive call after those in `premises`, and runs the rest of the action.
    fn finish(
        &mut self,
        context: &mut Context,
        step: &Pending,
        first: Fact,
        premises: SmallVec<[Fact; MAX_RECURSIONS]>,
    ) {
        let (action, inputs) = (context.actions[step.clause], context.task.inputs.len());
        let edge = |graph: &mut Graph, caller: &Caller, fact| {
            let values = graph.cells.len();
            graph.cells.extend((0..inputs).chain(action.nodes.iter().copied()).map(|node| caller.values[node]));
            graph.edges.push(Edge { clause: Some(step.clause), fact, premises: premises.clone(), values });
        };
        let Some(callees) = &step.callees else { return edge(&mut self.graph, context.caller, None) };
        if let Some(facts) = callees.get(premises.len()) {
            for fact in facts.clone() {
                let outputs = context.bank.calls[action.recursions()[premises.len()] as usize].outputs.clone();
                context.caller.values[outputs].copy_from_slice(&self.results[fact as usize]);
                self.finish(context, step, first, premises.iter().copied().chain([fact]).collect());
            }
            return;
        }
        let keeps_all = context.actions.iter().map(|action| action.recursions().len()).sum::<usize>() <= 1;
        context.caller.work += 3;
        context.caller.any(&context.bank.calls, &action.stages[2], &mut |caller| {
            if let Some(fact) =
                self.fact(first, action.results.iter().map(|&node| caller.values[node]).collect(), keeps_all)
            {
                edge(&mut self.graph, caller, Some(fact));
            }
            false
        });
    }

    /// The running call's fact with these results. Its facts start at `first`.
    fn fact(&mut self, first: Fact, results: Row, keeps_all: bool) -> Option<Fact> {
        let known = &self.results[first as usize..];
        if let Some(position) = known.iter().position(|known| *known == results) {
            return Some(first + position as Fact);
        }
        let is_likely = |term: &Term| term.as_number().is_some() || self.likely.contains(term);
        if known.len() >= MAX_RESULTS
            || known.len() >= MAX_UNLIKELY_RESULTS && !keeps_all && !results.iter().all(is_likely)
        {
            self.is_partial = true;
            return None;
        }
        self.results.push(results);
        self.graph.calls.push(first);
        Some(self.results.len() as Fact - 1)
    }

    fn given_results(&mut self, context: &Context, inputs: &Row) -> Vec<Row> {
        let (Some(program), task) = (self.given, context.task) else { return Vec::new() };
        let results = self.given_results.entry(inputs.clone()).or_insert_with(|| {
            let mut bindings = vec![None; task.head.slots.len()];
            task.inputs.iter().zip(inputs).for_each(|(&place, &value)| bindings[place] = Some(value));
            let goal = Goal { name: task.setup.target.name, args: (0..bindings.len()).map(Pattern::Var).collect() };
            let answers = program.prover(task.setup.interrupt).answers(&goal, &bindings, MAX_RESULTS);
            answers.unwrap_or_default().iter().map(|row| task.example(row).outputs).collect()
        });
        results.clone()
    }
}

impl Pending {
    fn load(&self, context: &mut Context, inputs: &[Term]) {
        context.caller.values[..inputs.len()].copy_from_slice(inputs);
        let nodes = &context.actions[self.clause].nodes;
        nodes.iter().zip(&self.values).for_each(|(&node, &value)| context.caller.values[node] = value);
    }
}
