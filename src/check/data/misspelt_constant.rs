//! A constant that is written once in the whole problem, and is one slip from another.

use rustc_hash::FxHashSet;

use crate::check::{Diagnostic, Fix, Report, places, spelling};
use crate::data::{Label, OrderedMap, Term};
use crate::problem::{Place, Problem};
use crate::prove::{Interrupt, Program};
use crate::syntax::{NodeKind, RowKind};

/// Among more names than this, near neighbours are usual.
const MAX_NAMES: usize = 20_000;
/// The same for a name in a fact, where being written once is common.
const MAX_NAMES_FOR_FACTS: usize = 300;
/// More examples than this with unknown names are how the data is, and no slips.
const MAX_UNKNOWN: usize = 20;

#[derive(Clone, Copy)]
struct FactCell {
    kind: RowKind,
    row: usize,
    column: usize,
}

#[derive(Default)]
struct ConstantUses {
    count: usize,
    /// Absent if that is in a rule or inside a structure.
    first: Option<FactCell>,
    in_background: bool,
}

type ConstantUsesByName = OrderedMap<Term, ConstantUses>;

pub fn check(program: &Program, interrupt: &Interrupt, report: &mut Report) {
    let problem = program.problem();
    let Some(names) = names(problem, interrupt) else { return };
    let once = names.iter().filter(|(_, uses)| uses.count == 1).filter_map(|(&name, uses)| Some((name, uses.first?)));
    let (in_examples, in_facts): (Vec<_>, Vec<_>) = once.partition(|(_, cell)| cell.kind.label.is_some());

    if in_examples.len() <= MAX_UNKNOWN {
        for (name, cell) in in_examples {
            let known = names.iter().filter(|(_, uses)| uses.in_background);
            let near = known.filter(|&(&other, _)| spelling::is_one_slip(name, other));
            let Some((&meant, uses)) = near.rev().max_by_key(|(_, uses)| uses.count) else { continue };
            if is_mostly_known(problem, &names, cell) {
                let message = format!("no fact mentions `{name}`; did you mean `{meant}`?");
                mark(problem, report, cell, (meant, uses), message);
            }
        }
    }
    if names.len() <= MAX_NAMES_FOR_FACTS {
        for (name, cell) in in_facts {
            let common = names.iter().filter(|(_, uses)| uses.count > 1);
            let near = common.filter(|&(&other, _)| spelling::is_misspelt_word(name, other));
            let Some((&meant, uses)) = near.rev().max_by_key(|(_, uses)| uses.count) else { continue };
            let message = format!("`{name}` appears once, and `{meant}` {} times; did you mean `{meant}`?", uses.count);
            mark(problem, report, cell, (meant, uses), message);
        }
    }
}

/// Every atom that is an argument. `None` if there are too many.
fn names(problem: &Problem, interrupt: &Interrupt) -> Option<ConstantUsesByName> {
    let mut terms = ConstantUsesByName::default();
    for (&pred, predicate) in &problem.predicates {
        for label in [None].into_iter().chain(Label::ALL.map(Some)) {
            let rows = predicate.table(label).groups().iter().flat_map(|group| group.rows());
            for (row, values) in rows.enumerate() {
                for (column, &value) in values.iter().enumerate().filter(|(_, value)| value.as_number().is_none()) {
                    let cell = FactCell { kind: RowKind { pred, label }, row, column };
                    let uses =
                        terms.entry(value).or_insert(ConstantUses { first: Some(cell), ..ConstantUses::default() });
                    uses.count += 1;
                    uses.in_background |= label.is_none();
                }
                if terms.len() > MAX_NAMES {
                    return None;
                }
            }
        }
        interrupt.check().ok()?;
    }
    for name in names_elsewhere(problem, &terms) {
        terms.entry(name).or_default().count += 1;
    }
    terms.retain(|term, _| term.as_atom().is_some());
    Some(terms)
}

/// The atoms inside the rows' structures, in rules and in modes.
fn names_elsewhere(problem: &Problem, terms: &ConstantUsesByName) -> Vec<Term> {
    let mut pending: Vec<Term> = Vec::new();
    let trees = problem.all_rules().filter_map(|rule| rule.node.as_ref());
    for tree in trees.chain(problem.directives.iter().map(|directive| &directive.goal)) {
        tree.walk(&mut |node| {
            if let NodeKind::Constant(term) = node.kind {
                pending.push(term);
            }
        });
    }
    let arguments = |term: Term| term.as_callable().map_or(&[][..], |(_, args)| args);
    pending.extend(terms.keys().flat_map(|&term| arguments(term)));
    let mut seen = FxHashSet::default();
    let mut atoms = Vec::new();
    while let Some(term) = pending.pop() {
        if !seen.insert(term) {
            continue;
        }
        pending.extend(arguments(term));
        if term.as_atom().is_some() {
            atoms.push(term);
        }
    }
    atoms
}

/// Whether the facts mention most of what the examples have in the cell's place, as they do not for classes.
fn is_mostly_known(problem: &Problem, names: &ConstantUsesByName, cell: FactCell) -> bool {
    let groups = problem.predicates[&cell.kind.pred].examples.iter().flat_map(|table| table.groups());
    let values = groups.flat_map(|group| group.rows()).map(|row| row[cell.column]);
    let known = values.clone().filter(|value| names.get(value).is_some_and(|uses| uses.in_background));
    3 * known.count() >= 2 * values.count()
}

fn mark(problem: &Problem, report: &mut Report, cell: FactCell, (meant, uses): (Term, &ConstantUses), message: String) {
    let Some(place) = place_of(problem, cell) else { return };
    // A table's values are data, not typing, and `near-duplicate` may have marked this one.
    if problem.document(place).is_foreign() || report.marks(place, "near-duplicate") {
        return;
    }
    report.add(
        Diagnostic::warning("misspelt-constant", place, message)
            .with_related(uses.first.and_then(|cell| place_of(problem, cell)), "a similar name is here")
            .with_fix(Fix::change_to(place, meant)),
    );
}

fn place_of(problem: &Problem, cell: FactCell) -> Option<Place> {
    places::cell(problem, cell.kind, cell.row, cell.column)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    const FACTS: &str = "knows(ada, bob). knows(bob, cyrus). knows(cyrus, ada). pos(met(ada)). pos(met(bob)).";

    #[test]
    fn a_name_in_an_example_or_a_fact_gets_the_name_meant() {
        fixes("misspelt-constant", &format!("{FACTS} neg(met(bib))."), &format!("{FACTS} neg(met(bob))."));
        fixes("misspelt-constant", &format!("{FACTS} old(cyurs)."), &format!("{FACTS} old(cyrus)."));
    }

    #[test]
    fn names_that_may_be_meant_are_left_alone() {
        for more in [
            "old(rob).",
            "old(cyrusa).",
            "neg(met(rob)). old(rob).",
            "neg(met(rob)). p(X) :- X = rob.",
            "neg(met(rob)). team([rob]).",
            "pos(kind(ada, job)). pos(kind(bob, hobby)).",
            "box(item1). neg(met(item2)).",
            "box(box_a). neg(met(box_b)).",
        ] {
            marks("misspelt-constant", &format!("{FACTS} {more}"), expect![""]);
        }
    }
}
