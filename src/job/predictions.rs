//! What a job's theory derives, answers and says of new rows.
//!
//! Throughout, `applied` is the job's own program, or that over other data.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Error, Job};
use crate::check::closest;
use crate::data::{Goal, Pred, Relation, Term};
use crate::evaluate::{Predictor, classify};
use crate::formats::NewRows;
use crate::problem::{Problem, Target};
use crate::prove::{Interruption, Program, Stuck, is_builtin};
use crate::syntax::parse_term;

#[derive(Clone)]
pub struct Query {
    text: String,
    goal: Goal,
}

/// What one query, or one whole target, gives.
pub struct Solutions {
    pub asked: String,
    pub atoms: Vec<Goal>,
    /// Why there may be more.
    pub incomplete: Option<Stuck>,
}

impl Query {
    pub fn read(text: &str) -> Result<Query, Error> {
        let node = parse_term(text).map_err(|mistake| Error::MalformedQuery { message: mistake.message })?;
        match node.to_clause() {
            Some((clause, _)) if clause.body.is_empty() => {
                Ok(Query { text: text.split_whitespace().join(" "), goal: clause.head })
            }
            _ => Err(Error::MalformedQuery { message: "a query is a goal, such as `daughter(Who, ann)`".into() }),
        }
    }

    pub fn check_defined(&self, problem: &Problem) -> Result<(), Error> {
        let pred = self.goal.pred();
        if problem.defines(pred) || is_builtin(pred) {
            return Ok(());
        }
        let named = problem.predicates.keys().filter_map(|&known| Some((known, known.name.as_atom()?)));
        let other_arity = problem.predicates.keys().copied().find(|known| known.name == pred.name);
        let meant = other_arity.or_else(|| closest(&pred.name.to_string(), named));
        Err(Error::UndefinedPredicate { predicate: pred.to_string(), meant: meant.as_ref().map(Pred::to_string) })
    }
}

impl Job {
    /// Every atom of each target.
    pub fn derive(&self, applied: &Program) -> Result<Vec<Solutions>, Interruption> {
        let interrupt = self.within_time_limit();
        let predictor = Predictor::new(&self.program, applied, &interrupt);
        let mut all = Vec::new();
        for &target in &self.targets {
            let derived = predictor.derive(target)?;
            let subjects = rows_of_table(applied, target);
            let is_own = |row: &&[Term]| subjects.as_ref().is_none_or(|subjects| subjects.contains(&row[0]));
            let atoms = derived.rows.rows().filter(is_own).map(|row| Goal::ground(target.name, row)).collect();
            all.push(Solutions { asked: target.to_string(), atoms, incomplete: derived.incomplete });
        }
        Ok(all)
    }

    /// The instances of each query that hold.
    pub fn answer(&self, applied: &Program, queries: &[Query]) -> Result<Vec<Solutions>, Interruption> {
        let interrupt = self.within_time_limit();
        let predictor = Predictor::new(&self.program, applied, &interrupt);
        let mut all = Vec::new();
        for query in queries {
            let (atoms, incomplete) = match predictor.answer(&query.goal) {
                Ok(atoms) => (atoms, None),
                Err(Stuck::Interrupted(why)) => return Err(why),
                Err(stuck) => (Vec::new(), Some(stuck)),
            };
            all.push(Solutions { asked: query.text.clone(), atoms, incomplete });
        }
        Ok(all)
    }

    /// The target's value for each row. A row that cannot be read, or whose proof does not end, gets none.
    pub fn predict_column(
        &self,
        applied: &Program,
        rows: &NewRows,
        target: Target,
    ) -> Result<Vec<Option<Term>>, Interruption> {
        let interrupt = self.within_time_limit();
        let subjects = rows.subjects.iter().flatten().map(|&row| vec![row; target.pred.arity]);
        let subjects = Relation::from_rows(target.pred.arity, subjects);
        let predictions: Vec<Option<Term>> = match target.answers {
            None => classify(applied, target.pred, &subjects, &[1], &interrupt)?,
            Some((yes, no)) => {
                let covered = applied.covered(target.pred, &subjects, &interrupt)?;
                let answer = |row| if covered.proved[row] { Some(yes) } else { no.filter(|_| !covered.unknown[row]) };
                (0..subjects.len()).map(answer).collect()
            }
        };
        let mut predictions = predictions.into_iter();
        Ok(rows.subjects.iter().map(|subject| subject.and_then(|_| predictions.next()?)).collect())
    }
}

/// The rows of the table that the target is a column of, if it is one. Other tables may refer to rows that it lacks.
fn rows_of_table(program: &Program, target: Pred) -> Option<FxHashSet<Term>> {
    let problem = program.problem();
    let schema = problem.schemas().find(|schema| schema.target.is_some_and(|own| own.pred == target))?;
    let rows = problem.predicates.get(&schema.pred())?.facts.relation();
    Some(rows.rows().map(|row| row[0]).collect())
}
