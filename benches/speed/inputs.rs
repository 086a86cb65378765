//! A hospital's records, of any size, with three planted rules.

use std::fmt::Write;

use tempfile::TempDir;

const FACTS_PER_PATIENT: usize = 24;

const MODES: &str = "\
:- modeh(readmitted(+patient)).
:- modeb(ward(+patient, #ward)).
:- modeb(infected(+patient)).
:- modeb(met(+patient, -patient)).
:- modeb(visit(+patient, -visit)).
:- modeb(urgent(+visit)).
:- modeb(overnight(+visit)).
:- modeb(clinic(+visit, #clinic)).
:- modeb(given(+visit, -drug)).
:- modeb(family(+drug, #family)).
:- modeb(strength(+drug, -milligrams)).
";

pub const PLANTED: &str = "\
readmitted(A) :- ward(A, w3), met(A, B), infected(B).
readmitted(A) :- visit(A, B), urgent(B), given(B, C), family(C, f5).
readmitted(A) :- visit(A, B), clinic(B, c1), given(B, C), strength(C, D), D > 450.0.
";

/// One training label in twenty is wrong. The held-out labels are right.
pub fn hospital(facts: usize) -> String {
    let (mut rng, mut text) = (fastrand::Rng::with_seed(1), String::from(MODES));
    let mut line = |line: std::fmt::Arguments| writeln!(text, "{line}").unwrap();
    let patients = facts / FACTS_PER_PATIENT;
    let drugs: Vec<_> = (0..patients / 10 + 20).map(|_| (rng.u8(0..10), f64::from(rng.u16(10..5000)) / 10.0)).collect();
    let infected: Vec<bool> = (0..patients).map(|_| rng.u8(0..4) == 0).collect();
    for (drug, (family, strength)) in drugs.iter().enumerate() {
        line(format_args!("family(d{drug}, f{family}).\nstrength(d{drug}, {strength:.1})."));
    }
    for patient in 0..patients {
        let (ward, mut readmitted) = (rng.u8(0..6), false);
        line(format_args!("ward(p{patient}, w{ward})."));
        if infected[patient] {
            line(format_args!("infected(p{patient})."));
        }
        for _ in 0..rng.u8(0..=4) {
            let other = rng.usize(0..patients);
            line(format_args!("met(p{patient}, p{other})."));
            readmitted |= ward == 3 && infected[other];
        }
        for number in 0..rng.u8(2..=7) {
            let (visit, clinic, urgent) = (format!("v{patient}_{number}"), rng.u8(0..5), rng.u8(0..4) == 0);
            line(format_args!("visit(p{patient}, {visit}).\nclinic({visit}, c{clinic})."));
            if urgent {
                line(format_args!("urgent({visit})."));
            }
            if rng.u8(0..3) == 0 {
                line(format_args!("overnight({visit})."));
            }
            for _ in 0..rng.u8(1..=3) {
                let drug = rng.usize(0..drugs.len());
                line(format_args!("given({visit}, d{drug})."));
                readmitted |= urgent && drugs[drug].0 == 5 || clinic == 1 && drugs[drug].1 > 450.0;
            }
        }
        let is_held_out = patient % 5 == 4 && patient < 10_000;
        let label = if readmitted != (!is_held_out && rng.u8(0..20) == 0) { "pos" } else { "neg" };
        line(format_args!("{}{label}(readmitted(p{patient})).", if is_held_out { "test_" } else { "" }));
    }
    text
}

/// A header and rows of `columns` cells, numbers and words in turn, then a label that depends on three of them.
pub fn table(rows: usize, columns: usize) -> Vec<Vec<String>> {
    let mut rng = fastrand::Rng::with_seed(2);
    let header = (0..columns).map(|column| format!("c{column}")).chain(["label".into()]).collect();
    let row = |_| {
        let values: Vec<u16> = (0..columns).map(|_| rng.u16(0..1000)).collect();
        let label = if values[0] > 600 && values[1] % 4 == 1 || values[2] < 100 { "yes" } else { "no" };
        let cell = |(column, value): (usize, &u16)| match column % 2 {
            0 => format!("{}.{}", value / 10, value % 10),
            _ => format!("k{}", value % 4),
        };
        values.iter().enumerate().map(cell).chain([label.into()]).collect()
    };
    std::iter::once(header).chain((0..rows).map(row)).collect()
}

pub fn csv(rows: usize, columns: usize) -> String {
    table(rows, columns).iter().map(|row| row.join(",") + "\n").collect()
}

/// A temporary folder that holds one file.
pub fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    folder
}
