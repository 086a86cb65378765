//! The file of `--data`: new facts, or new rows of a table.

use std::path::Path;

use itertools::Itertools;

use super::input::{self, Input, Loaded};
use super::{Failure, Outcome, console};
use crate::check;
use crate::evaluate::{missing_facts, with_data};
use crate::formats::{NewRows, is_table};
use crate::prove::Program;

pub struct OtherData {
    /// The theory over that file's facts and examples.
    pub program: Program,
    pub rows: Option<NewRows>,
}

impl OtherData {
    pub fn read(input: &Input, loaded: &Loaded, path: &Path) -> Outcome<OtherData> {
        let (program, rows) = if is_table(path) {
            let used = loaded.program.below(loaded.targets.iter().copied());
            let rows = NewRows::read(loaded.program.problem(), path, &|pred| used.contains(&pred))
                .map_err(|why| Failure::file("read", path, why))?;
            input::complain(&rows.problem, &check::as_data(&rows.problem))?;
            (with_data(&loaded.program, &rows.problem), Some(rows))
        } else {
            (with_data(&loaded.program, &input.open_other(path)?), None)
        };
        let missing = missing_facts(&loaded.program, &program);
        if !missing.is_empty() {
            let (path, missing) = (console::shown(path), missing.iter().join(", "));
            console::note(&format!("warning: {path} has no facts for {missing}, which the rules use"));
        }
        Ok(OtherData { program, rows })
    }
}
