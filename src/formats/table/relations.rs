//! A table's columns as predicates: their names, modes, facts and examples.

use itertools::Itertools;

use super::cells::folded;
use super::column::{FEW_VALUES, Values};
use crate::data::{Label, OrderedMap, Pred, Term};
use crate::formats::ReadError;
use crate::formats::names::Names;
use crate::formats::statements::{Statements, doubtful, mode, plain};
use crate::problem::{Booleans, ColumnKind, Layout, Schema, Shape, Sign, Target};
use crate::syntax::Span;

const PREVIEW_ROWS: usize = 5;

pub(in crate::formats) struct Relations {
    pub schema: Schema,
    pub values: Vec<Values>,
}

impl Relations {
    /// Each column's predicate is named by `prefix` and its header.
    pub fn new(
        table: String,
        name: Term,
        shape: Shape,
        values: Vec<Values>,
        prefix: &str,
        names: &mut Names,
    ) -> Relations {
        let row_count = values.first().map_or(0, |values| values.cells.codes.len());
        let row = |row| values.iter().map(|values| values.cells.text(row).to_owned()).collect();
        let first_rows = (0..row_count.min(PREVIEW_ROWS)).map(row).collect();
        let mut columns: Vec<_> = values.iter().map(|values| values.column.clone()).collect();
        for (column, values) in columns.iter_mut().zip(&values) {
            column.name = names.claim(&format!("{prefix} {}", column.header), "column", 2);
            if column.kind == ColumnKind::Category {
                column.categories = values.distinct_values().sorted().collect();
            }
        }
        let layout = Layout::default();
        let schema = Schema { table, name, shape, layout, columns, key: None, target: None, row_count, first_rows };
        Relations { schema, values }
    }

    /// Makes a column the target: all its classes, or `value` against the rest.
    pub fn learn(&mut self, column: usize, value: Option<&str>, names: &mut Names) -> Result<(), ReadError> {
        let (values, header) = (&self.values[column], &self.schema.columns[column].header);
        let classes: Vec<Term> = values.distinct_values().collect();
        let find = |text: &str| {
            let exact = classes.iter().find(|&&class| plain(class) == text);
            exact.or_else(|| classes.iter().find(|&&class| folded(&plain(class)) == folded(text))).copied()
        };
        let mut name = self.schema.columns[column].name;
        let yes = match value {
            Some(value) => {
                name = names.claim(&format!("{} {value}", plain(name)), "target", 1);
                let Some(class) = find(value) else {
                    let held = classes.iter().map(|&class| plain(class)).collect();
                    return Err(ReadError::NoSuchValue { header: header.clone(), value: value.into(), held });
                };
                Some(class)
            }
            None if classes.len() == 2 => Booleans::SPELLINGS.iter().find_map(|[yes, no]| find(no).and(find(yes))),
            None => None,
        };
        let is_relation =
            yes.is_none() && matches!(values.column.kind, ColumnKind::Reference(_)) && !self.has_few_values(column);
        let is_measure = values.column.kind == ColumnKind::Number
            && (classes.len() > 5 * FEW_VALUES || classes.iter().any(|class| class.as_int().is_none()));
        if classes.len() < 2 {
            return Err(ReadError::TooFewClasses { header: header.clone(), count: classes.len() });
        }
        if yes.is_none()
            && !is_relation
            && classes.len() > FEW_VALUES
            && (is_measure || classes.len() * 2 > values.present())
        {
            return Err(ReadError::TooManyClasses { header: header.clone(), count: classes.len() });
        }
        let answers = yes.map(|yes| (yes, classes.iter().copied().filter(|&class| class != yes).exactly_one().ok()));
        if yes.is_some() && crate::formats::names::is_protected(Pred { name, arity: 1 }) {
            name = names.claim(&plain(name), "target", 1);
        }
        let pred = Pred { name, arity: if yes.is_some() { 1 } else { 2 } };
        if !is_relation && !is_measure {
            self.schema.columns[column].categories = classes.into_iter().sorted().collect();
        }
        self.schema.target = Some(Target { column, pred, answers, is_relation });
        Ok(())
    }

    /// What stands for a row in its facts.
    #[inline]
    fn row_name(&self, row: usize) -> Term {
        self.schema.key.and_then(|key| self.values[key].get(row)).unwrap_or(Term::int(row as i64 + 1))
    }

