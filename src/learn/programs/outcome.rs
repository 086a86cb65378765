//! What the programs that fit the working examples come to when they are run on all of them.

use rustc_hash::FxHashSet;

use super::guards::LITERAL;
use super::judge::Report;
use super::repair::Fit;
use super::task::Task;
use crate::data::Clause;

pub(super) struct Found {
    pub clauses: Vec<Clause>,
    pub mistakes: usize,
    /// False if the examples look like a function, and it gives other outputs too.
    pub is_settled: bool,
    pub cost: usize,
    /// Its cost, and where the examples look like a function, a literal for each bit of ambiguity in its answers.
    price: f64,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub best: Option<Found>,
    /// An example outside the working set that a program got wrong, by label and position.
    pub counterexample: Option<(usize, usize)>,
    pub hit_max_vars: bool,
    /// The proof steps that running programs has taken, until the search counts them.
    pub steps: u64,
    judged: FxHashSet<Vec<Clause>>,
}

impl Found {
    /// The search cannot see inside the user's recursive rules, so it may have found one of them again.
    pub fn drop_clauses_covered_by(&mut self, kept: &[Clause], task: &Task) {
        for position in (0..self.clauses.len()).rev() {
            let without = [kept, &self.clauses[..position], &self.clauses[position + 1..]].concat();
            let report =
                Report::of(task, &task.setup.program.with_theory(task.setup.target, &without), self.mistakes, true);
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

    pub fn consider(&mut self, task: &Task, kept: &[Clause], clauses: Vec<Clause>, fit: &Fit, spare: usize) {
        let (program, target) = (task.setup.program, task.setup.target);
        if clauses.iter().any(|clause| clause.var_count > program.problem().settings.max_vars) {
            self.hit_max_vars = true;
            return;
        }
        if self.counterexample.is_some() || !self.judged.insert(clauses.clone()) {
            return;
        }
        // One that lacks the guards of a function can have exponentially many answers.
        let is_patient = fit.is_function || !task.is_function;
        let report = Report::of(task, &program.with_theory(target, &[kept, &clauses].concat()), spare, is_patient);
        self.steps += report.steps;
        let first_new = |label: usize, positions: &[usize]| {
            let rows = [&task.positives, &task.negatives][label];
            let is_new = |&&position: &&usize| !task.working[label].contains(&task.example(rows.row(position)));
            positions.iter().find(is_new).map(|&position| (label, position))
        };
        if report.mistakes() > spare {
            self.counterexample = first_new(0, &report.wrong[0]).or_else(|| first_new(1, &report.wrong[1]));
        } else if !report.is_broken {
            let ambiguity = if task.is_function { report.ambiguity } else { 0.0 };
            let price = fit.cost as f64 + LITERAL as f64 * ambiguity;
            // A little less ambiguity is easy to buy by chance, so only none at all is worth more literals.
            if self.best.as_ref().is_none_or(|best| price < best.price && (ambiguity == 0.0 || fit.cost < best.cost)) {
                self.best = Some(Found {
                    clauses,
                    mistakes: report.mistakes(),
                    cost: fit.cost,
                    price,
                    is_settled: ambiguity == 0.0,
                });
            }
            self.counterexample = first_new(0, &report.ambiguous).filter(|_| fit.is_function);
        }
    }
}
