//! Which predicates stand for a table of the user's, so that previews, predictions and SQL can speak of its columns.

use super::Reading;
use crate::data::{Pred, Term};

#[derive(Clone, Debug)]
pub struct Schema {
    /// The table's name in its database, or its file's name without the extension.
    pub table: String,
    /// The name of the predicate that holds the rows. It is also their type.
    pub name: Term,
    pub shape: Shape,
    pub layout: Layout,
    pub columns: Vec<Column>,
    /// The column that names the rows. Without one they are numbered from 1.
    pub key: Option<usize>,
    pub target: Option<Target>,
    pub row_count: usize,
    /// A few rows as they are written, for a preview.
    pub first_rows: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `name(Cell, …, Cell)` for each row.
    Rows,
    /// `name(Row)`, and `column(Row, Cell)` for each cell that is not missing.
    Columns,
}

/// How a table's file is written. A file of new rows that leaves it open is taken to be the same.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub separator: u8,
    pub has_header: bool,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout { separator: b',', has_header: true }
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    /// As written.
    pub header: String,
    /// The name of its predicate.
    pub name: Term,
    pub kind: ColumnKind,
    /// How many cells are missing.
    pub missing: usize,
    /// Whether every value is a number.
    pub numeric: bool,
    /// Whether it holds integers, and one that a float cannot hold exactly.
    pub has_long_integers: bool,
    pub storage: Storage,
    pub reading: Reading,
    /// Every value of a category or of the target, in order. Other columns list none.
    pub categories: Vec<Term>,
    /// Among words, each text that is spelled otherwise than its value, such as `7.0`.
    pub respelled: Vec<(String, Term)>,
}

/// How the source holds a column, which exported SQL has to know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// As text that we interpret, less these characters at its ends.
    Text { padding: String },
    /// In a database, as we do.
    Typed {
        /// Whether the database may take different texts for equal.
        is_collated: bool,
        has_blobs: bool,
    },
}

impl Storage {
    pub fn is_trimmed(&self) -> bool {
        matches!(self, Storage::Text { padding } if !padding.is_empty())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    /// Rules compare it with thresholds.
    Number,
    /// Rules name its values.
    Category,
    /// Rules follow it to the rows, or the values, of this type.
    Reference(Term),
    /// It has facts but no mode.
    Identifier,
    /// It has no facts, and neither have those below.
    Text,
    Date,
    Empty,
    Ignored,
}

/// The column to learn.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub column: usize,
    /// `name(Row, Class)`, or `name(Row)` for a yes-or-no question.
    pub pred: Pred,
    /// For a yes-or-no question, the value that is yes, and the other one if there is only one.
    pub answers: Option<(Term, Option<Term>)>,
    /// Whether its values are other rows, which rules find rather than name.
    pub is_relation: bool,
}

impl Schema {
    /// The predicate that holds the rows.
    pub fn pred(&self) -> Pred {
        Pred { name: self.name, arity: if self.shape == Shape::Rows { self.columns.len() } else { 1 } }
    }

    /// The columns that have a predicate of facts, with their positions.
    pub fn fact_columns(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.columns.iter().enumerate().filter(|&(at, column)| {
            self.shape == Shape::Columns
                && self.target.is_none_or(|target| target.column != at)
                && match column.kind {
                    ColumnKind::Reference(_) => true,
                    ColumnKind::Text | ColumnKind::Date | ColumnKind::Empty | ColumnKind::Ignored => false,
                    _ => self.key != Some(at),
                }
        })
    }

    /// The predicates whose facts are the table's.
    pub fn fact_preds(&self) -> impl Iterator<Item = Pred> {
        let columns = self.fact_columns().map(|(_, column)| Pred { name: column.name, arity: 2 });
        columns.chain([self.pred()])
    }

    /// The target, if it gives each row one value rather than relating rows to each other.
    pub fn predicted_target(&self) -> Option<Target> {
        self.target.filter(|target| !target.is_relation)
    }

    /// The header of the column of predictions.
    pub fn predicted_header(&self, column: usize) -> String {
        format!("predicted_{}", self.columns[column].name.as_atom().unwrap_or_default().trim_end_matches('_'))
    }

    /// How a column was read, in a word or two.
    pub fn describe(&self, column: usize) -> String {
        match self.columns[column].kind {
            _ if self.target.is_some_and(|target| target.column == column) => "target".into(),
            ColumnKind::Reference(ty) => format!("reference to {ty}"),
            _ if self.key == Some(column) => "key".into(),
            ColumnKind::Number => "number".into(),
            ColumnKind::Category => "category".into(),
            ColumnKind::Identifier => "identifier".into(),
            ColumnKind::Text => "free text".into(),
            ColumnKind::Date => "date".into(),
            ColumnKind::Empty => "empty".into(),
            ColumnKind::Ignored => "ignored".into(),
        }
    }
}

impl Column {
    /// What stands for a missing cell in a whole row.
    pub fn placeholder(&self) -> Term {
        Term::missing(self.numeric)
    }
}

impl Term {
    /// A missing argument. Prolog evaluates `nan`, which passes no comparison and raises no error.
    pub fn missing(is_number: bool) -> Term {
        Term::atom(if is_number { "nan" } else { "?" })
    }
}
