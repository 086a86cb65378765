//! Reads any CSV or TSV file.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| foil_fuzz::read_files(input, &["p.csv"], "p.csv", Some("late")));
