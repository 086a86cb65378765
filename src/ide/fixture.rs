//! Marked-up texts for tests. `$0` is the cursor, and a line `%- name` starts a file.

use std::path::Path;

use itertools::Itertools;

use super::{FileEdits, Snapshot, Workspace};
use crate::problem::{FileId, Place};
use crate::prove::Interrupt;
use crate::syntax::Document;

pub struct Fixture {
    /// Of the file with the cursor, or else the first.
    pub snapshot: Snapshot,
    pub offset: u32,
}

impl Fixture {
    pub fn new(marked: &str) -> Fixture {
        let mut files: Vec<(&str, String)> = Vec::new();
        for line in marked.split_inclusive('\n') {
            match (line.strip_prefix("%- "), files.last_mut()) {
                (Some(name), _) => files.push((name.trim(), String::new())),
                (None, Some((_, text))) => text.push_str(line),
                (None, None) => files.push(("main.foil", line.into())),
            }
        }
        if files.is_empty() {
            files.push(("main.foil", String::new()));
        }
        let (mut workspace, mut cursor) = (Workspace::default(), None);
        for (name, text) in files {
            let document = Document::parse(text.replace("$0", "").into());
            let path = workspace.open(&Path::new("/fixture").join(name), document);
            if cursor.is_none() || text.contains("$0") {
                cursor = Some((path, text.find("$0").unwrap_or(0) as u32));
            }
        }
        let (path, offset) = cursor.unwrap();
        Fixture { snapshot: workspace.snapshot(&path, &Interrupt::default()).unwrap(), offset }
    }

    /// Asserts that `find` gives just the places that are marked `«…»`.
    #[track_caller]
    pub fn check_places(marked: &str, find: impl Fn(&Snapshot, u32) -> Vec<Place>) {
        let fixture = Fixture::new(&marked.replace(['«', '»'], ""));
        let found = find(&fixture.snapshot, fixture.offset).into_iter();
        let marks = found.map(|place| (place, format!("«{}»", fixture.text(place)))).collect_vec();
        assert_eq!(fixture.edited(&marks).trim_start_matches("%- main.foil\n"), marked.replace("$0", ""));
    }

    pub fn name(&self, file: FileId) -> String {
        self.snapshot.problem().sources[file].name()
    }

    pub fn text(&self, place: Place) -> String {
        self.snapshot.problem().sources[place.file].document.slice(place.span)
    }

    pub fn placed(&self, files: Vec<FileEdits>) -> Vec<(Place, String)> {
        let mut placed = Vec::new();
        for FileEdits { source, edits } in files {
            let file = self.snapshot.problem().sources.iter().position(|own| own.path == source.path).unwrap();
            placed.extend(edits.into_iter().map(|(span, text)| (Place { file, span }, text)));
        }
        placed
    }

    /// The texts after the edits, marked up as a fixture is.
    pub fn edited(&self, edits: &[(Place, String)]) -> String {
        let sources = &self.snapshot.problem().sources;
        let file_text = |file: FileId| {
            let mut text = sources[file].document.text().to_string();
            let own = edits.iter().filter(|(place, _)| place.file == file).sorted_by_key(|(place, _)| place.span);
            own.rev().for_each(|(place, new)| text.replace_range(place.span.range(), new));
            if sources.len() > 1 { format!("%- {}\n{text}", self.name(file)) } else { text }
        };
        (0..sources.len()).map(file_text).collect()
    }
}
