//! Edits give the same statements and mistakes as a full parse. Each `§` starts an edit.

#![no_main]

use foil::syntax::{Document, Span};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut parts = input.split('§');
    let mut document = Document::parse(parts.next().unwrap_or_default().into());
    for edit in parts {
        let (mut letters, text) = (edit.chars(), document.text());
        let mut number = || letters.next().map_or(0, |letter| letter as usize);
        let start = (number() * 128 + number()) % (text.len_chars() + 1);
        let end = (start + number() % 16).min(text.len_chars());
        document.edit(Span::new(text.char_to_byte(start), text.char_to_byte(end)), letters.as_str());
        let fresh = Document::parse(document.text().clone());
        assert!(document.statements().eq(fresh.statements()) && document.mistakes().eq(fresh.mistakes()));
    }
});
