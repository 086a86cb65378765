//! Loading and learning.

use std::fmt::{self, Debug, Display, Formatter};
use std::path::Path;
use std::sync::Arc;

use super::{Theory, warnings_or_errors};
use crate::check;
use crate::data::Pred;
use crate::formats::Files;
use crate::job::{self, Error, Finding, Job, Override};
use crate::problem::{self, Source};
use crate::prove::Interrupt;

/// Stands for the file of a problem that is given as text.
const TEXT_PATH: &str = "<text>";

/// What to learn, and settings that win over a problem's own.
#[derive(Clone, Debug, Default)]
pub struct Options {
    target: Option<String>,
    overrides: Vec<Override>,
}

impl Options {
    /// Every target, with the problem's own settings.
    pub fn new() -> Options {
        Options::default()
    }

    /// Only this target, as `name` or `name/arity`. For a table or a database, the column to learn.
    pub fn target(mut self, target: impl Into<String>) -> Options {
        self.target = Some(target.into());
        self
    }

    /// As `:- set(Key, Value).` does.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownSetting`] or [`Error::BadSetting`].
    pub fn set(mut self, key: &str, value: impl Display) -> Result<Options, Error> {
        self.overrides.push(Override::read(key, &value.to_string())?);
        Ok(self)
    }
}

/// Facts, examples, modes and settings, with no errors and at least one target.
#[derive(Clone)]
pub struct Problem {
    job: Job,
    wanted: Option<String>,
    warnings: Vec<Finding>,
}

impl Problem {
    /// Reads a `.foil` file, a table, a database or another system's problem.
    ///
    /// # Errors
    ///
    /// If it cannot be read, has errors, or lacks the target.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Problem, Error> {
        let path = path.as_ref();
        Problem::checked(job::open(path, options.target.as_deref())?, path, options)
    }

    /// Reads the text of a `.foil` file. Paths in it start from the current folder.
    ///
    /// # Errors
    ///
    /// If it has errors, or lacks the target.
    pub fn from_text(text: &str, options: &Options) -> Result<Problem, Error> {
        let source = Arc::new(Source::parse(TEXT_PATH.into(), text));
        let read = problem::Problem::new(source, &Files::default(), None);
        Problem::checked(read, Path::new(TEXT_PATH), options)
    }

    fn checked(mut read: problem::Problem, path: &Path, options: &Options) -> Result<Problem, Error> {
        for setting in &options.overrides {
            setting.apply(&mut read.settings);
        }
        let warnings = warnings_or_errors(&read, &check::quick(&read))?;
        let job = Job::new(read, path, options.target.as_deref(), Interrupt::default())?;
        Ok(Problem { job, wanted: options.target.clone(), warnings })
    }

    /// The predicates to learn, as `name/arity`.
    pub fn targets(&self) -> Vec<String> {
        self.job.targets.iter().map(Pred::to_string).collect()
    }

    /// Likely mistakes that do not stop learning.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// Learns every target, as `foil learn` does. Hand-written rules stay, and those learned earlier are replaced.
    ///
    /// It runs on Rayon's threads. At the setting `time_limit` it returns the best theory so far.
    pub fn learn(&self) -> Theory {
        self.learn_only(&self.job.targets)
    }

    /// The rules that the problem holds already. A target that has none is learned, as `foil eval` does.
    pub fn theory(&self) -> Theory {
        self.learn_only(&self.job.targets_without_rules())
    }

    fn learn_only(&self, targets: &[Pred]) -> Theory {
        if targets.is_empty() {
            return Theory::new(self.job.clone(), self.wanted.clone(), &[]);
        }
        let learned = self.job.learn(targets, &|_| {});
        Theory::new(self.job.with_theories(&learned), self.wanted.clone(), &learned)
    }
}

impl Debug for Problem {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("Problem").field("targets", &self.targets()).finish_non_exhaustive()
    }
}
