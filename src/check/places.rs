//! Where to mark a target, an example, a setting or a part of a row.

use crate::data::{Goal, Label, Pred};
use crate::problem::{Place, Problem};
use crate::syntax::{Node, RowKind, Span};

/// A part of the atom in the row at `place`, or the whole row when it has no tree.
pub fn in_row(problem: &Problem, place: Place, kind: RowKind, part: impl Fn(&Node) -> Option<Span>) -> Place {
    let document = problem.document(place);
    let tree = document.statement_at(place.span.start).and_then(|statement| document.tree(statement));
    let atom = tree.as_ref().and_then(|tree| if kind.label.is_some() { tree.children().next() } else { Some(tree) });
    atom.and_then(part).map_or(place, |span| place.at(span))
}

/// One argument of the row at `position` among those of its kind.
pub fn cell(problem: &Problem, kind: RowKind, position: usize, column: usize) -> Option<Place> {
    let (place, _) = problem.rows(kind, position).next()?;
    Some(in_row(problem, place, kind, |atom| Some(atom.children().nth(column)?.span)))
}

/// The predicate's name in each of its examples.
pub fn example_names(problem: &Problem, pred: Pred) -> impl Iterator<Item = Place> {
    Label::ALL.into_iter().map(move |label| RowKind { pred, label: Some(label) }).flat_map(move |kind| {
        problem.rows(kind, 0).map(move |(place, _)| in_row(problem, place, kind, |atom| Some(atom.as_call()?.1)))
    })
}

/// `None` for an example that no file lists.
pub fn example(problem: &Problem, label: Label, atom: &Goal) -> Option<Place> {
    let mut rows = problem.rows(RowKind { pred: atom.pred(), label: Some(label) }, 0);
    rows.find(|(_, row)| atom.matches(row, &mut [])).map(|(place, _)| place)
}

/// The name in the target's `modeh`, or else in its first example.
pub fn target(problem: &Problem, target: Pred) -> Option<Place> {
    let declared = problem.head_modes.iter().find(|declared| declared.mode.pred() == target);
    declared.map(|declared| declared.place.at(declared.name_span)).or_else(|| example_names(problem, target).next())
}

/// The value that the last `set` gives `key`.
pub fn setting(problem: &Problem, key: &str) -> Option<Place> {
    problem.directives.iter().rev().find_map(|directive| match directive.goal.as_named()? {
        ("set", [name, value]) if name.as_named()?.0 == key => Some(directive.place.at(value.span)),
        _ => None,
    })
}
