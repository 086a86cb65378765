//! Opens the problem that a command works on.

use std::path::Path;

use super::{Failure, Outcome};
use crate::formats::Files;
use crate::problem::Problem;

/// `files` is never dropped: it keeps the data alive, since freeing that before exit only takes time.
pub fn open(path: &Path) -> Outcome<Problem> {
    let files = std::mem::ManuallyDrop::new(Files::default());
    files.open(path).map_err(|why| Failure::file("read", path, why))
}
