//! SQL expressions for Prolog's values, and the comparisons between them.

use std::rc::Rc;

use itertools::Itertools;

use super::cell::Spellings;
use super::error::{Expressed, Inexpressible};
use crate::data::Term;
use crate::formats::blob;
use crate::formats::statements::plain;

/// SQL wants one type for each column, and will not compare a number with text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SqlType {
    Number,
    Text,
    /// Numbers among text, or integers among floats such as `2.0`, all held as text.
    Mixed,
    /// Whatever SQLite holds in a column that has blobs.
    Dynamic,
    /// A row of a table that has no key. The expression is its alias.
    Row,
}

impl SqlType {
    fn with(self, other: SqlType) -> SqlType {
        match (self, other) {
            _ if self == other => self,
            (SqlType::Dynamic, _) | (_, SqlType::Dynamic) => SqlType::Dynamic,
            _ => SqlType::Mixed,
        }
    }
}

/// Which of an expression's numbers are floats. Prolog does not unify 2 with 2.0, and SQL takes them for equal.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Floats {
    Never,
    /// Just those that are not whole, as in a table.
    Fractions,
    Always,
    When(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SqlValue {
    pub sql: String,
    pub kind: SqlType,
    pub floats: Floats,
    /// NULL stands for a missing number, `nan`, which equals itself.
    pub nullable: bool,
    pub constant: Option<Term>,
    /// For a cell, a shorter way to compare it with constants.
    pub spellings: Option<Rc<Spellings>>,
}

/// A condition, unless its truth is known already.
pub(super) enum Test {
    Known(bool),
    Sql(String),
}

impl Test {
    pub fn any(tests: impl IntoIterator<Item = Test>) -> Test {
        let mut open = Vec::new();
        for test in tests {
            match test {
                Test::Known(true) => return test,
                Test::Known(false) => {}
                Test::Sql(sql) => open.push(sql),
            }
        }
        if open.is_empty() { Test::Known(false) } else { Test::Sql(format!("({})", open.join(" OR "))) }
    }

    pub fn and(self, other: Test) -> Test {
        match (self, other) {
            (Test::Known(false), _) | (_, Test::Known(false)) => Test::Known(false),
            (Test::Known(true), test) | (test, Test::Known(true)) => test,
            (Test::Sql(a), Test::Sql(b)) => Test::Sql(format!("({a} AND {b})")),
        }
    }

    /// Whether both hold or neither does.
    fn agrees_with(self, other: Test) -> Test {
        match (self, other) {
            (Test::Known(a), Test::Known(b)) => Test::Known(a == b),
            (Test::Known(true), test) | (test, Test::Known(true)) => test,
            (Test::Known(false), Test::Sql(sql)) | (Test::Sql(sql), Test::Known(false)) => {
                Test::Sql(format!("NOT ({sql})"))
            }
            (Test::Sql(a), Test::Sql(b)) => Test::Sql(format!("({a}) = ({b})")),
        }
    }

    /// Whether the expression equals one of the literals.
    pub fn among(sql: &str, literals: &[String]) -> Test {
        match literals {
            [] => Test::Known(false),
            [only] => Test::Sql(format!("{sql} = {only}")),
            _ => Test::Sql(format!("{sql} IN ({})", literals.join(", "))),
        }
    }
}

impl SqlValue {
    /// Its numbers, if it has any, are integers.
    pub fn new(sql: String, kind: SqlType) -> SqlValue {
        SqlValue { sql, kind, floats: Floats::Never, nullable: false, constant: None, spellings: None }
    }

    pub fn number(sql: String, floats: Floats) -> SqlValue {
        SqlValue { floats, ..SqlValue::new(sql, SqlType::Number) }
    }

    pub fn constant(term: Term) -> SqlValue {
        let nullable = term == Term::missing(true);
        let value = match term.as_number() {
            _ if nullable => SqlValue::number("CAST(NULL AS BIGINT)".into(), Floats::Never),
            Some(_) if term.as_int().is_some() => SqlValue::number(term.to_string(), Floats::Never),
            Some(float) if float.fract() == 0.0 => SqlValue::number(term.to_string(), Floats::Always),
            Some(_) => SqlValue::number(term.to_string(), Floats::Fractions),
            None => SqlValue::new(quoted_text(&plain(term)), SqlType::Text),
        };
        SqlValue { constant: Some(term), nullable, ..value }
    }

    /// A column with this name that can hold all the values.
    pub fn column<'a>(name: String, values: impl Iterator<Item = &'a SqlValue> + Clone) -> SqlValue {
        let mut kind = values.clone().map(|value| value.kind).reduce(SqlType::with).unwrap_or(SqlType::Text);
        let present = || values.clone().filter(|value| value.constant != Some(Term::missing(true)));
        let floats = if present().all(|value| value.floats == Floats::Never) {
            Floats::Never
        } else if present().all(|value| value.floats != Floats::Always) {
            Floats::Fractions
        } else {
            if !present().all(|value| matches!(value.is_float(), Test::Known(true))) {
                kind = kind.with(SqlType::Mixed);
            }
            Floats::Always
        };
        let nullable = kind == SqlType::Number && values.clone().any(|value| value.nullable);
        SqlValue { floats, nullable, ..SqlValue::new(name, kind) }
    }

    /// Of a value whose kind is a number.
    pub fn is_float(&self) -> Test {
        match &self.floats {
            Floats::Never => Test::Known(false),
            Floats::Always => Test::Known(true),
            Floats::Fractions if self.constant.is_some() => Test::Known(true),
            Floats::Fractions => Test::Sql(has_fraction(&self.sql)),
            Floats::When(sql) => Test::Sql(sql.clone()),
        }
    }

    /// For a column of that kind.
    pub fn as_kind(&self, kind: SqlType) -> String {
        if kind == SqlType::Dynamic {
            let blob = self.constant.and_then(Term::as_atom).and_then(blob::literal);
            return blob.unwrap_or_else(|| self.sql.clone());
        }
        match self.constant {
            _ if self.kind != SqlType::Number || kind == SqlType::Number => self.sql.clone(),
            Some(term) => quoted_text(&plain(term)),
            None if self.nullable => format!("COALESCE({}, 'nan')", self.number_as_text()),
            None => self.number_as_text(),
        }
    }

    /// As Prolog prints it. Databases differ in whether a whole float ends in `.0`.
    fn number_as_text(&self) -> String {
        let sql = &self.sql;
        let whole = format!("CAST(CAST({sql} AS BIGINT) AS VARCHAR)");
        let whole = match &self.floats {
            Floats::Never => return whole,
            Floats::Fractions => whole,
            Floats::Always => format!("{whole} || '.0'"),
            Floats::When(is_float) => format!("{whole} || CASE WHEN {is_float} THEN '.0' ELSE '' END"),
        };
        format!("CASE WHEN {} OR ABS({sql}) > 9e18 THEN CAST({sql} AS VARCHAR) ELSE {whole} END", has_fraction(sql))
    }

    /// Whether the two unify.
    pub fn equals(&self, other: &SqlValue) -> Expressed<Test> {
        match (self.constant, other.constant, &self.spellings) {
            (Some(a), Some(b), _) => return Ok(Test::Known(a == b)),
            (Some(_), None, _) => return other.equals(self),
            (None, Some(term), Some(spellings)) => return Ok(spellings.is_among(&[term])),
            _ => {}
        }
        Ok(match (self.kind, other.kind) {
            _ if self.sql == other.sql && self.floats == other.floats => Test::Known(true),
            (SqlType::Row, _) | (_, SqlType::Row) => return Err(Inexpressible::NoKey),
            (SqlType::Number, SqlType::Text) | (SqlType::Text, SqlType::Number) => Test::Known(false),
            (SqlType::Number, SqlType::Number) => self.equals_number(other),
            (a, b) => Test::Sql(format!("{} = {}", self.as_kind(a.with(b)), other.as_kind(a.with(b)))),
        })
    }

    fn equals_number(&self, other: &SqlValue) -> Test {
        let mut equal = Test::Sql(format!("{} = {}", self.sql, other.sql));
        if !self.is_plain_number() || !other.is_plain_number() {
            equal = equal.and(self.is_float().agrees_with(other.is_float()));
        }
        if !self.nullable || !other.nullable {
            return equal;
        }
        Test::any([equal, Test::Sql(format!("{} IS NULL AND {} IS NULL", self.sql, other.sql))])
    }

    /// Whether its value tells whether it is a float.
    pub fn is_plain_number(&self) -> bool {
        matches!(self.floats, Floats::Never | Floats::Fractions)
    }

    /// Whether it unifies with one of the constants.
    pub fn is_among(&self, terms: &[Term]) -> Expressed<Test> {
        if let Some(spellings) = &self.spellings {
            return Ok(spellings.is_among(terms));
        }
        let (mut literals, mut others) = (Vec::new(), Vec::new());
        let prefix = format!("{} = ", self.sql);
        for &term in terms.iter().unique() {
            let constant = SqlValue::constant(term);
            let literal = constant.as_kind(self.kind);
            match self.equals(&constant)? {
                Test::Sql(sql) if sql.strip_prefix(&prefix) == Some(&literal) => literals.push(literal),
                Test::Known(false) => {}
                other => others.push(other),
            }
        }
        let listed = Test::among(&self.sql, &literals);
        Ok(if others.is_empty() { listed } else { Test::any(others.into_iter().chain([listed])) })
    }
}

pub(super) fn has_fraction(sql: &str) -> String {
    format!("{sql} - ROUND({sql}) <> 0")
}

pub(super) fn quoted_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
