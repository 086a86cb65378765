//! Any program can be run, explained and linted within its budget.

#![no_main]

use foil::data::Label;
use foil::problem::Problem;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (program, interrupt) = foil_fuzz::program(Problem::from_text(text));
    let problem = program.problem();
    foil_fuzz::assert_placed(problem, &foil::check::proved(&program, &interrupt));
    for (&pred, predicate) in &problem.predicates {
        program.relation(pred, &interrupt);
        for row in predicate.table(Some(Label::Pos)).relation().rows().take(2) {
            if program.proof(pred, row, &interrupt) == Ok(None) {
                program.why_not(pred, row, &interrupt);
            }
        }
    }
});
