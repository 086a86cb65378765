//! Tries programs in order of size.
//!
//! Each round has an allowance of work. A part of the search that would overrun it waits for a later round, so a
//! long program from a small part is not held up by it.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::Actions;
use super::builder::Builder;
use super::caller::Caller;
use super::graph::Graph;
use super::growth::Growth;
use super::guards::{Body, Guards, LITERAL, Trial};
use super::judge;
use super::outcome::{Found, Outcome};
use super::repair::{Fit, Repair};
use super::sketches::{Outline, Sketch};
use super::task::Task;
use crate::data::{Clause, OrderedSet};
use crate::learn::language::Language;
use crate::prove::Program;

/// The allowance before the first round, and its growth with each.
const ALLOWANCE: f64 = 60_000.0;
const GROWTH: f64 = 1.35;
/// An outline that is one literal longer waits as if it had this many times the sketches.
const PATIENCE: f64 = 1.5;

/// How far to go.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub size: usize,
    pub work: u64,
    /// How many examples a program may get wrong.
    pub spare: usize,
}

/// A sketch that derives the positives.
struct Candidate {
    sketch: Sketch,
    graph: Graph,
    guards: Vec<Guards>,
}

pub(super) struct Search<'a> {
    /// The largest size that was searched.
    pub reached: usize,
    /// The settings that refused a program.
    pub refusals: OrderedSet<&'static str>,
    task: Task<'a>,
    kept: &'a [Clause],
    given: Option<&'a Program>,
    caller: Caller<'a>,
    growth: Growth,
    actions: Actions,
}

/// One search, from the smallest programs up.
struct Pass<'a> {
    limits: Limits,
    /// The size grows with each round until it meets its limit. The allowance goes on growing.
    round: i32,
    size: usize,
    /// Whether this round left something for later.
    has_put_off: bool,
    builder: Builder<'a>,
    done: FxHashSet<Outline>,
    candidates: Vec<Candidate>,
    outcome: Outcome,
}

impl Pass<'_> {
    fn allowance(&self) -> u64 {
        (ALLOWANCE * GROWTH.powi(self.round)) as u64
    }
}

