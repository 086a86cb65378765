//! Neighbouring statements of one kind, which the outline lists and folding hides as one.

use itertools::Itertools;

use crate::data::Label;
use crate::syntax::{Document, Item, Other, RowKind, Span, Statement};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum StatementRunKind {
    Directives,
    /// A predicate's facts and rules, or its examples with one label.
    Clauses(RowKind),
    /// A block's marker, or a broken statement.
    Neither,
}

#[derive(Clone, Copy)]
pub(super) struct StatementRun {
    pub kind: StatementRunKind,
    pub span: Span,
    pub rows: usize,
    pub others: usize,
}

pub(super) fn runs(document: &Document) -> impl Iterator<Item = StatementRun> {
    let singles = document.statements().map(|statement| {
        let rows = usize::from(matches!(statement.item, Item::Row(..)));
        StatementRun { kind: kind(statement), span: statement.span, rows, others: 1 - rows }
    });
    singles.coalesce(|run, next| match run.kind == next.kind {
        true => Ok(StatementRun {
            span: run.span.to(next.span),
            rows: run.rows + next.rows,
            others: run.others + next.others,
            ..run
        }),
        false => Err((run, next)),
    })
}

fn kind(statement: Statement) -> StatementRunKind {
    let node = match statement.item {
        Item::Row(kind, _) => return StatementRunKind::Clauses(kind),
        Item::Other(other) => match &**other {
            Other::Term(node) => node,
            _ => return StatementRunKind::Neither,
        },
    };
    match node.head_and_body().0.as_call() {
        _ if node.directive_goals().is_some() => StatementRunKind::Directives,
        Some((pred, _, [_])) if Label::named(pred.name).is_some() => StatementRunKind::Neither,
        Some((pred, ..)) => StatementRunKind::Clauses(RowKind { pred, label: None }),
        None => StatementRunKind::Neither,
    }
}
