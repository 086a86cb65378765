//! The open documents, and the problem that each belongs to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Snapshot;
use super::analysis::Analysis;
use super::includes::{Effort, Includes, Scope, steps_between};
use super::workbench::{FinishedRun, Reasons};
use crate::data::Label;
use crate::formats::Files;
use crate::problem::{FileId, Import, ImportKind, Loader, Problem, Source};
use crate::prove::Interrupt;
use crate::syntax::Document;

/// Changing one is quick and never analyses. A clone keeps its texts and shares the caches.
#[derive(Clone, Default)]
pub struct Workspace {
    files: Files,
    folders: Vec<PathBuf>,
    /// Goes up when the disk is worth searching for includers again.
    epoch: u64,
    reasons: Reasons,
    caches: Arc<Mutex<FxHashMap<PathBuf, Arc<Mutex<RootCache>>>>>,
}

#[derive(Default)]
struct RootCache {
    /// The last analysis with this file as its root.
    analysis: Option<Arc<Analysis>>,
    /// The outermost problems that included this file, nearest first, and the epoch of that search.
    includers: Option<(u64, Vec<PathBuf>)>,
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
        self.epoch += 1;
    }

    pub fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder);
        self.epoch += 1;
    }

    pub fn remove_folder(&mut self, folder: &Path) {
        self.folders.retain(|other| other != folder);
        self.epoch += 1;
    }

    /// Frees what was read for documents that have been closed.
    pub fn release(&self) {
        self.caches.lock().retain(|root, _| self.files.buffers.contains_key(root));
        self.files.release();
    }

    /// Keeps a run's reasons, to show them until its data changes.
    pub fn remember(&mut self, outcome: &Arc<FinishedRun>) {
        self.reasons.add(outcome);
    }

    pub fn document(&self, path: &Path) -> Option<&Document> {
        Some(&self.files.buffers.get(path)?.document)
    }

    /// A file within its problem. This may read and parse files.
    pub fn snapshot(&self, path: &Path, interrupt: &Interrupt) -> Option<Snapshot> {
        let own = self.analysis(path)?;
        let (analysis, file) = self.includer(path, own.problem()).unwrap_or((own, 0));
        Some(Snapshot {
            analysis,
            workspace: self.clone(),
            reasons: self.reasons.clone(),
            file,
            interrupt: interrupt.clone(),
        })
    }

    /// Those of `paths` that some problem includes, open or not.
    pub fn included(&self, paths: &[PathBuf], interrupt: &Interrupt) -> Vec<PathBuf> {
        let includes = self.search(paths, Effort::QUICK, interrupt);
        paths.iter().filter(|path| includes.includers(path).next().is_some()).cloned().collect()
    }

    /// Every problem that holds one of `paths` without being rooted there, as the disk is now.
    pub(super) fn problems_with(&self, paths: &[PathBuf], interrupt: &Interrupt) -> Vec<Arc<Problem>> {
        let includes = self.search(paths, Effort::FULL, interrupt);
        let roots = paths.iter().flat_map(|path| includes.readers(path)).unique();
        let problems = roots.filter_map(|root| self.analysis(root)).map(|analysis| analysis.problem().clone());
        problems.filter(|problem| problem.sources.iter().any(|source| paths.contains(&source.path))).collect()
    }

    /// The outermost problems that include an open file, nearest first. The search is not repeated for each edit.
    pub(super) fn includers(&self, path: &Path) -> Vec<PathBuf> {
        let cache = self.cache(path);
        let known = &mut cache.lock().includers;
        known.take_if(|(epoch, _)| *epoch < self.epoch);
        let find = || self.search(&[path.to_owned()], Effort::QUICK, &Interrupt::default()).outermost(path);
        known.get_or_insert_with(|| (self.epoch, find())).1.clone()
    }

    fn search(&self, near: &[PathBuf], effort: Effort, interrupt: &Interrupt) -> Includes {
        Includes::find(&Scope { files: &self.files, folders: &self.folders, near }, effort, interrupt)
    }

    /// One snapshot for each problem that has an open document.
    pub fn snapshots(&self, interrupt: &Interrupt) -> Vec<Snapshot> {
        let all = self.files.buffers.keys().sorted().filter_map(|path| self.snapshot(path, interrupt));
        all.unique_by(|snapshot| snapshot.problem().sources[0].path.clone()).collect()
    }

    /// The nearest outermost problem that includes `path`, an open one first. A complete problem stays by itself,
    /// so that its rules do not depend on what else is open.
    fn includer(&self, path: &Path, own: &Problem) -> Option<(Arc<Analysis>, FileId)> {
        if can_learn(own) && !own.head_modes.is_empty() {
            return None;
        }
        let within = |root: &Path| {
            if own.sources.iter().any(|source| source.path == root) {
                return None;
            }
            let analysis = self.analysis(root)?;
            let file = analysis.problem().sources.iter().position(|source| source.path == path)?;
            Some((analysis, file))
        };
        let open = self.files.buffers.keys().sorted().filter_map(|root| within(root)).collect_vec();
        let open = open.iter().min_by_key(|(analysis, _)| {
            let root = &analysis.problem().sources[0].path;
            let is_inner = open.iter().any(|(other, _)| includes(other.problem(), root));
            (is_inner, steps_between(root, path))
        });
        if open.is_some_and(|(analysis, _)| can_learn(analysis.problem())) {
            return open.cloned();
        }
        self.includers(path).iter().find_map(|root| within(root)).or(open.cloned())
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

    fn cache(&self, path: &Path) -> Arc<Mutex<RootCache>> {
        self.caches.lock().entry(path.to_owned()).or_default().clone()
    }
}

fn includes(problem: &Problem, path: &Path) -> bool {
    problem.sources[1..].iter().any(|source| source.path == path)
}

/// Whether there are positives, and background to learn them from.
fn can_learn(problem: &Problem) -> bool {
    let mut predicates = problem.predicates.iter();
    predicates.clone().any(|(_, predicate)| !predicate.table(Some(Label::Pos)).is_empty())
        && predicates.any(|(pred, predicate)| predicate.is_defined() && !problem.targets.contains(pred))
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
    fn of_two_open_problems_a_file_belongs_to_the_nearer() {
        let problem = ":- modeh(t(+x)). pos(t(a)). :- include('/fixture/m/bk.pl').";
        let fixture =
            format!("%- a/a.foil\n{problem}\n%- m/m.foil\n{problem}\n%- z/z.foil\n{problem}\n%- m/bk.pl\np(a).$0");
        assert_eq!(root_of(&fixture), "m.foil");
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
