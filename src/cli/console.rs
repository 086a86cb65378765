//! Results go to standard output and all else to standard error. Neither panics when its pipe is closed.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::job::Error;
use crate::prove::{Interruption, Stuck};

pub type CliResult<T = ()> = Result<T, Failure>;

pub enum Failure {
    Input(String),
    Usage(String),
    /// The input has errors, and they have been printed.
    Reported,
}

impl Failure {
    /// `cannot ACTION PATH: WHY`.
    pub fn file(action: &str, path: &Path, why: impl std::fmt::Display) -> Failure {
        Failure::Input(format!("cannot {action} {}: {why}", shown(path)))
    }

    pub fn report(self) -> ExitCode {
        if let Failure::Input(message) | Failure::Usage(message) = &self {
            note(&format!("error: {message}"));
        }
        ExitCode::from(if matches!(self, Failure::Usage(_)) { 2 } else { 1 })
    }
}

impl From<Error> for Failure {
    fn from(mut error: Error) -> Failure {
        if let Error::Unreadable { path, .. } | Error::NoTarget { path } | Error::Unlabelled { path } = &mut error {
            *path = shown(path).into();
        }
        match error {
            Error::NoColumn => Failure::Usage(format!("{error} with `--target`")),
            Error::UnknownTarget { .. } | Error::UndefinedPredicate { .. } => Failure::Usage(error.to_string()),
            _ => Failure::Input(error.to_string()),
        }
    }
}

impl From<Interruption> for Failure {
    fn from(why: Interruption) -> Failure {
        let advice = if why == Interruption::TimeLimit { "; `--time-limit` raises it" } else { "" };
        Failure::Input(format!("{}{advice}", Stuck::Interrupted(why)))
    }
}

/// A reader that has gone away, such as `head`, has all that it wants.
pub fn print(result: impl AsRef<[u8]>) -> CliResult {
    let mut out = io::stdout().lock();
    match out.write_all(result.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("cannot print the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &serde_json::Value) -> CliResult {
    print(format!("{value:#}\n"))
}

pub fn note(line: &str) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A path from the current folder, if it lies within.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).display().to_string()
}
