//! Scoring and applying rules.

use std::fmt::{self, Debug, Display, Formatter};
use std::path::Path;
use std::sync::Arc;

use super::{Answers, Assessment, Metrics, warnings_or_errors};
use crate::evaluate::{missing_facts, on_held_out, on_training};
use crate::formats::plain;
use crate::job::{Error, Finding, Job, OtherData, Query};
use crate::learn;
use crate::prove::{Interruption, Program};

/// The rules of a problem's targets, with the facts that they run on. It displays as Prolog.
#[derive(Clone)]
pub struct Theory {
    job: Job,
    /// The target that the problem was opened with.
    wanted: Option<String>,
    notes: Vec<String>,
    new_data: Option<Arc<NewData>>,
}

struct NewData {
    file: OtherData,
    applied: Program,
    warnings: Vec<Finding>,
}

impl Theory {
    /// `job` holds the rules of `learned` already.
    pub(super) fn new(job: Job, wanted: Option<String>, learned: &[learn::Theory]) -> Theory {
        let mut notes = Vec::new();
        for theory in learned {
            notes.extend(theory.notes.iter().map(|note| format!("{}: {note}", theory.target)));
        }
        Theory { job, wanted, notes, new_data: None }
    }

    /// Each rule of each target as a Prolog clause, in order.
    pub fn rules(&self) -> Vec<String> {
        let clauses = self.job.targets.iter().flat_map(|&target| self.job.program.clauses(target));
        clauses.map(ToString::to_string).collect()
    }

    /// What learning had to say, such as why it found no rule.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether the time limit stopped learning, so that these are only the best rules so far.
    pub fn timed_out(&self) -> bool {
        !self.job.timed_out.is_empty()
    }

    /// Scores each target by proof, on its training examples and on any that are held out.
    ///
    /// # Errors
    ///
    /// [`Error::TimeLimit`], or after [`Theory::with_data`], [`Error::Unlabelled`].
    pub fn evaluate(&self) -> Result<Vec<Assessment>, Error> {
        let trained = &self.job.program;
        let tested = match &self.new_data {
            Some(data) => data.file.held_out(&self.job, &data.applied)?,
            None => trained.clone(),
        };
        let interrupt = self.job.for_counting();
        let mut assessments = Vec::new();
        for &target in &self.job.targets {
            let training = on_training(trained, target, &interrupt).map_err(out_of_time)?;
            let held_out = on_held_out(trained, &tested, target, &interrupt).map_err(out_of_time)?;
            assessments.push(Assessment {
                target: target.to_string(),
                training: Metrics::new(&training.score),
                held_out: held_out.map(|evaluation| Metrics::new(&evaluation.score)),
            });
        }
        Ok(assessments)
    }

    /// All that the rules derive, for each target. A subject gets one class.
    ///
    /// # Errors
    ///
    /// [`Error::TimeLimit`].
    pub fn predict(&self) -> Result<Vec<Answers>, Error> {
        let derived = self.job.derive(self.applied()).map_err(out_of_time)?;
        Ok(derived.iter().map(Answers::new).collect())
    }

    /// The instances of a goal, such as `daughter(Who, ann)`, that hold.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedQuery`], [`Error::UndefinedPredicate`] or [`Error::TimeLimit`].
    pub fn query(&self, goal: &str) -> Result<Answers, Error> {
        let query = Query::read(goal)?;
        query.check_defined(self.applied().problem())?;
        let answered = self.job.answer(self.applied(), &[query]).map_err(out_of_time)?;
        Ok(Answers::new(&answered[0]))
    }

    /// The same rules over a file of new facts or a table of new rows, as with `--data`.
    ///
    /// Predictions are then about that file, and its examples are the held-out ones.
    ///
    /// # Errors
    ///
    /// [`Error::Unreadable`] or [`Error::Invalid`].
    pub fn with_data(&self, path: impl AsRef<Path>) -> Result<Theory, Error> {
        let file = OtherData::read(&self.job, path.as_ref(), self.wanted.as_deref())?;
        let warnings = warnings_or_errors(file.problem(), &file.diagnostics())?;
        let applied = file.applied(&self.job);
        Ok(Theory { new_data: Some(Arc::new(NewData { file, applied, warnings })), ..self.clone() })
    }

    /// Likely mistakes in the file of [`Theory::with_data`], such as a cell that is not a number.
    pub fn data_warnings(&self) -> &[Finding] {
        self.new_data.as_ref().map_or(&[], |data| &data.warnings)
    }

    /// The predicates, as `name/arity`, that the rules use and that the file of [`Theory::with_data`] has no facts for.
    pub fn missing_facts(&self) -> Vec<String> {
        missing_facts(&self.job.program, self.applied()).iter().map(ToString::to_string).collect()
    }

    /// After [`Theory::with_data`] on a CSV file, the target column's value for each of its rows. Otherwise `None`.
    ///
    /// A row has no value if it cannot be read, or if the rules give it none.
    ///
    /// # Errors
    ///
    /// [`Error::TimeLimit`].
    pub fn predict_rows(&self) -> Result<Option<Vec<Option<String>>>, Error> {
        let Some(rows) = self.new_data.as_ref().and_then(|data| data.file.rows()) else { return Ok(None) };
        let Some(target) = rows.predicted_target() else { return Ok(None) };
        let values = self.job.predict_column(self.applied(), rows, target).map_err(out_of_time)?;
        Ok(Some(values.into_iter().map(|value| value.map(plain)).collect()))
    }

    fn applied(&self) -> &Program {
        self.new_data.as_ref().map_or(&self.job.program, |data| &data.applied)
    }
}

fn out_of_time(why: Interruption) -> Error {
    debug_assert_eq!(why, Interruption::TimeLimit, "nothing can cancel a call to the library");
    Error::TimeLimit
}

impl Display for Theory {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (pred, predicate) in &self.job.program.problem().predicates {
            if predicate.tabled {
                writeln!(f, ":- table {pred}.")?;
            }
        }
        for rule in self.rules() {
            writeln!(f, "{rule}")?;
        }
        Ok(())
    }
}

impl Debug for Theory {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("Theory").field("rules", &self.rules()).finish_non_exhaustive()
    }
}
