//! Facts in SQL: the user's own tables and columns, or a view of values for those that a file lists.

use itertools::Itertools;

use super::branch::{Branch, Expressed, Joined};
use super::value::{Kind, Test, Value, quoted_text};
use super::{Script, View};
use crate::data::{Goal, Pattern, Term};
use crate::formats::statements::plain;
use crate::formats::write::quoted_name;
use crate::problem::{Column, ColumnKind, Schema, Shape};

impl<'a> Script<'a> {
    /// Joins the facts of the goal's predicate. `false` if none can match.
    pub(super) fn join_facts(&mut self, goal: &Goal, branch: &mut Branch) -> Expressed<bool> {
        let (pred, problem) = (goal.pred(), self.export.problem);
        let facts = problem.predicates.get(&pred).map_or(0, |predicate| predicate.facts.len());
        let stored = self.stored.get(&pred).copied();
        let rows = |schema: &Schema, column: Option<usize>| {
            schema.row_count - column.map_or(0, |at| schema.columns[at].missing)
        };
        match stored {
            Some((schema, column)) if facts > rows(schema, column) => {
                Err(format!("`{pred}` has facts from more than one place, and only those of one table can be told"))
            }
            Some((schema, _)) if schema.shape == Shape::Rows => self.join_whole_row(schema, goal, branch),
            Some((schema, column)) => {
                let Some(alias) = self.join_row(schema, goal, branch)? else { return Ok(false) };
                let Some(column) = column else { return Ok(true) };
                let cell = self.cell(schema, column, &alias);
                branch.require(Test::Sql(format!("{} IS NOT NULL", cell.sql)));
                branch.bind(&goal.args[1], cell)
            }
            None => self.join_listed(goal, branch),
        }
    }

    fn join_listed(&mut self, goal: &Goal, branch: &mut Branch) -> Expressed<bool> {
        let pred = goal.pred();
        let Some(table) = self.export.problem.predicates.get(&pred).map(|own| &own.facts) else {
            return Ok(false);
        };
        if pred.arity == 0 || table.is_empty() {
            return Ok(!table.is_empty());
        }
        if !self.listed.contains_key(&pred) {
            let suffix = if self.rules(pred).is_empty() { "" } else { "_listed" };
            let (name, rows) = (format!("{}{suffix}", plain(pred.name)), table.relation().rows().unique().collect());
            let view = self.values_view(&name, self.column_names(pred), rows);
            self.listed.insert(pred, view);
        }
        self.join_view(&self.listed[&pred].clone(), goal, branch, None)
    }

    pub(super) fn join_view(
        &mut self,
        view: &View,
        goal: &Goal,
        branch: &mut Branch,
        alias: Option<&str>,
    ) -> Expressed<bool> {
        for (at, arg) in goal.args.iter().enumerate() {
            let own = (goal.pred(), at);
            let is_open =
                |var| branch.is_free(var) || branch.asked(var).is_some_and(|other| other != own && other.0 == own.0);
            self.left_open.extend(matches!(*arg, Pattern::Var(var) if is_open(var)).then_some(own));
        }
        let alias = alias.map_or_else(|| self.new_alias(), str::to_owned);
        let values = view
            .columns
            .iter()
            .map(|column| Value { sql: format!("{alias}.{}", column.sql), ..column.clone() })
            .collect_vec();
        join(view.name.clone(), alias, values, goal, branch)
    }

    fn join_whole_row(&mut self, schema: &'a Schema, goal: &Goal, branch: &mut Branch) -> Expressed<bool> {
        let alias = self.new_alias();
        let values = schema.columns.iter().enumerate().map(|(at, column)| {
            let cell = self.cell(schema, at, &alias);
            match column.missing {
                0 => cell,
                _ if column.numeric => Value { nullable: true, ..cell },
                _ => Value {
                    sql: format!("COALESCE({}, {})", cell.sql, Value::constant(column.placeholder()).sql),
                    ..cell
                },
            }
        });
        join(quoted_name(&schema.table), alias.clone(), values.collect(), goal, branch)
    }

