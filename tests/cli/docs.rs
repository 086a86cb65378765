//! Runs the commands and examples of the README, the manual and `--help`.
//!
//! Words after a code block's language say how: `file=NAME` and `append=NAME` save it, `mistake` expects a
//! diagnostic, `foreign` is another system's syntax, `exit=N` is the commands' status, and `elsewhere`
//! marks commands whose data is not in the repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| if path.is_dir() { files(path.to_str().unwrap(), extension) } else { vec![path] };
    entries.flat_map(within).filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn pages() -> impl Iterator<Item = PathBuf> {
    files("docs", "md").into_iter().chain([Path::new(ROOT).join("README.md")])
}

fn with_examples() -> Sandbox {
    let sandbox = Sandbox::empty();
    assert!(sandbox.command("cp").args(["-R", &format!("{ROOT}/examples"), "."]).status().unwrap().success());
    sandbox
}

struct Block<'a> {
    words: Vec<&'a str>,
    text: String,
}

impl Block<'_> {
    fn value(&self, key: &str) -> Option<&str> {
        self.words.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(fence) = lines.find(|line| line.trim_start().starts_with("```")) {
        let (indent, words) = fence.split_once("```").unwrap();
        let body = lines.by_ref().take_while(|line| line.trim() != "```");
        let text = body.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
        blocks.push(Block { words: words.split_whitespace().collect(), text });
    }
    blocks
}

/// Returns what went wrong.
fn try_block(sandbox: &Sandbox, block: &Block) -> Vec<String> {
    let name = block.value("file").or(block.value("append"));
    if let Some(name) = name {
        sandbox.write(name, block.value("append").map_or(String::new(), |name| sandbox.read(name)) + &block.text);
    }
    match block.words.first().copied() {
        Some("prolog" | "foil") if !block.words.contains(&"foreign") => {
            sandbox.write("block.foil", &block.text);
            let run = sandbox.foil(&format!("check {}", name.unwrap_or("block.foil")));
            // A fragment may name a file that the page does not give.
            let is_error =
                |line: &str| line.starts_with("error") && (name.is_some() || !line.contains("unreadable-file"));
            let is_right =
                if block.words.contains(&"mistake") { !run.out.is_empty() } else { !run.out.lines().any(is_error) };
            if is_right { Vec::new() } else { vec![format!("{}{}", block.text, run.out)] }
        }
        Some("sh" | "bash") => block.text.lines().filter_map(|line| try_command(sandbox, block, line, "")).collect(),
        Some("console") => {
            let text = format!("\n{}", block.text);
            let commands = text.split("\n$ ").skip(1).map(|part| part.split_once('\n').unwrap_or((part, "")));
            commands.filter_map(|(line, shown)| try_command(sandbox, block, line, shown)).collect()
        }
        _ => Vec::new(),
    }
}

/// Other programs' commands, such as those that install, are run by `.ci/run`.
fn try_command(sandbox: &Sandbox, block: &Block, line: &str, shown: &str) -> Option<String> {
    let arguments = line.strip_prefix("foil ").or(line.strip_prefix("cargo run --release -- "))?;
    let run = sandbox.shell(&format!("foil {arguments}"));
    let output = format!("{}{}", run.out, run.err);
    let is_right = if block.words.contains(&"elsewhere") {
        run.status != Some(2)
    } else {
        let is_shown = |line: &str| line.split("...").all(|part| output.contains(part.trim()));
        run.status == block.value("exit").unwrap_or("0").parse().ok() && shown.lines().all(is_shown)
    };
    (!is_right).then(|| format!("$ {line}\nstatus {:?}\n{output}", run.status))
}

#[test]
fn every_command_and_example_in_the_manual_works() {
    let mut faults = String::new();
    for path in pages() {
        let (sandbox, page) = (with_examples(), fs::read_to_string(&path).unwrap());
        for fault in blocks(&page).iter().flat_map(|block| try_block(&sandbox, block)) {
            faults += &format!("--- {}\n{fault}\n", path.display());
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn every_example_in_the_help_works() {
    let sandbox = with_examples();
    for command in ["", "learn", "check", "eval", "predict", "fmt", "convert", "completions"] {
        let help = sandbox.foil(&format!("{command} --help")).out;
        let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  foil ")).collect();
        assert!(!examples.is_empty(), "foil {command} --help has no example");
        for example in examples {
            sandbox.shell(&format!("foil {}", example.split("  ").next().unwrap())).gives(0, "");
        }
    }
}

#[test]
fn every_example_problem_is_clean() {
    for path in files("examples", "foil") {
        let sandbox = Sandbox::empty();
        sandbox.shell(&format!("foil check '{}'", path.display())).gives(0, "0 errors, 0 warnings");
    }
}

#[test]
fn the_page_of_diagnostics_lists_every_code_and_no_other() {
    let mut in_source = BTreeSet::new();
    for source in files("src", "rs").iter().map(|path| fs::read_to_string(path).unwrap()) {
        for maker in ["Mistake::error(", "Diagnostic::error(", "Diagnostic::warning(", "Diagnostic::info("] {
            let codes =
                source.split(maker).skip(1).filter_map(|call| call.trim_start().strip_prefix('"')?.split('"').next());
            in_source.extend(codes.map(String::from));
        }
    }
    let page = fs::read_to_string(Path::new(ROOT).join("docs/diagnostics.md")).unwrap();
    let listed: BTreeSet<_> =
        page.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).map(String::from).collect();
    assert_eq!(Vec::from_iter(in_source.symmetric_difference(&listed)), Vec::<&String>::new());
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    let mut broken = Vec::new();
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        let missing =
            links.filter(|link| !link.is_empty() && !link.contains("://") && !path.with_file_name(link).exists());
        broken.extend(missing.map(|link| format!("{}: {link}", path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
