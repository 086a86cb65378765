//! The two ways in which the checks are tested.

use std::fmt::Write;

use expect_test::Expect;

use super::Diagnostic;
use crate::prove::{Interrupt, Program};

fn diagnose(text: &str) -> Vec<Diagnostic> {
    let program = Program::from_text(text);
    [super::quick(program.problem()), super::proved(&program, &Interrupt::default())].concat()
}

/// Compares every diagnostic with `code`: the marked text, the message, related text and the fixes' titles.
#[track_caller]
pub fn marks(code: &str, text: &str, expected: Expect) {
    let mut shown = String::new();
    for found in diagnose(text).iter().filter(|found| found.code == code) {
        writeln!(shown, "«{}» {}", &text[found.place.span.range()], found.message).unwrap();
        found.related.iter().for_each(|(at, note)| writeln!(shown, "  «{}» {note}", &text[at.span.range()]).unwrap());
        found.fixes.iter().for_each(|fix| writeln!(shown, "  fix: {}", fix.title).unwrap());
    }
    expected.assert_eq(&shown);
}

/// The first fix of the first diagnostic with `code` gives `mended`, which has no such diagnostic.
#[track_caller]
pub fn fixes(code: &str, text: &str, mended: &str) {
    let found = diagnose(text).into_iter().find(|found| found.code == code).expect("a diagnostic");
    let mut edits = found.fixes.first().expect("a fix").edits.clone();
    edits.sort();
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|(place, new)| text.replace_range(place.span.range(), new));
    assert_eq!(text, mended);
    assert!(diagnose(&text).iter().all(|found| found.code != code));
}
