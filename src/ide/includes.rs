//! Which problems include a file, found from their directives alone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use crate::formats::{Files, read_text};
use crate::problem::NoFiles;
use crate::problem::{Import, ImportKind, Problem, Source};
use crate::prove::Interrupt;
use crate::syntax::Document;

/// How far a search of the disk goes.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// In each of the workspace's folders.
    entries: usize,
    file_bytes: u64,
}

impl Effort {
    /// For opening a file, which must not wait for a home folder or for large data to be read.
    pub const QUICK: Effort = Effort { entries: 20_000, file_bytes: 1 << 20 };
    /// For an edit, which would break any problem that it missed.
    pub const FULL: Effort = Effort { entries: usize::MAX, file_bytes: u64::MAX };
}

/// What each `.foil` file and each open document imports, directly or not.
pub(super) struct Includes {
    by_root: Vec<(PathBuf, FxHashSet<Import>)>,
}

/// Where to look for problems.
pub(super) struct Scope<'a> {
    pub files: &'a Files,
    /// These are searched with all that is below them.
    pub folders: &'a [PathBuf],
    /// The folders above these files are searched too.
    pub near: &'a [PathBuf],
}

impl Includes {
    pub fn find(scope: &Scope, effort: Effort, interrupt: &Interrupt) -> Includes {
        let mut reader = ImportReader { files: scope.files, effort, known: FxHashMap::default() };
        let roots = scope.problems(effort, interrupt).into_iter().take_while(|_| interrupt.check().is_ok());
        Includes { by_root: roots.map(|root| (root.clone(), reader.all_imports(root))).collect() }
    }

    pub fn includers(&self, path: &Path) -> impl Iterator<Item = &Path> {
        let include = Import { path: path.to_owned(), kind: ImportKind::Include };
        let found = self.by_root.iter().filter(move |(root, imports)| root != path && imports.contains(&include));
        found.map(|(root, _)| root.as_path())
    }

    /// The includers that nothing else includes, nearest first. In a circle of includes, all of them.
    pub fn outermost(&self, path: &Path) -> Vec<PathBuf> {
        let (mut roots, inner): (Vec<_>, Vec<_>) =
            self.includers(path).partition(|root| self.includers(root).next().is_none());
        if roots.is_empty() {
            roots = inner;
        }
        roots.sort_by_key(|root| steps_between(root, path));
        roots.into_iter().map(Path::to_owned).collect()
    }

    /// Also those that may read `path` as part of another system's problem, which is a folder or a family of files.
    pub fn readers(&self, path: &Path) -> impl Iterator<Item = &Path> {
        let may_read = move |import: &Import| match import.kind {
            ImportKind::Include => import.path == path,
            ImportKind::Foreign { .. } => path.starts_with(import.path.parent().unwrap_or(&import.path)),
            ImportKind::Table { .. } => false,
        };
        let found = self.by_root.iter().filter(move |(_, imports)| imports.iter().any(may_read));
        found.map(|(root, _)| root.as_path())
    }
}

pub(super) fn steps_between(one: &Path, other: &Path) -> usize {
    let shared = one.components().zip(other.components()).take_while(|(a, b)| a == b).count();
    one.components().count() + other.components().count() - 2 * shared
}

impl Scope<'_> {
    fn problems(&self, effort: Effort, interrupt: &Interrupt) -> Vec<PathBuf> {
        let on_disk = self.near.iter().filter(|path| path.is_absolute());
        let above = on_disk.flat_map(|path| path.ancestors().skip(1)).unique();
        let above = above.map(|folder| WalkDir::new(folder).max_depth(1));
        let below = self.folders.iter().map(|folder| WalkDir::new(folder).same_file_system(true));

        let mut found = self.files.buffers.keys().cloned().collect_vec();
        for walk in above.chain(below) {
            let entries = walk.into_iter().filter_entry(|entry| !is_tool_folder(entry)).flatten();
            for entry in entries.take(effort.entries).take_while(|_| interrupt.check().is_ok()) {
                if entry.path().extension().is_some_and(|extension| extension == "foil") {
                    found.push(Files::identity(entry.path()));
                }
            }
        }
        found.into_iter().sorted().dedup().collect()
    }
}

/// Such as `.git`, or an editor's history, which may hold old copies of a problem.
fn is_tool_folder(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && entry.file_type().is_dir() && (name.starts_with('.') || name == "node_modules")
}

/// Reads each file once.
struct ImportReader<'a> {
    files: &'a Files,
    effort: Effort,
    known: FxHashMap<PathBuf, Vec<Import>>,
}

impl ImportReader<'_> {
    fn all_imports(&mut self, root: PathBuf) -> FxHashSet<Import> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![root]);
        while let Some(path) = pending.pop() {
            if !self.known.contains_key(&path) {
                self.known.insert(path.clone(), self.own_imports(&path));
            }
            for import in &self.known[&path] {
                if found.insert(import.clone()) && import.kind == ImportKind::Include {
                    pending.push(import.path.clone());
                }
            }
        }
        found
    }

    fn own_imports(&self, path: &Path) -> Vec<Import> {
        let Some(source) = self.files.buffers.get(path).cloned().or_else(|| self.read(path)) else { return Vec::new() };
        let imports = Problem::new(source, &NoFiles, None).imports.into_iter();
        imports.map(|(import, ..)| Import { path: Files::identity(&import.path), ..import }).collect()
    }

    /// `None` for a file that is not worth parsing.
    fn read(&self, path: &Path) -> Option<Arc<Source>> {
        path.metadata().ok().filter(|about| about.is_file() && about.len() <= self.effort.file_bytes)?;
        let text = read_text(path).ok()?;
        let whole = String::from(&text);
        if !whole.contains("include") && !whole.contains("import") {
            return None;
        }
        Some(Arc::new(Source::new(path.to_owned(), Document::parse(text))))
    }
}
