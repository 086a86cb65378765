//! Prolog's arithmetic, in SQL that every database computes alike. Where Prolog raises an error, the value is NULL.

use super::value::{Floats, Kind, Test, Value, has_fraction};

pub(super) const DOUBLE: &str = "DOUBLE PRECISION";

/// `then`, if the text `sql` is a number in the notation of SQL. Databases either fail on other text, or make up a number.
pub(super) fn if_numeral(sql: &str, then: &str) -> String {
    format!(
        "CASE WHEN SUBSTR(LTRIM({sql}, '+-.'), 1, 1) BETWEEN '0' AND '9' \
         AND TRIM(LOWER(LTRIM({sql}, '+-')), '.0123456789') IN ('', 'e', 'e+', 'e-') THEN {then} END"
    )
}

impl Value {
    /// NULL where the value is no number. `None` if it never is one.
    pub fn to_number(&self) -> Option<Value> {
        let sql = &self.sql;
        Some(match self.kind {
            Kind::Number => self.clone(),
            Kind::Mixed if self.floats == Floats::Never => {
                // `007` is a name.
                let digits = format!("LTRIM({sql}, '-')");
                let is_integer = format!(
                    "{sql} = '0' OR SUBSTR({digits}, 1, 1) BETWEEN '1' AND '9' \
                     AND LTRIM({digits}, '0123456789') = '' AND LENGTH({digits}) < 20"
                );
                Value::number(format!("CASE WHEN {is_integer} THEN CAST({sql} AS BIGINT) END"), Floats::Never)
            }
            Kind::Mixed => {
                let text = format!("CAST({sql} AS VARCHAR)");
                let number = if_numeral(&text, &format!("CAST({text} AS {DOUBLE})"));
                Value::number(number, Floats::When(format!("{text} LIKE '%.%'")))
            }
            Kind::Dynamic => Value::number(
                format!("CASE WHEN TYPEOF({sql}) IN ('integer', 'real') THEN {sql} END"),
                Floats::Fractions,
            ),
            Kind::Text | Kind::Row => return None,
        })
    }

    /// In 64 bits. A database would keep a column's 32, and compute with `0.1` as a decimal.
    pub fn widened(self) -> Value {
        let sql = match (&self.floats, self.constant) {
            (Floats::Never, Some(_)) => format!("CAST({} AS BIGINT)", self.sql),
            // A cast would round, should the column come to hold fractions.
            (Floats::Never, None) => format!("({} + CAST(0 AS BIGINT))", self.sql),
            _ => format!("CAST({} AS {DOUBLE})", self.sql),
        };
        Value { sql, ..self }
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
pub(super) fn apply(function: &str, operands: &[Value]) -> Option<Value> {
    Some(match (function, operands) {
        ("+", [a]) => a.clone(),
        ("-", [a]) => Value::number(format!("(0 - {})", a.sql), floats_like(a)),
        ("abs", [a]) => Value::number(format!("ABS({})", a.sql), floats_like(a)),
        ("+" | "-" | "*", [a, b]) => {
            let floats = floats_when(Test::any([a.is_float(), b.is_float()]));
            Value::number(format!("({} {function} {})", a.sql, b.sql), floats)
        }
        ("/", [a, b]) => divide(a, b),
        ("//" | "rem" | "mod", [a, b]) => Value::number(divide_integers(function, a, b), Floats::Never),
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

fn floats_like(operand: &Value) -> Floats {
    if operand.is_plain_number() { operand.floats.clone() } else { floats_when(operand.is_float()) }
}

/// Integers that divide without a rest give an integer.
fn divide(a: &Value, b: &Value) -> Value {
    let sql = format!("(CAST({} AS {DOUBLE}) / NULLIF({}, 0))", a.sql, b.sql);
    let floats = match Test::any([a.is_float(), b.is_float()]) {
        Test::Known(false) => Floats::Fractions,
        has_float => floats_when(Test::any([has_float, Test::Sql(has_fraction(&sql))])),
    };
    Value::number(sql, floats)
}

fn divide_integers(function: &str, a: &Value, b: &Value) -> String {
    let (a, b) = (a.as_integer(), format!("NULLIF({}, 0)", b.as_integer()));
    match function {
        "rem" => format!("({a} % {b})"),
        "mod" => format!("(({a} % {b} + {b}) % {b})"),
        // Some databases keep the fraction of an integer's quotient, so there must be none.
        _ => format!("CAST(({a} - {a} % {b}) / {b} AS BIGINT)"),
    }
}

/// `a` if it is ahead of `b` in that order, and otherwise `b`. Of 2 and 2.0, Prolog takes the float.
fn choose(a: &Value, order: &str, b: &Value) -> Value {
    let (x, y) = (&a.sql, &b.sql);
    let sql = format!("CASE WHEN {x} {order} {y} THEN {x} WHEN {y} {order}= {x} THEN {y} END");
    let floats = if a.floats == Floats::Never && b.floats == Floats::Never {
        Floats::Never
    } else if a.is_plain_number() && b.is_plain_number() {
        Floats::Fractions
    } else {
        let is_chosen = |own: &Value, other: &Value| Test::Sql(format!("{} {order}= {}", own.sql, other.sql));
        floats_when(Test::any([is_chosen(a, b).and(a.is_float()), is_chosen(b, a).and(b.is_float())]))
    };
    Value::number(sql, floats)
}
