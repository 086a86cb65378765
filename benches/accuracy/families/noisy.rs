//! Training labels of which some are wrong. The fresh labels are true, so the planted rule still scores 1.

use super::relational::{has_one_of_three_reasons, pairs, people, saws_in_the_north, share_an_urgent_project};
use super::rows::{Columns, Row};
use crate::task::Task;
use crate::task::Teaching::WrongLabels;

pub const TASKS: &[Task] = &[
    Task::new("one-rule-10%", 60, WrongLabels(10), |rng, size| people(rng, size, saws_in_the_north)),
    Task::new("pairs-15%", 300, WrongLabels(15), |rng, size| pairs(rng, size, share_an_urgent_project)),
    Task::new("three-rules-5%", 250, WrongLabels(5), |rng, size| people(rng, size, has_one_of_three_reasons)),
    Task::new("three-rules-15%", 100, WrongLabels(15), |rng, size| people(rng, size, has_one_of_three_reasons)),
    Task::new("three-rules-20%", 1500, WrongLabels(20), |rng, size| people(rng, size, has_one_of_three_reasons)),
    Task::new("table-10%", 200, WrongLabels(10), |rng, size| MIXED.tested(rng, size, mixed_rules)),
    Task::new("table-20%", 2000, WrongLabels(20), |rng, size| MIXED.tested(rng, size, mixed_rules)),
    Task::new("rare-5%", 3000, WrongLabels(5), |rng, size| MIXED.tested(rng, size, rare)),
];

const MIXED: Columns = Columns { numbers: 4, categories: &[3, 4, 2, 6] };

fn mixed_rules(Row { x, c }: &Row) -> bool {
    (c[0] == 1 && x[0] > 35.0) || (c[2] == 0 && x[1] < 40.0) || (c[1] == 3 && x[2] > 70.0)
}

/// About one row in twenty-five, so most of the listed positives are mistakes.
fn rare(Row { x, c }: &Row) -> bool {
    (c[3] == 4 && x[0] > 85.0) || (c[0] == 2 && c[1] == 0 && x[3] < 20.0)
}
