//! The tasks. Each family's file has a table of them, and the rules that are planted in their worlds.

mod classes;
mod noisy;
mod numeric;
mod programs;
mod recursive;
mod relational;
mod rows;

use crate::task::Task;

pub const FAMILIES: [(&str, &[Task]); 6] = [
    ("relational", relational::TASKS),
    ("noisy", noisy::TASKS),
    ("numeric", numeric::TASKS),
    ("classes", classes::TASKS),
    ("recursive", recursive::TASKS),
    ("programs", programs::TASKS),
];
