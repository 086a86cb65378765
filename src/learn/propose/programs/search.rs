//! Tries programs in order of size, on a few small examples and on those that earlier programs got wrong.
//!
//! Each round has an allowance of work. A part of the search that would overrun it waits for a later round, so a long
//! program from a small part is not held up by it.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::caller::Caller;
use super::clauses::write;
use super::derive::{Deriver, SketchRun, WorkingExample};
use super::direction::{Direction, with_parts};
use super::graph::Graph;
use super::growth::Growth;
use super::guards::{GuardSite, GuardedClause, Guards};
use super::repair::{Fit, Repair};
use super::skeletons::{Outline, Skeletons, Sketch};
use crate::data::{Clause, Term};
use crate::learn::budget::Limit;
use crate::learn::language::Language;
use crate::learn::measure::Size;
use crate::learn::propose::{Contest, Entry};
use crate::learn::tuning::programs::{
    ALLOWANCE_GROWTH, CONSIDERED_EXAMPLES, FIRST_ALLOWANCE, FIRST_EXAMPLES, FIRST_SIZE, LARGEST_PROGRAM, LITERAL_COST,
    WAIT_PER_LITERAL,
};

pub(super) struct Search<'a> {
    /// The largest size that has been searched. The allowance goes on growing after it meets its limit.
    pub size: usize,
    round: i32,
    /// Whether this round left something for later.
    has_put_off: bool,
    caller: Caller<'a>,
    growth: Growth,
    skeletons: Skeletons,
    deriver: Deriver,
    finished_outlines: FxHashSet<Outline>,
    viable: Vec<Viable>,
    offers: Offers,
}

/// A sketch that derives the positives.
struct Viable {
    sketch: Sketch,
    graph: Graph,
    guards: Vec<Guards>,
}

/// What has come of the programs that fitted the working examples.
#[derive(Default)]
struct Offers {
    spare: usize,
    made: FxHashSet<Vec<Clause>>,
    /// The cost of the last that won with no more mistakes than are spared, and whether its answers were exact.
    best: Option<(usize, bool)>,
    /// An example to work on next, and whether it is positive.
    counterexample: Option<(WorkingExample, bool)>,
}

