//! A predicate's view: a union of queries, or a recursive query.

use itertools::Itertools;

use super::arithmetic::DOUBLE;
use super::branch::Branch;
use super::error::{Expressed, Inexpressible};
use super::value::{Floats, SqlType, SqlValue};
use super::{RECURSIVE_ALIAS, Script, View};
use crate::data::{Goal, OrderedMap, Pred, Term};
use crate::formats::statements::plain;

/// A query's `SELECT` list, and the rest of it.
pub(super) type Select = (Vec<SqlValue>, Branch);

impl Script<'_> {
    /// Defines the view unless that has been done.
    pub(super) fn view(&mut self, pred: Pred) -> Expressed<View> {
        if let Some(view) = self.views.get(&pred) {
            return view.clone();
        }
        self.views.insert(pred, Err(Inexpressible::NotLinear(pred)));
        let outer = (self.recursion.take(), std::mem::take(&mut self.unfolding));
        let view = self.define(pred);
        (self.recursion, self.unfolding) = outer;
        self.views.insert(pred, view.clone());
        view
    }

    fn define(&mut self, pred: Pred) -> Expressed<View> {
        let name = self.new_name(&plain(pred.name));
        self.recursion = self.is_recursive(pred).then_some((pred, None));
        let selects = self.selects(pred)?;
        let mut view = View::of_selects(name, self.column_names(pred), &selects);
        let query = if self.recursion.is_none() || selects.is_empty() {
            union(&selects, &view, false)
        } else {
            // The steps may bring other kinds of value than the base cases have.
            let mut inner = View { name: self.new_name(&format!("{}_so_far", plain(pred.name))), ..view.clone() };
            let selects = loop {
                self.recursion = Some((pred, Some(inner.clone())));
                let selects = self.selects(pred)?;
                let widened = View::of_selects(inner.name.clone(), self.column_names(pred), &selects);
                if std::mem::replace(&mut inner, widened).columns == inner.columns {
                    break selects;
                }
            };
            view.columns = inner.columns.clone();
            let is_step = |(_, branch): &Select| branch.from.iter().any(|joined| joined.alias == RECURSIVE_ALIAS);
            let (steps, bases): (Vec<_>, Vec<_>) = selects.into_iter().partition(is_step);
            let steps = if steps.len() > 1 {
                vec![merge(&steps, &inner)?]
            } else {
                steps.iter().map(|step| select(step, &inner, true)).collect()
            };
            let body = [union(&bases, &inner, true)].into_iter().chain(steps).join("\nUNION\n");
            format!("WITH RECURSIVE {} AS (\n{body}\n)\nSELECT * FROM {}", inner.signature(), inner.name)
        };
        self.statements.push(format!("{}CREATE VIEW {} AS\n{query};\n", self.comment(pred), view.signature()));
        Ok(view)
    }

    fn selects(&mut self, pred: Pred) -> Expressed<Vec<Select>> {
        let mut branch = Branch::default();
        let args = (0..pred.arity).map(|at| branch.new_argument((pred, at))).collect();
        let goal = Goal { name: pred.name, args };
        self.unfold(&goal, branch)?.into_iter().map(|branch| self.select(&goal, branch)).collect()
    }

    /// The arguments of a view's goal, as one proof gives them.
    pub(super) fn select(&mut self, goal: &Goal, mut branch: Branch) -> Expressed<Select> {
        goal.variables().into_iter().try_for_each(|var| self.enumerate(var, &mut branch))?;
        let values: Vec<SqlValue> = goal.args.iter().map(|arg| self.needed(arg, &mut branch)).try_collect()?;
        if values.iter().any(|value| value.kind == SqlType::Row) {
            return Err(Inexpressible::NoKey);
        }
        Ok((if values.is_empty() { vec![SqlValue::constant(Term::int(1))] } else { values }, branch))
    }
}

/// PostgreSQL wants exactly the same types in each part of a recursive query.
fn typed(sql: String, column: &SqlValue) -> String {
    let ty = match column.kind {
        SqlType::Dynamic => return sql,
        SqlType::Number if column.floats == Floats::Never => "BIGINT",
        SqlType::Number => DOUBLE,
        _ => "VARCHAR",
    };
    format!("CAST({sql} AS {ty})")
}

