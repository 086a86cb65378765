#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| foil::fuzzing::sqlite(input));
