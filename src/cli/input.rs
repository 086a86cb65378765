//! Opens the problem that a command works on.

use std::io;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::console::{self};
use super::progress::Bar;
use super::{Failure, Outcome, render};
use crate::check::{self, Diagnostic};
use crate::data::{Pred, Term};
use crate::formats::{Files, takes_column_target};
use crate::learn::{Run, Stop, Theory, learn};
use crate::problem::{Problem, Rule, SETTINGS, SettingError, Settings};
use crate::prove::{Interrupt, Program};
use crate::syntax::{Severity, parse_term, plural};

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
    settings: Vec<(String, Term)>,
    /// Stop after this long; 60 unless the file sets `time_limit`
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| read_value("time_limit", text))]
    time_limit: Option<Term>,
    /// One for each core by default. The result is the same for any number
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// A problem with no errors, and the targets to work on.
pub struct Loaded {
    /// Freeing the data before exit would only take time.
    pub program: ManuallyDrop<Program>,
    pub targets: Vec<Pred>,
    /// The targets that were learned on loading, by a run that the time limit stopped.
    pub timed_out: Vec<Pred>,
    pub interrupt: Interrupt,
}

impl Loaded {
    /// With a progress bar.
    pub fn learn(&self, targets: &[Pred]) -> Vec<Theory> {
        let bar = Bar::start();
        let run = Run { interrupt: self.interrupt.clone(), progress: &|progress| bar.show(progress), trace: false };
        learn(&self.program, targets, &run)
    }

    pub fn within_time_limit(&self) -> Interrupt {
        self.interrupt.within(self.program.problem().settings.time_limit)
    }
}

impl Input {
    /// Prints the problem's warnings, and fails on its errors.
    pub fn load(&self) -> Outcome<Loaded> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).use_current_thread();
            pool.build_global().map_err(|error| Failure::Usage(format!("cannot start {threads} threads: {error}")))?;
        }
        let mut problem = open(&self.path, self.target.as_deref())?;
        let time_limit = self.time_limit.map(|seconds| ("time_limit".into(), seconds));
        for (key, value) in self.settings.iter().chain(&time_limit) {
            problem.settings.set(key, *value).expect("it was tried as it was read");
        }
        let interrupt = on_ctrl_c();
        complain(&problem, &check::quick(&problem))?;
        let targets = self.targets(&problem)?;
        Ok(Loaded {
            program: ManuallyDrop::new(Program::new(Arc::new(problem), None)),
            targets,
            timed_out: Vec::new(),
            interrupt,
        })
    }

    /// As [`Input::load`], and then learns each target that has no rules. What it learns is printed to standard error.
    pub fn load_with_theory(&self) -> Outcome<Loaded> {
        let mut loaded = self.load()?;
        let bare =
            loaded.targets.iter().copied().filter(|&target| loaded.program.clauses(target).is_empty()).collect_vec();
        if bare.is_empty() {
            return Ok(loaded);
        }
        let mut problem = Problem::clone(loaded.program.problem());
        for theory in loaded.learn(&bare) {
            console::note(&format!("% {} had no rules, so they were learned.\n{}", theory.target, theory.to_prolog()));
            if theory.stopped == Some(Stop::TimeLimit) {
                loaded.timed_out.push(theory.target);
            }
            let rules = theory.rules.into_iter().map(|rule| Arc::new(Rule::learned(rule.clause)));
            problem.predicate_mut(theory.target).rules = rules.collect();
            theory.tabled.into_iter().for_each(|pred| problem.predicate_mut(pred).tabled = true);
        }
        loaded.interrupt.check()?;
        Ok(Loaded { program: ManuallyDrop::new(Program::new(Arc::new(problem), Some(&loaded.program))), ..loaded })
    }

    /// A further file of facts or examples.
    pub fn open_other(&self, path: &Path) -> Outcome<Problem> {
        let problem = open(path, self.target.as_deref())?;
        complain(&problem, &check::as_data(&problem))?;
        Ok(problem)
    }

    fn targets(&self, problem: &Problem) -> Outcome<Vec<Pred>> {
        if problem.targets.is_empty() && takes_column_target(&self.path) {
            return Err(Failure::Usage("name the column to learn with `--target`".into()));
        }
        if problem.targets.is_empty() {
            let path = console::shown(&self.path);
            return Err(Failure::Input(format!(
                "{path} has no target; add examples such as `pos(daughter(mary, ann)).`"
            )));
        }
        let Some(wanted) = self.target.as_ref().filter(|_| !takes_column_target(&self.path)) else {
            return Ok(problem.targets.clone());
        };
        let is_wanted = |target: &Pred| target.to_string() == *wanted || target.name.as_atom() == Some(wanted);
        let chosen = problem.targets.iter().copied().filter(is_wanted).collect_vec();
        if chosen.is_empty() {
            return Err(Failure::Usage(format!(
                "`{wanted}` is not a target; choose from {}",
                problem.targets.iter().join(", ")
            )));
        }
        Ok(chosen)
    }
}

/// `column` is what to learn, if `path` is a table or a database.
pub fn open(path: &Path, column: Option<&str>) -> Outcome<Problem> {
    Files::default().open_with_target(path, column).map_err(|why| Failure::file("read", path, why))
}

/// Prints diagnostics to standard error. With errors among them, prints only those, and fails.
pub fn complain(problem: &Problem, diagnostics: &[Diagnostic]) -> Outcome {
    complain_of_up_to(SHOWN_PER_CODE, problem, diagnostics)
}

pub fn complain_of_up_to(per_code: usize, problem: &Problem, diagnostics: &[Diagnostic]) -> Outcome {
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

fn read_setting(text: &str) -> Result<(String, Term), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), read_value(key.trim(), value)?))
}

fn read_value(key: &str, text: &str) -> Result<Term, String> {
    let value = parse_term(text).ok().and_then(|node| node.to_term()).unwrap_or(Term::NIL);
    Settings::default().set(key, value).map(|()| value).map_err(|error| match (error, check::setting_meant(key)) {
        (SettingError::BadValue { expects }, _) => format!("`{key}` must be {expects}"),
        (_, Some(guess)) => format!("there is no setting `{key}`; did you mean `{guess}`?"),
        _ => format!(
            "there is no setting `{key}`; choose from {}",
            SETTINGS.iter().map(|setting| setting.key).join(", ")
        ),
    })
}
