//! Runs real SWI-Prolog.

use std::io::Write;
use std::process::Command;

/// Loads a program, and returns what its `main/0` prints.
pub fn swipl(program: &str) -> String {
    let mut file = tempfile::Builder::new().suffix(".pl").tempfile().unwrap();
    write!(file, ":- encoding(utf8).\n:- style_check(-singleton).\n:- style_check(-discontiguous).\n{program}")
        .unwrap();
    let output = Command::new("swipl").args(["-q", "-g", "main", "-t", "halt"]).arg(file.path()).output();
    let output = output.expect("swipl must be on PATH");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !errors.contains("ERROR"), "{errors}\n{program}");
    String::from_utf8(output.stdout).unwrap()
}
