//! One table's new rows as facts, with a warning for each cell that is unlike those of the training rows.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::columns::{find_columns, read_cells};
use super::{Given, Known};
use crate::data::{Label, OrderedMap, Pred, Term};
use crate::formats::statements::{Statements, doubtful, listing, malformed};
use crate::formats::table::reading::{Doubt, ReadCell};
use crate::formats::table::{ColumnTexts, Relations, Values, repeated_key};
use crate::problem::{ColumnKind, Schema, Shape};
use crate::syntax::{Span, plural};

pub(super) struct RowFacts {
    relations: Relations,
    spans: Vec<Span>,
    /// What stands for each row in its facts. `None` for one that has none.
    names: Vec<Option<Term>>,
    /// False for a line that holds no data.
    is_row: Vec<bool>,
}

/// A table's type, and the names of its rows.
pub(super) type Keys = (Term, FxHashSet<Term>);

impl RowFacts {
    pub fn read(known: Known, schema: &Schema, given: &Given, out: &mut Statements) -> RowFacts {
        let row_count = given.rows.len();
        let mut is_row = vec![true; row_count];
        given.non_rows.iter().for_each(|&row| is_row[row] = false);
        let mut rows = RowFacts {
            relations: Relations { schema: Schema { row_count, ..schema.clone() }, values: Vec::new() },
            spans: given.rows.to_vec(),
            names: Vec::new(),
            is_row,
        };

        let headers = || given.columns.iter().map(|cells| cells.header.as_str());
        let mut absent = Vec::new();
        let mut left_out = given.non_rows.to_vec();
        for (at, found) in find_columns(schema, headers()).into_iter().enumerate() {
            let header = &schema.columns[at].header;
            if found.is_none() && is_needed(known, schema, at) {
                absent.push(header);
            }
            let cells = match found {
                Some(found) => given.columns[found].clone(),
                None => ColumnTexts::blank(header.clone(), row_count),
            };
            left_out.extend(rows.add_column(known, cells, given.separator, out));
        }
        if !absent.is_empty() {
            let message = format!("the rules need {}, and this table has only {}", listing(absent), listing(headers()));
            out.report(malformed(given.header, message));
        }

        rows.names = rows.name_rows(known, given.header, out);
        left_out.into_iter().for_each(|row| rows.names[row] = None);
        rows
    }

    /// Reads the schema's next column. Gives the rows that can get no prediction because of it.
    fn add_column(
        &mut self,
        known: Known,
        cells: ColumnTexts,
        separator: Option<u8>,
        out: &mut Statements,
    ) -> Vec<usize> {
        let (schema, at) = (self.schema(), self.relations.values.len());
        let column = schema.columns[at].clone();
        let read = read_cells(&column, schema.key == Some(at), &cells, separator);
        let is_needed = is_needed(known, schema, at);
        let target = schema.target.filter(|target| target.column == at);
        if is_needed || target.is_some() {
            self.report(at, &cells, &read, out);
        }

        let is_hidden = |&code: &u32| is_needed && read[code as usize].doubt.is_some_and(Doubt::hides_a_value);
        let unpredictable = cells.codes.iter().positions(is_hidden).collect();
        // A third answer is neither yes nor no.
        let is_yes_or_no = matches!(target.and_then(|target| target.answers), Some((_, Some(_))));
        let value = |cell: &ReadCell| cell.value.filter(|_| !is_yes_or_no || cell.doubt != Some(Doubt::UnseenCategory));
        let terms = read.iter().map(value).collect();
        self.relations.values.push(Values::of_column(column, cells, terms));
        unpredictable
    }

    pub fn schema(&self) -> &Schema {
        &self.relations.schema
    }

    /// By their keys. Where those are absent or repeat, and nothing rests on them, by their numbers.
    fn name_rows(&self, known: Known, header: Span, out: &mut Statements) -> Vec<Option<Term>> {
        let (schema, rows) = (self.schema(), 0..self.spans.len());
        let number = |row: usize| Term::int(row as i64 + 1);
        // A bare number would pass for some other row's key.
        let keyless = |row| Term::compound(Term::atom("row"), &[number(row)]);
        let Some(key) = schema.key.map(|key| &self.relations.values[key]) else {
            return rows.map(|row| Some(number(row))).collect();
        };
        let repeated = repeated_key(key, rows.clone().filter(|&row| self.is_row[row]), &self.spans);
        if repeated.is_none() && key.distinct > 0 {
            return rows.map(|row| Some(key.get(row).unwrap_or_else(|| keyless(row)))).collect();
        }
        let key = &key.column.header;
        if is_referred_to(known, schema) && !rows.is_empty() {
            let message = format!("the rules follow other rows to these, so they need the key column `{key}`");
            out.report(repeated.unwrap_or_else(|| malformed(header, message)));
        } else if let Some(pred) = facts_about_rows(known, schema) {
            let message = format!("without a key of their own in `{key}`, no fact of `{pred}` is about these rows");
            out.report(doubtful(header, message));
            return rows.map(|row| Some(keyless(row))).collect();
        }
        rows.map(|row| Some(number(row))).collect()
    }

