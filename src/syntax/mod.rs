//! Text to statements and back. Parsing never fails, and an edit reparses only what it touches.

mod advice;
mod chunk;
mod comments;
mod conflict;
mod document;
mod format;
mod lexer;
mod literal;
mod mistake;
mod node;
mod operators;
mod parser;
mod pieces;
mod plain_row;
mod print;
mod recover;
mod scan;

pub use advice::lower_case_name;
pub use chunk::{Item, Other, RowGroup, RowKind, Statement};
pub use conflict::MERGE_CONFLICT;
pub use document::{Document, DocumentBuilder};
pub use format::{format, format_edits};
pub use lexer::{Token, tokens};
pub use mistake::{Mistake, Severity, Span};
pub use node::{Node, NodeKind};
#[cfg(any(test, feature = "fuzzing"))]
pub use parser::MAX_NESTING;
pub use parser::{parse_clause, parse_term};
pub use print::{plural, variable_name, with_names};

#[cfg(test)]
mod tests;
