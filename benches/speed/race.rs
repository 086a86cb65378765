//! Ratios to other learners on a corpus, neither of which is in this repository.
//!
//! `CORPUS` names a folder of tasks, each a folder with a `problem.foil`. `PEERS` names a tab-separated
//! file of results from this machine, with a header and the columns task, learner, MCC, literals and
//! seconds. The learners are `foil6`, `aleph` and `popper`.

use std::path::PathBuf;

use crate::Group;
use crate::measure::{duration, figure, foil, row, time};

pub const GROUPS: &[Group] = &[("race", race)];

struct Peer {
    task: String,
    is_foil6: bool,
    mcc: f64,
    seconds: f64,
}

fn race() {
    let [Some(corpus), Some(peers)] = ["CORPUS", "PEERS"].map(|name| std::env::var_os(name).map(PathBuf::from)) else {
        return figure("not run", "set CORPUS and PEERS");
    };
    let read = |line: &str| {
        let cells: Vec<&str> = line.split('\t').collect();
        Peer {
            task: cells[0].into(),
            is_foil6: cells[1] == "foil6",
            mcc: cells[2].parse().unwrap(),
            seconds: cells[4].parse().unwrap(),
        }
    };
    let peers: Vec<Peer> = std::fs::read_to_string(peers).unwrap().lines().skip(1).map(read).collect();
    let (mut to_foil6, mut classic, mut to_best) = (Vec::new(), Vec::new(), Vec::new());
    for results in peers.chunk_by(|a, b| a.task == b.task) {
        let ours =
            |search: &str| time(&mut foil(&corpus.join(&results[0].task), &["learn", "problem.foil", "--set", search]));
        let default = ours("search=default");
        let foil6 = results.iter().find(|peer| peer.is_foil6);
        to_foil6.extend(foil6.filter(|peer| peer.mcc >= 0.99).map(|peer| peer.seconds / default));
        classic.extend(foil6.filter(|peer| peer.seconds > 0.02).map(|peer| peer.seconds / ours("search=classic")));
        let others = results.iter().filter(|peer| !peer.is_foil6);
        let best = others.max_by(|a, b| a.mcc.total_cmp(&b.mcc).then(b.seconds.total_cmp(&a.seconds)));
        to_best.extend(best.map(|peer| peer.seconds / default));
        let beside = |peer: Option<&Peer>| peer.map_or("-".into(), |peer| duration(peer.seconds));
        figure(
            &results[0].task,
            &format!("{:>11}, FOIL 6.4 {:>11}, Popper or Aleph {:>11}", duration(default), beside(foil6), beside(best)),
        );
    }
    let mean = |ratios: &[f64]| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let least = to_best.iter().copied().fold(f64::INFINITY, f64::min);
    for (work, ratio, tasks, target) in [
        ("FOIL 6.4 / default search", mean(&to_foil6), to_foil6.len(), 2.0),
        ("FOIL 6.4 / classic search", mean(&classic), classic.len(), 5.0),
        ("Popper or Aleph / default search", mean(&to_best), to_best.len(), 50.0),
        ("the same, on the worst task", least, to_best.len(), 2.0),
    ] {
        row(work, &format!("{ratio:.1}× over {tasks} tasks"), &format!("at least {target}×"), ratio >= target);
    }
}
