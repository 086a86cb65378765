//! One state of one problem, with whatever has been worked out about it so far.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::formats::Files;
use crate::problem::{Import, Loader, Problem, Source};

type Loaded = Result<Arc<Source>, String>;

pub(super) struct Analysis {
    pub problem: Arc<Problem>,
    /// Each answer that the loader gave. The analysis holds for as long as they do.
    loads: Vec<(Import, Loaded)>,
}

impl Analysis {
    pub fn new(root: Arc<Source>, files: &Files, previous: Option<&Analysis>) -> Analysis {
        let recorder = Recorder { files, loads: Mutex::default() };
        let problem = Arc::new(Problem::new(root, &recorder, previous.map(|previous| &*previous.problem)));
        Analysis { problem, loads: recorder.loads.into_inner() }
    }

    /// Looks at the disk, so that nothing depends on the editor watching files.
    pub fn is_current(&self, root: &Arc<Source>, files: &Files) -> bool {
        Arc::ptr_eq(&self.problem.sources[0], root)
            && self.loads.iter().all(|(import, then)| match (then, &files.load(import)) {
                (Ok(then), Ok(now)) => Arc::ptr_eq(then, now),
                (Err(then), Err(now)) => then == now,
                _ => false,
            })
    }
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
