//! The open documents, and the problem that each belongs to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Snapshot;
use super::analysis::Analysis;
use super::workbench::{Outcome, Reasons};
use crate::data::Label;
use crate::formats::Files;
use crate::problem::{FileId, Import, ImportKind, Loader, Problem, Source};
use crate::prove::Interrupt;
use crate::syntax::Document;

/// A closed file larger than this is data, and is not searched for includes.
const MAX_INCLUDER_BYTES: u64 = 1 << 20;

/// Changing one is quick and never analyses. A clone keeps its texts and shares the caches.
#[derive(Clone, Default)]
pub struct Workspace {
    files: Files,
    reasons: Reasons,
    caches: Arc<Mutex<FxHashMap<PathBuf, Arc<Mutex<Cache>>>>>,
}

#[derive(Default)]
struct Cache {
    /// The last analysis with this file as its root.
    analysis: Option<Arc<Analysis>>,
    /// The files nearby that named this one when it was opened.
    mentions: Option<Vec<PathBuf>>,
}

impl Workspace {
    /// Returns the path by which the document is known from now on.
    pub fn open(&mut self, path: &Path, document: Document) -> PathBuf {
        let mut path = Files::identity(path);
        // An editor may open one file twice, through a link. Each buffer keeps its own text.
        while self.files.buffers.contains_key(&path) {
            path.as_mut_os_string().push("'");
        }
        self.change(&path, document);
        path
    }

    pub fn change(&mut self, path: &Path, document: Document) {
        self.files.buffers.insert(path.to_owned(), Arc::new(Source::new(path.to_owned(), document)));
    }

    pub fn close(&mut self, path: &Path) {
        self.files.buffers.remove(path);
        self.caches.lock().remove(path);
        self.reasons.forget(path);
    }

    /// Frees what was read for documents that have been closed.
    pub fn release(&self) {
        self.caches.lock().retain(|root, _| self.files.buffers.contains_key(root));
        self.files.release();
    }

    /// Keeps a run's reasons, to show them until its data changes.
    pub fn remember(&mut self, outcome: &Arc<Outcome>) {
        self.reasons.add(outcome);
    }

    pub fn document(&self, path: &Path) -> Option<&Document> {
        Some(&self.files.buffers.get(path)?.document)
    }

    /// A file within its problem. This may read and parse files.
    pub fn snapshot(&self, path: &Path, interrupt: &Interrupt) -> Option<Snapshot> {
        let own = self.analysis(path)?;
        let (analysis, file) = self.includer(path, own.problem()).unwrap_or((own, 0));
        Some(Snapshot { analysis, reasons: self.reasons.clone(), file, interrupt: interrupt.clone() })
    }

    /// One snapshot for each problem that has an open document.
    pub fn snapshots(&self, interrupt: &Interrupt) -> Vec<Snapshot> {
        let all = self.files.buffers.keys().sorted().filter_map(|path| self.snapshot(path, interrupt));
        all.unique_by(|snapshot| snapshot.problem().sources[0].path.clone()).collect()
    }

    /// The outermost problem that includes `path`. A problem that is complete by itself stays by itself,
    /// so that its rules do not depend on what else is open.
    fn includer(&self, path: &Path, own: &Problem) -> Option<(Arc<Analysis>, FileId)> {
        let can_learn = can_learn(own);
        if can_learn && !own.head_modes.is_empty() {
            return None;
        }
        let outermost = |roots: Vec<PathBuf>| {
            let outside = roots.into_iter().filter(|root| own.sources.iter().all(|source| source.path != *root));
            let includers = outside.sorted().filter_map(|root| {
                let analysis = self.analysis(&root)?;
                let file = analysis.problem().sources.iter().position(|source| source.path == path)?;
                Some((analysis, file))
            });
            includers.max_by_key(|(analysis, _)| analysis.problem().sources.len())
        };
        let open = outermost(self.files.buffers.keys().cloned().collect());
        if can_learn || open.as_ref().is_some_and(|(analysis, _)| self::can_learn(analysis.problem())) {
            return open;
        }
        let mentions = self.cache(path).lock().mentions.get_or_insert_with(|| mentions(path)).clone();
        outermost(mentions.into_iter().chain(self.files.buffers.keys().cloned()).collect())
    }