fn items(values: &[SqlValue], view: &View, is_recursive: bool) -> String {
    let item = |(value, column): (&SqlValue, &SqlValue)| {
        let sql = value.as_kind(column.kind);
        if is_recursive { typed(sql, column) } else { sql }
    };
    values.iter().zip(&view.columns).map(item).join(", ")
}

fn select((values, branch): &Select, view: &View, is_recursive: bool) -> String {
    format!("SELECT {}{}", items(values, view, is_recursive), branch.clauses("\n"))
}

pub(super) fn union(selects: &[Select], view: &View, is_recursive: bool) -> String {
    // Facts go in one list, because a database limits how many queries a union may have.
    let (facts, rules): (Vec<_>, Vec<_>) = selects.iter().partition(|(_, branch)| branch.clauses("").is_empty());
    let rows =
        facts.iter().map(|(values, _)| format!("  ({})", items(values, view, is_recursive))).unique().join(",\n");
    let facts = (!rows.is_empty()).then(|| format!("VALUES\n{rows}"));
    match rules.iter().map(|each| select(each, view, is_recursive)).chain(facts).collect_vec().as_slice() {
        [] => format!("SELECT {} WHERE 1 = 0", vec!["CAST(NULL AS VARCHAR)"; view.columns.len()].join(", ")),
        [only] if !is_recursive && !rules.is_empty() => only.replacen("SELECT", "SELECT DISTINCT", 1),
        queries => queries.join("\nUNION\n"),
    }
}

/// Standard SQL lets a recursive query name itself once. So each row found so far is paired with each rule's
/// number, and a rule's relations are joined only to its own pairs.
fn merge(steps: &[Select], view: &View) -> Expressed<String> {
    let numbered = || steps.iter().zip(1..).map(|((values, branch), number)| (number, values, branch));
    let item = |(at, column): (usize, &SqlValue)| {
        let cases =
            numbered().map(|(number, values, _)| format!("WHEN {number} THEN {}", values[at].as_kind(column.kind)));
        typed(format!("CASE step.number {} END", cases.format(" ")), column)
    };
    let numbers = numbered().map(|(number, ..)| format!("SELECT {number} AS number")).join(" UNION ALL ");
    let items = view.columns.iter().enumerate().map(item).join(",\n  ");
    // Rules that unfold from one rule share their first relations.
    let mut joins = OrderedMap::<(&str, &str), Vec<String>>::default();
    let mut alternatives = Vec::new();
    for (number, _, branch) in numbered() {
        let is_own = format!("step.number = {number}");
        let conditions = |after: Option<usize>, until: Option<usize>| {
            let is_within =
                move |count| after.is_none_or(|after| after < count) && until.is_none_or(|until| count <= until);
            let own = branch.conditions.iter().filter(|&&(count, _)| is_within(count)).map(|(_, sql)| sql);
            [&is_own].into_iter().chain(own).join(" AND ")
        };
        let others = branch.from.iter().enumerate().filter(|(_, joined)| joined.alias != RECURSIVE_ALIAS).collect_vec();
        let mut required = conditions(None, others.first().map(|&(at, _)| at));
        for (position, &(at, joined)) in others.iter().enumerate() {
            let on = conditions(Some(at), others.get(position + 1).map(|&(next, _)| next));
            joins.entry((&joined.relation, &joined.alias)).or_default().push(on);
            required += &format!(" AND {} IS NOT NULL", joined.witness.as_ref().ok_or(Inexpressible::NoKey)?);
        }
        alternatives.push(required);
    }
    let joins =
        joins.iter().map(|((relation, alias), on)| format!("\nLEFT JOIN {relation} AS {alias} ON {}", on.join(" OR ")));
    Ok(format!(
        "SELECT {items}\nFROM {} AS {RECURSIVE_ALIAS}\nCROSS JOIN ({numbers}) AS step{}\nWHERE {}",
        view.name,
        joins.format(""),
        alternatives.join("\n  OR ")
    ))
}
