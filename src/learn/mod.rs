//! Learns rules from examples. `docs/learning.md` explains the algorithm. Knows nothing about editors.

mod assist;
mod cases;
mod engine;
mod explain;
mod language;
mod note;
mod programs;
mod refine;
mod search;
mod target;
mod task;
#[cfg(test)]
mod tests;
mod theory;

pub use assist::{next_literals, specialise};
pub use note::Note;
pub use task::{Bias, ClosedWorld, Examples, Figures, Totals};
pub use theory::{Candidate, Counts, Step, Stop, Theory, TheoryRule};

use crate::data::{OrderedMap, OrderedSet, Pred};
use crate::prove::{Interrupt, Program};
use language::Setup;

pub struct Run<'a> {
    /// The settings' time limit is added to it.
    pub interrupt: Interrupt,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Whether to record the steps that led to each rule.
    pub trace: bool,
}

impl Default for Run<'_> {
    fn default() -> Self {
        Run { interrupt: Interrupt::default(), progress: &|_| {}, trace: false }
    }
}

#[derive(Clone, Debug)]
pub struct Progress {
    pub target: Pred,
    /// An estimate for the whole run, from 0 to 1.
    pub fraction: f64,
    pub message: String,
}

/// One theory for each target. An interrupted run returns the best so far, and says why it stopped.
pub fn learn(program: &Program, targets: &[Pred], run: &Run) -> Vec<Theory> {
    let problem = program.problem();
    let interrupt = &run.interrupt.within(problem.settings.time_limit);
    // Inside the pool, handing out many small jobs is much cheaper.
    rayon::scope(|_| {
        let bias = &Bias::of(program, interrupt);
        let mut calls = OrderedMap::<Pred, OrderedSet<Pred>>::default();
        for (&pred, predicate) in &problem.predicates {
            let staying = predicate.rules.iter().filter(|rule| !(rule.learned && targets.contains(&pred)));
            calls.insert(pred, program.called_by(staying.flat_map(|rule| &rule.clause.body)));
        }
        let mut program = program.clone();
        let learn_one = |(done, &target): (usize, &Pred)| {
            let progress = |fraction: f64, rules: usize| {
                let message = format!("{target}: {rules} {} so far", if rules == 1 { "rule" } else { "rules" });
                (run.progress)(Progress { target, fraction: (done as f64 + fraction) / targets.len() as f64, message });
            };
            if interrupt.check().is_err() {
                return target::unlearned(&program, target, interrupt);
            }
            // A later target's rules are not known yet.
            let forbidden = &[&callers(&calls, target), &targets[done + 1..]].concat();
            let setup = Setup { program: &program, bias, target, forbidden, interrupt, reads_outputs: false };
            let theory = target::learn(setup, &search::Watch { progress: &progress, trace: run.trace });
            program = program.with_theory(target, &theory.clauses());
            calls
                .entry(target)
                .or_default()
                .extend(program.called_by(theory.rules.iter().flat_map(|rule| &rule.clause.body)));
            theory
        };
        let mut theories: Vec<Theory> = targets.iter().enumerate().map(learn_one).collect();
        task::recount(&program, &mut theories, interrupt);
        theories
    })
}

/// The other predicates that depend on `target`. Calling one from its rules would close a cycle.
fn callers(calls: &OrderedMap<Pred, OrderedSet<Pred>>, target: Pred) -> Vec<Pred> {
    let mut callers = OrderedMap::<Pred, Vec<Pred>>::default();
    for (&caller, called) in calls {
        called.iter().for_each(|&callee| callers.entry(callee).or_default().push(caller));
    }
    let mut found = OrderedSet::from_iter([target]);
    let mut visited = 0;
    while let Some(callee) = found.get_index(visited) {
        found.extend(callers.get(callee).into_iter().flatten());
        visited += 1;
    }
    found.into_iter().skip(1).collect()
}
