//! A predicate's view: a union of queries, or a recursive query.

use itertools::Itertools;

use super::branch::{Branch, Expressed};
use super::value::{Kind, NO_KEY, Value};
use super::{RECURSIVE_ALIAS, Script, View};
use crate::data::{Goal, Label, Pattern, Pred, Term};
use crate::formats::statements::plain;

/// A query's `SELECT` list, and the rest of it.
type Select = (Vec<Value>, Branch);

impl Script<'_> {
    /// Defines the view unless that has been done.
    pub(super) fn view(&mut self, pred: Pred) -> Expressed<View> {
        if let Some(view) = self.views.get(&pred) {
            return view.clone();
        }
        self.views.insert(pred, Err(format!("the recursion through `{pred}` is not linear")));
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
        let over = |script: &Self, name: String, selects: &[Select]| {
            View::over(name, script.column_names(pred), &selects.iter().map(|(values, _)| values.clone()).collect_vec())
        };
        let mut view = over(self, name, &selects);
        let query = if self.recursion.is_none() || selects.is_empty() {
            union(&selects, &view, false)
        } else {
            // The steps may bring other kinds of value than the base cases have.
            let mut inner = View { name: self.new_name(&format!("{}_so_far", plain(pred.name))), ..view.clone() };
            let selects = loop {
                self.recursion = Some((pred, Some(inner.clone())));
                let selects = self.selects(pred)?;
                let widened = over(self, inner.name.clone(), &selects);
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
        let args = (0..pred.arity).map(|at| branch.new_argument(self.type_at(pred, at))).collect();
        let goal = Goal { name: pred.name, args };
        let select = |script: &mut Self, mut branch: Branch| {
            let values: Vec<Value> = goal.args.iter().map(|arg| script.needed(arg, &mut branch)).try_collect()?;
            if values.iter().any(|value| value.kind == Kind::Row) {
                return Err(NO_KEY.to_owned());
            }
            Ok((if values.is_empty() { vec![Value::constant(Term::int(1))] } else { values }, branch))
        };
        self.unfold(&goal, branch)?.into_iter().map(|branch| select(self, branch)).collect()
    }

    /// If the variable is an argument of the view that has no value yet, lets it range over its type.
    pub(super) fn enumerate(&mut self, var: usize, branch: &mut Branch) -> Expressed<()> {
        let Some(ty) = branch.asked(var) else { return Ok(()) };
        let ty = ty.ok_or("a rule holds for any value of an argument, and no mode gives that argument a type")?;
        let goal = Goal { name: ty, args: vec![Pattern::Var(var)] };
        if self.stored.contains_key(&goal.pred()) {
            return self.join_facts(&goal, branch).map(drop);
        }
        let view = self.domains.get(&ty).cloned().map_or_else(|| self.domain(ty), Ok)?;
        self.join_view(&view, &goal, branch, None).map(drop)
    }

    /// A view of a type's constants: those in its argument positions, and those of a unary predicate with its name.
    fn domain(&mut self, ty: Term) -> Expressed<View> {
        let typed = self.export.modes.iter().flat_map(|mode| (0..mode.template.args.len()).map(|at| (mode.pred(), at)));
        let positions =
            typed.filter(|&(pred, at)| self.type_at(pred, at) == Some(ty)).chain([(Pred { name: ty, arity: 1 }, 0)]);
        let (mut selects, mut listed) = (Vec::new(), Vec::new());
        for (pred, at) in positions.unique().collect_vec() {
            let Some(own) = self.export.problem.predicates.get(&pred) else { continue };
            if !self.stored.contains_key(&pred) {
                let tables = Label::ALL.map(Some).into_iter().chain([None]).map(|label| own.table(label));
                listed.extend(tables.flat_map(|table| table.relation().rows()).map(|row| &row[at..=at]));
                continue;
            }
            let mut branch = Branch::default();
            let first = branch.new_variables(pred.arity);
            let goal = Goal { name: pred.name, args: (first..first + pred.arity).map(Pattern::Var).collect() };
            if self.join_facts(&goal, &mut branch)? {
                selects.push((vec![self.needed(&goal.args[at], &mut branch)?], branch));
            }
        }
        let (name, columns) = (format!("{}_values", plain(ty)), vec![plain(ty)]);
        let listed = listed.into_iter().unique().collect_vec();
        let listed_name = if selects.is_empty() { name.clone() } else { format!("{name}_listed") };
        let listed = (!listed.is_empty()).then(|| self.values_view(&listed_name, columns.clone(), listed));
        let view = match listed {
            Some(listed) if selects.is_empty() => listed,
            listed => {
                for listed in listed.iter() {
                    let mut branch = Branch::default();
                    let goal = Goal { name: ty, args: vec![Pattern::Var(branch.new_variables(1))] };
                    self.join_view(listed, &goal, &mut branch, None)?;
                    selects.push((vec![self.needed(&goal.args[0], &mut branch)?], branch));
                }
                let view = View::over(
                    self.new_name(&name),
                    columns,
                    &selects.iter().map(|(values, _)| values.clone()).collect_vec(),
                );
                self.statements.push(format!(
                    "CREATE VIEW {} AS\n{};\n",
                    view.signature(),
                    union(&selects, &view, false)
                ));
                view
            }
        };
        self.domains.insert(ty, view.clone());
        Ok(view)
    }
}

/// PostgreSQL wants exactly the same types in each part of a recursive query.
fn typed(sql: String, kind: Kind) -> String {
    format!("CAST({sql} AS {})", if kind == Kind::Number { "NUMERIC" } else { "VARCHAR" })
}

fn select((values, branch): &Select, view: &View, is_recursive: bool) -> String {
    let item = |(value, column): (&Value, &Value)| {
        let sql = value.as_kind(column.kind);
        if is_recursive { typed(sql, column.kind) } else { sql }
    };
    format!("SELECT {}{}", values.iter().zip(&view.columns).map(item).join(", "), branch.clauses("\n"))
}

fn union(selects: &[Select], view: &View, is_recursive: bool) -> String {
    match selects {
        [] => format!("SELECT {} WHERE 1 = 0", vec!["CAST(NULL AS VARCHAR)"; view.columns.len()].join(", ")),
        [only] if !is_recursive => select(only, view, false).replacen("SELECT", "SELECT DISTINCT", 1),
        _ => selects.iter().map(|each| select(each, view, is_recursive)).join("\nUNION\n"),
    }
}

/// Standard SQL lets a recursive query name itself once. So each row found so far is paired with each rule's
/// number, and a rule's relations are joined only to its own pairs.
fn merge(steps: &[Select], view: &View) -> Expressed<String> {
    let numbered = || steps.iter().zip(1..).map(|((values, branch), number)| (number, values, branch));
    let item = |(at, column): (usize, &Value)| {
        let cases =
            numbered().map(|(number, values, _)| format!("WHEN {number} THEN {}", values[at].as_kind(column.kind)));
        typed(format!("CASE step.number {} END", cases.format(" ")), column.kind)
    };
    let numbers = numbered().map(|(number, ..)| format!("SELECT {number} AS number")).join(" UNION ALL ");
    let items = view.columns.iter().enumerate().map(item).join(",\n  ");
    let mut sql = format!("SELECT {items}\nFROM {} AS {RECURSIVE_ALIAS}\nCROSS JOIN ({numbers}) AS step", view.name);
    let mut alternatives = Vec::new();
    for (number, _, branch) in numbered() {
        let is_own = format!("step.number = {number}");
        let others = branch.from.iter().enumerate().filter(|(_, joined)| joined.alias != RECURSIVE_ALIAS).collect_vec();
        let mut required = vec![is_own.clone()];
        for (position, &(at, joined)) in others.iter().enumerate() {
            let until = others.get(position + 1).map_or(usize::MAX, |&(next, _)| next);
            let own = branch.conditions.iter().filter(|&&(count, _)| at < count && count <= until).map(|(_, sql)| sql);
            sql += &format!(
                "\nLEFT JOIN {} AS {} ON {}",
                joined.relation,
                joined.alias,
                [&is_own].into_iter().chain(own).join(" AND ")
            );
            required.push(format!("{} IS NOT NULL", joined.witness.as_ref().ok_or(NO_KEY)?));
        }
        let first = others.first().map_or(usize::MAX, |&(at, _)| at);
        required.extend(branch.conditions.iter().filter(|&&(count, _)| count <= first).map(|(_, sql)| sql.clone()));
        alternatives.push(required.join(" AND "));
    }
    Ok(format!("{sql}\nWHERE {}", alternatives.join("\n  OR ")))
}
