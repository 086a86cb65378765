//! The part of the accuracy benchmark that `cargo test` runs: tasks that an unoptimised build learns soon.
//!
//! Each task has a floor for its mean MCC over the seeds, a little under what it reaches. The family's floor leaves less
//! room, to catch small losses on many tasks. Raise the floors when the learner improves.

mod families;
mod score;
mod task;
#[allow(dead_code, reason = "only the full benchmark reports sizes and times")]
mod trial;

use std::path::Path;

use families::FAMILIES;
use score::{literals, mcc};

const SEEDS: u32 = 2;
/// So long that a busy machine learns the same rules as an idle one.
const TIME_LIMIT: u32 = 3600;

#[test]
fn relational() {
    let floors = [
        ("two-links", 0.95),
        ("four-links", 0.95),
        ("shared-project", 0.95),
        ("triangle", 0.95),
        ("negation", 0.95),
        ("constants", 0.95),
        ("three-rules", 0.95),
        ("three-rules-many", 0.99),
    ];
    check("relational", 0.99, &floors);
}

#[test]
fn noisy() {
    check("noisy", 0.94, &[("three-rules-5%", 0.95), ("table-10%", 0.88)]);
}

#[test]
fn numeric() {
    let floors = [
        ("threshold", 0.86),
        ("box", 0.92),
        ("bands", 0.95),
        ("comparisons", 0.95),
        ("opposite-corners", 0.95),
        ("irrelevant-columns", 0.93),
    ];
    check("numeric", 0.955, &floors);
}

#[test]
fn classes() {
    check(
        "classes",
        0.92,
        &[("three-grades", 0.93), ("ordered-list", 0.91), ("unbalanced", 0.94), ("category-sets", 0.8)],
    );
}

#[test]
fn recursive() {
    check("recursive", 0.99, &[("roads-complete", 0.98), ("open-complete", 0.98)]);
}

#[test]
fn programs() {
    let floors = [
        ("final-item", 0.98),
        ("final-item-many", 0.98),
        ("double-each", 0.98),
        ("has-twins", 0.98),
        ("times", 0.98),
        ("tree-mirror", 0.98),
    ];
    check("programs", 0.99, &floors);
}

fn check(family: &str, family_floor: f64, floors: &[(&str, f64)]) {
    let program = Path::new(env!("CARGO_BIN_EXE_foil"));
    let (_, tasks) = FAMILIES.iter().find(|(name, _)| *name == family).unwrap();
    let mut losses = Vec::new();
    let mut family_mean = 0.0;
    for &(name, floor) in floors {
        let task = tasks.iter().find(|task| task.name == name).unwrap();
        let mut mean = 0.0;
        let mut theories = String::new();
        for seed in 0..SEEDS {
            let trial = trial::run(program, task, seed.into(), TIME_LIMIT);
            let trial = trial.unwrap_or_else(|failure| panic!("{name}, seed {seed}: {failure}"));
            mean += trial.mcc / f64::from(SEEDS);
            theories += &trial.rules;
        }
        println!("{family}/{name}: {mean:.3}");
        if mean < floor {
            losses.push(format!("{name} has an MCC of {mean:.3}, under its floor of {floor}:\n{theories}"));
        }
        family_mean += mean / floors.len() as f64;
    }
    if family_mean < family_floor {
        losses.push(format!("{family} has a mean MCC of {family_mean:.3}, under its floor of {family_floor}"));
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
}

#[test]
fn mcc_follows_its_definition() {
    let of = |truths: &str, predictions: &str| mcc(truths.as_bytes(), predictions.as_bytes());
    assert_eq!(of("yynn", "yynn"), 1.0);
    assert_eq!(of("yynn", "nnyy"), -1.0);
    assert_eq!(of("yynn", "yyyy"), 0.0);
    // Two true positives, three true negatives and one mistake of each kind: (2·3 − 1·1) / √(3·3·4·4).
    assert_eq!(of("yyynnnn", "yynynnn"), 5.0 / 12.0);
    assert_eq!(of("aabbcc", "abbcca"), 0.25);
}

#[test]
fn literals_are_heads_and_goals() {
    assert_eq!(literals("% No rule, and no more.\n:- dynamic target/1.\n"), 0);
    assert_eq!(literals("t([A, B|_], f(A, B)).\nt(A, B) :- p(A, C), \\+ q(C), B = c.\n"), 5);
    assert_eq!(literals("t(A) :-\n    p(A, B),\n    \\+ (q(B, C), r(C)).\n"), 4);
}
