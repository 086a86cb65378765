//! The file of `--data`: new facts, or new rows of tables.

use std::path::Path;

use itertools::Itertools;

use super::input::{self, Input, Loaded};
use super::{Failure, Outcome, console};
use crate::check;
use crate::evaluate::{missing_facts, with_data, with_rows};
use crate::formats::{NewRows, is_table, takes_column_target};
use crate::prove::Program;

pub struct OtherData {
    /// The theory over that file's facts and examples.
    pub program: Program,
    pub rows: Option<NewRows>,
}

impl OtherData {
    pub fn read(input: &Input, loaded: &Loaded, path: &Path) -> Outcome<OtherData> {
        // A database's facts may also serve a problem that lists its own.
        let has_tables = loaded.program.problem().schemas().next().is_some();
        let (program, rows) = if is_table(path) || has_tables && takes_column_target(path) {
            let used = loaded.program.below(loaded.targets.iter().copied());
            let rows =
                NewRows::read(loaded.program.problem(), path, &used).map_err(|why| Failure::file("read", path, why))?;
            // No other command reads this file as new rows, so none of its warnings can be left for one.
            input::complain_of_up_to(usize::MAX, &rows.problem, &check::as_data(&rows.problem))?;
            (with_rows(&loaded.program, &rows.problem), Some(rows))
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
