mod analysis;
mod coverage;
mod naive;
mod queries;

use std::sync::Arc;

use itertools::Itertools;

use super::{Interrupt, Program, Provability, Stuck};
use crate::data::{Goal, Pred, Relation, Term};
use crate::problem::Problem;
use crate::syntax::parse_clause;

fn goal(text: &str) -> (Goal, usize) {
    let clause = parse_clause(&format!("q :- {text}.")).unwrap();
    (clause.body[0].clone(), clause.var_count)
}

fn atom(text: &str) -> (Pred, Vec<Term>) {
    let (goal, _) = goal(text);
    (goal.pred(), goal.args.iter().map(|arg| arg.as_ground().unwrap()).collect())
}

fn atoms(texts: &[&str]) -> Relation {
    Relation::from_rows(atom(texts[0]).0.arity, texts.iter().map(|text| atom(text).1))
}

/// Each answer's values, as in `a b; a c`.
fn ask(source: &str, query: &str) -> Result<String, Stuck> {
    let (goal, var_count) = goal(query);
    let answers =
        Program::from_text(source).prover(&Interrupt::default()).answers(&goal, &vec![None; var_count], 100)?;
    Ok(answers.iter().map(|row| row.iter().join(" ")).join("; "))
}

fn verdict(source: &str, query: &str) -> Provability {
    let (pred, row) = atom(query);
    Program::from_text(source).prover(&Interrupt::default()).proves(pred, &row)
}

/// The program after an edit that leaves this text.
fn after(previous: &Program, text: &str) -> Program {
    let source = Problem::from_text(text).sources.swap_remove(0);
    let problem = Problem::new(source, &crate::formats::Files::default(), Some(previous.problem()));
    Program::new(Arc::new(problem), Some(previous))
}
