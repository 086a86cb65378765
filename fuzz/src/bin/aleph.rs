//! Reads any Aleph problem.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| foil_fuzz::read_files(input, &["p.b", "p.f", "p.n"], "p.b", None));
