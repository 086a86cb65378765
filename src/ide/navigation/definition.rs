//! Where a name is defined, and where its modes are declared.

use itertools::Itertools;

use super::links::links;
use super::occurrence::{Role, Symbol, occurrence_at, occurrences};
use super::references::{everywhere, highlights};
use crate::data::{Pred, Term};
use crate::ide::Snapshot;
use crate::problem::{FileId, Place, Problem};
use crate::syntax::{Item, RowKind, Span};

/// A predicate's first clause in each file, or else its modes. For other names, where they are introduced.
pub fn definition(snapshot: &Snapshot, offset: u32) -> Vec<Place> {
    let problem = snapshot.problem();
    if let Some(link) = links(snapshot).iter().find(|link| link.span.touches(offset)) {
        return vec![Place { file: link.file, span: Span::default() }];
    }
    let Some(occurrence) = occurrence_at(snapshot, offset) else { return Vec::new() };
    let or_else = |places: Vec<Place>, other: Vec<Place>| if places.is_empty() { other } else { places };
    match occurrence.symbol {
        Symbol::Predicate(pred) => or_else(first_clauses(problem, pred), declarations(problem, occurrence.symbol)),
        Symbol::Type(name) => or_else(
            first_clauses(problem, Pred { name, arity: 1 }),
            declarations(problem, occurrence.symbol).into_iter().take(1).collect(),
        ),
        Symbol::Constant(constant) => introduction(problem, constant).into_iter().collect(),
        Symbol::Variable(_) => highlights(snapshot, offset).iter().take(1).map(|first| first.place).collect(),
        _ => Vec::new(),
    }
}

/// The directives that name the predicate or type under the cursor.
pub fn declaration(snapshot: &Snapshot, offset: u32) -> Vec<Place> {
    occurrence_at(snapshot, offset).map_or(Vec::new(), |occurrence| declarations(snapshot.problem(), occurrence.symbol))
}

pub(super) fn declarations(problem: &Problem, symbol: Symbol) -> Vec<Place> {
    let statements = problem.directives.iter().map(|directive| directive.place).dedup();
    statements.flat_map(|place| names_in(problem, place, symbol)).collect()
}

pub(super) fn first_clauses(problem: &Problem, pred: Pred) -> Vec<Place> {
    let first = |file: FileId| {
        let fact = problem.sources[file].document.rows(RowKind { pred, label: None }, 0).next();
        let rule = problem.rules(pred).iter().find(|rule| rule.place.file == file);
        let span = fact.map(|fact| fact.span).into_iter().chain(rule.map(|rule| rule.place.span)).min()?;
        let place = Place { file, span };
        Some(names_in(problem, place, Symbol::Predicate(pred)).first().copied().unwrap_or(place))
    };
    (0..problem.sources.len()).filter_map(first).collect()
}

/// The first fact about the constant alone, such as `person(ann)`, or else its first place outside a directive.
pub(super) fn introduction(problem: &Problem, constant: Term) -> Option<Place> {
    let symbol = Symbol::Constant(constant);
    let alone = problem.sources.iter().enumerate().find_map(|(file, source)| {
        let is_alone = |item| matches!(item, Item::Row(RowKind { label: None, .. }, &[only]) if only == constant);
        let span = source.document.statements().find(|statement| is_alone(statement.item))?.span;
        names_in(problem, Place { file, span }, symbol).first().copied()
    });
    alone.or_else(|| Some(everywhere(problem, symbol).find(|found| found.role != Role::Declaration)?.place))
}

fn names_in(problem: &Problem, Place { file, span }: Place, symbol: Symbol) -> Vec<Place> {
    let document = &problem.sources[file].document;
    let all = document.statement_at(span.start).into_iter().flat_map(|found| occurrences(problem, file, found));
    all.filter(|found| found.symbol == symbol).map(|found| Place { file, span: found.span }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    #[test]
    fn a_predicate_leads_to_its_first_clause_in_each_file() {
        Fixture::check_places(
            ":- modeb($0p(+a)). :- include(b). «p»(X) :- q(X). p(1).\n%- b\nq(1). «p»(2). p(3).",
            definition,
        );
    }

    #[test]
    fn a_target_with_no_rules_leads_to_its_mode() {
        Fixture::check_places(":- modeh(«t»(+a)). pos($0t(1)).", definition);
        Fixture::check_places(":- modeb(«p»(+a)). :- modeb(«p»(-a)). $0p(1).", declaration);
    }

    #[test]
    fn other_names_lead_to_where_they_are_introduced() {
        Fixture::check_places(":- modeh(t(+«a»)). :- modeb(p(+$0a)).", definition);
        Fixture::check_places(":- modeh(t(+$0a)). «a»(1).", definition);
        Fixture::check_places("p(ann, bob). person(«ann»). pos(t($0ann)).", definition);
        Fixture::check_places("p(ann, «bob»). pos(t($0bob)).", definition);
        Fixture::check_places("t(«X») :- p(X, Y), q(Y, $0X).", definition);
        Fixture::check_places(":- include('$0b').\n%- b\n«»p(1).", definition);
    }
}
