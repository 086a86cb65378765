//! `foil predict`.

use std::path::PathBuf;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::input::Input;
use super::other_data::OtherData;
use super::{Failure, Outcome, console};
use crate::check::closest;
use crate::data::{Clause, Goal, Pred, Relation, Term};
use crate::evaluate::{Predictor, classify};
use crate::formats::{NewRows, is_table};
use crate::problem::Target;
use crate::prove::{Interrupt, Program, Stuck, is_builtin};
use crate::syntax::parse_term;

/// List what the theory derives, or answer queries. A target that has no rules is learned first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  foil predict examples/family.foil
  foil predict examples/family.foil 'daughter(Who, ann)' 'daughter(ian, tom)'")]
pub struct Predict {
    #[command(flatten)]
    input: Input,
    /// Goals such as `daughter(Who, ann)`
    #[arg(value_name = "QUERY", value_parser = read_query)]
    queries: Vec<Query>,
    /// New facts to use instead of the problem's own, or a table whose rows get a predicted column
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Print one JSON array instead
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Query {
    text: String,
    goal: Goal,
}

/// What one query, or one whole target, gives.
struct Answers {
    asked: String,
    atoms: Vec<Goal>,
    /// Why there may be more.
    incomplete: Option<Stuck>,
}

impl Predict {
    pub fn run(self) -> Outcome {
        let loaded = self.input.load_with_theory()?;
        let data =
            self.data.as_ref().or(Some(&self.input.path).filter(|path| is_table(path) && self.queries.is_empty()));
        let other = data.map(|path| OtherData::read(&self.input, &loaded, path)).transpose()?;
        let (applied, interrupt) =
            (other.as_ref().map_or(&*loaded.program, |other| &other.program), loaded.within_time_limit());
        if let Some(rows) =
            other.as_ref().and_then(|other| other.rows.as_ref()).filter(|_| self.queries.is_empty() && !self.json)
            && let Some(target) = rows.predicted_target()
        {
            return print_rows(applied, rows, target, &interrupt);
        }
        let predictor = Predictor::new(&loaded.program, applied, &interrupt);
        let derive = |&target: &Pred| {
            let derived = predictor.derive(target)?;
            let subjects = rows_of_table(applied, target);
            let is_own = |row: &&[Term]| subjects.as_ref().is_none_or(|subjects| subjects.contains(&row[0]));
            let atoms = derived.rows.rows().filter(is_own).map(|row| Goal::ground(target.name, row)).collect();
            Ok(Answers { asked: target.to_string(), atoms, incomplete: derived.incomplete })
        };
        let answers: Vec<Answers> = if self.queries.is_empty() {
            loaded.targets.iter().map(derive).collect::<Outcome<_>>()?
        } else {
            self.queries.iter().map(|query| answer(applied, &predictor, query)).try_collect()?
        };
        if self.json {
            return console::print_json(&answers.iter().map(Answers::to_json).collect());
        }
        console::print(answers.iter().map(Answers::to_prolog).join(""))
    }
}

/// The rows of the table that the target is a column of, if it is one. Other tables may refer to rows that it lacks.
fn rows_of_table(program: &Program, target: Pred) -> Option<FxHashSet<Term>> {
    let problem = program.problem();
    let schema = problem.schemas().find(|schema| schema.target.is_some_and(|own| own.pred == target))?;
    let rows = problem.predicates.get(&schema.pred())?.facts.relation();
    Some(rows.rows().map(|row| row[0]).collect())
}

fn read_query(text: &str) -> Result<Query, String> {
    let node = parse_term(text).map_err(|mistake| mistake.message)?;
    let clause = node.to_clause().map(|(clause, _)| clause).filter(|clause| clause.body.is_empty());
    let goal = clause.ok_or("a query is a goal, such as `daughter(Who, ann)`")?.head;
    Ok(Query { text: text.split_whitespace().join(" "), goal })
}

fn answer(program: &Program, predictor: &Predictor, query: &Query) -> Outcome<Answers> {
    let (problem, pred) = (program.problem(), query.goal.pred());
    if !problem.defines(pred) && !is_builtin(pred) {
        let known = problem.predicates.keys().filter_map(|&known| Some((known, known.name.as_atom()?)));
        let guess = problem.predicates.keys().copied().find(|known| known.name == pred.name);
        let guess = guess.or_else(|| closest(&pred.name.to_string(), known));
        let advice = guess.map_or(String::new(), |guess| format!("; did you mean `{guess}`?"));
        return Err(Failure::Usage(format!("`{pred}` is not defined{advice}")));
    }
    let (atoms, incomplete) = match predictor.answer(&query.goal) {
        Ok(atoms) => (atoms, None),
        Err(Stuck::Interrupted(why)) => return Err(why.into()),
        Err(stuck) => (Vec::new(), Some(stuck)),
    };
    Ok(Answers { asked: query.text.clone(), atoms, incomplete })
}

impl Answers {
    fn to_prolog(&self) -> String {
        let remark = match self.incomplete {
            Some(why) => format!("% {}: there may be more, but {why}.\n", self.asked),
            None if self.atoms.is_empty() => format!("% {}: nothing is derived.\n", self.asked),
            None => String::new(),
        };
        self.atoms.iter().map(|atom| format!("{}\n", Clause::new(atom, &[]))).join("") + &remark
    }

    fn to_json(&self) -> serde_json::Value {
        let atoms = self.atoms.iter().map(Goal::to_string).collect_vec();
        json!({ "query": self.asked, "answers": atoms, "incomplete": self.incomplete.map(|why| why.to_string()) })
    }
}

/// The table with one more column. A row that cannot be read, or whose proof does not end, gets an empty cell.
fn print_rows(program: &Program, rows: &NewRows, target: Target, interrupt: &Interrupt) -> Outcome {
    let subjects = rows.subjects.iter().flatten().map(|&row| vec![row; target.pred.arity]);
    let subjects = Relation::from_rows(target.pred.arity, subjects);
    let predictions: Vec<Option<Term>> = match target.answers {
        None => classify(program, target.pred, &subjects, &[1], interrupt)?,
        Some((yes, no)) => {
            let covered = program.covered(target.pred, &subjects, interrupt)?;
            let answer = |row| if covered.proved[row] { Some(yes) } else { no.filter(|_| !covered.unknown[row]) };
            (0..subjects.len()).map(answer).collect()
        }
    };
    let mut predictions = predictions.into_iter();
    let predictions = rows.subjects.iter().map(|subject| subject.and_then(|_| predictions.next()?)).collect_vec();
    let mut table = Vec::new();
    rows.write(&predictions, &mut table).map_err(|error| Failure::Input(error.to_string()))?;
    console::print(table)
}
