//! Worlds that are tables: rows of random cells, labelled by a rule.

use fastrand::Rng;

use crate::task::{Example, Label, World};

/// The first numeric columns share a type, so that rules may compare them.
const COMPARABLE_COLUMNS: usize = 4;

/// The columns of a table. Those that its rule does not read are there to mislead.
pub struct Columns {
    pub numbers: usize,
    /// How many values each categorical column has.
    pub categories: &'static [usize],
}

pub struct Row {
    /// The numeric cells, from 0 up to 100.
    pub x: Vec<f64>,
    /// The categorical cells.
    pub c: Vec<usize>,
}

impl Columns {
    /// A table whose rows are positive or negative.
    pub fn tested(&self, rng: &mut Rng, size: usize, rule: fn(&Row) -> bool) -> World {
        self.table(rng, size, "+row", |row| rule(row).into())
    }

    /// A table whose rows each have a class.
    pub fn classified(&self, rng: &mut Rng, size: usize, rule: fn(&Row) -> usize) -> World {
        self.table(rng, size, "+row, #class", |row| Label::value(format!("class{}", rule(row))))
    }

    fn table(&self, rng: &mut Rng, size: usize, head: &str, label: impl Fn(&Row) -> Label) -> World {
        let mut world = World::new(head, &[]);
        for column in 0..self.numbers {
            let scale = if column < COMPARABLE_COLUMNS { 0 } else { column };
            world.allow(&format!("x{column}(+row, -scale{scale})"));
        }
        for column in 0..self.categories.len() {
            world.allow(&format!("c{column}(+row, #category{column})"));
        }
        for number in 0..size {
            let row = self.random_row(rng);
            for (column, cell) in row.x.iter().enumerate() {
                world.state(format!("x{column}(r{number}, {cell:.1})"));
            }
            for (column, cell) in row.c.iter().enumerate() {
                world.state(format!("c{column}(r{number}, v{cell})"));
            }
            world.examples.push(Example::new(format!("r{number}"), label(&row)));
        }
        world
    }

    fn random_row(&self, rng: &mut Rng) -> Row {
        let x = (0..self.numbers).map(|_| f64::from(rng.u32(..1000)) / 10.0).collect();
        let c = self.categories.iter().map(|&values| rng.usize(..values)).collect();
        Row { x, c }
    }
}
