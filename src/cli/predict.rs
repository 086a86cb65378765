//! `foil predict`.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::input::Input;
use super::{CliResult, Failure, console};
use crate::data::{Clause, Goal};
use crate::formats::is_table;
use crate::job::{Query, Solutions};

/// List what the theory derives, or answer queries. A target that has no rules is learned first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  foil predict examples/family.foil
  foil predict examples/family.foil 'daughter(Who, ann)' 'daughter(ian, tom)'")]
pub struct Predict {
    #[command(flatten)]
    input: Input,
    /// Goals such as `daughter(Who, ann)`
    #[arg(value_name = "QUERY", value_parser = Query::read)]
    queries: Vec<Query>,
    /// New facts to use instead of the problem's own, or a table whose rows get a predicted column
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Print one JSON array instead
    #[arg(long)]
    json: bool,
}

impl Predict {
    pub fn run(self) -> CliResult {
        let job = self.input.load_with_theory()?;
        let lists_all = self.queries.is_empty();
        let own_table = Some(&self.input.path).filter(|path| lists_all && is_table(path));
        let path = self.data.as_ref().or(own_table);
        let other = path.map(|path| self.input.open_data(&job, path)).transpose()?;
        let applied = other.as_ref().map_or(&job.program, |(_, applied)| applied);
        let rows = other.as_ref().and_then(|(data, _)| data.rows());

        if lists_all
            && !self.json
            && let Some(rows) = rows
            && let Some(target) = rows.predicted_target()
        {
            let predictions = job.predict_column(applied, rows, target)?;
            let mut table = Vec::new();
            rows.write(&predictions, &mut table).map_err(|error| Failure::Input(error.to_string()))?;
            return console::print(table);
        }

        for query in &self.queries {
            query.check_defined(applied.problem())?;
        }
        let all = if lists_all { job.derive(applied)? } else { job.answer(applied, &self.queries)? };
        if self.json {
            return console::print_json(&all.iter().map(to_json).collect());
        }
        console::print(all.iter().map(to_prolog).join(""))
    }
}

fn to_prolog(Solutions { asked, atoms, incomplete }: &Solutions) -> String {
    let remark = match incomplete {
        Some(why) => format!("% {asked}: there may be more, but {why}.\n"),
        None if atoms.is_empty() => format!("% {asked}: nothing is derived.\n"),
        None => String::new(),
    };
    atoms.iter().map(|atom| format!("{}\n", Clause::new(atom, &[]))).join("") + &remark
}

fn to_json(Solutions { asked, atoms, incomplete }: &Solutions) -> serde_json::Value {
    let atoms = atoms.iter().map(Goal::to_string).collect_vec();
    json!({ "query": asked, "answers": atoms, "incomplete": incomplete.map(|why| why.to_string()) })
}
