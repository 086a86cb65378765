//! Document and workspace symbols. A predicate has one entry, however many facts it has.

use itertools::Itertools;

use super::constants;
use super::definition::{declarations, first_clauses, introduction};
use super::occurrence::Symbol;
use super::runs::{StatementRun, StatementRunKind, runs};
use crate::data::{OrderedMap, Pred, Term};
use crate::ide::Snapshot;
use crate::problem::{Place, Problem};
use crate::syntax::{Document, RowKind, Span, plural};

const MAX_CHILDREN: usize = 200;
const MAX_NAME_CHARS: usize = 100;
const MAX_FOUND: usize = 200;
/// Finding a constant's place walks the rows.
const MAX_FOUND_CONSTANTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Directives,
    Directive,
    Target,
    Predicate,
    Rule,
    Examples,
    Type,
    Constant,
}

#[derive(Clone, Debug)]
pub struct OutlineItem {
    pub name: String,
    pub detail: String,
    pub kind: EntryKind,
    pub place: Place,
    pub children: Vec<OutlineItem>,
}

/// Statements that are scattered through the file are counted together, and placed at their first run.
pub fn outline(snapshot: &Snapshot) -> Vec<OutlineItem> {
    let (problem, document) = (snapshot.problem(), snapshot.document());
    let blocks = problem.blocks.iter().filter(|block| block.place.file == snapshot.file);
    let blocks = blocks.map(|block| block.place.span).collect_vec();
    let mut groups = OrderedMap::<(StatementRunKind, bool), StatementRun>::default();
    for run in runs(document).filter(|run| run.kind != StatementRunKind::Neither) {
        let is_learned = blocks.iter().any(|block| block.touches(run.span.start));
        let group = groups.entry((run.kind, is_learned)).or_insert(StatementRun { rows: 0, others: 0, ..run });
        (group.rows, group.others) = (group.rows + run.rows, group.others + run.others);
    }
    let entry = |((_, is_learned), StatementRun { kind, span, rows, others })| {
        let (name, detail, kind, child) = match kind {
            StatementRunKind::Clauses(RowKind { pred, label: Some(label) }) => {
                (format!("{} {pred}", label.name()), plural(rows, "example"), EntryKind::Examples, None)
            }
            StatementRunKind::Clauses(RowKind { pred, .. }) if problem.targets.contains(&pred) => {
                let noun = if is_learned { "learned rule" } else { "rule" };
                (pred.to_string(), plural(rows + others, noun), EntryKind::Target, Some(EntryKind::Rule))
            }
            StatementRunKind::Clauses(RowKind { pred, .. }) => {
                (pred.to_string(), clauses(rows, others), EntryKind::Predicate, None)
            }
            _ => ("directives".into(), others.to_string(), EntryKind::Directives, Some(EntryKind::Directive)),
        };
        let inside = document.statements_from(span.start + 1).take_while(|next| next.span.start < span.end);
        let children = inside.take(MAX_CHILDREN).map_while(|statement| {
            Some(leaf(one_line(document, statement.span), String::new(), child?, snapshot.place(statement.span)))
        });
        OutlineItem { name, detail, kind, place: snapshot.place(span), children: children.collect() }
    };
    groups.into_iter().map(entry).collect()
}

/// The predicates and types that hold the query's letters in order, then a few constants that start with it.
pub fn search_symbols(snapshot: &Snapshot, query: &str) -> Vec<OutlineItem> {
    let problem = snapshot.problem();
    let matches = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
    };
    let preds =
        problem.targets.iter().chain(problem.predicates.keys()).unique().filter(|pred| matches(&pred.to_string()));
    let preds = preds.filter_map(|&pred| {
        let kind = if problem.targets.contains(&pred) { EntryKind::Target } else { EntryKind::Predicate };
        Some(leaf(pred.to_string(), summary(problem, pred), kind, home(problem, pred)?))
    });
    let types = declared_types(problem).filter(|ty| matches(&ty.to_string())).filter_map(|ty| {
        Some(leaf(ty.to_string(), "type".into(), EntryKind::Type, *declarations(problem, Symbol::Type(ty)).first()?))
    });
    let constants =
        if query.len() > 1 { constants::starting_with(constants::all_columns(problem), query) } else { Vec::new() };
    let constants = constants.into_iter().take(MAX_FOUND_CONSTANTS).filter_map(|constant| {
        Some(leaf(constant.to_string(), "constant".into(), EntryKind::Constant, introduction(problem, constant)?))
    });
    preds.chain(types).take(MAX_FOUND).chain(constants).take_while(|_| snapshot.interrupt.check().is_ok()).collect()
}

