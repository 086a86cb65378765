//! Stratified cross-validation, of all targets together.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

use super::split::Split;
use super::{Evaluation, Score};
use crate::data::{Label, Pred};
use crate::learn::{Bias, Examples, Progress, Run, Theory, learn};
use crate::problem::{Mode, ModeDeclaration, Problem};
use crate::prove::{Interrupt, Interruption, Program};

#[derive(Clone)]
pub struct CrossValidation {
    pub target: Pred,
    pub folds: Vec<Fold>,
}

#[derive(Clone)]
pub struct Fold {
    /// Learned from the other folds.
    pub theory: Theory,
    /// On this fold's examples. `None` if the time limit stopped the count.
    pub score: Option<Score>,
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

impl From<Interruption> for FoldError {
    fn from(why: Interruption) -> FoldError {
        FoldError::Interrupted(why)
    }
}

/// Learns `folds` times, in parallel and each within the time limit, and scores the `targets`. Every target of the
/// problem is learned again in each fold, since one may call another. Hand-written rules stay.
pub fn cross_validate(
    program: &Program,
    targets: &[Pred],
    folds: usize,
    run: &Run,
) -> Result<Vec<CrossValidation>, FoldError> {
    if folds < 2 {
        return Err(FoldError::TooFewFolds);
    }
    let problem = program.problem();
    let program = &without_learned_rules(program);
    let preparing = run.interrupt.for_counting(problem.settings.time_limit);
    // This also turns finite predicates into facts once, for all the folds.
    let heads = Bias::of(program, &preparing).heads;
    preparing.check()?;
    let split = Split::new(all_examples(program, targets, folds, &preparing)?, folds, problem.settings.seed);

    let finished = AtomicUsize::new(0);
    let results = on_own_threads(folds, |fold| {
        run.interrupt.check()?;
        let result = run_fold(&training_program(program, &heads, &split, fold), &split, fold, &run.interrupt);
        let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
        let message = format!("{done} of {folds} folds");
        (run.progress)(Progress { fraction: done as f64 / folds as f64, message });
        result
    });
    let all: Vec<Fold> = results.into_iter().flatten_ok().collect::<Result<_, Interruption>>()?;
    let mut by_target = all.into_iter().into_group_map_by(|fold| fold.theory.target);
    let validation = |&target: &Pred| CrossValidation { target, folds: by_target.remove(&target).unwrap_or_default() };
    Ok(targets.iter().map(validation).collect())
}

impl CrossValidation {
    /// Each example is counted once, by the theory that did not see it. `None` unless every fold was counted.
    pub fn score(&self) -> Option<Score> {
        let (first, others) = self.folds.split_first()?;
        others.iter().try_fold(first.score.clone()?, |total, fold| Some(total.plus(fold.score.as_ref()?)))
    }

    /// The mean and the sample standard deviation of a figure, over the folds that define it.
    pub fn spread(&self, figure: impl Fn(&Score) -> Option<f64>) -> Option<(f64, f64)> {
        let scores: Vec<&Score> = self.folds.iter().map(|fold| fold.score.as_ref()).collect::<Option<_>>()?;
        let values = scores.into_iter().filter_map(figure).collect_vec();
        let mean = values.iter().copied().sum1::<f64>()? / values.len() as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some((mean, (squares / (values.len() - 1).max(1) as f64).sqrt()))
    }
}

/// Learned rules have seen every label.
fn without_learned_rules(program: &Program) -> Program {
    let mut problem = Problem::clone(program.problem());
    for &target in &program.problem().targets {
        problem.predicate_mut(target).rules.retain(|rule| !rule.learned);
    }
    Program::new(Arc::new(problem), Some(program))
}

/// Those of every target. The `scored` ones need a positive for each fold.
fn all_examples(
    program: &Program,
    scored: &[Pred],
    folds: usize,
    interrupt: &Interrupt,
) -> Result<Vec<(Pred, Examples)>, FoldError> {
    let mut all = Vec::new();
    for &target in &program.problem().targets {
        let examples = Examples::of(program, target, interrupt)?;
        let positives = examples.positives.row_index().key_count();
        if positives < folds && scored.contains(&target) {
            return Err(FoldError::TooFewExamples { target, folds, positives });
        }
        all.push((target, examples));
    }
    Ok(all)
}

/// The program with only the examples outside the fold.
fn training_program(program: &Program, heads: &[Mode], split: &Split, fold: usize) -> Program {
    let mut problem = Problem::clone(program.problem());
    for (target, examples) in &split.targets {
        let predicate = problem.predicate_mut(*target);
        for (label, rows) in [Label::Pos, Label::Neg].into_iter().zip(split.training(examples, fold)) {
            *predicate.table_mut(Some(label)) = rows.into();
        }
        // The closed world is already among the negatives. Closing it again would add the held-out positives.
        predicate.is_open = !examples.has_classes();
    }
    // Inferring them from fewer examples might change which targets have classes.
    if problem.head_modes.is_empty() {
        problem.head_modes = heads.iter().cloned().map(ModeDeclaration::unwritten).collect();
    }
    Program::new(Arc::new(problem), Some(program))
}

/// One result for each target.
fn run_fold(training: &Program, split: &Split, fold: usize, interrupt: &Interrupt) -> Result<Vec<Fold>, Interruption> {
    let problem = training.problem();
    let theories = learn(training, &problem.targets, &Run { interrupt: interrupt.clone(), ..Run::default() });
    let learned = training.with_theories(theories.iter().map(|theory| (theory.target, theory.clauses())));
    let counting = interrupt.for_counting(problem.settings.time_limit);
    let mut results = Vec::new();
    for (theory, (target, examples)) in theories.into_iter().zip(&split.targets) {
        assert_eq!(theory.target, *target, "theories come in the order of their targets");
        let evaluation = Evaluation::new(&learned, *target, &split.held_out(examples, fold), &counting);
        results.push(Fold { theory, score: evaluation.ok().map(|evaluation| evaluation.score) });
    }
    interrupt.check()?;
    Ok(results)
}

/// Runs one job at a time on each thread, so that no job's clock runs while another has its thread.
fn on_own_threads<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let started = AtomicUsize::new(0);
    let results = rayon::broadcast(|_| {
        let numbers = std::iter::repeat_with(|| started.fetch_add(1, Ordering::Relaxed));
        numbers.take_while(|&number| number < count).map(|number| (number, job(number))).collect_vec()
    });
    results.into_iter().flatten().sorted_by_key(|&(number, _)| number).map(|(_, result)| result).collect()
}
