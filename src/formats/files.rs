//! Finds a file's statements: in an open buffer, in the cache, or on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::ReadError;
use super::registry::Format;
use super::request::{Request, Stamps};
use super::table;
use crate::problem::{Import, ImportKind, LoadError, Loader, Problem, Source};
use crate::syntax::Document;

/// Clones share what was read from disk, and each has its own buffers.
#[derive(Clone, Default)]
pub struct Files {
    /// Open documents by [`Files::identity`]. They win over the disk.
    pub buffers: FxHashMap<PathBuf, Arc<Source>>,
    read: Arc<Mutex<FxHashMap<Import, Cached>>>,
}

struct Cached {
    source: Result<Arc<Source>, ReadError>,
    stamps: Stamps,
}

impl Cached {
    fn is_in_use(&self) -> bool {
        self.source.as_ref().is_ok_and(|source| Arc::strong_count(source) > 1)
    }
}

impl Files {
    /// The one path that stands for a file, however it is reached.
    pub fn identity(path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    /// Forgets the files that no problem holds any more.
    pub fn release(&self) {
        self.read.lock().retain(|_, cached| cached.is_in_use());
    }

    /// The problem at `path`, in any format, or why it cannot be read.
    /// `column` is what to learn, if `path` is a table or a database.
    pub fn open(&self, path: &Path, column: Option<&str>) -> Result<Problem, ReadError> {
        let import = match Format::of(path) {
            Some(format) => format.import(path, column),
            None if path.is_dir() => return Err(ReadError::UnrecognisedFolder),
            None => Import { path: path.to_owned(), kind: ImportKind::Include },
        };
        Ok(Problem::new(self.source(&import)?, self, None))
    }

    /// The statements of one file, without those that it imports.
    pub fn source(&self, import: &Import) -> Result<Arc<Source>, ReadError> {
        let import = Import { path: Files::identity(&import.path), kind: import.kind.clone() };
        if let Some(buffer) = self.buffers.get(&import.path).filter(|_| import.kind == ImportKind::Include) {
            return Ok(buffer.clone());
        }
        if let Some(cached) = self.read.lock().get(&import).filter(|cached| cached.stamps.are_current()) {
            return cached.source.clone();
        }
        let path = &import.path;
        let mut request = Request::new(path, import.kind.options());
        request.watch(path);
        let source = match import.kind {
            ImportKind::Include => request.text(path).map(|text| Source::new(path.clone(), Document::parse(text))),
            ImportKind::Table { name, .. } => table::read(&mut request, Some(name)),
            ImportKind::Foreign { format, .. } => (Format::named(format)?.read)(&mut request),
        };
        let source = source.map(Arc::new);
        // A fault in a large file is not looked for again on each keystroke. Access can change without a trace.
        if source.is_err() && !(path.is_file() && std::fs::File::open(path).is_ok()) {
            return source;
        }
        let cached = Cached { source: source.clone(), stamps: request.finish() };
        let mut read = self.read.lock();
        // Each keystroke in a directive's options asks for another reading. Keep only those in use.
        read.retain(|other, cached| other.path != import.path || cached.is_in_use());
        read.insert(import, cached);
        source
    }
}

impl Loader for Files {
    fn load(&self, import: &Import) -> Result<Arc<Source>, LoadError> {
        self.source(import).map_err(LoadError::new)
    }
}
