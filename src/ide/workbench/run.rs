//! Learning and evaluating, with the one line that each has to say.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::figures::{NOT_COUNTED, scores};
use crate::check::{self, Diagnostic};
use crate::data::Pred;
use crate::evaluate::Score;
use crate::ide::block::Draft;
use crate::ide::{Snapshot, diagnostics};
use crate::learn::{self, Run, Stop, Theory};
use crate::problem::{Fingerprint, Problem};
use crate::syntax::Severity;

/// A finished run.
pub struct FinishedRun {
    root: PathBuf,
    data: Fingerprint,
    theories: Vec<Theory>,
}

/// The last run of each target of each problem.
#[derive(Clone, Default)]
pub struct Reasons(Vec<(Arc<FinishedRun>, usize)>);

/// Why a problem cannot be learned, evaluated or reported on.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NotReady {
    #[error("{place}: {message}")]
    Mistake { place: String, message: String },
    #[error("there is no target. Add examples, such as pos(likes(ann, tea)).")]
    NoTarget,
    #[error("{wanted} is not a target. The targets are {}.", .targets.iter().join(", "))]
    NotATarget { wanted: Pred, targets: Vec<Pred> },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NotRun {
    #[error("Cannot learn: {0}")]
    Learning(NotReady),
    #[error("Cannot evaluate: {0}")]
    Evaluating(NotReady),
    #[error("The document is not open.")]
    NotOpen,
}

/// Without a target, learns every one.
pub fn learn(snapshot: &Snapshot, target: Option<Pred>, run: &Run) -> Result<FinishedRun, NotRun> {
    let problem = snapshot.problem();
    let targets = chosen(snapshot, target).map_err(NotRun::Learning)?;
    let theories = learn::learn(snapshot.program(), &targets, run);
    Ok(FinishedRun { root: problem.sources[0].path.clone(), data: problem.data_fingerprint(), theories })
}

/// The theory's scores on its training examples, and on any that are held out.
pub fn evaluate(snapshot: &Snapshot, target: Option<Pred>) -> Result<String, NotRun> {
    let targets = chosen(snapshot, target).map_err(NotRun::Evaluating)?;
    let of_target = |target: Pred| {
        if snapshot.problem().rules(target).is_empty() {
            return format!("{target} has no rules yet.");
        }
        let Some(tally) = snapshot.tally(target) else { return format!("{target} was {NOT_COUNTED}.") };
        let training = format!("{target}: {}", scores(&Score::new(&tally.training)));
        match &tally.held_out {
            Some(held_out) => format!("{training} Held out: {}", scores(&Score::new(held_out))),
            None => training,
        }
    };
    Ok(targets.into_iter().map(of_target).join(" "))
}

/// The target, or every one, unless the problem has an error.
pub fn chosen(snapshot: &Snapshot, target: Option<Pred>) -> Result<Vec<Pred>, NotReady> {
    let problem = snapshot.problem();
    if let Some(error) = diagnostics::quick(snapshot).iter().find(|found| found.severity == Severity::Error) {
        return Err(NotReady::Mistake { place: problem.describe(error.place), message: error.message.clone() });
    }
    if problem.targets.is_empty() {
        return Err(NotReady::NoTarget);
    }
    match target {
        None => Ok(problem.targets.clone()),
        Some(target) if problem.targets.contains(&target) => Ok(vec![target]),
        Some(wanted) => Err(NotReady::NotATarget { wanted, targets: problem.targets.clone() }),
    }
}

impl FinishedRun {
    /// A run that was stopped before it found anything better leaves the block as it is.
    fn written(&self) -> impl Iterator<Item = &Theory> {
        let has_found = |theory: &Theory| theory.rules.iter().any(|rule| rule.learned);
        let changed = self.theories.iter().filter(|theory| !theory.is_unchanged);
        changed.filter(move |theory| theory.stopped != Some(Stop::Cancelled) || has_found(theory))
    }

    pub fn drafts(&self) -> Vec<Draft> {
        self.written().map(|theory| Draft::of(theory, self.data)).collect()
    }

    pub fn to_prolog(&self) -> String {
        self.theories.iter().map(Theory::to_prolog).join("\n")
    }

    /// What to say once the rules are written, and whether all went well.
    pub fn summary(&self, now: &Snapshot) -> (String, bool) {
        let mut lines = match &self.written().collect_vec()[..] {
            [] => Vec::new(),
            [theory] => vec![theory.headline()],
            all => vec![format!("Learned {} targets.", all.len())],
        };
        let stop = self.theories.iter().find_map(|theory| theory.stopped);
        let is_stale = !lines.is_empty() && now.problem().data_fingerprint() != self.data;
        let has_no_rule = self.written().any(|theory| theory.rules.is_empty());
        lines.extend(stop.map(|stop| format!("Learning was {stop}.")));
        if self.theories.iter().any(|theory| theory.is_unchanged) {
            lines.push("The earlier rules stay, since it had found no better ones.".into());
        }
        if has_no_rule {
            lines.push("The learned block says why.".into());
        }
        if is_stale {
            lines.push("The data changed during the run.".into());
        }
        (lines.join(" "), !(is_stale || has_no_rule || stop == Some(Stop::TimeLimit)))
    }
}

impl Reasons {
    pub(in crate::ide) fn add(&mut self, outcome: &Arc<FinishedRun>) {
        let is_learned = |target| outcome.theories.iter().any(|theory| theory.target == target);
        self.0.retain(|(old, at)| old.root != outcome.root || !is_learned(old.theories[*at].target));
        self.0.extend((0..outcome.theories.len()).map(|at| (outcome.clone(), at)));
    }

    pub(in crate::ide) fn forget(&mut self, root: &Path) {
        self.0.retain(|(outcome, _)| outcome.root != root);
    }

    /// Those that still hold, placed in the text as it is now.
    pub(in crate::ide) fn about(&self, problem: &Problem) -> impl Iterator<Item = Diagnostic> {
        let data = std::cell::LazyCell::new(|| problem.data_fingerprint());
        let holding = self.0.iter().filter(move |(run, _)| run.root == problem.sources[0].path && run.data == *data);
        holding.flat_map(|(outcome, at)| check::from_notes(problem, &outcome.theories[*at]))
    }
}
