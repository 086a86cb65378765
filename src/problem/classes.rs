//! The rows of a target with classes: each has a subject, and a class.

use smallvec::SmallVec;

use crate::data::Term;

pub type Row = SmallVec<[Term; 4]>;

/// For the positions of a head's `#` arguments.
pub trait ClassPlaces {
    /// The other arguments.
    fn subject(&self, row: &[Term]) -> Row;

    /// The class as one term. Several class arguments are joined as a list.
    fn class(&self, row: &[Term]) -> Term;

    /// The row with `values` in the class places.
    fn with_values(&self, row: &[Term], values: &[Term]) -> Row;

    /// The row with another [`ClassPlaces::class`].
    fn with_class(&self, row: &[Term], class: Term) -> Row;
}

impl ClassPlaces for [usize] {
    fn subject(&self, row: &[Term]) -> Row {
        (0..row.len()).filter(|place| !self.contains(place)).map(|place| row[place]).collect()
    }

    fn class(&self, row: &[Term]) -> Term {
        match self {
            &[place] => row[place],
            _ => Term::list(&self.iter().map(|&place| row[place]).collect::<Row>(), Term::NIL),
        }
    }

    fn with_values(&self, row: &[Term], values: &[Term]) -> Row {
        let mut row = Row::from_slice(row);
        for (&place, &value) in self.iter().zip(values) {
            row[place] = value;
        }
        row
    }

    fn with_class(&self, row: &[Term], class: Term) -> Row {
        match self {
            [_] => self.with_values(row, &[class]),
            _ => self.with_values(row, &class.unlist().0),
        }
    }
}
