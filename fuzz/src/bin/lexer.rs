//! Tokens come in order, and leave out only white space.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut reached = 0;
    for (_, span) in foil::syntax::tokens(text) {
        assert!(text[reached..span.start as usize].trim().is_empty() && !text[span.range()].is_empty());
        reached = span.end as usize;
    }
    assert!(text[reached..].trim().is_empty());
});
