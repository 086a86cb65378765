//! Prolog's arithmetic, in SQL that every database computes alike. Where Prolog raises an error, the value is NULL.

use super::value::{Floats, SqlType, SqlValue, Test, has_fraction};

pub(super) const DOUBLE: &str = "DOUBLE PRECISION";

/// `then`, if the text `sql` is a number in the notation of SQL. Databases either fail on other text, or make up a number.
pub(super) fn if_numeral(sql: &str, then: &str) -> String {
    format!(
        "CASE WHEN SUBSTR(LTRIM({sql}, '+-.'), 1, 1) BETWEEN '0' AND '9' \
         AND TRIM(LOWER(LTRIM({sql}, '+-')), '.0123456789') IN ('', 'e', 'e+', 'e-') THEN {then} END"
    )
}

impl SqlValue {
    /// NULL where the value is no number. `None` if it never is one.
    pub fn to_number(&self) -> Option<SqlValue> {
        let sql = &self.sql;
        Some(match self.kind {
            SqlType::Number => self.clone(),
            SqlType::Mixed if self.floats == Floats::Never => {
                // `007` is a name.
                let digits = format!("LTRIM({sql}, '-')");
                let is_integer = format!(
                    "{sql} = '0' OR SUBSTR({digits}, 1, 1) BETWEEN '1' AND '9' \
                     AND LTRIM({digits}, '0123456789') = '' AND LENGTH({digits}) < 20"
                );
                SqlValue::number(format!("CASE WHEN {is_integer} THEN CAST({sql} AS BIGINT) END"), Floats::Never)
            }
            SqlType::Mixed => {
                let text = format!("CAST({sql} AS VARCHAR)");
                let number = if_numeral(&text, &format!("CAST({text} AS {DOUBLE})"));
                SqlValue::number(number, Floats::When(format!("{text} LIKE '%.%'")))
            }
            SqlType::Dynamic => SqlValue::number(
                format!("CASE WHEN TYPEOF({sql}) IN ('integer', 'real') THEN {sql} END"),
                Floats::Fractions,
            ),
            SqlType::Text | SqlType::Row => return None,
        })
    }

    /// In 64 bits. A database would keep a column's 32, and compute with `0.1` as a decimal.
    pub fn widened(self) -> SqlValue {
        let sql = match (&self.floats, self.constant) {
            (Floats::Never, Some(_)) => format!("CAST({} AS BIGINT)", self.sql),
            // A cast would round, should the column come to hold fractions.
            (Floats::Never, None) => format!("({} + CAST(0 AS BIGINT))", self.sql),
            _ => format!("CAST({} AS {DOUBLE})", self.sql),
        };
        SqlValue { sql, ..self }
    }

    /// NULL for a float.
    fn as_integer(&self) -> String {
        let integer = format!("CAST({} AS BIGINT)", self.sql);
        match self.is_float() {
            Test::Known(false) => integer,
            Test::Known(true) => "CAST(NULL AS BIGINT)".into(),
            Test::Sql(is_float) => format!("CASE WHEN NOT ({is_float}) THEN {integer} END"),
        }
    }
}

/// Prolog's arithmetic function over these operands, which are widened.
pub(super) fn apply(function: &str, operands: &[SqlValue]) -> Option<SqlValue> {
    Some(match (function, operands) {
        ("+", [a]) => a.clone(),
        ("-", [a]) => SqlValue::number(format!("(0 - {})", a.sql), floats_like(a)),
        ("abs", [a]) => SqlValue::number(format!("ABS({})", a.sql), floats_like(a)),
        ("+" | "-" | "*", [a, b]) => {
            let floats = floats_when(Test::any([a.is_float(), b.is_float()]));
            SqlValue::number(format!("({} {function} {})", a.sql, b.sql), floats)
        }
        ("/", [a, b]) => divide(a, b),
        ("//" | "rem" | "mod", [a, b]) => SqlValue::number(divide_integers(function, a, b), Floats::Never),
        ("min", [a, b]) => choose(a, "<", b),
        ("max", [a, b]) => choose(a, ">", b),
        _ => return None,
    })
}

fn floats_when(is_float: Test) -> Floats {
    match is_float {
        Test::Known(false) => Floats::Never,
        Test::Known(true) => Floats::Always,
        Test::Sql(sql) => Floats::When(sql),
    }
}

fn floats_like(operand: &SqlValue) -> Floats {
    if operand.is_plain_number() { operand.floats.clone() } else { floats_when(operand.is_float()) }
}

/// Integers that divide without a rest give an integer.
fn divide(a: &SqlValue, b: &SqlValue) -> SqlValue {
    let sql = format!("(CAST({} AS {DOUBLE}) / NULLIF({}, 0))", a.sql, b.sql);
    let floats = match Test::any([a.is_float(), b.is_float()]) {
        Test::Known(false) => Floats::Fractions,
        has_float => floats_when(Test::any([has_float, Test::Sql(has_fraction(&sql))])),
    };
    SqlValue::number(sql, floats)
}

fn divide_integers(function: &str, a: &SqlValue, b: &SqlValue) -> String {
    let (a, b) = (a.as_integer(), format!("NULLIF({}, 0)", b.as_integer()));
    match function {
        "rem" => format!("({a} % {b})"),
        "mod" => format!("(({a} % {b} + {b}) % {b})"),
        // Some databases keep the fraction of an integer's quotient, so there must be none.
        _ => format!("CAST(({a} - {a} % {b}) / {b} AS BIGINT)"),
    }
}

/// `a` if it is ahead of `b` in that order, and otherwise `b`. Of 2 and 2.0, Prolog takes the float.
fn choose(a: &SqlValue, order: &str, b: &SqlValue) -> SqlValue {
    let (x, y) = (&a.sql, &b.sql);
    let sql = format!("CASE WHEN {x} {order} {y} THEN {x} WHEN {y} {order}= {x} THEN {y} END");
    let floats = if a.floats == Floats::Never && b.floats == Floats::Never {
        Floats::Never
    } else if a.is_plain_number() && b.is_plain_number() {
        Floats::Fractions
    } else {
        let is_chosen = |own: &SqlValue, other: &SqlValue| Test::Sql(format!("{} {order}= {}", own.sql, other.sql));
        floats_when(Test::any([is_chosen(a, b).and(a.is_float()), is_chosen(b, a).and(b.is_float())]))
    };
    SqlValue::number(sql, floats)
}
