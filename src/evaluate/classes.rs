//! Which class a theory gives each subject.

use itertools::Itertools;
use rayon::prelude::*;

use super::confusion::share;
use crate::data::{Goal, OrderedMap, Pattern, Pred, Relation, Term};
use crate::learn::Examples;
use crate::prove::{Interrupt, Interruption, Program, Stuck};

const BATCH: usize = 2048;

/// How often each class is taken for each other. Several class arguments are joined as a list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassMatrix {
    /// By the true class and the predicted one, which is `None` if no rule applies.
    counts: OrderedMap<(Term, Option<Term>), usize>,
}

/// For each row, the class in Prolog's first answer when the arguments at `class_places` are left unbound.
pub fn classify(
    program: &Program,
    target: Pred,
    rows: &Relation,
    class_places: &[usize],
    interrupt: &Interrupt,
) -> Result<Vec<Option<Term>>, Interruption> {
    let goal = Goal { name: target.name, args: (0..target.arity).map(Pattern::Var).collect() };
    let batch = |first: usize| {
        let mut prover = program.prover(interrupt);
        let classes = (first..rows.len().min(first + BATCH)).map(|row| {
            let mut given = rows.row(row).iter().copied().map(Some).collect_vec();
            class_places.iter().for_each(|&place| given[place] = None);
            match prover.answers(&goal, &given, 1) {
                Err(Stuck::Interrupted(why)) => Err(why),
                answers => Ok(answers.unwrap_or_default().first().map(|answer| class_of(answer, class_places))),
            }
        });
        classes.collect::<Result<Vec<_>, _>>()
    };
    let batches: Result<Vec<_>, _> = (0..rows.len()).into_par_iter().step_by(BATCH).map(batch).collect();
    Ok(batches?.concat())
}

pub(super) fn class_of(row: &[Term], places: &[usize]) -> Term {
    match places {
        &[place] => row[place],
        _ => Term::list(&places.iter().map(|&place| row[place]).collect_vec(), Term::NIL),
    }
}

impl ClassMatrix {
    pub(super) fn new(
        program: &Program,
        target: Pred,
        examples: &Examples,
        interrupt: &Interrupt,
    ) -> Result<ClassMatrix, Interruption> {
        let predictions = classify(program, target, &examples.positives, &examples.class_places, interrupt)?;
        let mut matrix = ClassMatrix::default();
        for (row, predicted) in examples.positives.rows().zip(predictions) {
            *matrix.counts.entry((class_of(row, &examples.class_places), predicted)).or_default() += 1;
        }
        Ok(matrix)
    }

    pub(super) fn add(mut self, other: &ClassMatrix) -> ClassMatrix {
        other.counts.iter().for_each(|(&cell, count)| *self.counts.entry(cell).or_default() += count);
        self
    }

    /// Every class that is true or predicted, in the standard order.
    pub fn classes(&self) -> Vec<Term> {
        self.counts
            .keys()
            .flat_map(|&(actual, predicted)| [Some(actual), predicted])
            .flatten()
            .sorted()
            .dedup()
            .collect()
    }

    pub fn count(&self, actual: Term, predicted: Option<Term>) -> usize {
        self.counts.get(&(actual, predicted)).copied().unwrap_or(0)
    }

    pub fn total(&self) -> usize {
        self.counts.values().sum()
    }

    pub fn accuracy(&self) -> Option<f64> {
        share(self.count_where(|actual, predicted| predicted == Some(actual)), self.total())
    }

    fn count_where(&self, is_wanted: impl Fn(Term, Option<Term>) -> bool) -> usize {
        self.counts
            .iter()
            .filter(|((actual, predicted), _)| is_wanted(*actual, *predicted))
            .map(|(_, count)| count)
            .sum()
    }
}