    fn analysis(&self, root: &Path) -> Option<Arc<Analysis>> {
        let source = match self.files.buffers.get(root) {
            Some(buffer) => buffer.clone(),
            None => self.files.load(&Import { path: root.to_owned(), kind: ImportKind::Include }).ok()?,
        };
        let cache = self.cache(root);
        // Held while building, so that requests that arrive together load a large include once.
        let latest = &mut cache.lock().analysis;
        if !latest.as_ref().is_some_and(|latest| latest.is_current(&source, &self.files)) {
            *latest = Some(Arc::new(Analysis::new(source, &self.files, latest.as_deref())));
        }
        latest.clone()
    }

    fn cache(&self, path: &Path) -> Arc<Mutex<Cache>> {
        self.caches.lock().entry(path.to_owned()).or_default().clone()
    }
}

/// Whether there are positives, and background to learn them from.
fn can_learn(problem: &Problem) -> bool {
    let mut predicates = problem.predicates.iter();
    predicates.clone().any(|(_, predicate)| !predicate.table(Some(Label::Pos)).is_empty())
        && predicates.any(|(pred, predicate)| predicate.is_defined() && !problem.targets.contains(pred))
}

/// The `.foil` files in `path`'s folder, or the one above, that hold its name.
fn mentions(path: &Path) -> Vec<PathBuf> {
    let Some(name) = path.file_name().and_then(OsStr::to_str).filter(|_| path.is_absolute()) else { return Vec::new() };
    let entries = path.ancestors().skip(1).take(2).filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(|other| other.extension().is_some_and(|extension| extension == "foil"))
        .filter(|other| other.metadata().is_ok_and(|about| about.is_file() && about.len() <= MAX_INCLUDER_BYTES))
        .filter(|other| std::fs::read_to_string(other).is_ok_and(|text| text.contains(name)))
        .map(|other| Files::identity(&other))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    fn root_of(fixture: &str) -> String {
        Fixture::new(fixture).name(0)
    }

    #[test]
    fn an_included_file_belongs_to_the_outermost_open_problem() {
        let fixture = "%- a.foil\n:- include('b.foil').\n%- b.foil\n:- include('c.foil').\n%- c.foil\np(a).$0";
        assert_eq!(root_of(fixture), "a.foil");
    }

    #[test]
    fn a_complete_problem_stays_by_itself() {
        let fixture = "%- variant.foil\n:- include('base.foil').\n%- base.foil\n:- modeh(t(+x)). p(a). pos(t(a)).$0";
        assert_eq!(root_of(fixture), "base.foil");
    }

    #[test]
    fn files_that_include_each_other_are_each_a_root() {
        assert_eq!(root_of("%- a.foil\n:- include('b.foil').\n%- b.foil\n:- include('a.foil').$0"), "b.foil");
    }

    #[test]
    fn what_a_closed_problem_included_is_freed() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("facts.pl"), "p(a).").unwrap();
        let mut workspace = Workspace::default();
        let path = workspace.open(&folder.path().join("a.foil"), Document::parse(":- include('facts.pl').".into()));
        let included = Arc::downgrade(&workspace.snapshot(&path, &Interrupt::default()).unwrap().problem().sources[1]);
        workspace.release();
        assert!(included.upgrade().is_some());
        workspace.close(&path);
        workspace.release();
        assert!(included.upgrade().is_none());
    }

    #[test]
    fn a_part_finds_the_closed_problem_that_includes_it() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("data")).unwrap();
        std::fs::write(folder.path().join("main.foil"), ":- include('data/examples.foil'). p(a).").unwrap();
        std::fs::write(folder.path().join("data/examples.foil"), "").unwrap();
        let mut workspace = Workspace::default();
        let path = workspace.open(&folder.path().join("data/examples.foil"), Document::parse("pos(t(a)).".into()));
        let snapshot = workspace.snapshot(&path, &Interrupt::default()).unwrap();
        assert!(snapshot.problem().sources[0].path.ends_with("main.foil"));
        assert_eq!((snapshot.file, snapshot.problem().targets.len()), (1, 1));
    }
}
