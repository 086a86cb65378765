//! Has a build learn one task, and runs its rules on a fresh world. Only the command line is used, so any build will do.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::score::{literals, mcc};
use crate::task::{Example, Label, Task, World};

#[derive(Default)]
pub struct Trial {
    pub rules: String,
    pub mcc: f64,
    pub literals: usize,
    /// Of learning alone.
    pub seconds: f64,
    /// Whether the time limit ended the search, so that the result may not repeat.
    pub was_stopped: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("unexpected output: {0}")]
    Json(#[from] serde_json::Error),
    #[error("`foil {command}` ended with {status}:\n{stderr}")]
    Exit { command: &'static str, status: std::process::ExitStatus, stderr: String },
}

#[derive(Deserialize)]
struct Learned {
    theories: Vec<Theory>,
}

#[derive(Deserialize)]
struct Theory {
    prolog: String,
    stopped: Option<String>,
}

#[derive(Deserialize)]
struct Reply {
    answers: Vec<String>,
    incomplete: Option<String>,
}

pub fn run(program: &Path, task: &Task, seed: u64, time_limit: u32) -> Result<Trial, Failure> {
    let folder = tempfile::tempdir()?;
    let problem = folder.path().join("problem.foil");
    fs::write(&problem, task.problem(seed))?;
    let start = Instant::now();
    let learned: Learned = call(program, "learn", &problem, &[format!("--time-limit={time_limit}")])?;
    let seconds = start.elapsed().as_secs_f64();

    let rules = learned.theories.iter().map(|theory| &theory.prolog).join("\n");
    let was_stopped = learned.theories.iter().any(|theory| theory.stopped.is_some());
    let literals = literals(&rules);
    // Given no rules, `foil predict` would set out to learn some.
    let mcc = if literals == 0 { 0.0 } else { judge(program, &rules, &task.fresh_world(seed), folder.path())? };
    Ok(Trial { rules, mcc, literals, seconds, was_stopped })
}

/// The file that the rules run in holds no labels.
fn judge(program: &Path, rules: &str, world: &World, folder: &Path) -> Result<f64, Failure> {
    let file = folder.join("fresh.foil");
    fs::write(&file, format!("{}{rules}", world.text))?;
    let queries = world.examples.iter().map(Example::query).collect_vec();
    let replies: Vec<Reply> = call(program, "predict", &file, &queries)?;
    let truths = world.examples.iter().map(|example| Some(example.label.clone())).collect_vec();
    let predictions = replies.iter().zip_eq(&world.examples).map(|(reply, example)| reply.label(example)).collect_vec();
    Ok(mcc(&truths, &predictions))
}

impl Reply {
    /// `None`, which is always wrong, for a proof that did not end or an example that got several values.
    fn label(&self, example: &Example) -> Option<Label> {
        if self.incomplete.is_some() {
            return None;
        }
        if !matches!(example.label, Label::Value(_)) {
            return Some(Label::from(!self.answers.is_empty()));
        }
        let answer = self.answers.iter().all_equal_value().ok()?.replace(' ', "");
        let before_value = format!("target({},", example.inputs.replace(' ', ""));
        let value = answer.strip_prefix(&before_value)?.strip_suffix(')')?;
        Some(Label::value(value))
    }
}

fn call<T: DeserializeOwned>(
    program: &Path,
    command: &'static str,
    file: &Path,
    rest: &[String],
) -> Result<T, Failure> {
    let output = Command::new(program).arg(command).arg(file).arg("--json").args(rest).output()?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        return Err(Failure::Exit { command, status: output.status, stderr });
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
