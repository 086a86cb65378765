//! Learns rules from examples. `docs/learning.md` explains the algorithm, and `docs/architecture.md` the modules.

mod assist;
mod budget;
mod conditions;
mod cover;
mod explain;
mod figures;
mod language;
mod measure;
mod model;
mod note;
mod propose;
mod recount;
mod target;
mod task;
#[cfg(test)]
mod tests;
mod theory;
mod tuning;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use assist::{next_literals, specialise};
pub use figures::Figures;
pub use note::Note;
pub use task::{Bias, ClosedWorld, Examples, Totals};
pub use theory::{Counts, Step, Stop, Suggestion, Theory, TheoryRule};

use crate::data::{OrderedMap, Pred};
use crate::prove::{Interrupt, Program};
use crate::syntax::plural;
use target::{Learned, Watch};
use task::Task;

pub struct Run<'a> {
    /// The settings' time limit is added to it.
    pub interrupt: Interrupt,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Whether to record the steps that lead to each rule.
    pub trace: bool,
}

impl Default for Run<'_> {
    fn default() -> Self {
        Run { interrupt: Interrupt::default(), progress: &|_| {}, trace: false }
    }
}

#[derive(Clone, Debug)]
pub struct Progress {
    /// An estimate for the whole run, from 0 to 1.
    pub fraction: f64,
    pub message: String,
}

/// One theory for each target. An interrupted run returns the best so far, and says why it stopped.
pub fn learn(program: &Program, targets: &[Pred], run: &Run) -> Vec<Theory> {
    let interrupt = &run.interrupt.within(program.problem().settings.time_limit);
    // Inside the pool, handing out many small jobs is much cheaper.
    rayon::scope(|_| {
        let bias = &Bias::of(program, interrupt);
        let mut sequence =
            Sequence { program: program.clone(), bias, run, interrupt, targets, done: OrderedMap::default() };
        sequence.learn_all();
        let mut theories = targets.iter().map(|target| sequence.done[target].theory.clone()).collect_vec();
        recount::recount(program, &mut theories, interrupt);
        theories
    })
}

/// Learns targets one after another, since a rule may call a target whose rules are known.
struct Sequence<'a> {
    /// With the theories that have been learned so far.
    program: Program,
    bias: &'a Bias,
    run: &'a Run<'a>,
    interrupt: &'a Interrupt,
    targets: &'a [Pred],
    done: OrderedMap<Pred, Learned>,
}

impl Sequence<'_> {
    fn learn_all(&mut self) {
        let own = |&target: &Pred| (target, Learned::nothing(&self.program, target, self.interrupt).theory.clauses());
        self.program = self.program.with_theories(self.targets.iter().map(own));
        let callable: FxHashSet<Pred> = self.bias.body.iter().map(|mode| mode.pred()).collect();
        let order = self.targets.iter().copied().sorted_by_key(|target| !callable.contains(target)).collect_vec();
        order.iter().for_each(|&target| self.learn_one(target));
        // A later target may be just what an earlier one lacked. One that others call is left as they found it.
        let is_news = |target: &Pred| callable.contains(target) && !self.done[target].theory.rules.is_empty();
        for &target in &order[..order.iter().rposition(is_news).unwrap_or(0)] {
            if !self.done[&target].is_exact && self.program.above([target]).len() == 1 {
                self.learn_one(target);
                self.done[&target].theory.stopped = self.interrupt.check().err().map(Stop::from);
            }
        }
    }

    fn learn_one(&mut self, target: Pred) {
        if self.interrupt.check().is_err() {
            self.done.entry(target).or_insert_with(|| Learned::nothing(&self.program, target, self.interrupt));
            return;
        }
        let (done, count, report) = (self.done.len(), self.targets.len(), self.run.progress);
        let progress = |share: f64, rules: usize| {
            let fraction = ((done as f64 + share) / count as f64).min(1.0);
            report(Progress { fraction, message: format!("{target}: {} so far", plural(rules, "rule")) });
        };
        let callers = self.program.above([target]).split_off(1);
        let waiting = self.targets.iter().filter(|&&other| other != target && !self.done.contains_key(&other));
        let forbidden = &waiting.chain(&callers).copied().collect();
        let task = Task { program: &self.program, bias: self.bias, target, forbidden, interrupt: self.interrupt };
        let mut learned = target::learn(task, Watch { progress: &progress, trace: self.run.trace });
        let barred =
            callers.into_iter().filter(|&pred| self.bias.body.iter().any(|mode| mode.pred() == pred)).collect_vec();
        if !learned.is_exact && !barred.is_empty() {
            learned.theory.notes.push(Note::WouldCycle(barred));
        }
        if self.done.get(&target).is_none_or(|earlier| learned.length < earlier.length) {
            self.program = self.program.with_theory(target, &learned.theory.clauses());
            self.done.insert(target, learned);
        }
    }
}
