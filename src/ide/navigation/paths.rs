//! The files that a directive could name.

use std::path::Path;

use itertools::Itertools;

use super::cursor::Cursor;
use super::{Completion, CompletionKind, Completions};
use crate::data::Term;
use crate::ide::Snapshot;
use crate::syntax::Span;

const MAX_PATHS: usize = 500;

/// `None` unless the cursor is where a file's name goes.
pub(super) fn completions(snapshot: &Snapshot, cursor: &Cursor, offset: u32) -> Option<Completions> {
    let extensions: &[&str] =
        match cursor.argument().filter(|_| cursor.directive.is_some() && cursor.calls.len() == 1)? {
            ("include", 0) => &["foil", "pl", "pro", "prolog", "b", "f", "n"],
            ("table_file", 1) => &["csv", "tsv", "tab", "txt"],
            ("import", 1) => &[],
            _ => return None,
        };
    let completion = |path: String| {
        let kind = if path.ends_with('/') { CompletionKind::Folder } else { CompletionKind::File };
        let written = Term::atom(&path).to_string();
        let unquoted = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        Completion::new(unquoted.filter(|_| cursor.in_quotes).unwrap_or(&written), kind, "")
    };
    let from = &snapshot.problem().sources[snapshot.file].path;
    let items = paths(from, &cursor.typed, extensions).into_iter().map(completion).collect();
    let (opening, closing) = (cursor.in_quotes, cursor.in_quotes && offset < cursor.word.end);
    let span = Span { start: cursor.word.start + u32::from(opening), end: cursor.word.end - u32::from(closing) };
    Some(Completions { span, items, is_partial: true })
}

/// The folders, each with a final `/`, and the files with one of `extensions` (any, if there are none),
/// in the folder that `typed` names relative to `from`.
fn paths(from: &Path, typed: &str, extensions: &[&str]) -> Vec<String> {
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |at| at + 1));
    let entries = from.parent().and_then(|parent| parent.join(folder).read_dir().ok()).into_iter().flatten().flatten();
    let offered = entries.filter_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
        let fits = || {
            let has = |wanted: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
            path != from && (extensions.is_empty() || extensions.iter().any(has))
        };
        let is_wanted = name.to_lowercase().starts_with(&start.to_lowercase()) && !name.starts_with('.');
        let end = if is_wanted && path.is_dir() { "/" } else { (is_wanted && fits()).then_some("")? };
        Some(format!("{folder}{name}{end}"))
    });
    offered.sorted().take(MAX_PATHS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offers_folders_and_files_of_the_right_kind() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("my data")).unwrap();
        for name in ["main.foil", "bk.pl", ".hidden.pl", "rows.csv", "my data/More.CSV", "my data/other.csv"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let main = folder.path().join("main.foil");
        assert_eq!(paths(&main, "", &["foil", "pl"]), ["bk.pl", "my data/"]);
        assert_eq!(paths(&main, "my data/mo", &["csv"]), ["my data/More.CSV"]);
    }
}
