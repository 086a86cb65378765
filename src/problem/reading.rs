//! How a column's cells become values. It is decided once, from the rows that are learned from, and then applied to
//! every other row.

use crate::data::Term;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub form: Form,
    /// The texts that stand for no value.
    pub missing_marks: Vec<String>,
    /// What every spelling of true and false stands for, in a column of those.
    pub booleans: Option<Booleans>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Number(NumberStyle),
    /// A name or a whole number. In a column of codes such as `007`, a shorter number has lost its zeros.
    Word {
        code_width: Option<usize>,
    },
    /// Exactly what a database holds.
    Verbatim,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NumberStyle {
    /// `None` if nothing in the table tells.
    pub notation: Option<Notation>,
    /// What follows every number, such as `kg` or `%`. It may be empty.
    pub unit: String,
    /// The characters that the numbers had and plain ones lack: currency signs, marks between thousands and so on.
    pub ornaments: String,
    /// Texts such as `<20` that have a digit, and counted as missing.
    pub strays: Vec<String>,
}

/// The decimal mark. The other one may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Point,
    Comma,
}

/// A column may have held only one of the two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Booleans {
    pub yes: Option<Term>,
    pub no: Option<Term>,
}

impl Booleans {
    /// True and false as programs write them, in lower case.
    pub const SPELLINGS: [[&str; 2]; 6] =
        [["true", "false"], ["yes", "no"], ["t", "f"], ["y", "n"], ["1", "0"], ["1.0", "0.0"]];
}
