//! What the fuzz targets share.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use foil::check::{self, Diagnostic};
use foil::formats::Files;
use foil::problem::{Place, Problem};
use foil::prove::{Interrupt, Program};

/// With budgets small enough that an endless proof costs little.
pub fn program(mut problem: Problem) -> (Program, Interrupt) {
    (problem.settings.proof_steps, problem.settings.memory_limit) = (2000, 16);
    (Program::new(Arc::new(problem), None), Interrupt::default().within(Duration::from_millis(200)))
}

/// Each place that a diagnostic names must be a range of whole characters in its file.
pub fn assert_placed(problem: &Problem, diagnostics: &[Diagnostic]) {
    let assert_in_text = |place: Place| drop(problem.document(place).slice(place.span));
    for diagnostic in diagnostics {
        assert_in_text(diagnostic.place);
        let edits = diagnostic.fixes.iter().flat_map(|fix| &fix.edits);
        diagnostic.related.iter().chain(edits).for_each(|&(place, _)| assert_in_text(place));
    }
}

/// Shares `input` out among the files `names`, at each line `---`. Then opens `opened` and checks it.
pub fn read_files(input: &str, names: &[&str], opened: &str, target: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in names.iter().zip(input.split("\n---\n")) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    read(&folder.path().join(opened), target);
}

pub fn read(path: &Path, target: Option<&str>) {
    if let Ok(problem) = Files::default().open_with_target(path, target) {
        assert_placed(&problem, &check::quick(&problem));
    }
}
