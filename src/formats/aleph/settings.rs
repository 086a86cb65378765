//! Aleph's settings as ours.

use super::Omit;
use crate::data::Term;
use crate::formats::statements::Statements;
use crate::problem::Settings;
use crate::syntax::{Node, Span};

/// Used while reading, to find the examples and the class argument.
const FOR_READING: [&str; 5] = ["dependent", "train_pos", "train_neg", "test_pos", "test_neg"];

pub(super) fn as_setting(goal: &Node) -> Option<(&'static str, Term)> {
    let ("set" | "aleph_set", [key, value]) = goal.as_named()? else { return None };
    Some((key.to_term()?.as_atom()?, value.to_term()?))
}

pub(super) fn translate(key: &str, value: Term, span: Span, out: &mut Statements, omit: &mut Omit) {
    let (ours, value) = match key {
        _ if FOR_READING.contains(&key) => return,
        "i" => ("max_depth", value),
        "minpos" => ("min_positives", value),
        "minacc" => ("min_precision", value),
        // Aleph counts the head.
        "clauselength" => ("max_body", value.as_int().map_or(value, |length| Term::int(length.saturating_sub(1)))),
        // `noise` means the same in both, and any setting of ours may be added to the file.
        _ => (key, value),
    };
    // Aleph has a `search` too, with other values.
    match Settings::default().set(ours, value) {
        Ok(()) => out.directive(span, format_args!("set({ours}, {value})")),
        Err(_) => omit("settings that are ignored, because they have no counterpart", span, key.into()),
    }
}
