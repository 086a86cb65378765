//! The two measures of a theory. They are computed here, so that no build marks its own work.

use std::hash::Hash;

use itertools::Itertools;

/// The Matthews correlation for any number of classes (Gorodkin's), or 0 where one side is constant.
pub fn mcc<T: Eq + Hash>(truths: &[T], predictions: &[T]) -> f64 {
    assert_eq!(truths.len(), predictions.len());
    let total = truths.len();
    let correct = truths.iter().zip(predictions).filter(|(truth, prediction)| truth == prediction).count();
    let covariance = (correct * total) as f64 - equal_pairs(truths, predictions);
    let spread = |labels: &[T]| (total * total) as f64 - equal_pairs(labels, labels);
    let scale = (spread(truths) * spread(predictions)).sqrt();
    if scale == 0.0 { 0.0 } else { covariance / scale }
}

/// In how many ways equal labels can be picked, one from each side.
fn equal_pairs<T: Eq + Hash>(left: &[T], right: &[T]) -> f64 {
    let counts = left.iter().counts();
    right.iter().filter_map(|label| counts.get(label)).sum::<usize>() as f64
}

/// The heads and goals of printed rules. No task has a quoted atom, so every bracket and comma is syntax.
pub fn literals(prolog: &str) -> usize {
    let is_clause = |line: &&str| !line.starts_with('%') && !line.starts_with(":-");
    let mut count = 0;
    // For each open bracket, whether it holds arguments. One that only groups goals follows no name.
    let mut brackets = Vec::new();
    for line in prolog.lines().filter(is_clause) {
        count += line.matches(":-").count() + usize::from(line.ends_with('.'));
        for (before, character) in " ".chars().chain(line.chars()).tuple_windows() {
            match character {
                '(' => brackets.push(before.is_alphanumeric()),
                '[' => brackets.push(true),
                ')' | ']' => _ = brackets.pop(),
                ',' | ';' if !brackets.contains(&true) => count += 1,
                _ => {}
            }
        }
    }
    count
}