    /// The alias of the row that the goal's first argument names. All goals about one row share it.
    pub(super) fn join_row(
        &mut self,
        schema: &'a Schema,
        goal: &Goal,
        branch: &mut Branch,
    ) -> Expressed<Option<String>> {
        let key = branch.value(&goal.args[0])?.map(|key| key.sql);
        if let Some((.., alias)) =
            branch.rows.iter().find(|(table, known, _)| *table == schema.name && Some(known) == key.as_ref())
        {
            return Ok(Some(alias.clone()));
        }
        let alias = self.new_alias();
        let own = schema.key.map_or_else(|| Value::new(alias.clone(), Kind::Row), |key| self.cell(schema, key, &alias));
        branch.rows.push((schema.name, key.unwrap_or_else(|| own.sql.clone()), alias.clone()));
        Ok(join(quoted_name(&schema.table), alias.clone(), vec![own], goal, branch)?.then_some(alias))
    }

    /// A cell as we read it. A CSV file may have been loaded with proper types, or with everything as text.
    pub(super) fn cell(&mut self, schema: &'a Schema, at: usize, alias: &str) -> Value {
        self.tables_used.insert(&schema.table);
        let column = &schema.columns[at];
        let stored = format!("{alias}.{}", column_name(column));
        if column.typed {
            return Value::new(stored, if column.numeric { Kind::Number } else { Kind::Text });
        }
        let marks = column.respelled.iter().filter(|(_, value)| value.is_none()).map(|(text, _)| text.as_str());
        let trimmed = format!("TRIM(CAST({stored} AS VARCHAR))");
        let mut sql = [""]
            .into_iter()
            .chain(marks)
            .unique()
            .fold(trimmed, |sql, mark| format!("NULLIF({sql}, {})", quoted_text(mark)));
        let respelled = column.respelled.iter().filter_map(|(text, value)| Some((text, (*value)?))).collect_vec();
        if !column.numeric {
            if !respelled.is_empty() {
                let cases = respelled
                    .iter()
                    .map(|(text, value)| format!("WHEN {} THEN {}", quoted_text(text), quoted_text(&plain(*value))));
                sql = format!("CASE {sql} {} ELSE {sql} END", cases.format(" "));
            }
            return Value::new(sql, Kind::Mixed);
        }
        if respelled.iter().any(|(text, value)| text.replace(',', ".").parse().ok() != value.as_number()) {
            let (header, text) = (&column.header, respelled[0].0);
            self.notes.insert(format!(
                "the database must hold plain numbers in column `{header}`, where the file has the likes of `{text}`"
            ));
        } else if !respelled.is_empty() {
            sql = format!("REPLACE({sql}, ',', '.')");
        }
        let ty = if column.kind == ColumnKind::Number { "DOUBLE PRECISION" } else { "NUMERIC" };
        Value::new(format!("CAST({sql} AS {ty})"), Kind::Number)
    }

    /// There must be a row.
    pub(super) fn values_view(&mut self, name: &str, columns: Vec<String>, rows: Vec<&[Term]>) -> View {
        let rows = rows.iter().map(|row| row.iter().map(|&term| Value::constant(term)).collect_vec()).collect_vec();
        let view = View::over(self.new_name(name), columns, &rows);
        let row = |row: &Vec<Value>| {
            format!(
                "  ({})",
                row.iter().zip(&view.columns).map(|(value, column)| value.as_kind(column.kind)).join(", ")
            )
        };
        self.statements.push(format!(
            "CREATE VIEW {} AS VALUES\n{};\n",
            view.signature(),
            rows.iter().map(row).join(",\n")
        ));
        view
    }
}

fn join(relation: String, alias: String, values: Vec<Value>, goal: &Goal, branch: &mut Branch) -> Expressed<bool> {
    let witness = values.iter().find(|value| !value.nullable && value.kind != Kind::Row).map(|value| value.sql.clone());
    branch.from.push(Joined { relation, alias, witness });
    for (arg, value) in goal.args.iter().zip(values) {
        if !branch.bind(arg, value)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn column_name(column: &Column) -> String {
    quoted_name(&if column.header.is_empty() { plain(column.name) } else { column.header.clone() })
}