impl<'a> Search<'a> {
    /// `given` runs the `kept` rules, which the user wrote.
    pub fn new(
        task: Task<'a>,
        language: &'a Language<'a>,
        kept: &'a [Clause],
        given: Option<&'a Program>,
    ) -> Search<'a> {
        let mut caller = Caller::new(language);
        let (growth, mut actions) = (Growth::new(&task, &mut caller), Actions::default());
        actions.grow(&task, &growth.bank, &mut caller.work);
        Search { reached: 0, refusals: OrderedSet::default(), task, kept, given, caller, growth, actions }
    }

    pub fn work(&self) -> u64 {
        self.caller.work
    }

    /// `progress` takes the share of the work that is spent.
    pub fn run(&mut self, limits: Limits, progress: &dyn Fn(f64)) -> Option<Found> {
        let start = self.caller.work;
        let mut pass = Pass {
            limits: Limits { work: start.saturating_add(limits.work), ..limits },
            round: 0,
            size: 0,
            has_put_off: false,
            builder: Builder::new(&self.task, self.given),
            done: FxHashSet::default(),
            candidates: Vec::new(),
            outcome: Outcome::default(),
        };
        while self.next_round(&mut pass) {
            progress((self.caller.work - start) as f64 / limits.work as f64);
        }
        self.refusals.extend(pass.outcome.hit_max_vars.then_some("max_vars"));
        pass.outcome.best
    }

    /// Adds an example to the working set. A positive can give a use to a sketch that had none.
    fn take_in(&mut self, (label, position): (usize, usize), pass: &mut Pass) {
        let example = self.task.example([&self.task.positives, &self.task.negatives][label].row(position));
        self.task.working[label].push(example);
        let mut sketches = pass.candidates.drain(..).map(|candidate| candidate.sketch).collect_vec();
        if label == 0 {
            sketches.clear();
            pass.done.clear();
        }
        sketches.into_iter().for_each(|sketch| self.try_sketch(sketch, pass));
    }

    fn stopper(&self, pass: &Pass) -> impl Fn(u64) -> bool + use<'a> {
        let (limit, interrupt) = (pass.limits.work, self.task.setup.interrupt);
        move |work| work > limit || interrupt.check().is_err()
    }

    /// Returns whether to go on.
    fn next_round(&mut self, pass: &mut Pass) -> bool {
        (pass.round, pass.size, pass.has_put_off) = (pass.round + 1, pass.limits.size.min(pass.size + 1), false);
        self.reached = pass.size;
        self.grow(pass);
        let mut candidates = std::mem::take(&mut pass.candidates);
        candidates.iter_mut().for_each(|candidate| self.repair(candidate, pass));
        pass.candidates = candidates;
        self.try_outlines(pass);
        while let Some(counterexample) = pass.outcome.counterexample.take() {
            self.take_in(counterexample, pass);
            self.try_outlines(pass);
        }
        if pass.outcome.best.as_ref().is_some_and(|best| best.is_settled) {
            return false;
        }
        let may_improve = pass.outcome.bound(pass.size + 1) > pass.size * LITERAL;
        may_improve && (pass.size < pass.limits.size || pass.has_put_off) && !self.stopper(pass)(self.caller.work)
    }

    /// One clause rarely takes more than half of a program.
    fn grow(&mut self, pass: &mut Pass) {
        let (should_stop, max_body) = (self.stopper(pass), self.task.setup.program.problem().settings.max_body);
        // An equality is no literal, so a test may be one level above `max_body`.
        while self.growth.bank.top() < pass.size.div_ceil(2).min(max_body + 1) && !should_stop(self.caller.work) {
            if self.growth.next_cost() > pass.allowance() {
                pass.has_put_off = true;
                return;
            }
            self.growth.grow(&self.task, &mut self.caller, &should_stop);
            self.actions.grow(&self.task, &self.growth.bank, &mut self.caller.work);
        }
    }

    /// Tries the outlines that are small enough, those with the fewest sketches first, until the allowance is spent.
    fn try_outlines(&mut self, pass: &mut Pass) {
        let (settings, should_stop) = (&self.task.setup.program.problem().settings, self.stopper(pass));
        let mut outlines = self.actions.outlines(pass.size, self.given.is_some());
        outlines.retain(|outline| !pass.done.contains(outline));
        self.caller.work += outlines.len() as u64 * 8;
        let wait = |outline: &Outline| {
            (outline.count(&self.actions) as f64 * PATIENCE.powi(outline.likely_size() as i32)) as u64
        };
        outlines.sort_by_cached_key(|outline| (wait(outline), !outline.is_recursive()));
        let (start, mut tried) = (self.caller.work, 0);
        for outline in outlines {
            let spent = self.caller.work - start;
            let expected = outline.count(&self.actions).saturating_mul(spent / tried.max(1));
            let is_too_long =
                outline.0.iter().map(|kind| (1 + kind.size) * LITERAL).sum::<usize>() > pass.outcome.bound(pass.size);
            if is_too_long || spent.saturating_add(expected) > 2 * pass.allowance() {
                pass.has_put_off = true;
                continue;
            }
            let refusal = match () {
                _ if outline.0.len() > settings.max_clauses => Some("max_clauses"),
                _ => outline.0.iter().any(|kind| kind.size > settings.max_body).then_some("max_body"),
            };
            self.refusals.extend(refusal);
            for sketch in outline.sketches(&self.actions).take_while(|_| refusal.is_none()) {
                if should_stop(self.caller.work) {
                    return;
                }
                tried += 1;
                self.try_sketch(sketch, pass);
            }
            pass.done.insert(outline);
        }
    }

    fn try_sketch(&mut self, sketch: Sketch, pass: &mut Pass) {
        let (actions, spare) = (self.actions.resolve(&sketch), pass.limits.spare);
        if let Some(graph) = pass.builder.build(&self.task, &self.growth.bank, &actions, &mut self.caller, spare) {
            let mut candidate = Candidate { guards: sketch.iter().map(|_| Guards::default()).collect(), sketch, graph };
            self.repair(&mut candidate, pass);
            pass.candidates.push(candidate);
        }
    }

    fn repair(&mut self, candidate: &mut Candidate, pass: &mut Pass) {
        let (should_stop, allowance) = (self.stopper(pass), pass.allowance() / 4);
        let Search { task, kept, caller, growth: Growth { bank, .. }, .. } = self;
        let (size, spare, outcome) = (pass.size, pass.limits.spare, &mut pass.outcome);
        let (actions, graph) = (self.actions.resolve(&candidate.sketch), &candidate.graph);
        let mut bodies = actions.iter().map(|action| Body::new(action)).collect_vec();
        let (cost, bound) = (bodies.iter().map(|body| body.cost(bank)).sum(), outcome.bound(size));
        let Some(budget) = bound.checked_sub(cost).filter(|_| !should_stop(caller.work)) else { return };
        for (clause, (guards, action)) in candidate.guards.iter_mut().zip(&actions).enumerate() {
            let trial = Trial { bank, graph, action, clause, inputs: task.inputs.len(), spare };
            guards.extend(&trial, budget, caller, &should_stop);
        }
        let offer = &mut |fit: Fit| {
            if fit.is_function || outcome.best.as_ref().is_none_or(|best| fit.cost < best.cost) {
                let clause = |(action, body): (&&_, _)| judge::clause(task, caller.language, bank, action, body);
                outcome.consider(task, kept, actions.iter().zip(fit.bodies).map(clause).collect(), &fit, spare);
            }
            outcome.bound(size)
        };
        let mut repair = Repair {
            bank,
            graph,
            guards: &candidate.guards,
            max_body: task.setup.program.problem().settings.max_body,
            seeks_function: task.is_function,
            bound,
            work_left: allowance,
            offer,
            seen: FxHashMap::default(),
            hit_max_body: false,
        };
        repair.search(&mut bodies, &FixedBitSet::with_capacity(graph.edges.len()), cost, spare);
        self.refusals.extend(repair.hit_max_body.then_some("max_body"));
        pass.has_put_off |= repair.work_left == 0;
        caller.work += allowance - repair.work_left;
        caller.work += 2 * std::mem::take(&mut outcome.steps);
    }
}
