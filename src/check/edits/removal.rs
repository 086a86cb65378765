//! Edits that take code away, and leave every comment.

use itertools::Itertools;

use crate::check::Fix;
use crate::problem::{FileId, Place, Problem, Rule};
use crate::syntax::{Document, Node, Span, Token};

/// Removes a statement, with its line if it has one to itself. Its comments stay, on lines of their own.
pub fn remove_statement(problem: &Problem, title: &str, place: Place) -> Fix {
    let document = problem.document(place);
    let whole = document.with_notes(place.span);
    let comments = document.comments_in(whole);
    if comments.is_empty() {
        return Fix::new(title, place.at(with_spacing(document, whole)), "");
    }
    let line_break = document.line_end();
    let mut text = comments.iter().map(|&comment| document.slice(comment)).join(line_break);
    if !document.starts_line(whole.start) {
        text.insert_str(0, line_break);
    }
    if !document.ends_line(whole.end) {
        text.push_str(line_break);
    }
    Fix::new(title, place.at(whole), text)
}

/// Removes whole statements and comments, with the lines that they leave empty.
pub fn removals(problem: &Problem, file: FileId, mut spans: Vec<Span>) -> Vec<(Place, String)> {
    let document = &problem.sources[file].document;
    spans.sort();
    let joined = spans.into_iter().coalesce(|first, second| {
        let mut between = document.text().byte_slice(first.end as usize..second.start as usize).chars();
        if between.all(char::is_whitespace) { Ok(first.to(second)) } else { Err((first, second)) }
    });
    joined.map(|span| (Place { file, span: with_spacing(document, span) }, String::new())).collect()
}

/// `span` with the space that would be left over without it.
fn with_spacing(document: &Document, span: Span) -> Span {
    let text = document.text();
    let is_space = |byte: &u8| b" \t".contains(byte);
    let mut start = span.start as usize;
    let mut end = span.end as usize + text.bytes_at(span.end as usize).take_while(is_space).count();
    if document.ends_line(span.end) {
        start -= text.bytes_at(start).reversed().take_while(is_space).count();
        if document.starts_line(span.start) {
            end = text.line_to_byte(text.byte_to_line(end) + 1);
        }
    }
    Span::new(start, end)
}

/// Removes one goal of a rule's body, with its comma.
pub fn remove_goal(problem: &Problem, title: &str, rule: &Rule, position: usize) -> Option<Fix> {
    let node = rule.node.as_ref()?;
    let goal = node.head_and_body().1.get(position).copied()?;
    remove_conjunct(problem, title, rule.place, node, goal.span)
}

/// Removes two goals, given in their order. `None` if they cannot simply be cut out of the text.
pub fn remove_two_goals(problem: &Problem, rule: &Rule, first: usize, second: usize) -> Option<Vec<(Place, String)>> {
    let node = rule.node.as_ref()?;
    let goals = node.head_and_body().1;
    // Brackets within the body could be left empty or unmatched.
    let body = goals.first()?.span.to(goals.last()?.span);
    let is_in_goal = |span: Span| goals.iter().any(|goal| goal.span.start <= span.start && span.end <= goal.span.end);
    let tokens = problem.document(rule.place).tokens_in(body);
    if tokens.iter().any(|&(token, span)| matches!(token, Token::Open | Token::Close) && !is_in_goal(span)) {
        return None;
    }
    // The last two goals share a comma, so they go as one conjunct.
    if first + 2 == goals.len() {
        let both = goals[first].span.to(goals[second].span);
        return Some(remove_conjunct(problem, "", rule.place, node, both)?.edits);
    }
    let mut edits = remove_goal(problem, "", rule, first)?.edits;
    edits.extend(remove_goal(problem, "", rule, second)?.edits);
    Some(edits)
}

/// Removes the operand of `,` or `:-` that has the span `operand`, with that operator.
pub fn remove_conjunct(problem: &Problem, title: &str, statement: Place, tree: &Node, operand: Span) -> Option<Fix> {
    let document = Some(problem.document(statement)).filter(|document| !document.is_foreign())?;
    let operator = operator_of(tree, operand)?;
    let tokens = document.tokens_in(statement.span);
    let operand = with_brackets(&tokens, operand);
    let (span, text) = if operand.start < operator.start {
        without_left(document, &tokens, operand.to(operator))
    } else {
        without_right(document, &tokens, operator.to(operand))
    };
    Some(Fix::new(title, statement.at(span), text))
}

/// `None` if the operator is written before its brackets, as in `','(a, b)`.
fn operator_of(tree: &Node, operand: Span) -> Option<Span> {
    let mut found = None;
    tree.walk(&mut |node| {
        if let Some((_, operator, [left, right])) = node.as_call()
            && (left.span == operand || right.span == operand)
            && left.span.start < operator.start
        {
            found = Some(operator);
        }
    });
    found
}

/// The tree leaves out the brackets around a plain name, as in `(true)`.
fn with_brackets(tokens: &[(Token, Span)], mut span: Span) -> Span {
    let code = tokens.iter().filter(|&&(token, _)| token != Token::Comment);
    let before = code.clone().rev().filter(|(_, own)| own.end <= span.start).collect_vec();
    let after = code.filter(|(_, own)| own.start >= span.end).collect_vec();
    for pair in before.into_iter().zip(after) {
        let (&(Token::Open, open), &(Token::Close, close)) = pair else { break };
        span = open.to(close);
    }
    span
}