impl<'a> Search<'a> {
    pub fn new(contest: &Contest, language: &'a Language<'a>, direction: &'a Direction, spare: usize) -> Search<'a> {
        let (window, task) = (&contest.window, language.task);
        let mut caller = Caller::new(language, direction, &contest.case.head);
        let smallest = |is_positive: bool| {
            let positions = contest.by_size().iter().filter(|&&position| window.is_positive(position) == is_positive);
            of_varied_sizes(direction, positions.map(|&position| window.example(position)).unique())
        };
        let (positives, negatives) = (smallest(true), smallest(false));
        let mut deriver = Deriver::default();
        deriver.likely =
            with_parts(positives.iter().chain(&negatives).flat_map(|row| direction.outputs_of(row)).collect());
        (deriver.positives, deriver.negatives) =
            (first_examples(&caller, &positives), first_examples(&caller, &negatives));
        if !contest.brief.fixed.is_empty() {
            deriver.given = Some(task.program.with_theory(task.target, contest.brief.fixed));
        }
        let (growth, mut skeletons) = (Growth::new(&mut caller, &positives), Skeletons::default());
        caller.max_work = u64::MAX;
        skeletons.grow(&growth.values, &mut caller);
        let (finished_outlines, viable) = Default::default();
        let offers = Offers { spare, ..Offers::default() };
        Search {
            size: 0,
            round: 0,
            has_put_off: false,
            caller,
            growth,
            skeletons,
            deriver,
            finished_outlines,
            viable,
            offers,
        }
    }

    /// `None` once no program that is left could be better.
    pub fn next_work(&self, contest: &Contest) -> Option<u64> {
        let values = &self.growth.values;
        let could_recur =
            values.top() < 3 || self.deriver.given.is_some() || values.calls.iter().any(|call| call.is_recursive);
        let could_be_shorter = self.offers.max_cost(contest, self.size + 1) > self.size * LITERAL_COST;
        let has_more = self.size < max_size(contest) || self.has_put_off;
        let is_settled = self.offers.best.is_some_and(|(_, is_exact)| is_exact);
        (could_recur && could_be_shorter && has_more && !is_settled).then(|| self.allowance())
    }

    /// Goes on to the next size.
    pub fn run_round(&mut self, contest: &mut Contest, work_left: u64) {
        let work_before = self.caller.work;
        self.caller.max_work = work_before.saturating_add(work_left);
        (self.round, self.size, self.has_put_off) = (self.round + 1, max_size(contest).min(self.size + 1), false);
        self.grow(contest.engine.settings.max_body);
        let mut viable = std::mem::take(&mut self.viable);
        viable.iter_mut().for_each(|sketch| self.repair(sketch, contest));
        self.viable = viable;
        self.try_outlines(contest);
        while let Some((example, is_positive)) = self.offers.counterexample.take() {
            let viable = std::mem::take(&mut self.viable);
            if is_positive {
                // It can give a use to a sketch that had none.
                self.deriver.positives.push(example);
                self.finished_outlines.clear();
            } else {
                self.deriver.negatives.push(example);
                viable.into_iter().for_each(|viable| self.try_sketch(viable.sketch, contest));
            }
            self.try_outlines(contest);
        }
        contest.engine.budget.spend((self.caller.work - work_before).max(1) as usize);
    }

    fn allowance(&self) -> u64 {
        (FIRST_ALLOWANCE * ALLOWANCE_GROWTH.powi(self.round)) as u64
    }

    /// One clause rarely takes more than half of a program. A test that is no goal may lie a level above `max_body`.
    fn grow(&mut self, max_body: usize) {
        while self.growth.values.top() < self.size.div_ceil(2).min(max_body + 1) && !self.caller.is_spent() {
            if self.growth.next_cost() > self.allowance() {
                self.has_put_off = true;
                return;
            }
            self.growth.grow(&mut self.caller);
            self.skeletons.grow(&self.growth.values, &mut self.caller);
        }
    }

    /// Tries the outlines that are small enough, those with the fewest sketches first, until the allowance is spent.
    fn try_outlines(&mut self, contest: &mut Contest) {
        let budget = &contest.engine.budget;
        let mut outlines = self.skeletons.outlines(self.size, self.deriver.given.is_some());
        outlines.retain(|outline| !self.finished_outlines.contains(outline));
        self.caller.work += outlines.len() as u64 * 8;
        let wait = |outline: &Outline| {
            self.skeletons.count(outline) as f64 * WAIT_PER_LITERAL.powi(outline.likely_size() as i32)
        };
        outlines.sort_by_cached_key(|outline| (wait(outline) as u64, !outline.is_recursive()));
        let (start, mut tried) = (self.caller.work, 0);
        for outline in outlines {
            let spent = self.caller.work - start;
            let expected = self.skeletons.count(&outline).saturating_mul(spent / tried.max(1));
            let is_too_long = outline.size() * LITERAL_COST > self.offers.max_cost(contest, self.size);
            if is_too_long || spent.saturating_add(expected) > 2 * self.allowance() {
                self.has_put_off = true;
                continue;
            }
            let is_allowed = budget.allows(Limit::Clauses, outline.0.len())
                && outline.0.iter().all(|shape| budget.allows(Limit::Body, shape.calls));
            for sketch in self.skeletons.sketches(&outline).take_while(|_| is_allowed) {
                if self.caller.is_spent() {
                    return;
                }
                tried += 1;
                self.try_sketch(sketch, contest);
            }
            self.finished_outlines.insert(outline);
        }
    }

    fn try_sketch(&mut self, sketch: Sketch, contest: &mut Contest) {
        let skeletons = &self.skeletons.of_sketch(&sketch);
        let mut run = SketchRun { values: &self.growth.values, skeletons, caller: &mut self.caller };
        if let Some(graph) = self.deriver.graph(&mut run, self.offers.spare) {
            let mut viable = Viable { guards: sketch.iter().map(|_| Guards::default()).collect(), sketch, graph };
            self.repair(&mut viable, contest);
            self.viable.push(viable);
        }
    }

    fn repair(&mut self, viable: &mut Viable, contest: &mut Contest) {
        let (size, allowance, budget) = (self.size, self.allowance() / 4, &contest.engine.budget);
        let Search { caller, growth: Growth { values, .. }, offers, deriver, .. } = self;
        let (skeletons, graph, spare) = (self.skeletons.of_sketch(&viable.sketch), &viable.graph, offers.spare);
        let mut clauses = skeletons.iter().map(|skeleton| GuardedClause::new(skeleton)).collect_vec();
        let (cost, max_cost) = (clauses.iter().map(|clause| clause.cost(values)).sum(), offers.max_cost(contest, size));
        if cost > max_cost || caller.is_spent() {
            return;
        }
        for (clause, (guards, skeleton)) in viable.guards.iter_mut().zip(&skeletons).enumerate() {
            guards.extend(&GuardSite { values, graph, skeleton, clause, spare }, max_cost - cost, caller);
        }
        let (seeks_function, proofs_before) = (caller.direction.is_function, budget.work());
        let offer = &mut |fit: Fit| {
            // A little less ambiguity is easy to buy by chance, so only none at all is worth more literals.
            if fit.is_function || offers.best.is_none_or(|(best, _)| fit.cost < best) {
                let written =
                    skeletons.iter().zip(fit.clauses).map(|(skeleton, clause)| write(caller, values, skeleton, clause));
                offers.make(written.collect(), &fit, contest, caller, deriver);
            }
            let is_spent = caller.is_spent() || caller.work + (budget.work() - proofs_before) > caller.max_work;
            if is_spent { 0 } else { offers.max_cost(contest, size) }
        };
        let (guards, seen) = (&viable.guards[..], FxHashMap::default());
        let mut repair = Repair {
            values,
            graph,
            guards,
            budget,
            seeks_function,
            spare,
            max_cost,
            work_left: allowance,
            offer,
            seen,
        };
        repair.search(&mut clauses, &FixedBitSet::with_capacity(graph.edges.len()), cost);
        let work_left = repair.work_left;
        self.has_put_off |= work_left == 0;
        caller.work += allowance - work_left;
        caller.max_work = caller.max_work.saturating_sub(budget.work() - proofs_before);
    }
}

impl Offers {
    /// The highest cost, within `size` literals, that could still be an improvement.
    fn max_cost(&self, contest: &Contest, size: usize) -> usize {
        let literals = contest.length() / contest.measure.price / contest.engine.language.task.name_bits();
        let by_length = (literals * LITERAL_COST as f64).min((size * LITERAL_COST) as f64) as usize;
        match self.best {
            _ if self.counterexample.is_some() => 0,
            Some((cost, true)) => by_length.min(cost - 1),
            _ => by_length,
        }
    }

