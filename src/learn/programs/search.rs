//! Tries programs in order of size.
//!
//! A part of the search that is far larger than the rest waits for a later size, so a long program from a
//! small part is not held up by it.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::Actions;
use super::bank::Bank;
use super::caller::Caller;
use super::graph::{Builder, Graph};
use super::guards::{Body, Guards, LITERAL, Trial};
use super::judge::{self, Report};
use super::repair::{Fit, Repair};
use super::sketches::{Outline, Sketch};
use super::task::Task;
use crate::data::Clause;
use crate::learn::language::Language;
use crate::prove::Program;

/// The work that one part of the search may take at size 0, and its growth with each size.
const ALLOWANCE: f64 = 45_000.0;
const GROWTH: f64 = 1.35;
const WORK_PER_SKETCH: u64 = 100;
const WORK_PER_EXAMPLE_RUN: u64 = 500;
/// A program with one answer for each positive is worth a literal more for each so many bits that it saves.
const BITS_PER_LITERAL: f64 = 1.0;

pub(super) struct Found {
    pub clauses: Vec<Clause>,
    pub mistakes: usize,
    /// Its cost, with a charge for answers beside the wanted ones.
    price: f64,
    pub is_function: bool,
}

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
    pub task: Task<'a>,
    /// The largest size that was searched.
    pub reached: usize,
    /// The settings that refused a program.
    pub refusals: Vec<&'static str>,
    language: &'a Language<'a>,
    kept: &'a [Clause],
    given: Option<&'a Program>,
    caller: Caller<'a>,
    bank: Bank,
    actions: Actions,
}

/// What the programs offered so far have led to.
#[derive(Default)]
struct Outcome {
    best: Option<Found>,
    /// An example outside the working set that a program got wrong, by label and position.
    counterexample: Option<(usize, usize)>,
    judged: FxHashSet<Vec<Clause>>,
    hit_max_vars: bool,
}

impl Outcome {
    /// The highest cost that could still be an improvement.
    fn bound(&self, size: usize) -> usize {
        let size = size * LITERAL;
        match &self.best {
            _ if self.counterexample.is_some() => 0,
            Some(best) => size.min((best.price.ceil() as usize).saturating_sub(1)),
            None => size,
        }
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
        let (bank, mut actions) = (Bank::new(&task, &mut caller), Actions::default());
        actions.grow(&task, &bank, &mut caller.work);
        Search { task, reached: 0, refusals: Vec::new(), language, kept, given, caller, bank, actions }
    }

    /// `progress` takes the share of the work that is spent.
    pub fn run(&mut self, limits: Limits, progress: &dyn Fn(f64)) -> Option<Found> {
        let start = self.caller.work;
        let report = |work: u64| progress((work - start) as f64 / limits.work as f64);
        let limits = Limits { work: start.saturating_add(limits.work), ..limits };
        loop {
            let outcome = self.run_on_working_set(limits, &report);
            let Some((label, position)) = outcome.counterexample else { return outcome.best };
            let example = self.task.example([&self.task.positives, &self.task.negatives][label].row(position));
            self.task.working[label].push(example);
        }
    }

    fn run_on_working_set(&mut self, limits: Limits, report: &dyn Fn(u64)) -> Outcome {
        let (setup, mut outcome) = (self.task.setup, Outcome::default());
        let (mut builder, mut done, mut candidates) =
            (Builder::new(&self.task, self.given), FxHashSet::default(), Vec::new());
        let mut most_work = limits.work;
        for size in 1..=limits.size {
            let should_stop = &move |work: u64| work > most_work || setup.interrupt.check().is_err();
            if should_stop(self.caller.work) || outcome.bound(size) <= (size - 1) * LITERAL {
                break;
            }
            let allowance = (ALLOWANCE * GROWTH.powi(size as i32)) as u64;
            self.grow(size, allowance, should_stop);
            for outline in self.due(size, allowance, &mut done) {
                for sketch in outline.sketches(&self.actions).take_while(|_| !should_stop(0)) {
                    if self.caller.work > most_work {
                        break;
                    }
                    let graph = builder.build(
                        &self.task,
                        &self.bank,
                        &self.actions.resolve(&sketch),
                        &mut self.caller,
                        limits.spare,
                    );
                    candidates.extend(graph.map(|graph| Candidate {
                        guards: sketch.iter().map(|_| Guards::default()).collect(),
                        sketch,
                        graph,
                    }));
                }
            }
            let had_one = outcome.best.is_some();
            for candidate in &mut candidates {
                if !should_stop(self.caller.work) && outcome.counterexample.is_none() {
                    self.repair(candidate, size, allowance, limits.spare, &mut outcome, should_stop);
                }
            }
            self.reached = size;
            report(self.caller.work);
            match &outcome.best {
                Some(best) if best.is_function || !self.task.is_function => break,
                // With one program in hand, a better one is worth only a part of the effort.
                Some(_) if !had_one => {
                    most_work = most_work.min(self.caller.work.saturating_mul(4).max(super::EFFORT / 4))
                }
                _ => {}
            }
        }
        self.refusals.extend(outcome.hit_max_vars.then_some("max_vars"));
        outcome
    }

