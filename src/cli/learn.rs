//! `foil learn`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::input::{self, Input};
use super::{CliResult, Failure, console, render};
use crate::check;
use crate::formats::replace_text;
use crate::ide::block::{self, Draft};
use crate::learn::{Counts, Stop, Theory};
use crate::problem::Problem;

/// Learn rules, and print them as Prolog with their figures in comments
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  foil learn examples/family.foil
  foil learn examples/family.foil --set search=classic --time-limit 10
  foil learn examples/family.foil --target daughter/2 --write

Ctrl-C prints the best theory so far.")]
pub struct Learn {
    #[command(flatten)]
    input: Input,
    /// Also write the rules into the file, in its learned block
    #[arg(long)]
    write: bool,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
}

impl Learn {
    pub fn run(self) -> CliResult {
        let job = self.input.load()?;
        let problem = job.program.problem();
        if self.write && problem.sources[0].document.is_foreign() {
            return Err(Failure::Usage(
                "`--write` needs a `.foil` file; `foil convert PATH --to foil` makes one".into(),
            ));
        }
        let theories = input::learn(&job, &job.targets);
        let reasons = theories.iter().flat_map(|theory| check::from_notes(problem, theory)).collect_vec();
        if self.json {
            let diagnostics = reasons.iter().map(|reason| render::json(problem, reason)).collect_vec();
            console::print_json(
                &json!({ "theories": theories.iter().map(to_json).collect_vec(), "diagnostics": diagnostics }),
            )?;
        } else {
            input::complain(problem, &reasons)?;
            console::print(theories.iter().map(Theory::to_prolog).join("\n"))?;
        }
        if self.write { write(problem, &theories) } else { Ok(()) }
    }
}

fn write(problem: &Problem, theories: &[Theory]) -> CliResult {
    if theories.iter().any(|theory| theory.stopped == Some(Stop::Cancelled)) {
        console::note("nothing was written, because the run was cancelled");
        return Ok(());
    }
    let data = problem.data_fingerprint();
    let mut drafts = Vec::new();
    for theory in theories {
        if theory.is_unchanged {
            console::note(&format!("the rules for {} stay: time ran out before better ones were found", theory.target));
        } else {
            drafts.push(Draft::of(theory, data));
        }
    }
    for edits in block::edits(problem, 0, &drafts).chunk_by(|(a, _), (b, _)| a.file == b.file) {
        let source = &problem.sources[edits[0].0.file];
        let mut document = source.document.clone();
        edits.iter().rev().for_each(|(place, text)| _ = document.edit(place.span, text));
        let (old, new) = (source.document.text(), document.text());
        if old == new {
            console::note(&format!("{} already holds these rules", console::shown(&source.path)));
        } else {
            replace_text(&source.path, old, new).map_err(|why| Failure::file("write", &source.path, why))?;
            console::note(&format!("wrote the rules to {}", console::shown(&source.path)));
        }
    }
    Ok(())
}

fn to_json(theory: &Theory) -> Value {
    let counts = |counts: Counts| json!({ "positives": counts.positives, "negatives": counts.negatives });
    let rules = theory.rules.iter().map(
        |rule| json!({ "clause": rule.clause.to_string(), "learned": rule.learned, "covered": rule.counts.map(counts) }),
    );
    json!({
        "target": theory.target.to_string(),
        "prolog": theory.to_prolog(),
        "rules": rules.collect_vec(),
        "covered": theory.counts.map(counts),
        "examples": theory.totals.map(|totals| counts(totals.counts())),
        "tabled": theory.tabled.iter().map(ToString::to_string).collect_vec(),
        "notes": theory.notes.iter().map(ToString::to_string).collect_vec(),
        "stopped": theory.stopped.map(|stop| stop.to_string()),
    })
}
