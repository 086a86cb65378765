//! Reads any Popper folder.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| foil_fuzz::read_files(input, &["bias.pl", "bk.pl", "exs.pl"], "", None));
