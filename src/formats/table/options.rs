//! The options of `table_file` and of `import(sqlite, …)`.

use crate::data::Term;
use crate::formats::ReadError;
use crate::formats::names::loosely;
use crate::formats::statements::plain;
use crate::problem::{ColumnKind, Notation};

/// Each option's name, an example, and what it does.
pub const TABLE_OPTIONS: &[(&str, &str, &str)] = &[
    (
        "target",
        "target(survived)",
        "Learns this column from the others. `target(colour = red)` learns one value against the rest.",
    ),
    ("columns", "columns", "Gives each column a predicate and modes. `target`, `key` and `references` imply it."),
    ("key", "key(id)", "Names each row by this column."),
    ("references", "references(customer_id, customer)", "Says that a column holds the keys of another table."),
    ("number", "number(age)", "Reads a column as numbers, which rules compare with thresholds."),
    ("category", "category(postcode)", "Reads a column as values that rules may name."),
    ("ignore", "ignore(notes)", "Leaves a column out."),
    ("separator", "separator(';')", "The character between cells, if the file leaves it open."),
    ("decimal", "decimal(',')", "The decimal mark, `'.'` or `','`, if the file leaves it open."),
    ("header", "header(false)", "Whether the first row names the columns, if the file leaves it open."),
];

#[derive(Default)]
pub(in crate::formats) struct TableOptions {
    pub columns: bool,
    pub target: Option<String>,
    pub key: Option<String>,
    pub kinds: Vec<(String, ColumnKind)>,
    pub separator: Option<u8>,
    pub decimal: Option<Notation>,
    pub header: Option<bool>,
    /// Names that the header is expected to hold.
    pub expected: Vec<String>,
}

impl TableOptions {
    pub fn read(terms: &[Term]) -> Result<TableOptions, ReadError> {
        let mut options = TableOptions::default();
        for &term in terms {
            options.apply(term).ok_or_else(|| {
                let name = term.as_callable().and_then(|(name, _)| name.as_atom());
                match TABLE_OPTIONS.iter().find(|(known, ..)| Some(*known) == name) {
                    Some(&(_, example, _)) => ReadError::MalformedOption { option: term, example },
                    None => ReadError::NoSuchOption(term),
                }
            })?;
        }
        let target = options.target.iter().filter_map(|target| target.split('=').next().map(str::to_owned));
        options.expected = target.chain(options.key.clone()).collect();
        Ok(options)
    }

    fn apply(&mut self, option: Term) -> Option<()> {
        let (name, args) = option.as_callable()?;
        let name = name.as_atom()?;
        self.columns |= ["target", "columns", "key", "references"].contains(&name);
        match (name, args) {
            ("columns", []) => {}
            ("target", &[target]) => {
                self.target = Some(match target.as_callable() {
                    Some((Term::EQUALS, &[column, value])) => format!("{}={}", text(column), text(value)),
                    _ => text(target),
                });
            }
            ("key", &[column]) => self.key = Some(text(column)),
            ("references", &[column, table]) => {
                self.kinds.push((text(column), ColumnKind::Reference(table.as_atom().map(|_| table)?)))
            }
            ("number", &[column]) => self.kinds.push((text(column), ColumnKind::Number)),
            ("category", &[column]) => self.kinds.push((text(column), ColumnKind::Category)),
            ("ignore", &[column]) => self.kinds.push((text(column), ColumnKind::Ignored)),
            ("separator", &[mark]) => self.separator = Some(<[u8; 1]>::try_from(text(mark).as_bytes()).ok()?[0]),
            ("decimal", &[mark]) if text(mark) == "." => self.decimal = Some(Notation::Point),
            ("decimal", &[mark]) if text(mark) == "," => self.decimal = Some(Notation::Comma),
            ("header", &[flag]) => self.header = Some(flag.as_atom()?.parse().ok()?),
            _ => return None,
        }
        Some(())
    }

    /// The kind that the user gave each of these columns.
    pub fn kinds_of(&self, headers: &[String]) -> Result<Vec<Option<ColumnKind>>, ReadError> {
        let mut kinds = vec![None; headers.len()];
        for (column, kind) in &self.kinds {
            kinds[find_column(headers, column)?] = Some(*kind);
        }
        Ok(kinds)
    }

    /// The column to learn, and the one value of it to learn, if that was given.
    pub fn target_in(&self, headers: &[String]) -> Result<Option<(usize, Option<&str>)>, ReadError> {
        let Some(target) = &self.target else { return Ok(None) };
        Ok(Some(match target.split_once('=').filter(|_| !headers.contains(target)) {
            Some((column, value)) => (find_column(headers, column)?, Some(value.trim())),
            None => (find_column(headers, target)?, None),
        }))
    }
}

pub(in crate::formats) fn target_option(target: &str) -> Term {
    Term::compound(Term::atom("target"), &[Term::atom(target)])
}

fn text(term: Term) -> String {
    if let crate::data::Value::Str(text) = term.value() { text.into() } else { plain(term) }
}

/// Case, spaces and punctuation count only where they tell two columns apart.
pub(super) fn find_column(headers: &[String], wanted: &str) -> Result<usize, ReadError> {
    let loose = loosely(wanted);
    let exact = headers.iter().position(|header| header == wanted);
    exact
        .or_else(|| headers.iter().position(|header| loosely(header) == loose))
        .ok_or_else(|| ReadError::NoSuchColumn { wanted: wanted.into(), headers: headers.to_vec() })
}
