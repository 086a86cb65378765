//! Stratified cross-validation.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::classes::class_of;
use super::{ClassMatrix, Confusion, Evaluation};
use crate::data::{Label, Pred, Relation, Term};
use crate::learn::{Bias, Examples, Progress, Run, Theory, learn};
use crate::problem::Problem;
use crate::prove::{Interruption, Program};

#[derive(Clone)]
pub struct CrossValidation {
    pub folds: Vec<Fold>,
}

#[derive(Clone)]
pub struct Fold {
    /// Learned from the other folds.
    pub theory: Theory,
    /// On this fold's examples.
    pub evaluation: Evaluation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FoldError {
    #[error("cross-validation needs at least 2 folds")]
    TooFewFolds,
    #[error("{folds} folds need at least {folds} positive examples, and `{target}` has {positives}")]
    TooFewExamples { target: Pred, folds: usize, positives: usize },
    #[error("cross-validation was stopped")]
    Interrupted(Interruption),
}

/// Learns `folds` times, in parallel and each within the time limit. Hand-written rules stay in every fold.
pub fn cross_validate(program: &Program, target: Pred, folds: usize, run: &Run) -> Result<CrossValidation, FoldError> {
    let examples = Examples::of(program, target, &run.interrupt);
    let positives = examples.positives.row_index().key_count();
    if folds < 2 || positives < folds {
        return Err(if folds < 2 {
            FoldError::TooFewFolds
        } else {
            FoldError::TooFewExamples { target, folds, positives }
        });
    }
    // This turns finite predicates into facts once, for all the folds.
    Bias::of(program, &run.interrupt);
    let split = Split::new(examples, folds, program.problem().settings.seed);
    let (started, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    // One fold at a time on each thread, so that no fold's clock runs while another has its thread.
    let results = rayon::broadcast(|_| {
        let numbers =
            std::iter::repeat_with(|| started.fetch_add(1, Ordering::Relaxed)).take_while(|&fold| fold < folds);
        let results = numbers.map(|number| {
            let fold = split.run(program, target, number, run);
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            let message = format!("{target}: {done} of {folds} folds");
            (run.progress)(Progress { target, fraction: done as f64 / folds as f64, message });
            (number, fold)
        });
        results.collect_vec()
    });
    let in_order = results.into_iter().flatten().sorted_by_key(|(number, _)| *number).map(|(_, fold)| fold);
    Ok(CrossValidation { folds: in_order.try_collect().map_err(FoldError::Interrupted)? })
}

impl CrossValidation {
    /// Each example is counted once, by the theory that did not see it.
    pub fn confusion(&self) -> Confusion {
        self.folds.iter().map(|fold| fold.evaluation.theory).sum()
    }

    pub fn classes(&self) -> Option<ClassMatrix> {
        let mut matrices = self.folds.iter().map(|fold| fold.evaluation.classes.as_ref());
        matrices.try_fold(ClassMatrix::default(), |total, matrix| Some(total.add(matrix?)))
    }

    /// The mean and the sample standard deviation of a figure, over the folds that define it.
    pub fn spread(&self, figure: impl Fn(&Evaluation) -> Option<f64>) -> Option<(f64, f64)> {
        let values = self.folds.iter().filter_map(|fold| figure(&fold.evaluation)).collect_vec();
        let mean = values.iter().copied().sum1::<f64>()? / values.len() as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some((mean, (squares / (values.len() - 1).max(1) as f64).sqrt()))
    }
}

/// The fold of each positive and of each negative.
struct Split {
    examples: Examples,
    folds: [Vec<usize>; 2],
}

impl Split {
    /// Deals each label, or each class, round the folds. Examples with one subject stay together, so that
    /// neither a repeated example nor a subject's other classes give the answer away.
    fn new(examples: Examples, count: usize, seed: u64) -> Split {
        let places = &examples.class_places;
        let subject =
            |row: &[Term]| (0..row.len()).filter(|place| !places.contains(place)).map(|place| row[place]).collect_vec();
        let (mut rng, mut dealt) = (fastrand::Rng::with_seed(seed), FxHashMap::default());
        let folds = [&examples.positives, &examples.negatives].map(|rows| {
            let mut order = (0..rows.len()).collect_vec();
            rng.shuffle(&mut order);
            order.sort_by_cached_key(|&row| class_of(rows.row(row), places));
            let mut folds = vec![0; rows.len()];
            for row in order {
                let next = dealt.len() % count;
                folds[row] = *dealt.entry(subject(rows.row(row))).or_insert(next);
            }
            folds
        });
        Split { examples, folds }
    }

    /// The positives and the negatives in the fold, or outside it.
    fn part(&self, fold: usize, inside: bool) -> [Relation; 2] {
        [(&self.examples.positives, &self.folds[0]), (&self.examples.negatives, &self.folds[1])].map(|(rows, folds)| {
            let kept = rows.rows().zip(folds).filter(|&(_, &own)| (own == fold) == inside);
            Relation::from_rows(rows.arity(), kept.map(|(row, _)| row))
        })
    }

    fn run(&self, program: &Program, target: Pred, fold: usize, run: &Run) -> Result<Fold, Interruption> {
        run.interrupt.check()?;
        let mut problem = Problem::clone(program.problem());
        for (label, rows) in [Label::Pos, Label::Neg].into_iter().zip(self.part(fold, false)) {
            *problem.predicate_mut(target).table_mut(Some(label)) = rows.into();
        }
        // The closed world is already among the negatives. Closing it again would add the held-out positives.
        problem.settings.closed_world = self.examples.class_places.is_empty().then_some(false);
        let program = Program::new(Arc::new(problem), Some(program));
        let theory =
            learn(&program, &[target], &Run { interrupt: run.interrupt.clone(), ..Run::default() }).swap_remove(0);
        let clauses = theory.rules.iter().map(|rule| rule.clause.clone()).collect_vec();
        let [positives, negatives] = self.part(fold, true).map(Arc::new);
        let held_out = Examples { positives, negatives, ..self.examples.clone() };
        let program = program.with_theory(target, &clauses);
        let evaluation = Evaluation::new(&program, target, held_out, [Label::TestPos, Label::TestNeg], &run.interrupt)?;
        Ok(Fold { theory, evaluation })
    }
}
