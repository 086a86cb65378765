use std::fs;
use std::path::Path;

use crate::fuzzing;

fn try_seeds(folder: &str, target: fn(&str)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(folder);
    let seeds: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!seeds.is_empty(), "{} has no seed", folder.display());
    for seed in seeds {
        target(&fs::read_to_string(seed).unwrap());
    }
}

#[test]
fn every_fuzz_target_passes_on_its_seeds() {
    try_seeds("aleph", fuzzing::aleph);
    try_seeds("boostsrl", fuzzing::boostsrl);
    try_seeds("foil6", fuzzing::foil6);
    try_seeds("foil", fuzzing::formatter);
    try_seeds("foil", fuzzing::lexer);
    try_seeds("foil", fuzzing::parser);
    try_seeds("popper", fuzzing::popper);
    try_seeds("foil", fuzzing::prover);
    try_seeds("foil", fuzzing::reparse);
    try_seeds("sqlite", fuzzing::sqlite);
    try_seeds("table", fuzzing::table);
}
