//! A `.foil` file that refers to data in another format, and leaves the data where it is.

use std::path::{Component, Path, PathBuf};

use super::Files;
use super::ReadError;

use super::registry::Format;
use super::request::file_name;
use super::table::is_table;
use crate::data::Term;
use crate::problem::{ColumnKind, Problem, Shape};
use crate::syntax::Severity;

/// What can be learned from `path`, likeliest first. Empty if the data has targets of its own.
pub fn import_targets(path: &Path) -> Result<Vec<String>, ReadError> {
    if !format_of(path)?.takes_target {
        return Ok(Vec::new());
    }
    let (problem, mut targets) = (open(path, None)?, Vec::new());
    for schema in problem.schemas() {
        let prefix = if is_table(path) { String::new() } else { format!("{}.", schema.table) };
        if schema.shape == Shape::Rows {
            targets.push((1, schema.table.clone()));
            continue;
        }
        // The class is usually the last column.
        for (_, column) in schema.columns.iter().enumerate().rev().filter(|&(at, _)| schema.key != Some(at)) {
            let rank = match column.kind {
                ColumnKind::Category => 0,
                ColumnKind::Number | ColumnKind::Reference(_) => 2,
                _ => continue,
            };
            targets.push((rank, format!("{prefix}{}", column.header)));
        }
    }
    targets.sort_by_key(|&(rank, _)| rank);
    Ok(targets.into_iter().map(|(_, target)| target).collect())
}

/// A path beside the data that no file has yet.
pub fn import_path(path: &Path) -> PathBuf {
    let path = Files::identity(path);
    let stem =
        if path.is_dir() { file_name(&path) } else { path.file_stem().unwrap_or_default().to_string_lossy().into() };
    let name = |count: usize| if count == 1 { format!("{stem}.foil") } else { format!("{stem}-{count}.foil") };
    (1..)
        .map(|count| path.with_file_name(name(count)))
        .find(|free| free.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// The text of a file in `folder` that poses the problem at `path`.
pub fn import_text(path: &Path, target: Option<&str>, folder: &Path) -> Result<String, ReadError> {
    let format = format_of(path)?;
    let problem = open(path, target)?;
    let file = Term::atom(&relative(&Files::identity(path), &Files::identity(folder)));
    let options = target.filter(|_| format.takes_target).map(|target| format!(", [target({})]", Term::atom(target)));
    let directive = match problem.schemas().next().filter(|_| is_table(path)) {
        Some(schema) => format!("table_file({}, {file}{})", schema.name, options.as_deref().unwrap_or(", [columns]")),
        None => format!("import({}, {file}{})", format.name, options.unwrap_or_default()),
    };
    let mut text = format!(":- {directive}.\n");
    if !problem.head_modes.is_empty() {
        text += "\n% That declares these modes. Add your own modes, settings and background rules below.\n";
        for (kind, modes) in [("modeh", &problem.head_modes), ("modeb", &problem.body_modes)] {
            let shown = modes.iter().take(MODES_SHOWN);
            text.extend(shown.map(|declared| format!("%   {kind}({})\n", declared.mode)));
            if modes.len() > MODES_SHOWN {
                text += &format!("%   and {} more\n", modes.len() - MODES_SHOWN);
            }
        }
    }
    Ok(text)
}

const MODES_SHOWN: usize = 30;

fn format_of(path: &Path) -> Result<&'static Format, ReadError> {
    Format::of(path).ok_or(ReadError::UnrecognisedFile)
}

/// Fails at a table's first error, since its columns are then unknown.
fn open(path: &Path, target: Option<&str>) -> Result<Problem, ReadError> {
    let problem = Files::default().open(path, target)?;
    let document = &problem.sources[0].document;
    let error = document.mistakes().find(|mistake| mistake.severity == Severity::Error).filter(|_| is_table(path));
    match error {
        Some(error) => {
            let line = document.text().byte_to_line(error.span.start as usize) + 1;
            Err(ReadError::MalformedTable { line, message: error.message })
        }
        None => Ok(problem),
    }
}

/// With forward slashes, which every system reads.
fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if !path.components().take(shared).any(|part| matches!(part, Component::Normal(_))) {
        return path.to_string_lossy().into();
    }
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let parts: Vec<_> = folder.components().skip(shared).map(|_| "..".into()).chain(down).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}
