//! Reads any BoostSRL folder.

#![no_main]

const NAMES: [&str; 6] = [
    "background.txt",
    "train/train_facts.txt",
    "train/train_pos.txt",
    "train/train_neg.txt",
    "test/test_facts.txt",
    "test/test_pos.txt",
];

libfuzzer_sys::fuzz_target!(|input: &str| foil_fuzz::read_files(input, &NAMES, "", None));
