//! One state of one problem, with whatever has been worked out about it so far.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::Tally;
use super::memo::Memo;
use crate::check::Diagnostic;
use crate::data::{Clause, Label, Pred};
use crate::formats::Files;
use crate::learn::{Bias, Candidate, Examples};
use crate::problem::{Import, Loader, Problem, Source};
use crate::prove::{Program, is_unchanged};

type Loaded = Result<Arc<Source>, String>;

pub(super) struct Analysis {
    pub program: Program,
    pub quick: OnceLock<Vec<Diagnostic>>,
    pub proved: OnceLock<Vec<Diagnostic>>,
    /// Handed on for as long as edits touch only the theory, comments and layout.
    pub data: Arc<DataCache>,
    /// Always handed on. Each knows what it rests on.
    pub tallies: Arc<Memo<Pred, Tally>>,
    /// Each answer that the loader gave. The analysis holds for as long as they do.
    loads: Vec<(Import, Loaded)>,
}

#[derive(Default)]
pub(super) struct DataCache {
    pub bias: Memo<(), Bias>,
    pub examples: Memo<Pred, Examples>,
    pub next_literals: Memo<Clause, Vec<Candidate>>,
}

impl Analysis {
    pub fn new(root: Arc<Source>, files: &Files, previous: Option<&Analysis>) -> Analysis {
        let recorder = Recorder { files, loads: Mutex::default() };
        let problem = Arc::new(Problem::new(root, &recorder, previous.map(|previous| &**previous.problem())));
        let program = Program::new(problem, previous.map(|previous| &previous.program));
        let same_data = previous.filter(|previous| has_same_data(program.problem(), previous.problem()));
        Analysis {
            quick: OnceLock::new(),
            proved: OnceLock::new(),
            data: same_data.map(|previous| previous.data.clone()).unwrap_or_default(),
            tallies: previous.map(|previous| previous.tallies.clone()).unwrap_or_default(),
            loads: recorder.loads.into_inner(),
            program,
        }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        self.program.problem()
    }

    /// Looks at the disk, so that nothing depends on the editor watching files.
    pub fn is_current(&self, root: &Arc<Source>, files: &Files) -> bool {
        Arc::ptr_eq(&self.problem().sources[0], root)
            && self.loads.iter().all(|(import, then)| match (then, &files.load(import)) {
                (Ok(then), Ok(now)) => Arc::ptr_eq(then, now),
                (Err(then), Err(now)) => then == now,
                _ => false,
            })
    }
}

fn has_same_data(new: &Problem, old: &Problem) -> bool {
    let negatives = |problem: &Problem, target| Some(problem.predicates.get(target)?.table(Some(Label::Neg)).clone());
    let has_same_negatives = |target| match (negatives(new, target), negatives(old, target)) {
        (Some(new), Some(old)) => new.is_unchanged_from(&old),
        _ => false,
    };
    (&new.settings, &new.targets, &new.continuous) == (&old.settings, &old.targets, &old.continuous)
        && new.modes() == old.modes()
        && new.predicates.len() == old.predicates.len()
        && new.predicates.keys().all(|&pred| is_unchanged(old, new, pred))
        && new.targets.iter().all(has_same_negatives)
}

struct Recorder<'a> {
    files: &'a Files,
    loads: Mutex<Vec<(Import, Loaded)>>,
}

impl Loader for Recorder<'_> {
    fn load(&self, import: &Import) -> Loaded {
        let loaded = self.files.load(import);
        self.loads.lock().push((import.clone(), loaded.clone()));
        loaded
    }
}
