//! Edits that are tied to the text that they were worked out from, whichever problem that was part of.

use std::sync::Arc;

use itertools::Itertools;

use crate::problem::{Place, Problem, Source};
use crate::syntax::Span;

pub struct FileEdits {
    pub source: Arc<Source>,
    /// In order.
    pub edits: Vec<(Span, String)>,
}

impl FileEdits {
    pub fn group(problem: &Problem, edits: impl IntoIterator<Item = (Place, String)>) -> Vec<FileEdits> {
        let by_file = edits.into_iter().sorted_by_key(|(place, _)| *place).chunk_by(|(place, _)| place.file);
        let files = by_file.into_iter().map(|(file, edits)| FileEdits {
            source: problem.sources[file].clone(),
            edits: edits.map(|(place, text)| (place.span, text)).collect(),
        });
        files.collect()
    }
}
