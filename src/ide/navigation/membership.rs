//! Which problem an included file belongs to.

use std::path::{Path, PathBuf};

use crate::ide::Snapshot;
use crate::syntax::plural;

/// Such as `Part of main.foil`. `None` for a file that is a problem by itself.
pub fn membership(snapshot: &Snapshot) -> Option<String> {
    if snapshot.file == 0 {
        return None;
    }
    let sources = &snapshot.problem().sources;
    let (main, own) = (&sources[0].path, &sources[snapshot.file].path);
    let mut title = format!("Part of {}", relative(main, own).display());
    let includers = snapshot.workspace.includers(own);
    let others = includers.iter().filter(|&other| other != main).count();
    if others > 0 {
        title += &format!(" (and of {})", plural(others, "other problem"));
    }
    Some(title)
}

/// The way to `path` from the folder of the file `from`.
fn relative(path: &Path, from: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for folder in from.ancestors().skip(1) {
        if let Ok(rest) = path.strip_prefix(folder) {
            return way.join(rest);
        }
        way.push("..");
    }
    path.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    fn title(fixture: &str) -> Option<String> {
        membership(&Fixture::new(fixture).snapshot)
    }

    #[test]
    fn only_an_included_file_names_its_problem() {
        assert_eq!(title(":- include('a/b.pl').$0\n%- a/b.pl\np(a)."), None);
        assert_eq!(title(":- include('a/b.pl').\n%- a/b.pl\np(a).$0").unwrap(), "Part of ../main.foil");
    }
}
