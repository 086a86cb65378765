//! Reads any FOIL 6 file.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| foil_fuzz::read_files(input, &["p.d"], "p.d", None));
