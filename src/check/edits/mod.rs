//! Fixes that several diagnostics share.

mod removal;

pub use removal::{removals, remove_goal, remove_statement, remove_two_goals};
pub(super) use removal::{remove_conjunct, spare_comments};

use super::{Fix, places};
use crate::problem::{Mode, Place, Problem};
use crate::syntax::Span;

/// Puts a directive on a line of its own after the statement `anchor`, or else at the top of the opened file.
pub(super) fn add_directive(problem: &Problem, goal: &str, anchor: Option<Place>) -> Fix {
    let title = format!("Add `{goal}`");
    let place = anchor.unwrap_or_default();
    let document = problem.document(place);
    let line_end = document.line_end();
    if anchor.is_none() {
        let first = document.statements().next().map_or(0, |statement| statement.span.start);
        return Fix::new(title, place.at(Span::empty(first)), format!(":- {goal}.{line_end}"));
    }
    let end = document.with_notes(place.span).end;
    Fix::new(title, place.at(Span::empty(end)), format!("{line_end}:- {goal}."))
}

/// Adds a body mode after the predicate's other modes, or after all modes.
pub fn add_body_mode(problem: &Problem, mode: &Mode) -> Fix {
    let own = problem.body_modes.iter().rfind(|declared| declared.mode.pred() == mode.pred());
    let anchor = own.or(problem.body_modes.last()).or(problem.head_modes.last());
    add_directive(problem, &format!("modeb({mode})"), anchor.map(|declared| declared.place))
}

/// Changes a setting where it is set, or adds the directive.
pub(super) fn set(problem: &Problem, key: &str, value: &str) -> Fix {
    match places::setting(problem, key) {
        Some(place) => Fix::new(format!("Set `{key}` to {value}"), place, value),
        None => add_directive(problem, &format!("set({key}, {value})"), None),
    }
}
