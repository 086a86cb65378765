//! `foil eval`.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::input::Input;
use super::progress::Bar;
use super::scores::Scores;
use super::{CliResult, Failure, console, output};
use crate::data::Pred;
use crate::evaluate::{FoldError, cross_validate, on_held_out, on_training, with_held_out};
use crate::formats::takes_column_target;
use crate::ide::report::{ReportPage, Subject};
use crate::job::Job;
use crate::learn::Run;
use crate::problem::Problem;
use crate::prove::Program;

/// Score the theory and each rule. A target that has no rules is learned first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  foil eval examples/family.foil
  foil eval examples/family.foil --folds 2 --json
  foil eval examples/family.foil --html report.html")]
pub struct Eval {
    #[command(flatten)]
    input: Input,
    /// Other examples, in place of `test_pos` and `test_neg`
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Other background facts for the held-out examples, or a table of other rows
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Cross-validate instead: learn K times, and score each theory on the examples that it did not see
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..), conflicts_with_all = ["test", "data"])]
    folds: Option<u16>,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
    /// Write a self-contained page instead, with each example's proof and the search; without FILE, to standard output
    #[arg(long, value_name = "FILE", conflicts_with_all = ["folds", "json"])]
    html: Option<Option<PathBuf>>,
}

impl Eval {
    pub fn run(self) -> CliResult {
        if let Some(path) = &self.html {
            return self.page(path.as_deref());
        }
        let targets = match self.folds {
            Some(folds) => cross_validated(&*self.input.load()?, folds.into())?,
            None => self.evaluated(&*self.input.load_with_theory()?)?,
        };
        if self.json {
            let target = |(target, sets): &(Pred, Vec<Scores>)| json!({ "target": target.to_string(), "sets": sets.iter().map(Scores::to_json).collect_vec() });
            console::print_json(&json!({ "targets": targets.iter().map(target).collect_vec() }))
        } else {
            console::print(
                targets.iter().flat_map(|(target, sets)| sets.iter().map(|set| set.to_text(*target))).join("\n"),
            )
        }
    }

    fn page(&self, path: Option<&Path>) -> CliResult {
        let job = self.input.load_with_theory()?;
        let held_out = &self.held_out(&job)?;
        let subject = Subject {
            program: &job.program,
            held_out,
            targets: &job.targets,
            timed_out: &job.timed_out,
            locate: &|_| None,
        };
        let page = ReportPage::new(&subject, &job.interrupt)?.html();
        let Some(path) = path else { return console::print(page) };
        let is_page = path.extension().is_some_and(|extension| extension == "html");
        output::save(path, &page, is_page, "only a file named `.html` is replaced")
    }

    fn evaluated(&self, job: &Job) -> CliResult<Vec<(Pred, Vec<Scores>)>> {
        let (program, held_out) = (&job.program, self.held_out(job)?);
        let interrupt = job.for_counting();
        let mut targets = Vec::new();
        for &target in &job.targets {
            let mut sets = vec![Scores::of("training", on_training(program, target, &interrupt))?];
            if let Some(evaluation) = on_held_out(program, &held_out, target, &interrupt).transpose() {
                sets.push(Scores::of("held-out", evaluation)?);
            }
            targets.push((target, sets));
        }
        Ok(targets)
    }

    /// The program whose held-out examples and background are those asked for.
    fn held_out(&self, job: &Job) -> CliResult<Program> {
        // A table's rows are both facts and examples.
        let data = self.data.as_ref().or(self.test.as_ref().filter(|path| takes_column_target(path)));
        let other = data.map(|path| self.input.open_data(job, path)).transpose()?;
        let Some(path) = &self.test else {
            return match &other {
                Some((other, applied)) => Ok(other.held_out(job, applied)?),
                None => Ok(job.program.clone()),
            };
        };
        let program = other.as_ref().map_or(&job.program, |(_, applied)| applied);
        let test =
            if data == Some(path) { Problem::clone(program.problem()) } else { self.input.open_examples(path)? };
        if !job.has_examples_in(&test) {
            let targets = job.targets.iter().join(" or ");
            return Err(Failure::file(
                "test on",
                path,
                format!("it has no `pos(...)` or `neg(...)` example of {targets}"),
            ));
        }
        if data.is_none() && test.predicates.values().any(|predicate| !predicate.facts.is_empty()) {
            console::note(&format!(
                "note: only the examples of {0} are read; `--data {0}` adds its facts",
                console::shown(path)
            ));
        }
        Ok(with_held_out(program, &test))
    }
}

fn cross_validated(job: &Job, folds: usize) -> CliResult<Vec<(Pred, Vec<Scores>)>> {
    let bar = Bar::start();
    let run = Run { interrupt: job.interrupt.clone(), progress: &|progress| bar.show(progress), trace: false };
    match cross_validate(&job.program, &job.targets, folds, &run) {
        Ok(all) => Ok(all.iter().map(|validation| (validation.target, vec![Scores::of_folds(validation)])).collect()),
        Err(FoldError::Interrupted(why)) => Err(why.into()),
        Err(error) => Err(Failure::Input(error.to_string())),
    }
}
