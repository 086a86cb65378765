//! Reads any CSV or TSV file. What follows a line `---` is then read as new rows of it, and written back.

#![no_main]

use foil::check;
use foil::formats::{Files, NewRows};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (training, new) = input.split_once("\n---\n").unwrap_or((input, input));
    let folder = tempfile::tempdir().unwrap();
    let (training_path, new_path) = (folder.path().join("p.csv"), folder.path().join("new.csv"));
    std::fs::write(&training_path, training).unwrap();
    std::fs::write(&new_path, new).unwrap();

    let Ok(problem) = Files::default().open_with_target(&training_path, Some("late")) else { return };
    foil_fuzz::assert_placed(&problem, &check::quick(&problem));
    let used = problem.predicates.keys().copied().collect();
    let Ok(rows) = NewRows::read(&problem, &new_path, &used) else { return };
    foil_fuzz::assert_placed(&rows.problem, &check::as_data(&rows.problem));
    rows.write(&rows.subjects, std::io::sink()).unwrap();
});
