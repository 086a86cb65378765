//! The command line. Each command is one file that converts its arguments, calls the library and prints.

mod check;
mod console;
mod convert;
mod eval;
mod fmt;
mod input;
mod learn;
mod lsp;

mod output;
mod predict;
mod progress;
mod render;
mod scores;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use console::{CliResult, Failure};

/// Learns Prolog rules from examples.
#[derive(Parser)]
#[command(name = "foil", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Invocation,
}

const EXAMPLES: &str = "\
Examples:
  foil learn examples/family.foil           Print the rules
  foil learn examples/family.foil --write   Also write them into the file
  foil check examples/family.foil           Find mistakes

Exit status: 0 done, 1 the input has errors, 2 wrong usage.";

#[derive(Subcommand)]
enum Invocation {
    Learn(learn::Learn),
    Check(check::CheckCommand),
    Eval(eval::Eval),
    Predict(predict::Predict),
    Fmt(fmt::Fmt),
    Convert(convert::Convert),
    Lsp(lsp::Lsp),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:\n  foil completions bash")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the `foil` program with the arguments of this process.
pub fn run() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Invocation::Learn(command) => command.run(),
        Invocation::Check(command) => command.run(),
        Invocation::Eval(command) => command.run(),
        Invocation::Predict(command) => command.run(),
        Invocation::Fmt(command) => command.run(),
        Invocation::Convert(command) => command.run(),
        Invocation::Lsp(command) => match command.run() {
            Ok(status) => return status,
            Err(error) => Err(Failure::Input(error.to_string())),
        },
        Invocation::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> CliResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "foil", &mut script);
    console::print(script)
}
