//! Learning and checking large files.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::Group;
use crate::inputs::{folder_with, hospital};
use crate::measure::{duration, figure, foil, output, ratio, row, seconds, time, time_and_peak};

pub const GROUPS: &[Group] = &[("command-line/million", million), ("command-line/ten-million", ten_million)];

const MILLION: usize = 1_000_000;
const LEARN: &[&str] = &["learn", "a.foil"];

fn million() {
    let small = folder_with("a.foil", &hospital(10_000));
    figure("learn, 10,000 facts", &duration(time(&mut foil(small.path(), LEARN))));

    let text = hospital(MILLION);
    let folder = folder_with("a.foil", &text);
    let [learn, check] = [LEARN, &["check", "a.foil"]].map(|args| time(&mut foil(folder.path(), args)));
    if let Some(swipl) = std::env::var_os("SWIPL") {
        let facts = text.lines().filter(|line| !line.starts_with(":-")).flat_map(|line| [line, "\n"]);
        let facts =
            folder_with("a.pl", &String::from_iter([":- style_check(-discontiguous).\n"].into_iter().chain(facts)));
        let consult = time(Command::new(swipl).args(["-q", "-g", "halt", "a.pl"]).current_dir(facts.path()));
        row("SWI-Prolog's consult / learn", &ratio(consult, learn), "at least 5×", consult >= 5.0 * learn);
        row("SWI-Prolog's consult / check", &ratio(consult, check), "at least 20×", consult >= 20.0 * check);
    } else {
        figure("learn, 1 million facts", &format!("{} (set SWIPL for its ratio)", duration(learn)));
        figure("check, 1 million facts", &format!("{} (set SWIPL for its ratio)", duration(check)));
    }
    output(foil(folder.path(), LEARN).arg("--write"));
    held_out_accuracy(folder.path());
}

fn ten_million() {
    let million = folder_with("a.foil", &hospital(MILLION));
    let million = time(&mut foil(million.path(), LEARN));
    let folder = folder_with("a.foil", &hospital(10 * MILLION));
    let (all_threads, peak) = time_and_peak(&mut foil(folder.path(), LEARN));
    row(
        "learn: 10 million facts / 1 million",
        &ratio(all_threads, million),
        "at most 12×",
        all_threads <= 12.0 * million,
    );
    match peak.map(|peak| peak / (10 * MILLION) as f64) {
        Some(bytes) => row("peak memory for each fact", &format!("{bytes:.0} bytes"), "under 100", bytes < 100.0),
        None => figure("peak memory for each fact", "measured only on Linux"),
    }

    let [(one, one_rules), (two, two_rules)] = ["1", "2"].map(|threads| {
        let mut rules = String::new();
        (seconds(|| rules = output(foil(folder.path(), LEARN).args(["--threads", threads]))), rules)
    });
    let is_met = one >= 1.7 * two && one_rules == two_rules;
    row("one thread / two", &ratio(one, two), "at least 1.7×, same rules", is_met);

    let mut file = std::fs::File::options().append(true).open(folder.path().join("a.foil")).unwrap();
    file.write_all(two_rules.as_bytes()).unwrap();
    held_out_accuracy(folder.path());
}

fn held_out_accuracy(folder: &Path) {
    let scores: serde_json::Value =
        serde_json::from_str(&output(&mut foil(folder, &["eval", "a.foil", "--json"]))).unwrap();
    let mcc = scores
        .pointer("/targets/0/sets/1/theory/mcc")
        .and_then(|mcc| mcc.as_f64())
        .unwrap_or_else(|| panic!("{scores}"));
    row("held-out MCC", &format!("{mcc:.3}"), "at least 0.99", mcc >= 0.99);
}
