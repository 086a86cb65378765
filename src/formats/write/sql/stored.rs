//! Facts in SQL: the user's own tables and columns, or a view of values for those that a file lists.

use itertools::Itertools;

use super::branch::{Branch, Joined};
use super::error::{Expressed, Inexpressible};
use super::value::{Floats, SqlType, SqlValue, Test};
use super::{Script, View, cell};
use crate::data::{Goal, Pattern, Term};
use crate::formats::statements::{constant, plain};
use crate::formats::write::quoted_name;
use crate::problem::{Schema, Shape, Storage};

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
            Some((schema, column)) if facts > rows(schema, column) => Err(Inexpressible::MixedFacts(pred)),
            Some((schema, _)) if schema.shape == Shape::Rows => self.join_whole_row(schema, goal, branch),
            Some((schema, column)) => {
                let Some(alias) = self.join_row(schema, goal, branch)? else { return Ok(false) };
                let Some(column) = column else { return Ok(true) };
                let cell = self.cell(schema, column, &alias)?;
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
            if matches!(*arg, Pattern::Var(var) if is_open(var)) {
                self.left_open.insert(own);
            }
        }
        let alias = alias.map_or_else(|| self.new_alias(), str::to_owned);
        let values = view
            .columns
            .iter()
            .map(|column| SqlValue { sql: format!("{alias}.{}", column.sql), ..column.clone() })
            .collect_vec();
        join(view.name.clone(), alias, values, goal, branch)
    }

    fn join_whole_row(&mut self, schema: &'a Schema, goal: &Goal, branch: &mut Branch) -> Expressed<bool> {
        let alias = self.new_alias();
        let mut values = Vec::new();
        for (at, column) in schema.columns.iter().enumerate() {
            let cell = self.cell(schema, at, &alias)?;
            values.push(match cell.kind {
                // A table of links has no missing cells, and its joins should use the database's indexes.
                _ if matches!(column.storage, Storage::Typed { .. }) => cell,
                SqlType::Number if column.missing == 0 => cell,
                SqlType::Number => SqlValue { nullable: true, spellings: None, ..cell },
                _ => {
                    let placeholder = SqlValue::constant(column.placeholder()).as_kind(SqlType::Text);
                    SqlValue::new(format!("COALESCE({}, {placeholder})", cell.sql), cell.kind)
                }
            });
        }
        join(quoted_name(&schema.table), alias, values, goal, branch)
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
        self.tables_used.insert(&schema.table);
        let alias = self.new_alias();
        let own = match key_column(schema) {
            Some((key, _)) => self.cell(schema, key, &alias)?,
            None => SqlValue::new(alias.clone(), SqlType::Row),
        };
        branch.rows.push((schema.name, key.unwrap_or_else(|| own.sql.clone()), alias.clone()));
        Ok(join(quoted_name(&schema.table), alias.clone(), vec![own], goal, branch)?.then_some(alias))
    }

    /// A cell as we read it.
    fn cell(&mut self, schema: &'a Schema, at: usize, alias: &str) -> Expressed<SqlValue> {
        self.tables_used.insert(&schema.table);
        let column = &schema.columns[at];
        let name = column_name(schema, at)
            .ok_or_else(|| Inexpressible::UnnamedColumn { number: at + 1, table: schema.table.clone() })?;
        if cell::groups_with_points(column) {
            self.notes.insert(format!(
                "column `{}` has points between thousands, so a number such as 1.125 in it is read as 1125",
                column.header
            ));
        }
        Ok(cell::read(column, schema.shape, &format!("{alias}.{name}")))
    }

    /// There must be a row.
    pub(super) fn values_view(&mut self, name: &str, columns: Vec<String>, rows: Vec<&[Term]>) -> View {
        let rows = rows.iter().map(|row| row.iter().map(|&term| SqlValue::constant(term)).collect_vec()).collect_vec();
        let view = View::over(self.new_name(name), columns, rows.iter());
        let is_among_numbers = |at: usize| rows.iter().any(|row| row[at].kind == SqlType::Number);
        for at in (0..view.columns.len()).filter(|&at| is_among_numbers(at)) {
            let mut atoms = rows.iter().filter_map(|row| row[at].constant?.as_atom());
            if let Some(atom) = atoms.find(|atom| passes_for_number(atom, &view.columns[at])) {
                self.notes.insert(format!("`{name}` has the atom `'{atom}'` among numbers, and SQL takes it for one"));
            }
        }
        let row = |row: &Vec<SqlValue>| {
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

fn join(relation: String, alias: String, values: Vec<SqlValue>, goal: &Goal, branch: &mut Branch) -> Expressed<bool> {
    let witness =
        values.iter().find(|value| !value.nullable && value.kind != SqlType::Row).map(|value| value.sql.clone());
    branch.from.push(Joined { relation, alias, witness });
    for (arg, value) in goal.args.iter().zip(values) {
        if !branch.bind(arg, value)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn passes_for_number(atom: &str, column: &SqlValue) -> bool {
    match column.floats {
        Floats::Never => constant(atom).as_int().is_some(),
        _ => atom.parse().is_ok_and(f64::is_finite),
    }
}

/// In quotes. `None` if its header is empty or taken, since each loader then makes up a name of its own.
fn column_name(schema: &Schema, at: usize) -> Option<String> {
    let header = &schema.columns[at].header;
    let is_taken = schema.columns[..at].iter().any(|earlier| earlier.header == *header);
    if header.is_empty() || is_taken { None } else { Some(quoted_name(header)) }
}

/// The key's position and its name, if the table has a key that SQL can name.
pub(super) fn key_column(schema: &Schema) -> Option<(usize, String)> {
    let key = schema.key?;
    Some((key, column_name(schema, key)?))
}
