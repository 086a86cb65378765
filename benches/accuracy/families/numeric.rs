//! Thresholds, intervals and comparisons.

use super::rows::{Columns, Row};
use crate::task::Task;
use crate::task::Teaching::TrueLabels;

pub const TASKS: &[Task] = &[
    Task::new("threshold", 16, TrueLabels, |rng, size| NARROW.tested(rng, size, threshold)),
    Task::new("box", 150, TrueLabels, |rng, size| NARROW.tested(rng, size, in_a_box)),
    Task::new("bands", 300, TrueLabels, |rng, size| NARROW.tested(rng, size, in_a_band)),
    Task::new("comparisons", 100, TrueLabels, |rng, size| NARROW.tested(rng, size, ascends)),
    Task::new("opposite-corners", 400, TrueLabels, |rng, size| NARROW.tested(rng, size, in_opposite_corners)),
    Task::new("irrelevant-columns", 200, TrueLabels, |rng, size| WIDE.tested(rng, size, reads_three_columns)),
    Task::new("disc", 2000, TrueLabels, |rng, size| NARROW.tested(rng, size, in_a_disc)),
];

const NARROW: Columns = Columns { numbers: 4, categories: &[] };
const WIDE: Columns = Columns { numbers: 30, categories: &[2, 3, 5, 8, 20] };

fn threshold(Row { x, .. }: &Row) -> bool {
    x[2] > 57.0
}

fn in_a_box(Row { x, .. }: &Row) -> bool {
    (20.0..70.0).contains(&x[0]) && (35.0..90.0).contains(&x[1])
}

fn in_a_band(Row { x, .. }: &Row) -> bool {
    [10.0..22.0, 45.0..60.0, 81.0..90.0].iter().any(|band| band.contains(&x[1]))
}

fn ascends(Row { x, .. }: &Row) -> bool {
    x[0] < x[1] && x[1] < x[3]
}

/// Neither column says anything by itself.
fn in_opposite_corners(Row { x, .. }: &Row) -> bool {
    (x[0] > 50.0) != (x[3] > 50.0)
}

fn reads_three_columns(Row { x, .. }: &Row) -> bool {
    (x[7] > 40.0 && x[19] < 45.0) || x[26] > 88.0
}

/// No theory is exact, and a longer one comes closer.
fn in_a_disc(Row { x, .. }: &Row) -> bool {
    (x[0] - 50.0).powi(2) + (x[1] - 50.0).powi(2) < 1300.0
}
