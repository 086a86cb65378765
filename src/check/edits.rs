//! Fixes that several diagnostics share.

use super::{Fix, places};
use crate::problem::{Mode, Place, Problem, Rule};
use crate::syntax::Span;

/// Removes a statement, with its line if it has one to itself.
pub fn remove_statement(problem: &Problem, title: &str, place: Place) -> Fix {
    let text = problem.document(place).text();
    let (mut start, mut end) = (place.span.start as usize, place.span.end as usize);
    end += text.bytes_at(end).take_while(|byte| b" \t".contains(byte)).count();
    let indent = text.bytes_at(start).reversed().take_while(|byte| b" \t".contains(byte)).count();
    if text.get_byte(end).is_none_or(|byte| b"\r\n".contains(&byte)) {
        start -= indent;
        if start == text.line_to_byte(text.byte_to_line(start)) {
            end = text.line_to_byte(text.byte_to_line(end) + 1);
        }
    }
    Fix::new(title, place.at(Span::new(start, end)), "")
}

/// Removes one goal of a rule's body, with its comma.
pub fn remove_goal(title: &str, rule: &Rule, position: usize) -> Option<Fix> {
    let (head, body) = rule.node.as_ref()?.head_and_body();
    let goal = body.get(position)?.span;
    let span = match (position.checked_sub(1), body.get(position + 1)) {
        (_, Some(next)) => Span { start: goal.start, end: next.span.start },
        (Some(previous), None) => Span { start: body[previous].span.end, end: goal.end },
        (None, None) => Span { start: head.span.end, end: goal.end },
    };
    Some(Fix::new(title, rule.place.at(span), ""))
}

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
    // A comment that ends the anchor's line stays with it.
    let mut rest = document.text().bytes_at(place.span.end as usize);
    let has_comment = rest.clone().find(|byte| !b" \t".contains(byte)) == Some(b'%');
    let comment = if has_comment { rest.by_ref().take_while(|byte| !b"\r\n".contains(byte)).count() } else { 0 };
    Fix::new(title, place.at(Span::empty(place.span.end + comment as u32)), format!("{line_end}:- {goal}."))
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
