//! Opens the problem that a command works on.

use std::io;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::progress::Bar;
use super::{CliResult, Failure, console, render};
use crate::check::{self, Diagnostic};
use crate::data::Pred;
use crate::evaluate::missing_facts;
use crate::job::{self, Error, Job, OtherData, Override};
use crate::learn::Theory;
use crate::problem::Problem;
use crate::prove::{Interrupt, Program};
use crate::syntax::{Severity, plural};

/// The most diagnostics with one code that are printed beside another result.
const SHOWN_PER_CODE: usize = 3;

#[derive(clap::Args)]
pub struct Input {
    /// A `.foil` file, or another system's problem
    pub path: PathBuf,
    /// Only this target; for a table, the column to learn
    #[arg(long, value_name = "NAME/ARITY")]
    pub target: Option<String>,
    /// Override a setting
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = read_setting)]
    settings: Vec<Override>,
    /// Stop after this long; 60 unless the file sets `time_limit`
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| Override::read("time_limit", text))]
    time_limit: Option<Override>,
    /// One for each core by default. The result is the same for any number
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// With a progress bar.
pub fn learn(job: &Job, targets: &[Pred]) -> Vec<Theory> {
    let bar = Bar::start();
    job.learn(targets, &|progress| bar.show(progress))
}

impl Input {
    /// Prints the problem's warnings, and fails on its errors. Freeing the job before exit would only take time.
    pub fn load(&self) -> CliResult<ManuallyDrop<Job>> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).use_current_thread();
            pool.build_global().map_err(|error| Failure::Usage(format!("cannot start {threads} threads: {error}")))?;
        }
        let mut problem = job::open(&self.path, self.target.as_deref())?;
        for setting in self.settings.iter().chain(&self.time_limit) {
            setting.apply(&mut problem.settings);
        }
        let interrupt = on_ctrl_c();
        complain(&problem, &check::quick(&problem))?;
        Ok(ManuallyDrop::new(Job::new(problem, &self.path, self.target.as_deref(), interrupt)?))
    }

    /// As [`Input::load`], and then learns each target that has no rules. What it learns is printed to standard error.
    pub fn load_with_theory(&self) -> CliResult<ManuallyDrop<Job>> {
        let job = self.load()?;
        let bare = job.targets_without_rules();
        if bare.is_empty() {
            return Ok(job);
        }
        let theories = learn(&job, &bare);
        for theory in &theories {
            console::note(&format!("% {} had no rules, so they were learned.\n{}", theory.target, theory.to_prolog()));
        }
        job.interrupt.check()?;
        Ok(ManuallyDrop::new(job.with_theories(&theories)))
    }

    /// A further file of examples.
    pub fn open_examples(&self, path: &Path) -> CliResult<Problem> {
        let problem = job::open(path, self.target.as_deref())?;
        complain(&problem, &check::as_data(&problem))?;
        Ok(problem)
    }

    /// The file of `--data`, and the job's theory over it.
    pub fn open_data(&self, job: &Job, path: &Path) -> CliResult<(OtherData, Program)> {
        let data = OtherData::read(job, path, self.target.as_deref())?;
        // No other command reads a file as new rows, so none of their warnings can be left for one.
        let per_code = if data.rows().is_some() { usize::MAX } else { SHOWN_PER_CODE };
        complain_of_up_to(per_code, data.problem(), &data.diagnostics())?;
        let applied = data.applied(job);
        let missing = missing_facts(&job.program, &applied);
        if !missing.is_empty() {
            let (path, missing) = (console::shown(path), missing.iter().join(", "));
            console::note(&format!("warning: {path} has no facts for {missing}, which the rules use"));
        }
        Ok((data, applied))
    }
}

/// Prints diagnostics to standard error. With errors among them, prints only those, and fails.
pub fn complain(problem: &Problem, diagnostics: &[Diagnostic]) -> CliResult {
    complain_of_up_to(SHOWN_PER_CODE, problem, diagnostics)
}

fn complain_of_up_to(per_code: usize, problem: &Problem, diagnostics: &[Diagnostic]) -> CliResult {
    let errors = diagnostics.iter().filter(|found| found.severity == Severity::Error).cloned().collect_vec();
    let text = render::text(problem, if errors.is_empty() { diagnostics } else { &errors }, per_code, &io::stderr());
    text.strip_suffix('\n').into_iter().for_each(console::note);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Failure::Input(format!("stopped by {}", plural(errors.len(), "error"))))
    }
}

/// Ctrl-C cancels it, and a second one ends the process. No thread is started.
fn on_ctrl_c() -> Interrupt {
    let interrupt = Interrupt::default();
    // Without the handlers Ctrl-C still ends the process, so a failure to set them needs no message.
    _ = signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, interrupt.flag());
    _ = signal_hook::flag::register(signal_hook::consts::SIGINT, interrupt.flag());
    interrupt
}

#[derive(Debug, thiserror::Error)]
enum BadSetOption {
    #[error("write it as KEY=VALUE")]
    NoEquals,
    #[error(transparent)]
    Refused(#[from] Error),
}

fn read_setting(text: &str) -> Result<Override, BadSetOption> {
    let (key, value) = text.split_once('=').ok_or(BadSetOption::NoEquals)?;
    Ok(Override::read(key.trim(), value)?)
}