    pub fn keys(&self) -> Keys {
        (self.schema().name, self.names.iter().flatten().copied().collect())
    }

    /// Warns of references to no row. `others` are the other tables that get new rows.
    pub fn check_references(&self, known: Known, others: &[Keys], out: &mut Statements) {
        let own = self.keys();
        for (at, values) in self.relations.values.iter().enumerate() {
            let ColumnKind::Reference(ty) = values.column.kind else { continue };
            let Some(referred) = known.problem.schemas().find(|schema| schema.name == ty) else { continue };
            if referred.key.is_none() || !is_needed(known, self.schema(), at) {
                continue;
            }
            let keys = match others.iter().chain([&own]).find(|(name, _)| *name == ty) {
                Some((_, keys)) => keys,
                None => &old_keys(known, referred),
            };
            let check = |value: &Option<Term>| {
                let is_unknown = value.is_some_and(|value| !keys.contains(&value));
                ReadCell { value: *value, doubt: if is_unknown { Some(Doubt::UnknownKey) } else { None } }
            };
            self.report(at, &values.cells, &values.terms().iter().map(check).collect_vec(), out);
        }
    }

    /// One remark for each kind of doubt in the column. It stands at the first such cell, and names the others.
    fn report(&self, at: usize, cells: &ColumnTexts, read: &[ReadCell], out: &mut Statements) {
        let column = &self.schema().columns[at];
        let mut doubted = OrderedMap::<Doubt, Vec<usize>>::default();
        for (row, &code) in cells.codes.iter().enumerate() {
            if let Some(doubt) = read[code as usize].doubt.filter(|_| self.is_row[row]) {
                doubted.entry(doubt).or_default().push(row);
            }
        }
        for (doubt, rows) in doubted {
            let (first, others) = (rows[0], &rows[1..]);
            let why = doubt.explain(column, read[cells.codes[first] as usize].value);
            let mut message = format!("`{}` in column `{}` {why}", cells.text(first), column.header);
            // Without a prediction for each row, there is no telling which answers rest on the cell.
            let target = self.schema().predicted_target();
            let is_error = doubt.hides_a_value() && target.is_none();
            if let Some(target) = target.filter(|_| doubt.hides_a_value()) {
                message +=
                    if target.column == at { ", so the row is not scored" } else { ", so the row gets no prediction" };
            }
            if !others.is_empty() {
                let texts = listing(others.iter().map(|&row| cells.text(row)).unique());
                message += &format!("; likewise {texts} in {}", plural(others.len(), "more row"));
            }
            let span = self.spans[first];
            out.report(if is_error { malformed(span, message) } else { doubtful(span, message) });
        }
    }

    /// `label` makes examples of whole rows.
    pub fn fill(&self, label: Option<Label>, out: &mut Statements) {
        self.relations.fill_named(out, label, |row| self.names[row], |row| self.spans[row]);
    }

    pub fn finish(self) -> (Schema, Vec<Option<Term>>) {
        (self.relations.schema, self.names)
    }
}

/// Whether the rules read the column.
fn is_needed(known: Known, schema: &Schema, at: usize) -> bool {
    match schema.shape {
        Shape::Rows => known.used.contains(&schema.pred()),
        Shape::Columns => {
            let is_target = schema.target.is_some_and(|target| target.column == at);
            !is_target && known.used.contains(&Pred { name: schema.columns[at].name, arity: 2 })
        }
    }
}

/// Whether the rules read a column that holds the table's keys.
fn is_referred_to(known: Known, schema: &Schema) -> bool {
    known.problem.schemas().any(|other| {
        let mut references = other.columns.iter().positions(|column| column.kind == ColumnKind::Reference(schema.name));
        references.any(|at| is_needed(known, other, at))
    })
}

/// A predicate that the rules use, that is not among the tables' columns, and whose facts name a training row.
fn facts_about_rows(known: Known, schema: &Schema) -> Option<Pred> {
    let tables = known.problem.schemas().filter(|other| other.shape == Shape::Columns);
    let of_columns: FxHashSet<Pred> = tables.flat_map(Schema::fact_preds).collect();
    let keys = old_keys(known, schema);
    known.used.iter().copied().filter(|pred| !of_columns.contains(pred)).find(|pred| {
        let Some(predicate) = known.problem.predicates.get(pred) else { return false };
        predicate.facts.relation().rows().flatten().any(|term| keys.contains(term))
    })
}

fn old_keys(known: Known, schema: &Schema) -> FxHashSet<Term> {
    let rows = known.problem.predicates.get(&schema.pred());
    rows.iter().flat_map(|rows| rows.facts.relation().rows()).flatten().copied().collect()
}
