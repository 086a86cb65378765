//! What goes wrong in a job. The library exports both types, so they hold no internal ones.

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::check::Diagnostic;
use crate::problem::{Problem, SETTINGS};

/// Why a problem could not be loaded, or a theory not applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing, or is not what its name says.
    #[error("cannot read {}: {cause}", .path.display())]
    Unreadable {
        /// The path that was given.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A file was read, and has these errors.
    #[error("{}", .0.iter().join("\n"))]
    Invalid(Vec<Finding>),
    /// No setting has this key.
    #[error("there is no setting `{key}`; {}", setting_advice(*.meant))]
    UnknownSetting {
        /// The key that was given.
        key: String,
        /// A key that is much like it.
        meant: Option<&'static str>,
    },
    /// A setting does not take this value.
    #[error("`{key}` must be {expects}")]
    BadSetting {
        /// The setting's key.
        key: String,
        /// What it takes, in words.
        expects: &'static str,
    },
    /// The problem has neither examples nor a head mode.
    #[error("{} has no target; add examples such as `pos(daughter(mary, ann)).`", .path.display())]
    NoTarget {
        /// The problem's path.
        path: PathBuf,
    },
    /// A table or a database was opened without a target.
    #[error("name the column to learn")]
    NoColumn,
    /// The target that was asked for is not one of the problem's.
    #[error("`{wanted}` is not a target; choose from {}", .targets.join(", "))]
    UnknownTarget {
        /// The name that was given.
        wanted: String,
        /// The problem's targets, as `name/arity`.
        targets: Vec<String>,
    },
    /// A query is not one Prolog goal.
    #[error("{message}")]
    MalformedQuery {
        /// What was expected.
        message: String,
    },
    /// A query calls a predicate that the problem lacks.
    #[error("`{predicate}` is not defined{}", predicate_advice(.meant.as_deref()))]
    UndefinedPredicate {
        /// As `name/arity`.
        predicate: String,
        /// A predicate that is much like it.
        meant: Option<String>,
    },
    /// A table of new rows cannot score the theory, because it does not say what is right.
    #[error("cannot test on {}: none of its rows has a value in the target column", .path.display())]
    Unlabelled {
        /// The table's path.
        path: PathBuf,
    },
    /// Scoring or predicting took longer than the setting `time_limit`.
    #[error("the time limit was reached")]
    TimeLimit,
}

impl Error {
    pub(crate) fn unreadable(path: &Path, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
        Error::Unreadable { path: path.into(), cause: Box::new(cause) }
    }
}

fn setting_advice(meant: Option<&str>) -> String {
    match meant {
        Some(key) => format!("did you mean `{key}`?"),
        None => format!("choose from {}", SETTINGS.iter().map(|setting| setting.key).join(", ")),
    }
}

fn predicate_advice(meant: Option<&str>) -> String {
    meant.map_or(String::new(), |predicate| format!("; did you mean `{predicate}`?"))
}

/// An error or a warning at one place in a file, as `foil check` reports it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `unreadable-file`. The manual's page on diagnostics lists them.
    pub code: &'static str,
    /// The file, which may be one that the problem includes.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

impl Finding {
    pub(crate) fn new(problem: &Problem, diagnostic: &Diagnostic) -> Finding {
        let place = diagnostic.place;
        let (line, column) = problem.document(place).line_and_column(place.span.start);
        let path = problem.sources[place.file].path.clone();
        Finding { code: diagnostic.code, path, line, column, message: diagnostic.message.clone() }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.path.display(), self.line, self.column, self.message)
    }
}
