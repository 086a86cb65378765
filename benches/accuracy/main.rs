//! Learns generated tasks with planted rules, and scores each theory on a fresh world. See `docs/accuracy.md`.

mod families;
mod report;
mod score;
mod task;
mod trial;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use clap::Parser;

use families::FAMILIES;
use report::Round;
use task::Task;
use trial::Trial;

/// The default of `foil learn`, in seconds.
const TIME_LIMIT: u32 = 60;

/// Score a build of foil on generated tasks, or compare two builds
#[derive(Parser)]
struct Options {
    /// Run only the tasks whose `family/name` holds one of these
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// The build to score
    #[arg(long, value_name = "BINARY", default_value = env!("CARGO_BIN_EXE_foil"))]
    program: PathBuf,
    /// A build to compare it with
    #[arg(long, value_name = "BINARY")]
    against: Option<PathBuf>,
    /// How many worlds to learn each task from
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Print each theory too
    #[arg(long)]
    rules: bool,
    /// Write the problem files instead of learning them
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// A family's name, and those of its tasks that are to run.
type Selection = (&'static str, Vec<&'static Task>);

fn main() -> ExitCode {
    // `cargo test --all-targets` starts this too, with neither flag and unoptimised.
    if !std::env::args().any(|arg| arg == "--bench" || arg.starts_with("--program")) {
        return ExitCode::SUCCESS;
    }
    let options = Options::parse();
    let selections = options.select();
    if selections.is_empty() {
        eprintln!("No task's name holds any of {:?}.", options.words);
        return ExitCode::FAILURE;
    }
    let Some(folder) = &options.write else {
        return options.score(&selections);
    };
    if let Err(error) = options.write_problems(&selections, folder) {
        eprintln!("Cannot write to {}: {error}", folder.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

impl Options {
    fn select(&self) -> Vec<Selection> {
        let is_named = |name: String| self.words.is_empty() || self.words.iter().any(|word| name.contains(word));
        let mut selections = Vec::new();
        for (family, tasks) in FAMILIES {
            let tasks: Vec<&Task> = tasks.iter().filter(|task| is_named(format!("{family}/{}", task.name))).collect();
            if !tasks.is_empty() {
                selections.push((family, tasks));
            }
        }
        selections
    }

    fn write_problems(&self, selections: &[Selection], folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        for (family, tasks) in selections {
            for (task, seed) in itertools::iproduct!(tasks, 0..self.seeds) {
                fs::write(folder.join(format!("{family}-{}-{seed}.foil", task.name)), task.problem(seed))?;
            }
        }
        Ok(())
    }

    fn score(&self, selections: &[Selection]) -> ExitCode {
        let builds: Vec<&PathBuf> = [&self.program].into_iter().chain(&self.against).collect();
        let mut rounds: Vec<Round> = Vec::new();
        let mut failures = 0;
        report::print_heading(builds.len());
        for (family, tasks) in selections {
            let family_start = rounds.len();
            for task in tasks {
                let task_start = rounds.len();
                for seed in 0..self.seeds {
                    rounds.push(builds.iter().map(|build| self.trial(build, task, seed, &mut failures)).collect());
                }
                report::print_row(&format!("{family}/{}", task.name), &rounds[task_start..]);
            }
            report::print_row(&format!("mean of {family}"), &rounds[family_start..]);
            println!();
        }
        report::print_row("mean of all", &rounds);
        if failures > 0 {
            eprintln!("Runs that failed, and scored 0: {failures}.");
            return ExitCode::FAILURE;
        }
        ExitCode::SUCCESS
    }

    /// A failure is printed and counted, so that one crash does not cost the rest of the table.
    fn trial(&self, build: &Path, task: &Task, seed: u64, failures: &mut usize) -> Trial {
        let title = format!("{}, seed {seed}, by {}", task.name, build.display());
        match trial::run(build, task, seed, TIME_LIMIT) {
            Ok(trial) => {
                if self.rules {
                    println!("% {title}: MCC {:.3}\n{}", trial.mcc, trial.rules);
                }
                trial
            }
            Err(failure) => {
                eprintln!("{title}: {failure}");
                *failures += 1;
                Trial::default()
            }
        }
    }
}
