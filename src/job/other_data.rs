//! A file of new facts, or of new rows of tables, and a job's theory over it.

use std::path::{Path, PathBuf};

use super::{Error, Job, open};
use crate::check::{self, Diagnostic};
use crate::evaluate::{with_data, with_held_out, with_rows};
use crate::formats::{NewRows, is_table, takes_column_target};
use crate::problem::Problem;
use crate::prove::Program;

pub struct OtherData {
    path: PathBuf,
    content: Content,
}

enum Content {
    Rows(Box<NewRows>),
    Facts(Box<Problem>),
}

impl OtherData {
    /// `column` is the target that the job's own problem was opened with.
    pub fn read(job: &Job, path: &Path, column: Option<&str>) -> Result<OtherData, Error> {
        let trained = job.program.problem();
        // A database's facts may also serve a problem that lists its own.
        let has_tables = trained.schemas().next().is_some();
        let content = if is_table(path) || has_tables && takes_column_target(path) {
            let used = job.program.below(job.targets.iter().copied());
            let rows = NewRows::read(trained, path, &used).map_err(|cause| Error::unreadable(path, cause))?;
            Content::Rows(Box::new(rows))
        } else {
            Content::Facts(Box::new(open(path, column)?))
        };
        Ok(OtherData { path: path.into(), content })
    }

    pub fn problem(&self) -> &Problem {
        match &self.content {
            Content::Rows(rows) => &rows.problem,
            Content::Facts(problem) => problem,
        }
    }

    pub fn rows(&self) -> Option<&NewRows> {
        match &self.content {
            Content::Rows(rows) => Some(rows),
            Content::Facts(_) => None,
        }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        check::as_data(self.problem())
    }

    /// The job's theory over this file's facts and examples. The file must have no errors.
    pub fn applied(&self, job: &Job) -> Program {
        match &self.content {
            Content::Rows(rows) => with_rows(&job.program, &rows.problem),
            Content::Facts(problem) => with_data(&job.program, problem),
        }
    }

    /// `applied` with this file's examples held out, or if it is facts alone, with the job's.
    pub fn held_out(&self, job: &Job, applied: &Program) -> Result<Program, Error> {
        if job.has_examples_in(applied.problem()) {
            return Ok(with_held_out(applied, applied.problem()));
        }
        match self.content {
            Content::Rows(_) => Err(Error::Unlabelled { path: self.path.clone() }),
            Content::Facts(_) => Ok(with_held_out(applied, job.program.problem())),
        }
    }
}