pub(super) fn declared_types(problem: &Problem) -> impl Iterator<Item = Term> {
    problem.declarations().flat_map(|declared| &declared.mode.slots).map(|slot| slot.ty).unique()
}

/// Such as `target` or `4 facts, 1 rule`.
pub fn summary(problem: &Problem, pred: Pred) -> String {
    match problem.predicates.get(&pred) {
        _ if problem.targets.contains(&pred) => "target".into(),
        Some(predicate) => clauses(predicate.facts.len(), predicate.rules.len()),
        None => String::new(),
    }
}

fn home(problem: &Problem, pred: Pred) -> Option<Place> {
    let example = || {
        let kinds = crate::data::Label::ALL.map(|label| RowKind { pred, label: Some(label) });
        Some(kinds.into_iter().find_map(|kind| problem.rows(kind, 0).next())?.0)
    };
    let declared = || declarations(problem, Symbol::Predicate(pred)).first().copied();
    first_clauses(problem, pred).first().copied().or_else(declared).or_else(example)
}

fn leaf(name: String, detail: String, kind: EntryKind, place: Place) -> OutlineItem {
    OutlineItem { name, detail, kind, place, children: Vec::new() }
}

fn one_line(document: &Document, span: Span) -> String {
    let start: String = document.text().byte_slice(span.range()).chars().take(MAX_NAME_CHARS).collect();
    start.strip_prefix(":-").unwrap_or(&start).split_whitespace().join(" ")
}

fn clauses(facts: usize, rules: usize) -> String {
    match (facts, rules) {
        (_, 0) => plural(facts, "fact"),
        (0, _) => plural(rules, "rule"),
        _ => format!("{}, {}", plural(facts, "fact"), plural(rules, "rule")),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::ide::fixture::Fixture;

    fn show(entries: &[OutlineItem]) -> String {
        let line = |entry: &OutlineItem| {
            format!(
                "{} ({}) {:?}\n",
                entry.name,
                entry.detail,
                entry.children.iter().map(|child| &child.name).collect_vec()
            )
        };
        entries.iter().map(line).collect()
    }

    #[test]
    fn scattered_facts_make_one_entry() {
        let facts = "p(a). q(a, b).\n".repeat(5000);
        let text = format!(
            ":- modeh(t(+x)).\n{facts}q(X, X).\npos(t(a)).\nt(b).\n% foil:begin t/1\nt(A) :-\n  p(A).\n% foil:end"
        );
        expect![[r#"
            directives (1) ["modeh(t(+x))."]
            p/1 (5000 facts) []
            q/2 (5000 facts, 1 rule) []
            pos t/1 (1 example) []
            t/1 (1 rule) ["t(b)."]
            t/1 (1 learned rule) ["t(A) :- p(A)."]
        "#]]
        .assert_eq(&show(&outline(&Fixture::new(&text).snapshot)));
    }

    #[test]
    fn a_search_finds_predicates_types_and_constants_in_included_files() {
        let text = ":- modeh(«pear»(+«person»)). :- include(b).\n%- b\n«parent»(«peter», ann). q(1).";
        Fixture::check_places(text, |snapshot, _| {
            search_symbols(snapshot, "pe").iter().map(|entry| entry.place).collect()
        });
    }
}
