//! SQL expressions for Prolog's values, and the comparisons between them.

use crate::data::Term;
use crate::formats::statements::plain;

/// SQL wants one type for each column, and will not compare a number with text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Text,
    /// Numbers among text, all held as text.
    Mixed,
    /// A row of a table that has no key. The expression is its alias.
    Row,
}

impl Kind {
    pub fn of_all(kinds: impl IntoIterator<Item = Kind>) -> Kind {
        kinds.into_iter().reduce(|a, b| if a == b { a } else { Kind::Mixed }).unwrap_or(Kind::Text)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Value {
    pub sql: String,
    pub kind: Kind,
    /// NULL stands for a missing number, `nan`, which equals itself.
    pub nullable: bool,
    pub constant: Option<Term>,
}

/// A condition, unless its truth is known already.
pub(super) enum Test {
    Known(bool),
    Sql(String),
}

pub(super) const NO_KEY: &str =
    "it tells apart the rows of a table that has no key; name one with the option `key(Column)`";

impl Value {
    pub fn new(sql: String, kind: Kind) -> Value {
        Value { sql, kind, nullable: false, constant: None }
    }

    pub fn constant(term: Term) -> Value {
        let nullable = term == Term::missing(true);
        let value = match term.as_number() {
            _ if nullable => Value::new("CAST(NULL AS NUMERIC)".into(), Kind::Number),
            Some(_) => Value::new(term.to_string(), Kind::Number),
            None => Value::new(quoted_text(&plain(term)), Kind::Text),
        };
        Value { constant: Some(term), nullable, ..value }
    }

    /// For a column of that kind.
    pub fn as_kind(&self, kind: Kind) -> String {
        match self.constant {
            _ if self.kind != Kind::Number || kind == Kind::Number => self.sql.clone(),
            Some(term) => quoted_text(&plain(term)),
            None if self.nullable => format!("COALESCE(CAST({} AS VARCHAR), 'nan')", self.sql),
            None => format!("CAST({} AS VARCHAR)", self.sql),
        }
    }

    pub fn equals(&self, other: &Value) -> Result<Test, &'static str> {
        let kinds = [self.kind, other.kind];
        Ok(match (self.constant, other.constant) {
            (Some(a), Some(b)) => Test::Known(a == b),
            _ if self.sql == other.sql => Test::Known(true),
            _ if kinds.contains(&Kind::Row) => return Err(NO_KEY),
            _ if kinds.contains(&Kind::Number) && kinds.contains(&Kind::Text) => Test::Known(false),
            (Some(_), None) => return other.equals(self),
            _ if kinds == [Kind::Number; 2] && self.nullable && other.nullable => {
                Test::Sql(format!("({0} = {1} OR {0} IS NULL AND {1} IS NULL)", self.sql, other.sql))
            }
            _ => {
                let kind = Kind::of_all(kinds);
                Test::Sql(format!("{} = {}", self.as_kind(kind), other.as_kind(kind)))
            }
        })
    }
}

pub(super) fn quoted_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Prolog's arithmetic function over these operands.
pub(super) fn arithmetic(function: &str, operands: &[String]) -> Option<String> {
    let quotient = |a: &str, b: &str| format!("(CAST({a} AS BIGINT) / NULLIF(CAST({b} AS BIGINT), 0))");
    let remainder = |a: &str, b: &str| format!("({a} - {b} * {})", quotient(a, b));
    Some(match (function, operands) {
        ("+" | "-" | "*", [a, b]) => format!("({a} {function} {b})"),
        ("-", [a]) => format!("(0 - {a})"),
        ("abs", [a]) => format!("ABS({a})"),
        ("/", [a, b]) => format!("(CAST({a} AS DOUBLE PRECISION) / NULLIF({b}, 0))"),
        ("//", [a, b]) => quotient(a, b),
        ("rem", [a, b]) => remainder(a, b),
        ("mod", [a, b]) => remainder(&format!("({} + {b})", remainder(a, b)), b),
        ("min", [a, b]) => format!("CASE WHEN {a} <= {b} THEN {a} WHEN {a} > {b} THEN {b} END"),
        ("max", [a, b]) => format!("CASE WHEN {a} >= {b} THEN {a} WHEN {a} < {b} THEN {b} END"),
        _ => return None,
    })
}