/// Removes `goal,` so that what follows takes its place.
fn without_left(document: &Document, tokens: &[(Token, Span)], removed: Span) -> (Span, String) {
    let next = tokens.iter().find(|(_, span)| span.start >= removed.end);
    let end = next.map_or(removed.end, |(_, span)| span.start);
    let line_break = indented_line_break(document, removed.start);
    let comments = document.comments_in(removed);
    let text = comments.iter().map(|&comment| document.slice(comment) + &line_break).collect();
    (Span { start: removed.start, end }, text)
}

/// Removes `, goal` so that what follows joins the code before it, ahead of any comments.
fn without_right(document: &Document, tokens: &[(Token, Span)], removed: Span) -> (Span, String) {
    let is_code = |&&(token, _): &&(Token, Span)| token != Token::Comment;
    let before = tokens.iter().filter(is_code).rfind(|(_, span)| span.end <= removed.start);
    let after = tokens.iter().filter(is_code).find(|(_, span)| span.start >= removed.end);
    let mut span = Span { start: before.map_or(removed.start, |(_, span)| span.end), end: removed.end };
    let mut text = String::new();
    if let Some(&(Token::FullStop, stop)) = after {
        // A symbol such as `+` would fuse with the full stop.
        let fuses = before.is_some_and(|&(token, symbol)| token == Token::Symbol && document.slice(symbol) != "!");
        text.push_str(if fuses { " ." } else { "." });
        span.end = stop.end;
    }
    let comments = document.comments_in(span);
    let line_break = indented_line_break(document, removed.end);
    for (position, &comment) in comments.iter().enumerate() {
        let shares_line = position == 0 && !document.starts_line(comment.start);
        text.push_str(if shares_line { "  " } else { &line_break });
        text.push_str(&document.slice(comment));
    }
    if !comments.is_empty() && !document.ends_line(span.end) {
        text.push_str(&line_break);
    }
    (span, text)
}

/// A line break, and the indent of the line that holds `offset`.
fn indented_line_break(document: &Document, offset: u32) -> String {
    let line = document.text().line(document.text().byte_to_line(offset as usize));
    let indent = line.chars().take_while(|c| matches!(c, ' ' | '\t'));
    document.line_end().chars().chain(indent).collect()
}

/// Puts the comments that the fix would overwrite above their statement.
pub(in crate::check) fn spare_comments(problem: &Problem, fix: &mut Fix) {
    let mut spared = Vec::new();
    for (place, new) in &fix.edits {
        let document = problem.document(*place);
        let comments = document.comments_in(place.span).into_iter().map(|comment| document.slice(comment));
        let lost: String = comments.filter(|text| !new.contains(text)).map(|text| text + document.line_end()).collect();
        if !lost.is_empty() {
            let statement = document.statement_at(place.span.start).map_or(place.span, |statement| statement.span);
            spared.push((place.at(Span::empty(statement.start)), lost));
        }
    }
    for (above, comments) in spared {
        let starts_there = |place: &Place| place.file == above.file && place.span.start == above.span.start;
        match fix.edits.iter_mut().find(|(place, _)| starts_there(place)) {
            Some((_, new)) => new.insert_str(0, &comments),
            None => fix.edits.insert(0, (above, comments)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(text: &str, fix: Fix) -> String {
        let mut text = text.to_owned();
        for (place, new) in fix.edits.iter().rev() {
            text.replace_range(place.span.range(), new);
        }
        text
    }

    /// Removes the goal `gone`.
    #[track_caller]
    fn check_goal(text: &str, expected: &str) {
        let problem = Problem::from_text(text);
        let rule = problem.all_rules().next().unwrap();
        let position = rule.clause.body.iter().position(|goal| goal.name.as_atom() == Some("gone")).unwrap();
        assert_eq!(apply(text, remove_goal(&problem, "", rule, position).unwrap()), expected);
    }

    #[test]
    fn a_goal_goes_and_its_comments_stay() {
        check_goal("p :-\n  a,  % one\n  gone,\n  % two\n  b.", "p :-\n  a,  % one\n  % two\n  b.");
        check_goal("p :-\n  gone(% one\n  x),  % two\n  b.", "p :-\n  % one\n  % two\n  b.");
        check_goal("p :-\n  a,  % one\n  % two\n  gone.\n", "p :-\n  a.  % one\n  % two\n");
        check_goal("p :- a, % one\ngone. q.", "p :- a.  % one\n q.");
        check_goal("p :- /* one */ gone.", "p.  /* one */");
        check_goal("p :- a, gone.  % note", "p :- a.  % note");
    }

    #[test]
    fn brackets_stay_balanced() {
        check_goal("p :- (a, gone), b.", "p :- (a), b.");
        check_goal("p :- gone, (a, b).", "p :- (a, b).");
        check_goal("p :- a, ((gone)).", "p :- a.");
        check_goal("p :- a = +, gone.", "p :- a = + .");
    }

    #[test]
    fn a_removed_statement_leaves_its_comments_to_no_other() {
        let text = "a. gone :- % one\n b. % two\nc.";
        let problem = Problem::from_text(text);
        let place = problem.all_rules().next().unwrap().place;
        assert_eq!(apply(text, remove_statement(&problem, "", place)), "a. \n% one\n% two\nc.");
    }
}
