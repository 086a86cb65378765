use std::path::Path;
use std::process::Command;

use crate::check;
use crate::data::Pred;
use crate::formats::WRITERS;
use crate::job::Job;
use crate::problem::Problem;
use crate::prove::{Interrupt, builtins};
use crate::syntax::Severity;

/// Each answer of `t/2` in the exported program, on a line.
fn derived_by_export(text: &str) -> String {
    let problem = Problem::from_text(text);
    assert!(check::quick(&problem).iter().all(|found| found.severity != Severity::Error));
    let job = Job::new(problem, Path::new("p.foil"), None, Interrupt::default()).unwrap();
    let writer = WRITERS.iter().find(|writer| writer.name == "prolog").unwrap();
    let file = tempfile::Builder::new().suffix(".pl").tempfile().unwrap();
    std::fs::write(&file, job.export(writer).unwrap().text).unwrap();

    let goal = "system:(forall(user:t(N, X), format('~w ~w~n', [N, X])), halt)";
    let output = Command::new("swipl").args(["-g", goal]).arg(file.path()).output().expect("swipl must be on PATH");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn the_prolog_program_calls_the_problems_own_built_ins() {
    let is_control = |name: &str| [",", ";", "|", "->", "*->", "\\+", ":"].contains(&name);
    let others = [("dynamic", 1), ("table", 1), ("rational", 1), ("open", 3), ("halt", 1), ("thread_self", 1)];
    let preds = builtins().into_iter().chain(others.map(|(name, arity)| Pred::new(name, arity)));
    let preds: Vec<Pred> = preds.filter(|pred| pred.arity > 0 && !is_control(pred.name.as_atom().unwrap())).collect();
    let mut faults = Vec::new();
    // `call/1` is also what the export calls the others through.
    let (alone, rest): (Vec<Pred>, Vec<Pred>) = preds.iter().partition(|&&pred| pred == Pred::new("call", 1));
    for group in [alone, rest] {
        let mut problem = String::from("pos(t(0, c)).\nt(none, X) :- absent(X).\n");
        for (number, pred) in group.iter().enumerate() {
            let goal = |first: &str| format!("{}({first}{})", pred.name, ", k".repeat(pred.arity - 1));
            let (fact, call) = (goal("c"), goal("X"));
            problem += &format!("{fact}.\nt({number}, X) :- item(X), {call}, \\+ (item(X), \\+ {call}).\n");
        }
        let printed = derived_by_export(&(problem + "item(b). item(c).\n"));
        assert_eq!(printed.lines().filter(|line| line.ends_with('b')).count(), 0, "{printed}");
        let is_found = |number: usize| printed.lines().any(|line| line == format!("{number} c"));
        faults.extend((0..group.len()).filter(|&number| !is_found(number)).map(|number| group[number].to_string()));
    }
    assert!(faults.is_empty(), "{faults:?}");
}
