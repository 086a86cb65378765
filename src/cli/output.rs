//! A result that goes to a file.

use std::io::{self, Write};
use std::path::Path;

use super::{CliResult, Failure};
use crate::formats::Files;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file appears whole or not at all. `advice` is for one that exists and may not be replaced.
pub fn save(path: &Path, text: &str, may_replace: bool, advice: &str) -> CliResult {
    if path.exists() && !path.is_file() {
        return Err(Failure::file("write", path, "it is not an ordinary file"));
    }
    create(&Files::identity(path), text, may_replace).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Failure::file("write", path, format!("it exists; {advice}")),
        _ => Failure::file("write", path, error),
    })
}

fn create(path: &Path, text: &str, may_replace: bool) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".foil-").tempfile_in(folder_of(path))?;
    file.write_all(text.as_bytes())?;
    if may_replace { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}
