//! One way to prove some goals, as the `FROM` and `WHERE` of a query.

use itertools::Itertools;

use super::error::{Expressed, Inexpressible};
use super::value::{SqlValue, Test};
use crate::data::{Pattern, Pred, Term};

/// A predicate, and a position among its arguments.
pub(super) type PredicatePlace = (Pred, usize);

#[derive(Clone, Default)]
pub(super) struct Branch {
    pub from: Vec<Joined>,
    /// Each with how many of `from` there were when it was added, so it names none after those.
    pub conditions: Vec<(usize, String)>,
    bindings: Vec<SqlBinding>,
    /// The rows that have an alias, here or in an enclosing query: the table, the row's key and the alias.
    pub rows: Vec<(Term, String, String)>,
}

#[derive(Clone)]
pub(super) struct Joined {
    pub relation: String,
    pub alias: String,
    /// A column that is NULL only where an outer join found nothing.
    pub witness: Option<String>,
}

#[derive(Clone)]
enum SqlBinding {
    Free,
    /// Free in the query, but bound in any call that the view answers.
    Asked(PredicatePlace),
    Same(usize),
    Bound(SqlValue),
}

impl Branch {
    /// The number of the first of `count` new variables.
    pub fn new_variables(&mut self, count: usize) -> usize {
        self.bindings.resize(self.bindings.len() + count, SqlBinding::Free);
        self.bindings.len() - count
    }

    pub fn new_argument(&mut self, argument: PredicatePlace) -> Pattern {
        self.bindings.push(SqlBinding::Asked(argument));
        Pattern::Var(self.bindings.len() - 1)
    }

    fn root(&self, mut var: usize) -> usize {
        while let SqlBinding::Same(other) = self.bindings[var] {
            var = other;
        }
        var
    }

    pub fn value(&self, pattern: &Pattern) -> Expressed<Option<SqlValue>> {
        Ok(match pattern {
            Pattern::Ground(term) => Some(SqlValue::constant(*term)),
            Pattern::Var(var) => match &self.bindings[self.root(*var)] {
                SqlBinding::Bound(value) => Some(value.clone()),
                _ => None,
            },
            Pattern::Compound(..) => {
                return Err(Inexpressible::TermParts);
            }
        })
    }

    pub fn is_bound(&self, var: usize) -> bool {
        matches!(self.bindings[self.root(var)], SqlBinding::Bound(_))
    }

    pub fn is_free(&self, var: usize) -> bool {
        matches!(self.bindings[self.root(var)], SqlBinding::Free)
    }

    /// Which of the view's arguments it is, if it is one and has no value yet.
    pub fn asked(&self, var: usize) -> Option<PredicatePlace> {
        if let SqlBinding::Asked(argument) = self.bindings[self.root(var)] { Some(argument) } else { None }
    }

    /// `false` if they can never be equal.
    pub fn unify(&mut self, left: &Pattern, right: &Pattern) -> Expressed<bool> {
        match (left, self.value(left)?, right, self.value(right)?) {
            (_, Some(value), other, _) | (other, _, _, Some(value)) => self.bind(other, value),
            (&Pattern::Var(a), _, &Pattern::Var(b), _) => {
                let (from, to) =
                    if self.is_free(a) { (self.root(a), self.root(b)) } else { (self.root(b), self.root(a)) };
                if from != to {
                    self.bindings[from] = SqlBinding::Same(to);
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// `false` if they can never be equal.
    pub fn bind(&mut self, pattern: &Pattern, value: SqlValue) -> Expressed<bool> {
        match (pattern, self.value(pattern)?) {
            (_, Some(known)) => match (value.constant, known.constant) {
                (None, Some(term)) => self.require_among(&value, &[term]),
                (Some(term), None) => self.require_among(&known, &[term]),
                _ => Ok(self.require(value.equals(&known)?)),
            },
            (&Pattern::Var(var), None) => {
                let root = self.root(var);
                self.bindings[root] = SqlBinding::Bound(value);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// `false` if it never is one of the constants.
    pub fn require_among(&mut self, value: &SqlValue, terms: &[Term]) -> Expressed<bool> {
        let test = value.is_among(terms)?;
        if matches!(test, Test::Sql(_)) && !value.nullable {
            let implied = format!("{} IS NOT NULL", value.sql);
            self.conditions.retain(|(_, sql)| *sql != implied);
        }
        Ok(self.require(test))
    }

    /// Whether this query itself requires the condition.
    pub fn requires(&self, condition: &str) -> bool {
        self.conditions.iter().any(|(_, sql)| sql == condition)
    }

    /// `false` if it never holds.
    pub fn require(&mut self, test: Test) -> bool {
        match test {
            Test::Known(holds) => return holds,
            Test::Sql(sql) if !self.requires(&sql) => self.conditions.push((self.from.len(), sql)),
            Test::Sql(_) => {}
        }
        true
    }

    /// The start of a subquery, which sees this one's values.
    pub fn nested(&self) -> Branch {
        Branch { from: Vec::new(), conditions: Vec::new(), ..self.clone() }
    }

    /// Without a test for NULL that a comparison makes anyway.
    pub fn needed_conditions(&self) -> impl Iterator<Item = &str> {
        let all = || self.conditions.iter().map(|(_, sql)| sql.as_str());
        let compares = |sql: &str, value: &str| {
            sql.strip_prefix(value).is_some_and(|rest| rest.starts_with(' ') && rest[1..].starts_with(['=', '<', '>']))
                || sql.strip_suffix(value).is_some_and(|rest| rest.ends_with(" = "))
        };
        all().filter(move |sql| {
            sql.strip_suffix(" IS NOT NULL").is_none_or(|value| !all().any(|other| compares(other, value)))
        })
    }

    /// What follows the `SELECT` list, with each clause after `gap`.
    pub fn clauses(&self, gap: &str) -> String {
        let from = self.from.iter().map(|joined| format!("{} AS {}", joined.relation, joined.alias)).join(", ");
        let indent = if gap.contains('\n') { "  " } else { "" };
        let conditions = self.needed_conditions().join(&format!("{gap}{indent}AND "));
        [("FROM", from), ("WHERE", conditions)]
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(word, text)| format!("{gap}{word} {text}"))
            .join("")
    }

    /// Whether this subquery has a row. Its conditions are joined by `and`.
    pub fn holds(&self, and: &str) -> Test {
        match (self.from.is_empty(), self.conditions.is_empty()) {
            (true, true) => Test::Known(true),
            (true, false) => Test::Sql(self.needed_conditions().join(and)),
            (false, _) => Test::Sql(format!("EXISTS (SELECT 1{})", self.clauses(" "))),
        }
    }

    /// Whether this subquery has no row. A comparison with NULL is not true, and so its negation is.
    pub fn fails(&self) -> Test {
        match self.holds(" AND ") {
            Test::Known(holds) => Test::Known(!holds),
            Test::Sql(sql) if self.from.is_empty() => Test::Sql(format!("({sql}) IS NOT TRUE")),
            Test::Sql(sql) => Test::Sql(format!("NOT {sql}")),
        }
    }
}

/// Whether any of these subqueries has a row.
pub(super) fn any_holds(branches: &[Branch]) -> Test {
    Test::any(branches.iter().map(|branch| branch.holds(" AND ")))
}
