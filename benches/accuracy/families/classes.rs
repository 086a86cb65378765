//! Targets with three to twelve classes.

use super::rows::{Columns, Row};
use crate::task::Task;
use crate::task::Teaching::{TrueLabels, WrongLabels};

pub const TASKS: &[Task] = &[
    Task::new("three-grades", 30, TrueLabels, |rng, size| MIXED.classified(rng, size, grade)),
    Task::new("ordered-list", 250, TrueLabels, |rng, size| MIXED.classified(rng, size, first_that_applies)),
    Task::new("ordered-list-10%", 800, WrongLabels(10), |rng, size| MIXED.classified(rng, size, first_that_applies)),
    Task::new("unbalanced", 1000, TrueLabels, |rng, size| MIXED.classified(rng, size, mostly_one_class)),
    Task::new("category-sets", 200, TrueLabels, |rng, size| CATEGORIES.classified(rng, size, by_sets)),
    Task::new("category-sets-10%", 600, WrongLabels(10), |rng, size| CATEGORIES.classified(rng, size, by_sets)),
    Task::new("twelve-classes", 2400, WrongLabels(5), |rng, size| MIXED.classified(rng, size, cell_of_a_grid)),
];

const MIXED: Columns = Columns { numbers: 3, categories: &[3, 4, 6] };
const CATEGORIES: Columns = Columns { numbers: 1, categories: &[12, 9, 5] };

fn grade(Row { x, .. }: &Row) -> usize {
    match x[0] {
        ..30.0 => 0,
        30.0..65.0 => 1,
        _ => 2,
    }
}

fn first_that_applies(Row { x, c }: &Row) -> usize {
    first_true(&[c[2] == 5, x[0] > 75.0, c[0] == 0 && x[1] < 60.0, x[2] < 35.0])
}

/// The classes have about 2, 4, 8 and 86 in a hundred rows.
fn mostly_one_class(Row { x, c }: &Row) -> usize {
    first_true(&[c[2] == 1 && x[0] < 12.0, c[1] == 2 && x[1] > 84.0, x[2] > 91.5])
}

fn by_sets(Row { c, .. }: &Row) -> usize {
    let in_first_set = [0, 3, 4, 8, 10].contains(&c[0]);
    let in_second_set = [1, 2, 5, 7].contains(&c[1]);
    first_true(&[in_first_set && in_second_set, in_first_set, [0, 6, 8].contains(&c[1])])
}

fn cell_of_a_grid(row: &Row) -> usize {
    4 * grade(row) + row.c[1]
}

/// The class of the first condition that holds, with one more class for the rest.
fn first_true(conditions: &[bool]) -> usize {
    conditions.iter().position(|&holds| holds).unwrap_or(conditions.len())
}
