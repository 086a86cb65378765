//! A reader's way to the disk. It records what was looked at, so that a change to any of it is noticed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ropey::Rope;

use super::ReadError;
use super::read_text;
use crate::data::Term;

const MAX_FILE_BYTES: u64 = 2 << 30;

pub(super) struct Request<'a> {
    pub path: &'a Path,
    pub options: &'a [Term],
    seen: Vec<(PathBuf, Stamp)>,
}

/// Changes when the file does, or comes to exist.
type Stamp = Option<(Option<SystemTime>, u64)>;

/// The files behind something that was read.
pub(super) struct Stamps(Vec<(PathBuf, Stamp)>);

impl<'a> Request<'a> {
    pub fn new(path: &'a Path, options: &'a [Term]) -> Request<'a> {
        Request { path, options, seen: Vec::new() }
    }

    pub fn watch(&mut self, path: &Path) {
        self.seen.push((path.to_owned(), stamp(path)));
    }

    pub fn has_file(&mut self, path: &Path) -> bool {
        self.watch(path);
        path.is_file()
    }

    /// The error names the file unless it is the one that was asked for.
    pub fn text(&mut self, path: &Path) -> Result<Rope, ReadError> {
        self.watch(path);
        checked_text(path).map_err(|cause| {
            if path == self.path {
                cause
            } else {
                ReadError::InOtherFile { file: file_name(path), cause: Box::new(cause) }
            }
        })
    }

    pub fn finish(self) -> Stamps {
        Stamps(self.seen)
    }
}

impl Stamps {
    pub fn are_current(&self) -> bool {
        self.0.iter().all(|(path, known)| stamp(path) == *known)
    }
}

/// Refuses what is not an ordinary file before opening it, since opening a pipe can block.
pub(super) fn check_file(path: &Path) -> Result<(), ReadError> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge { gibibytes: MAX_FILE_BYTES >> 30 });
    }
    Ok(())
}

pub(super) fn checked_text(path: &Path) -> Result<Rope, ReadError> {
    check_file(path)?;
    Ok(read_text(path)?)
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
