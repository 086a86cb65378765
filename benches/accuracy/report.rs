//! The table of results.

use itertools::Itertools;

use crate::trial::Trial;

/// One task and seed: the trial of each build.
pub type Round = Vec<Trial>;

pub fn print_heading(builds: usize) {
    let mut line = format!("{:30}{:>8}{:>10}{:>10}", "", "MCC", "literals", "seconds");
    if builds == 2 {
        line += &format!("{:>12}{:>10}{:>10}{:>20}", "against", "literals", "seconds", "difference in MCC");
    }
    println!("{line}");
}

/// Prints the means of each build, and of their differences.
pub fn print_row(name: &str, rounds: &[Round]) {
    let builds = rounds[0].len();
    let columns = (0..builds).map(|build| means(rounds, build)).join("    ");
    let mut line = format!("{name:30}{columns}");
    if builds == 2 {
        let differences = rounds.iter().map(|round| round[0].mcc - round[1].mcc).collect_vec();
        line += &format!("{:>+12.3}", mean(&differences));
        if differences.len() > 1 {
            line += &format!(" ± {:.3}", standard_error(&differences));
        }
    }
    let stopped = rounds.iter().flatten().filter(|trial| trial.was_stopped).count();
    if stopped > 0 {
        line += &format!("  ({stopped} stopped by the time limit)");
    }
    println!("{line}");
}

fn means(rounds: &[Round], build: usize) -> String {
    let mean_of = |figure: fn(&Trial) -> f64| mean(&rounds.iter().map(|round| figure(&round[build])).collect_vec());
    let mcc = mean_of(|trial| trial.mcc);
    let literals = mean_of(|trial| trial.literals as f64);
    let seconds = mean_of(|trial| trial.seconds);
    format!("{mcc:>8.3}{literals:>10.1}{seconds:>10.2}")
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn standard_error(values: &[f64]) -> f64 {
    let (centre, count) = (mean(values), values.len() as f64);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / (count - 1.0) / count).sqrt()
}
