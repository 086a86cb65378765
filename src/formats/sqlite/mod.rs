//! SQLite databases. Each table is read like a CSV file, and foreign keys join them.
//!
//! A database has no text, so diagnostics point into its `CREATE TABLE` statements.

mod load;

use rayon::prelude::*;

use super::ReadError;
use super::names::{Names, loosely};
use super::registry::{Format, has_extension};
use super::request::Request;
use super::statements::{Statements, how_read, mode, not_carried_over, plain};
use super::table::{Hints, Relations, TableOptions, Values, no_target};
use crate::data::{Label, Term};
use crate::problem::{Column, ColumnKind, Notation, Shape, Sign, Source, Storage};
use crate::syntax::Span;
use load::ForeignKey;
pub(super) use load::{StoredTable, stored_tables};

pub(super) const FORMAT: Format = Format {
    name: "sqlite",
    description: "a SQLite database",
    recognises: |path| has_extension(path, &["db", "sqlite", "sqlite3"]) || load::header(path).is_some(),
    read,
    takes_target: true,
};

struct DatabaseTable {
    name: String,
    /// Of its definition.
    span: Span,
    values: Vec<Values>,
    primary_key: Vec<usize>,
    foreign_keys: Vec<ForeignKey>,
}

impl DatabaseTable {
    /// Adds the table's definition to `text`.
    fn new(stored: StoredTable, text: &mut String) -> DatabaseTable {
        let span = stored.define(text);
        let read = |(at, (cells, storage))| {
            let hints = Hints { is_first: at == 0, kind: None };
            match storage {
                Storage::Text { padding } => Values::of_text(cells, Some(Notation::Point), &padding, hints),
                typed => Values::of_typed(cells, typed, hints),
            }
        };
        let values = stored.columns.into_par_iter().zip(stored.storage).enumerate().map(read).collect();
        DatabaseTable {
            name: stored.name,
            span,
            values,
            primary_key: stored.primary_key,
            foreign_keys: stored.foreign_keys,
        }
    }
}

fn read(request: &mut Request) -> Result<Source, ReadError> {
    let options = TableOptions::read(request.options)?;
    let mut text = String::new();
    let mut tables: Vec<DatabaseTable> =
        stored_tables(request)?.into_iter().map(|stored| DatabaseTable::new(stored, &mut text)).collect();
    let mut names = Names::default();
    let arity = |table: &DatabaseTable| if is_link(table) { table.values.len() } else { 1 };
    let types: Vec<Term> = tables.iter().map(|table| names.claim(&table.name, "table", arity(table))).collect();
    join(&mut tables, &types, &mut names);

    // What an option can name: a column, or a table of links as a whole.
    let (mut headers, mut owners) = (Vec::new(), Vec::new());
    for (at, table) in tables.iter().enumerate() {
        let columns = table
            .values
            .iter()
            .enumerate()
            .map(|(column, values)| (format!("{}.{}", table.name, values.column.header), column));
        let named = if is_link(table) { vec![(table.name.clone(), 0)] } else { columns.collect() };
        for (header, column) in named {
            headers.push(header);
            owners.push((at, column));
        }
    }
    for (&(table, column), kind) in owners.iter().zip(options.kinds_of(&headers)?) {
        let column = &mut tables[table].values[column].column;
        column.kind = kind.unwrap_or(column.kind);
    }
    let target = options.target_in(&headers)?.map(|(at, value)| (owners[at], value));

    let (mut out, mut schemas) = (Statements::default(), Vec::new());
    let mut summaries = Vec::new();
    for (at, table) in tables.into_iter().enumerate() {
        let span = table.span;
        let (shape, key) = (if is_link(&table) { Shape::Rows } else { Shape::Columns }, key(&table));
        if table.foreign_keys.iter().any(|&(column, ..)| !is_reference(&table.values[column])) {
            out.report(not_carried_over(span, "a foreign key here refers to a table or a column that does not exist"));
        }
        let mut relations = Relations::new(table.name, types[at], shape, table.values, &plain(types[at]), &mut names);
        relations.schema.key = key;
        let target = target.filter(|&((table, _), _)| table == at);
        if let Some(((_, column), value)) = target.filter(|_| shape == Shape::Columns) {
            relations.learn(column, value, &mut names)?;
        }
        summaries.push(relations.summary());
        relations.declare(&mut out, span, |_| span);
        if shape == Shape::Rows {
            write_links(&relations, target.is_some(), span, &mut out);
        } else {
            relations.fill(&mut out, None, |_| span);
        }
        schemas.push(relations.schema);
    }
    let first_line = Span::new(0, text.lines().next().unwrap_or_default().len());
    out.report(how_read(first_line, summaries.join("\n")));
    if target.is_none() {
        out.report(no_target(first_line, &headers));
    }
    Ok(Source { tables: schemas, ..out.finish(request.path, text.into()) })
}

fn key(table: &DatabaseTable) -> Option<usize> {
    <[usize; 1]>::try_from(&table.primary_key[..]).ok().map(|[key]| key).filter(|&key| table.values[key].is_unique())
}

/// Whether each row only links other rows, so that it is best read as one fact.
fn is_link(table: &DatabaseTable) -> bool {
    let is_foreign = |at| table.foreign_keys.iter().any(|&(column, ..)| column == at);
    table.values.len() > 1
        && table.values.iter().enumerate().all(|(at, values)| is_foreign(at) && values.column.missing == 0)
}

fn is_reference(values: &Values) -> bool {
    matches!(values.column.kind, ColumnKind::Reference(_))
}

/// Gives both ends of each foreign key one type: that of the rows, if it refers to their key.
fn join(tables: &mut [DatabaseTable], types: &[Term], names: &mut Names) {
    for at in 0..tables.len() {
        for (position, (column, parent, to)) in tables[at].foreign_keys.clone().into_iter().enumerate() {
            let Some(parent_at) = tables.iter().position(|table| table.name.eq_ignore_ascii_case(&parent)) else {
                continue;
            };
            let earlier = tables[at].foreign_keys[..position]
                .iter()
                .filter(|(_, other, to)| *other == parent && to.is_none())
                .count();
            let parent = &tables[parent_at];
            let referred = match to {
                Some(to) => parent.values.iter().position(|values| loosely(&values.column.header) == loosely(&to)),
                None => parent.primary_key.iter().cycle().nth(earlier).copied(),
            };
            let Some(referred) = referred else { continue };
            let kind = if key(parent) == Some(referred) {
                ColumnKind::Reference(types[parent_at])
            } else {
                let values = &mut tables[parent_at].values[referred];
                if !is_reference(values) {
                    values.column.kind =
                        ColumnKind::Reference(names.claim(&format!("{} value", values.column.header), "value", 1));
                }
                values.column.kind
            };
            tables[at].values[column].column.kind = kind;
        }
    }
}

/// A table of links is background in every direction, or else the positives of a target that may be recursive.
fn write_links(relations: &Relations, is_target: bool, span: Span, out: &mut Statements) {
    let schema = &relations.schema;
    let with = |sign| {
        let ty = |column: &Column| {
            if let ColumnKind::Reference(ty) = column.kind { ty } else { column.name }
        };
        mode(schema.name, schema.columns.iter().map(|column| (sign, ty(column))))
    };
    if is_target {
        out.directive(span, format_args!("modeh({})", with(Sign::In)));
    }
    out.directive(span, format_args!("modeb({})", with(Sign::Either)));
    relations.fill(out, is_target.then_some(Label::Pos), |_| span);
}
