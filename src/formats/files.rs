//! Finds a file's statements: in an open buffer, in the cache, or on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::read_text;
use crate::problem::{Import, ImportKind, Loader, Problem, Source};
use crate::syntax::Document;

const MAX_FILE_BYTES: u64 = 2 << 30;

/// Clones share what was read from disk, and each has its own buffers.
#[derive(Clone, Default)]
pub struct Files {
    /// Open documents by [`Files::identity`]. They win over the disk.
    pub buffers: FxHashMap<PathBuf, Arc<Source>>,
    read: Arc<Mutex<FxHashMap<Import, (Stamp, Arc<Source>)>>>,
}

/// Changes when the file does.
type Stamp = (Option<SystemTime>, u64);

impl Files {
    /// The one path that stands for a file, however it is reached.
    pub fn identity(path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    /// The problem at `path`, or why its file cannot be read.
    pub fn open(&self, path: &Path) -> Result<Problem, String> {
        let root = self.load(&Import { path: path.to_owned(), kind: ImportKind::Include })?;
        Ok(Problem::new(root, self, None))
    }
}

impl Loader for Files {
    fn load(&self, import: &Import) -> Result<Arc<Source>, String> {
        let import = Import { path: Files::identity(&import.path), kind: import.kind.clone() };
        if let Some(buffer) = self.buffers.get(&import.path).filter(|_| import.kind == ImportKind::Include) {
            return Ok(buffer.clone());
        }
        let stamp = stamp(&import.path)?;
        if let Some((_, source)) = self.read.lock().get(&import).filter(|(known, _)| *known == stamp) {
            return Ok(source.clone());
        }
        let text = read_text(&import.path).map_err(|error| error.to_string())?;
        let document = match &import.kind {
            ImportKind::Include => Document::parse(text),
            ImportKind::Table { .. } => return Err("tables cannot be read".into()),
        };
        let source = Arc::new(Source { path: import.path.clone(), document });
        self.read.lock().insert(import, (stamp, source.clone()));
        Ok(source)
    }
}

/// Refuses what is not an ordinary file before opening it, since opening a pipe can block.
fn stamp(path: &Path) -> Result<Stamp, String> {
    let metadata = path.metadata().map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("it is not an ordinary file".into());
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(format!("it is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30));
    }
    Ok((metadata.modified().ok(), metadata.len()))
}
