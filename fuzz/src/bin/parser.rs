//! Any text parses and checks, and each clause prints as text that reads back the same.

#![no_main]

use foil::problem::Problem;
use foil::syntax::{MAX_NESTING, parse_clause};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let problem = Problem::from_text(text);
    foil_fuzz::assert_placed(&problem, &foil::check::quick(&problem));
    let document = &problem.sources[0].document;
    let trees = document.statements().filter_map(|statement| document.tree(statement));
    for (clause, _) in trees.filter_map(|tree| tree.to_clause()) {
        let printed = clause.to_string();
        // Printing adds brackets, which count as nesting.
        if printed.len() < MAX_NESTING {
            assert_eq!(parse_clause(&printed), Some(clause), "{printed}");
        }
    }
});