    /// One clause rarely takes more than half of a program.
    fn grow(&mut self, size: usize, allowance: u64, should_stop: &dyn Fn(u64) -> bool) {
        let max_body = self.task.setup.program.problem().settings.max_body;
        while self.bank.size() < size.div_ceil(2) + 1 && !should_stop(self.caller.work) {
            let [before, last] = [1, 0].map(|back| self.bank.costs[self.bank.size().saturating_sub(back)]);
            if last.saturating_mul((last / before.max(1)).clamp(2, 12)) > allowance {
                break;
            }
            // An equality is no literal.
            if self.bank.size() > max_body {
                return self.refusals.push("max_body");
            }
            self.bank.grow(&self.task, &mut self.caller, should_stop);
            if self.bank.size() <= max_body {
                self.actions.grow(&self.task, &self.bank, &mut self.caller.work);
            }
        }
    }

    /// The outlines whose turn has come, those with recursion first.
    fn due(&mut self, size: usize, allowance: u64, done: &mut FxHashSet<Outline>) -> Vec<Outline> {
        let mut outlines = self.actions.outlines(self.given.is_some());
        outlines.retain(|outline| {
            outline.likely_size() <= size
                && outline.count(&self.actions) <= allowance / WORK_PER_SKETCH
                && done.insert(outline.clone())
        });
        let (max_clauses, all) = (self.task.setup.program.problem().settings.max_clauses, outlines.len());
        outlines.retain(|outline| outline.0.len() <= max_clauses);
        self.refusals.extend((outlines.len() < all).then_some("max_clauses"));
        outlines.sort_by_key(|outline| (outline.likely_size(), !outline.is_recursive()));
        outlines
    }

    fn repair(
        &mut self,
        candidate: &mut Candidate,
        size: usize,
        allowance: u64,
        spare: usize,
        outcome: &mut Outcome,
        should_stop: &dyn Fn(u64) -> bool,
    ) {
        let Search { task, bank, language, kept, caller, .. } = self;
        let (actions, graph) = (self.actions.resolve(&candidate.sketch), &candidate.graph);
        let mut bodies = actions.iter().map(|action| Body::new(action)).collect_vec();
        let (cost, bound) = (bodies.iter().map(|body| body.cost(bank)).sum(), outcome.bound(size));
        let Some(budget) = bound.checked_sub(cost) else { return };
        for (clause, (guards, action)) in candidate.guards.iter_mut().zip(&actions).enumerate() {
            guards.extend(
                &Trial { bank, graph, action, clause, inputs: task.inputs.len(), spare },
                budget,
                caller,
                should_stop,
            );
        }
        let judged = outcome.judged.len();
        let offer = &mut |fit: Fit| {
            if fit.is_function || outcome.best.is_none() {
                let clauses = actions
                    .iter()
                    .zip(fit.bodies)
                    .map(|(action, body)| judge::clause(task, language, bank, action, body));
                outcome.consider(task, kept, clauses.collect(), fit.cost, spare);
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
        caller.work += allowance - repair.work_left;
        self.refusals.extend(repair.hit_max_body.then_some("max_body"));
        caller.work += ((outcome.judged.len() - judged) * task.working[0].len()) as u64 * WORK_PER_EXAMPLE_RUN;
    }
}

impl Outcome {
    fn consider(&mut self, task: &Task, kept: &[Clause], clauses: Vec<Clause>, cost: usize, spare: usize) {
        let (program, target) = (task.setup.program, task.setup.target);
        if clauses.iter().any(|clause| clause.var_count > program.problem().settings.max_vars) {
            self.hit_max_vars = true;
            return;
        }
        if !self.judged.insert(clauses.clone()) {
            return;
        }
        let report = Report::of(task, &program.with_theory(target, &[kept, &clauses].concat()), spare);
        if report.mistakes() > spare {
            let is_new = |&(label, position): &(usize, usize)| {
                !task.working[label].contains(&task.example([&task.positives, &task.negatives][label].row(position)))
            };
            let wrong = report
                .wrong
                .iter()
                .enumerate()
                .flat_map(|(label, wrong)| wrong.iter().map(move |&position| (label, position)));
            self.counterexample = wrong.into_iter().find(is_new);
        } else if !report.is_broken {
            let ambiguity = if task.is_function { report.ambiguity } else { 0.0 };
            let price = cost as f64 + LITERAL as f64 * ambiguity / BITS_PER_LITERAL;
            if self.best.as_ref().is_none_or(|best| price < best.price) {
                self.best = Some(Found { clauses, mistakes: report.mistakes(), price, is_function: ambiguity == 0.0 });
            }
        }
    }
}
