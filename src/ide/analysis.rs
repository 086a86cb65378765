//! One state of one problem, with whatever has been worked out about it so far.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::memo::Memo;
use super::tally::Attempt;
use crate::check::Diagnostic;
use crate::data::{Clause, Label, Pred};
use crate::formats::Files;
use crate::learn::{Bias, Examples, Suggestion};
use crate::problem::{Import, LoadError, Loader, Problem, Source};
use crate::prove::Program;

type LoadResult = Result<Arc<Source>, LoadError>;

pub(super) struct Analysis {
    pub program: Program,
    pub quick: OnceLock<Vec<Diagnostic>>,
    pub proved: OnceLock<Vec<Diagnostic>>,
    /// Handed on for as long as edits touch only the theory, comments and layout.
    pub data: Arc<DataCache>,
    /// Handed on with `data`, unless there are other targets, whose rules a literal may call.
    pub next_literals: Arc<Memo<Clause, Vec<Suggestion>>>,
    /// Always handed on. Each knows what it rests on.
    pub tallies: Arc<Memo<Pred, Attempt>>,
    /// Each answer that the loader gave. The analysis holds for as long as they do.
    loads: Vec<(Import, LoadResult)>,
}

#[derive(Default)]
pub(super) struct DataCache {
    pub bias: Memo<(), Bias>,
    pub examples: Memo<Pred, Examples>,
}

impl Analysis {
    pub fn new(root: Arc<Source>, files: &Files, previous: Option<&Analysis>) -> Analysis {
        let recorder = Recorder { files, loads: Mutex::default() };
        let problem = Arc::new(Problem::new(root, &recorder, previous.map(|previous| &**previous.problem())));
        let program = Program::new(problem, previous.map(|previous| &previous.program));
        let same_data = previous.filter(|previous| has_same_data(&program, previous.problem()));
        let same_literals = same_data.filter(|_| program.problem().targets.len() == 1);
        Analysis {
            next_literals: same_literals.map(|previous| previous.next_literals.clone()).unwrap_or_default(),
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

/// Whether all is as in `old`, but for rules of targets that no background rule calls.
fn has_same_data(program: &Program, old: &Problem) -> bool {
    let new = program.problem();
    let has_same_examples = |target| match (new.predicates.get(target), old.predicates.get(target)) {
        (Some(new), Some(old)) => [Label::Pos, Label::Neg]
            .into_iter()
            .all(|label| new.table(Some(label)).is_unchanged_from(old.table(Some(label)))),
        _ => false,
    };
    (&new.settings, &new.targets, &new.continuous) == (&old.settings, &old.targets, &old.continuous)
        && new.modes() == old.modes()
        && new.targets.iter().all(has_same_examples)
        && program.affected_since(old).into_iter().all(|pred| program.is_target(pred))
}

struct Recorder<'a> {
    files: &'a Files,
    loads: Mutex<Vec<(Import, LoadResult)>>,
}

impl Loader for Recorder<'_> {
    fn load(&self, import: &Import) -> LoadResult {
        let loaded = self.files.load(import);
        self.loads.lock().push((import.clone(), loaded.clone()));
        loaded
    }
}
