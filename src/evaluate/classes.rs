//! The confusion matrix of a target with classes.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Confusion;
use super::confusion::share;
use crate::data::{Pred, Relation, Term};
use crate::learn::Counts;
use crate::prove::{Interrupt, Interruption, Program};

/// A matrix with more classes than this is too wide to read.
const READABLE_CLASSES: usize = 20;

/// How often each class is taken for each other. Only the cells that are not 0 take memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassMatrix {
    /// By the true class and the predicted one, which is `None` if the rules give none.
    cells: FxHashMap<(Term, Option<Term>), usize>,
    /// Rows whose proof did not end. They are counted as having no class.
    pub unknown: usize,
}

/// For each row, the class in Prolog's first answer when the arguments at `class_places` are left unbound.
pub fn classify(
    program: &Program,
    target: Pred,
    rows: &Relation,
    class_places: &[usize],
    interrupt: &Interrupt,
) -> Result<Vec<Option<Term>>, Interruption> {
    Ok(program.decide(target, rows, class_places, interrupt)?.classes)
}

impl ClassMatrix {
    /// From each row's true class and its predicted one.
    pub(super) fn new(rows: impl Iterator<Item = (Term, Option<Term>)>, unknown: usize) -> ClassMatrix {
        let mut cells = FxHashMap::default();
        for cell in rows {
            *cells.entry(cell).or_default() += 1;
        }
        ClassMatrix { cells, unknown }
    }

    pub(super) fn add(&mut self, other: &ClassMatrix) {
        for (&cell, count) in &other.cells {
            *self.cells.entry(cell).or_default() += count;
        }
        self.unknown += other.unknown;
    }

    /// Every class that is true or predicted, in the standard order.
    pub fn classes(&self) -> Vec<Term> {
        self.each_class().into_iter().map(|(class, _)| class).collect()
    }

    pub fn count(&self, actual: Term, predicted: Option<Term>) -> usize {
        self.cells.get(&(actual, predicted)).copied().unwrap_or(0)
    }

    /// How often `actual` is taken for each of `classes`, and last for none.
    pub fn row(&self, actual: Term, classes: &[Term]) -> Vec<usize> {
        classes.iter().copied().map(Some).chain([None]).map(|predicted| self.count(actual, predicted)).collect()
    }

    /// Whether it is worth showing whole.
    pub fn is_small(&self) -> bool {
        self.each_class().len() <= READABLE_CLASSES
    }

    pub fn total(&self) -> usize {
        self.cells.values().sum()
    }

    /// The rows that get their own class, as the positives, and those that get another.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for (&(actual, predicted), count) in &self.cells {
            match predicted {
                Some(class) if class == actual => counts.positives += count,
                Some(_) => counts.negatives += count,
                None => {}
            }
        }
        counts
    }

    /// Each of [`ClassMatrix::classes`] against all the others.
    pub fn each_class(&self) -> Vec<(Term, Confusion)> {
        let mut classes = FxHashMap::<Term, Confusion>::default();
        for (&(actual, predicted), &count) in &self.cells {
            if predicted == Some(actual) {
                classes.entry(actual).or_default().true_positives += count;
                continue;
            }
            classes.entry(actual).or_default().false_negatives += count;
            if let Some(predicted) = predicted {
                classes.entry(predicted).or_default().false_positives += count;
            }
        }
        let total = self.total();
        for own in classes.values_mut() {
            own.true_negatives = total - own.positives() - own.false_positives;
        }
        classes.into_iter().sorted_by_key(|&(class, _)| class).collect()
    }

    pub fn accuracy(&self) -> Option<f64> {
        share(self.counts().positives, self.total())
    }

    /// The mean of a figure over the classes. One that leaves it undefined counts as 0, so that a class is
    /// never ignored for free. `None` if no class defines it.
    pub fn mean(&self, figure: impl Fn(&Confusion) -> Option<f64>) -> Option<f64> {
        let classes = self.each_class();
        let sum: f64 = classes.iter().filter_map(|(_, own)| figure(own)).sum1()?;
        Some(sum / classes.len() as f64)
    }

    /// The multi-class Matthews correlation, with "no class" as one more prediction.
    /// It is 0 for a theory that gives every row the same class, and undefined if all rows have one class.
    pub fn mcc(&self) -> Option<f64> {
        let (counts, total) = (self.counts(), self.total());
        let without_class = total - counts.positives - counts.negatives;
        let product = |a: usize, b: usize| a as i128 * b as i128;
        let mut covariance = product(counts.positives, total);
        let mut true_variance = product(total, total);
        let mut predicted_variance = product(total, total) - product(without_class, without_class);
        for (_, own) in self.each_class() {
            let (actual, predicted) = (own.positives(), own.true_positives + own.false_positives);
            covariance -= product(actual, predicted);
            true_variance -= product(actual, actual);
            predicted_variance -= product(predicted, predicted);
        }
        match (true_variance, predicted_variance) {
            (0, _) => None,
            (_, 0) => Some(0.0),
            _ => Some(covariance as f64 / (true_variance as f64 * predicted_variance as f64).sqrt()),
        }
    }
}