    /// The modes, and warnings about cells.
    pub fn declare(&self, out: &mut Statements, header: Span, span_of: impl Fn(usize) -> Span) {
        for values in self.values.iter().filter(|values| values.column.kind != ColumnKind::Ignored) {
            for (code, message) in &values.doubts {
                out.report(doubtful(span_of(values.cells.first_row(*code)), message));
            }
        }
        let row = self.schema.name;
        if let Some(Target { column, pred, is_relation, .. }) = self.schema.target {
            let value = match self.schema.columns[column].kind {
                ColumnKind::Reference(ty) if is_relation => (Sign::In, ty),
                _ => (Sign::Constant, pred.name),
            };
            let head = mode(pred.name, [(Sign::In, row), value].into_iter().take(pred.arity));
            out.directive(header, format_args!("modeh({head})"));
        }
        for (at, column) in self.schema.fact_columns() {
            let mut usable = |row_sign, sign, ty| {
                out.directive(header, format_args!("modeb({})", mode(column.name, [(row_sign, row), (sign, ty)])));
            };
            match column.kind {
                ColumnKind::Number => {
                    usable(Sign::In, Sign::Out, column.name);
                    out.directive(header, format_args!("continuous({})", column.name));
                }
                ColumnKind::Category => usable(Sign::In, Sign::Constant, column.name),
                ColumnKind::Reference(ty) => {
                    usable(Sign::In, Sign::Out, ty);
                    usable(Sign::Out, Sign::In, ty);
                    if self.has_few_values(at) {
                        usable(Sign::In, Sign::Constant, column.name);
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether a reference points into a short list of choices, which rules may as well name.
    fn has_few_values(&self, column: usize) -> bool {
        let values = &self.values[column];
        values.distinct <= FEW_VALUES && values.distinct * 10 <= values.present()
    }

    /// The facts and examples. `label` makes examples of whole rows.
    pub fn fill(&self, out: &mut Statements, label: Option<Label>, span_of: impl Fn(usize) -> Span) {
        self.fill_named(out, label, |row| Some(self.row_name(row)), span_of);
    }

    /// A row that has no name is left out.
    pub(super) fn fill_named(
        &self,
        out: &mut Statements,
        label: Option<Label>,
        name_of: impl Fn(usize) -> Option<Term>,
        span_of: impl Fn(usize) -> Span,
    ) {
        let Schema { name, row_count, .. } = self.schema;
        if self.schema.shape == Shape::Rows {
            let columns = || self.values.iter().zip(&self.schema.columns);
            let mut cells = Vec::new();
            for row in (0..row_count).filter(|&row| name_of(row).is_some()) {
                cells.clear();
                cells.extend(columns().map(|(values, column)| values.get(row).unwrap_or_else(|| column.placeholder())));
                out.row(span_of(row), name, label, &cells);
            }
            return;
        }
        let columns: Vec<_> = self.schema.fact_columns().map(|(at, column)| (column.name, &self.values[at])).collect();
        // A document packs neighbouring facts of one predicate together, so a wide table goes a few rows at a time.
        let step = (columns.len() / 32).clamp(1, 64);
        for first in (0..row_count).step_by(step) {
            let rows = first..(first + step).min(row_count);
            let span = span_of(first).to(span_of(rows.end - 1));
            for (name, values) in &columns {
                for fact in rows.clone().filter_map(|row| Some([name_of(row)?, values.get(row)?])) {
                    out.row(span, *name, None, &fact);
                }
            }
            for row in rows {
                let Some(subject) = name_of(row) else { continue };
                out.row(span_of(row), name, None, &[subject]);
                let Some(Target { column, pred, answers, .. }) = self.schema.target else { continue };
                let Some(class) = self.values[column].get(row) else { continue };
                let label = if answers.is_none_or(|(yes, _)| class == yes) { Label::Pos } else { Label::Neg };
                out.row(span_of(row), pred.name, Some(label), &[subject, class][..pred.arity]);
            }
        }
    }

    /// How each column was read.
    pub fn summary(&self) -> String {
        let schema = &self.schema;
        let mut groups = OrderedMap::<String, Vec<String>>::default();
        for (at, column) in schema.columns.iter().enumerate() {
            let mut kind = schema.describe(at);
            if schema.shape == Shape::Columns && ["identifier", "free text", "date"].contains(&kind.as_str()) {
                kind += ", not used in rules";
            }
            let header = if column.header.is_empty() { format!("column {}", at + 1) } else { column.header.clone() };
            let is_partial = column.missing > 0 && column.kind != ColumnKind::Empty;
            let missing = if is_partial { format!(" ({} missing)", column.missing) } else { String::new() };
            groups.entry(kind).or_default().push(header + &missing);
        }
        let lines = groups.iter().map(|(kind, headers)| {
            let more = headers.len().saturating_sub(2 * FEW_VALUES);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            format!("\n{kind}: {}{more}", headers.iter().take(2 * FEW_VALUES).join(", "))
        });
        let rows = if schema.row_count == 1 { "row" } else { "rows" };
        format!("`{}` has {} {rows}, read as:{}", schema.pred(), schema.row_count, lines.collect::<String>())
    }
}
