//! What the programs that fit the working examples come to when they are run on all of them.

use rustc_hash::FxHashSet;

use super::guards::LITERAL;
use super::judge::Report;
use super::task::Task;
use crate::data::Clause;

pub(super) struct Found {
    pub clauses: Vec<Clause>,
    pub mistakes: usize,
    /// Whether it gives each positive's output and no other.
    pub is_function: bool,
    /// Its cost, and where the examples look like a function, a literal for each bit of ambiguity in its answers.
    price: f64,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub best: Option<Found>,
    /// An example outside the working set that a program got wrong, by label and position.
    pub counterexample: Option<(usize, usize)>,
    pub judged: FxHashSet<Vec<Clause>>,
    pub hit_max_vars: bool,
}

impl Found {
    /// The search cannot see inside the user's recursive rules, so it may have found one of them again.
    pub fn drop_clauses_covered_by(&mut self, kept: &[Clause], task: &Task) {
        for position in (0..self.clauses.len()).rev() {
            let without = [kept, &self.clauses[..position], &self.clauses[position + 1..]].concat();
            let report = Report::of(task, &task.setup.program.with_theory(task.setup.target, &without), self.mistakes);
            if !report.is_broken && report.mistakes() <= self.mistakes {
                self.clauses.remove(position);
            }
        }
    }
}

impl Outcome {
    /// The highest cost, within `size` literals, that could still be an improvement.
    pub fn bound(&self, size: usize) -> usize {
        let below_best = self.best.as_ref().map_or(usize::MAX, |best| (best.price.ceil() as usize).saturating_sub(1));
        if self.counterexample.is_some() { 0 } else { below_best.min(size * LITERAL) }
    }

    pub fn consider(&mut self, task: &Task, kept: &[Clause], clauses: Vec<Clause>, cost: usize, spare: usize) {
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
            let price = cost as f64 + LITERAL as f64 * ambiguity;
            if self.best.as_ref().is_none_or(|best| price < best.price) {
                self.best = Some(Found { clauses, mistakes: report.mistakes(), price, is_function: ambiguity == 0.0 });
            }
        }
    }
}