    fn make(
        &mut self,
        written: Vec<(Clause, f64)>,
        fit: &Fit,
        contest: &mut Contest,
        caller: &Caller,
        deriver: &Deriver,
    ) {
        let whole = entry(&written);
        let is_allowed = whole.clauses.iter().all(|clause| contest.engine.budget.allows(Limit::Vars, clause.var_count));
        if !is_allowed || self.counterexample.is_some() || !self.made.insert(whole.clauses.clone()) {
            return;
        }
        // One that lacks the guards of a function can have exponentially many answers.
        let verdict = contest.offer(whole, fit.is_function || !caller.direction.is_function);
        let fits = verdict.mistakes.len() <= self.spare;
        if fits && verdict.is_best {
            self.best = Some((fit.cost, contest.best.ambiguity == 0.0));
        }
        // The search cannot see inside the user's recursive rules, so it may have found one of them again.
        for left_out in (0..written.len()).filter(|_| verdict.is_best && deriver.given.is_some()) {
            contest.offer(entry(&[&written[..left_out], &written[left_out + 1..]].concat()), true);
        }
        let doubted = if !fits { &verdict.mistakes[..] } else { &verdict.ambiguous[..] };
        let example =
            |&at: &usize| (WorkingExample::new(caller, contest.window.example(at)), contest.window.is_positive(at));
        let is_new = |(example, _): &(WorkingExample, bool)| {
            !deriver.positives.contains(example) && !deriver.negatives.contains(example)
        };
        self.counterexample = doubted.iter().map(example).find(is_new).filter(|_| !fits || fit.is_function);
    }
}

fn entry(written: &[(Clause, f64)]) -> Entry {
    let size = written.iter().map(|&(_, bits)| Size { bits, rules: 1.0 }).sum();
    Entry { clauses: written.iter().map(|(clause, _)| clause.clone()).collect(), size, ..Entry::default() }
}

fn max_size(contest: &Contest) -> usize {
    contest.engine.settings.max_program.unwrap_or(LARGEST_PROGRAM)
}

/// Some of the smallest examples. Many of one size would all be base cases, so two of each size come first.
fn of_varied_sizes<'e>(direction: &Direction, by_size: impl Iterator<Item = &'e [Term]>) -> Vec<&'e [Term]> {
    let mut seen = FxHashMap::<u64, usize>::default();
    let turn = |row: &&[Term]| {
        let alike = seen.entry(direction.size_of(row)).or_default();
        *alike += 1;
        alike.div_ceil(2)
    };
    by_size.take(CONSIDERED_EXAMPLES).sorted_by_cached_key(turn).collect()
}

/// At least two of the smallest, and more while they are small.
fn first_examples(caller: &Caller, smallest: &[&[Term]]) -> Vec<WorkingExample> {
    let (mut examples, mut size) = (Vec::new(), 0u64);
    for row in smallest.iter().take(FIRST_EXAMPLES) {
        if examples.len() >= 2 && size >= FIRST_SIZE {
            break;
        }
        size = size.saturating_add(caller.direction.size_of(row));
        examples.push(WorkingExample::new(caller, row));
    }
    examples
}
