//! What each target in `fuzz/` does with an input. A panic is a finding.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::Connection;

use crate::check::{self, Diagnostic};
use crate::data::{Clause, Label};
use crate::formats::{Files, NewRows};
use crate::problem::{Place, Problem};
use crate::prove::{Interrupt, Program};
use crate::syntax::{Document, MAX_NESTING, Span, format, parse_clause, tokens};

/// Reads any Aleph problem.
pub fn aleph(input: &str) {
    read_files(input, &["p.b", "p.f", "p.n"], "p.b", None);
}

/// Reads any BoostSRL folder.
pub fn boostsrl(input: &str) {
    const NAMES: [&str; 6] = [
        "background.txt",
        "train/train_facts.txt",
        "train/train_pos.txt",
        "train/train_neg.txt",
        "test/test_facts.txt",
        "test/test_pos.txt",
    ];
    read_files(input, &NAMES, "", None);
}

/// Reads any FOIL 6 file.
pub fn foil6(input: &str) {
    read_files(input, &["p.d"], "p.d", None);
}

/// Formatting is idempotent, and keeps every token, comment and term.
pub fn formatter(text: &str) {
    let before = Document::parse(text.into());
    let once = format(&before);
    let after = Document::parse(once.as_str().into());
    assert_eq!(words(&once), words(text));
    assert_eq!(clauses(&after), clauses(&before));
    assert_eq!(format(&after), once);
}

/// Tokens come in order, and leave out only white space.
pub fn lexer(text: &str) {
    let mut reached = 0;
    for (_, span) in tokens(text) {
        assert!(text[reached..span.start as usize].trim().is_empty() && !text[span.range()].is_empty());
        reached = span.end as usize;
    }
    assert!(text[reached..].trim().is_empty());
}

/// Any text parses and checks, and each clause prints as text that reads back the same.
pub fn parser(text: &str) {
    let problem = Problem::from_text(text);
    assert_placed(&problem, &check::quick(&problem));
    let document = &problem.sources[0].document;
    let trees = document.statements().filter_map(|statement| document.tree(statement));
    for (clause, _) in trees.filter_map(|tree| tree.to_clause()) {
        let printed = clause.to_string();
        // Printing adds brackets, which count as nesting.
        if printed.len() < MAX_NESTING {
            assert_eq!(parse_clause(&printed), Some(clause), "{printed}");
        }
    }
}

/// Reads any Popper folder.
pub fn popper(input: &str) {
    read_files(input, &["bias.pl", "bk.pl", "exs.pl"], "", None);
}

/// Any program can be run, explained and linted within its budget.
pub fn prover(text: &str) {
    let (program, interrupt) = within_budget(Problem::from_text(text));
    let problem = program.problem();
    assert_placed(problem, &check::proved(&program, &interrupt));
    for (&pred, predicate) in &problem.predicates {
        program.relation(pred, &interrupt);
        for row in predicate.table(Some(Label::Pos)).relation().rows().take(2) {
            if program.proof(pred, row, &interrupt) == Ok(None) {
                program.why_not(pred, row, &interrupt);
            }
        }
    }
}

/// Edits give the same statements and mistakes as a full parse. Each `§` starts an edit.
pub fn reparse(input: &str) {
    let mut parts = input.split('§');
    let mut document = Document::parse(parts.next().unwrap_or_default().into());
    for edit in parts {
        let (mut letters, text) = (edit.chars(), document.text());
        let mut number = || letters.next().map_or(0, |letter| letter as usize);
        let start = (number() * 128 + number()) % (text.len_chars() + 1);
        let end = (start + number() % 16).min(text.len_chars());
        document.edit(Span::new(text.char_to_byte(start), text.char_to_byte(end)), letters.as_str());
        let fresh = Document::parse(document.text().clone());
        assert!(document.statements().eq(fresh.statements()) && document.mistakes().eq(fresh.mistakes()));
    }
}

/// Reads any database. Each line of the input is a table's name, then its columns or one of its rows.
pub fn sqlite(input: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.db");
    let database = Connection::open(&path).unwrap();
    database.execute_batch("PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; PRAGMA journal_mode = OFF").unwrap();
    for line in input.lines() {
        let (table, rest) = line.split_once(' ').unwrap_or_default();
        // Only these two statements are ever run, and those that SQLite refuses are skipped.
        _ = database.execute(&format!("CREATE TABLE \"{table}\" ({rest})"), []);
        _ = database.execute(&format!("INSERT INTO \"{table}\" VALUES ({rest})"), []);
    }
    drop(database);
    read(&path, Some("sale.late"));
}

/// Reads any CSV or TSV file. What follows a line `---` is then read as new rows of it, and written back.
pub fn table(input: &str) {
    let (training, new) = input.split_once("\n---\n").unwrap_or((input, input));
    let folder = tempfile::tempdir().unwrap();
    let (training_path, new_path) = (folder.path().join("p.csv"), folder.path().join("new.csv"));
    std::fs::write(&training_path, training).unwrap();
    std::fs::write(&new_path, new).unwrap();

    let Ok(problem) = Files::default().open(&training_path, Some("late")) else { return };
    assert_placed(&problem, &check::quick(&problem));
    let used = problem.predicates.keys().copied().collect();
    let Ok(rows) = NewRows::read(&problem, &new_path, &used) else { return };
    assert_placed(&rows.problem, &check::as_data(&rows.problem));
    rows.write(&rows.subjects, std::io::sink()).unwrap();
}

fn words(text: &str) -> Vec<&str> {
    tokens(text).map(|(_, span)| text[span.range()].trim_end()).collect()
}

fn clauses(document: &Document) -> Vec<Option<Clause>> {
    document.statements().map(|statement| Some(document.tree(statement)?.to_clause()?.0)).collect()
}

/// With budgets small enough that an endless proof costs little.
fn within_budget(mut problem: Problem) -> (Program, Interrupt) {
    (problem.settings.proof_steps, problem.settings.memory_limit) = (2000, 16);
    (Program::new(Arc::new(problem), None), Interrupt::default().within(Duration::from_millis(200)))
}

/// Each place that a diagnostic names must be a range of whole characters in its file.
fn assert_placed(problem: &Problem, diagnostics: &[Diagnostic]) {
    let assert_in_text = |place: Place| drop(problem.document(place).slice(place.span));
    for diagnostic in diagnostics {
        assert_in_text(diagnostic.place);
        let edits = diagnostic.fixes.iter().flat_map(|fix| &fix.edits);
        diagnostic.related.iter().chain(edits).for_each(|&(place, _)| assert_in_text(place));
    }
}

/// Shares `input` out among the files `names`, at each line `---`. Then opens `opened` and checks it.
fn read_files(input: &str, names: &[&str], opened: &str, target: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in names.iter().zip(input.split("\n---\n")) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    read(&folder.path().join(opened), target);
}

fn read(path: &Path, target: Option<&str>) {
    if let Ok(problem) = Files::default().open(path, target) {
        assert_placed(&problem, &check::quick(&problem));
    }
}
