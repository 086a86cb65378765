//! A problem's theory over another file's facts or examples.

use std::sync::Arc;

use crate::data::{Label, OrderedSet, Pred, Relation};
use crate::problem::{Problem, Schema, Table};
use crate::prove::Program;

/// The theory over `data`'s facts and examples, in place of the problem's own.
///
/// None of the problem's facts stay, since two files may use one name for different things. Its background
/// rules stay unless `data` has rules for the same predicate, and so do the base cases of recursive ones.
pub fn with_data(program: &Program, data: &Problem) -> Program {
    replacing(program, data, |pred| !program.is_recursive(pred))
}

/// The theory over new rows of some of its tables, which are the schemas of `rows`. Every other fact stays.
pub fn with_rows(program: &Program, rows: &Problem) -> Program {
    let replaced: OrderedSet<Pred> = rows.schemas().flat_map(Schema::fact_preds).collect();
    replacing(program, rows, |pred| replaced.contains(&pred))
}

/// With `data`'s facts and examples, and without the problem's examples or its facts for which `is_dropped` holds.
fn replacing(program: &Program, data: &Problem, is_dropped: impl Fn(Pred) -> bool) -> Program {
    let mut problem = Problem::clone(program.problem());
    for (&pred, predicate) in &mut problem.predicates {
        predicate.examples.fill(empty(pred));
        if is_dropped(pred) {
            // It is still the file's own, and no built-in takes its place.
            predicate.declared |= !predicate.facts.is_empty();
            predicate.facts = empty(pred);
        }
    }
    for (&pred, new) in &data.predicates {
        let predicate = problem.predicate_mut(pred);
        predicate.examples = new.examples.clone();
        predicate.tabled |= new.tabled;
        if program.is_target(pred) || new.rules.is_empty() && new.facts.is_empty() {
            continue;
        }
        predicate.facts = new.facts.clone();
        if !new.rules.is_empty() {
            predicate.rules = new.rules.clone();
        }
    }
    Program::new(Arc::new(problem), None)
}

/// The predicates that the theory relies on, that have facts in the problem, and that have none in `applied`.
pub fn missing_facts(program: &Program, applied: &Program) -> Vec<Pred> {
    let has_facts = |program: &Program, pred: &Pred| {
        program.problem().predicates.get(pred).is_some_and(|own| !own.facts.is_empty())
    };
    let used = applied.below(program.problem().targets.iter().copied());
    used.iter().filter(|pred| has_facts(program, pred) && !has_facts(applied, pred)).copied().collect()
}

/// The program with `other`'s examples as its held-out ones: its `test_pos` and `test_neg` for a target that
/// has any, and otherwise its `pos` and `neg`.
pub fn with_held_out(program: &Program, other: &Problem) -> Program {
    let mut problem = Problem::clone(program.problem());
    for &target in &program.problem().targets {
        let table =
            |label| other.predicates.get(&target).map_or_else(|| empty(target), |own| own.table(Some(label)).clone());
        let held = [Label::TestPos, Label::TestNeg];
        let from = if held.iter().all(|&label| table(label).is_empty()) { [Label::Pos, Label::Neg] } else { held };
        for (to, from) in held.into_iter().zip(from) {
            *problem.predicate_mut(target).table_mut(Some(to)) = table(from);
        }
    }
    Program::new(Arc::new(problem), Some(program))
}

fn empty(pred: Pred) -> Table {
    Relation::new(pred.arity).into()
}
