//! Formatting is idempotent, and keeps every token, comment and term.

#![no_main]

use foil::syntax::{Document, format, tokens};

fn words(text: &str) -> Vec<&str> {
    tokens(text).map(|(_, span)| text[span.range()].trim_end()).collect()
}

fn clauses(document: &Document) -> Vec<Option<foil::data::Clause>> {
    document.statements().map(|statement| Some(document.tree(statement)?.to_clause()?.0)).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let before = Document::parse(text.into());
    let once = format(&before);
    let after = Document::parse(once.as_str().into());
    assert_eq!(words(&once), words(text));
    assert_eq!(clauses(&after), clauses(&before));
    assert_eq!(format(&after), once);
});
