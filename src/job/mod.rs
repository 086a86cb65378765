//! The steps from a path to rules, scores and predictions. The library's API and the command line both take them.
//! Nothing here prints.

mod error;
mod export;
mod other_data;
mod overrides;
mod predictions;

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

pub use error::{Error, Finding};
pub use other_data::OtherData;
pub use overrides::Override;
pub use predictions::{Query, Solutions};

use crate::data::Pred;
use crate::formats::{Files, takes_column_target};
use crate::learn::{Progress, Run, Stop, Theory, learn};
use crate::problem::{Problem, Rule};
use crate::prove::{Interrupt, Program};

/// A problem with no errors, and the targets to work on.
#[derive(Clone)]
pub struct Job {
    pub program: Program,
    pub targets: Vec<Pred>,
    /// The targets whose rules come from a run that the time limit stopped.
    pub timed_out: Vec<Pred>,
    pub interrupt: Interrupt,
}

/// `column` is what to learn, if `path` is a table or a database.
pub fn open(path: &Path, column: Option<&str>) -> Result<Problem, Error> {
    Files::default().open(path, column).map_err(|cause| Error::unreadable(path, cause))
}

impl Job {
    /// `problem` was opened from `path`. `wanted` is `name`, `name/arity`, or the column that it was opened with.
    pub fn new(problem: Problem, path: &Path, wanted: Option<&str>, interrupt: Interrupt) -> Result<Job, Error> {
        let targets = chosen_targets(&problem, path, wanted)?;
        let program = Program::new(Arc::new(problem), None);
        Ok(Job { program, targets, timed_out: Vec::new(), interrupt })
    }

    pub fn targets_without_rules(&self) -> Vec<Pred> {
        self.targets.iter().copied().filter(|&target| self.program.clauses(target).is_empty()).collect()
    }

    pub fn learn(&self, targets: &[Pred], progress: &(dyn Fn(Progress) + Sync)) -> Vec<Theory> {
        let run = Run { interrupt: self.interrupt.clone(), progress, trace: false };
        learn(&self.program, targets, &run)
    }

    /// With each theory in place of its target's rules.
    pub fn with_theories(&self, theories: &[Theory]) -> Job {
        let mut problem = Problem::clone(self.program.problem());
        let mut timed_out = Vec::new();
        for theory in theories {
            if theory.stopped == Some(Stop::TimeLimit) {
                timed_out.push(theory.target);
            }
            let mut rules = Vec::new();
            for rule in &theory.rules {
                rules.push(Arc::new(Rule { learned: rule.learned, ..Rule::learned(rule.clause.clone()) }));
            }
            problem.predicate_mut(theory.target).rules = rules;
            for &pred in &theory.tabled {
                problem.predicate_mut(pred).tabled = true;
            }
        }
        let program = Program::new(Arc::new(problem), Some(&self.program));
        Job { program, targets: self.targets.clone(), timed_out, interrupt: self.interrupt.clone() }
    }

    /// Whether `problem` has an example, of any label, of one of the targets.
    pub fn has_examples_in(&self, problem: &Problem) -> bool {
        let mut targets = self.targets.iter().filter_map(|target| problem.predicates.get(target));
        targets.any(|target| target.examples.iter().any(|table| !table.is_empty()))
    }

    /// The time limit starts now.
    pub fn within_time_limit(&self) -> Interrupt {
        self.interrupt.within(self.program.problem().settings.time_limit)
    }

    /// The time for counting starts now.
    pub fn for_counting(&self) -> Interrupt {
        self.interrupt.for_counting(self.program.problem().settings.time_limit)
    }
}

fn chosen_targets(problem: &Problem, path: &Path, wanted: Option<&str>) -> Result<Vec<Pred>, Error> {
    let names_column = takes_column_target(path);
    if problem.targets.is_empty() {
        return Err(if names_column { Error::NoColumn } else { Error::NoTarget { path: path.into() } });
    }
    let Some(wanted) = wanted.filter(|_| !names_column) else {
        return Ok(problem.targets.clone());
    };
    let is_wanted = |target: &Pred| target.to_string() == wanted || target.name.as_atom() == Some(wanted);
    let chosen = problem.targets.iter().copied().filter(is_wanted).collect_vec();
    if chosen.is_empty() {
        let targets = problem.targets.iter().map(Pred::to_string).collect();
        return Err(Error::UnknownTarget { wanted: wanted.into(), targets });
    }
    Ok(chosen)
}
