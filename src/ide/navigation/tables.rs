//! Completion in `table_file` and `import`, and the preview of a table.

use itertools::Itertools;

use super::cursor::{Cursor, OpenCall};
use super::{Completion, CompletionKind};
use crate::data::{Term, Value};
use crate::formats::{FORMATS, Files, TABLE_OPTIONS};
use crate::ide::Snapshot;
use crate::ide::markdown::{code, text};
use crate::problem::{Import, ImportKind, Loader, Schema, Shape};
use crate::syntax::{parse_term, plural};

const PREVIEW_TABLES: usize = 8;
const PREVIEW_COLUMNS: usize = 40;
const PREVIEW_ROWS: usize = 2;
const PREVIEW_CHARS: usize = 18;

pub(super) fn completions(snapshot: &Snapshot, cursor: &Cursor) -> Vec<Completion> {
    match &cursor.calls[..] {
        [OpenCall { name: Some("import"), earlier, .. }] if earlier.is_empty() => FORMATS
            .iter()
            .map(|format| Completion::new(format.name, CompletionKind::Keyword, format.description))
            .collect(),
        [_, OpenCall { name: None, .. }] => {
            let option = |&(name, example, help): &(&str, &str, &str)| Completion {
                help: help.into(),
                frame: (example != name).then(|| ("", "($1)".into())),
                ..Completion::new(name, CompletionKind::Setting, example)
            };
            TABLE_OPTIONS.iter().map(option).collect()
        }
        [directive, _, OpenCall { name: Some(option), earlier, .. }] => match (*option, earlier.len()) {
            ("references", 1) => snapshot
                .problem()
                .schemas()
                .map(|schema| Completion::new(schema.name, CompletionKind::Type, "table"))
                .collect(),
            ("separator" | "decimal" | "header", _) | (_, 1..) => Vec::new(),
            _ => columns(snapshot, directive).unwrap_or_default(),
        },
        _ => Vec::new(),
    }
}

fn columns(snapshot: &Snapshot, directive: &OpenCall) -> Option<Vec<Completion>> {
    let argument = |at: usize| parse_term(directive.earlier.get(at)?.as_ref()?).ok()?.to_term();
    let (first, problem) = (argument(0)?, snapshot.problem());
    let (Value::Atom(name) | Value::Str(name)) = argument(1)?.value() else { return None };
    let (path, is_database) =
        (problem.sources[snapshot.file].path.parent()?.join(name), directive.name == Some("import"));
    let kind = match is_database {
        true => ImportKind::Foreign { format: first, options: Vec::new() },
        false => ImportKind::Table { name: first, options: Vec::new() },
    };
    // While its options are half typed, the directive itself reads nothing.
    let loaded = problem.sources.iter().find(|source| source.path == Files::identity(&path)).cloned();
    let source = loaded.or_else(|| Files::default().load(&Import { path, kind }).ok())?;
    let all = source.tables.iter().flat_map(|schema| {
        schema.columns.iter().enumerate().map(move |(at, column)| {
            let name = if is_database { format!("{}.{}", schema.table, column.header) } else { column.header.clone() };
            Completion::new(Term::atom(&name), CompletionKind::Variable, schema.describe(at))
        })
    });
    Some(all.collect())
}

/// In Markdown. Each column has a line, because a hover is tall sooner than it is wide.
pub(super) fn preview(tables: &[Schema]) -> String {
    let rest = tables.get(PREVIEW_TABLES..).filter(|rest| !rest.is_empty());
    let rest = rest.map(|rest| format!("and {}", plural(rest.len(), "more table")));
    tables.iter().take(PREVIEW_TABLES).map(table).chain(rest).join("\n\n")
}

fn table(schema: &Schema) -> String {
    let rows = &schema.first_rows[..schema.first_rows.len().min(PREVIEW_ROWS)];
    let cell = |written: &str| match written.char_indices().nth(PREVIEW_CHARS) {
        Some((end, _)) => in_cell(format!("{}…", &written[..end])),
        None if written.trim().is_empty() => String::new(),
        None => in_cell(written),
    };
    let line = |at: usize| {
        let column = &schema.columns[at];
        let has_facts = schema.fact_columns().any(|(other, _)| other == at);
        let renamed = has_facts && column.name.as_atom() != Some(&column.header);
        let name = if renamed { format!(" → {}", in_cell(column.name)) } else { String::new() };
        let missing = if column.missing > 0 { format!(", {} missing", column.missing) } else { String::new() };
        let cells = rows.iter().map(|row| format!(" {} |", row.get(at).map_or(String::new(), |written| cell(written))));
        format!("\n| {}{name} | {}{missing} |{}", in_cell(&column.header), text(schema.describe(at)), cells.format(""))
    };
    let layout = if schema.shape == Shape::Rows { "" } else { ", with a predicate for each column" };
    let omitted = schema.columns.len().saturating_sub(PREVIEW_COLUMNS);
    format!(
        "{} as {}{layout}\n\n| Column | Read as |{}\n|{}{}{}",
        plural(schema.row_count, "row"),
        code(schema.pred()),
        (1..=rows.len()).map(|number| format!(" Row {number} |")).join(""),
        ":--|".repeat(2 + rows.len()),
        (0..schema.columns.len() - omitted).map(line).join(""),
        if omitted > 0 { format!("\n\nand {}", plural(omitted, "more column")) } else { String::new() },
    )
}

/// Even in code, a bar would end the cell.
fn in_cell(value: impl std::fmt::Display) -> String {
    code(value).replace('|', "\\|")
}
