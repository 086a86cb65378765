//! Times the real binary and the real server on inputs made here, and prints each ratio beside its target.
//!
//! `cargo bench --bench speed -- WORD...` runs the groups whose names hold a word. `FOIL` names another binary to time,
//! and `SWIPL` names SWI-Prolog, for the rows that compare with it.

mod command_line;
mod editor;
mod inputs;
mod measure;
mod race;
mod scaling;
mod shapes;

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/lsp/actions.rs"]
mod actions;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/lsp/client.rs"]
mod client;

type Group = (&'static str, fn());

fn main() {
    // `cargo test --all-targets` starts this too, without the flag and unoptimised.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let words: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, run) in [command_line::GROUPS, editor::GROUPS, scaling::GROUPS, shapes::GROUPS, race::GROUPS].concat() {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            println!("\n{name}");
            run();
        }
    }
}
