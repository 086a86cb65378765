//! A file that cannot be included.

use std::path::Path;

use crate::check::{Diagnostic, Fix, Report};
use crate::data::Term;
use crate::problem::{MAX_IMPORT_DEPTH, Place, Problem, Reason};

pub fn check(problem: &Problem, report: &mut Report) {
    for rejected in &problem.rejected {
        let place = rejected.place;
        let has_room = report.add(match &rejected.reason {
            Reason::Unreadable(why) => {
                let name = problem.document(place).slice(place.span);
                Diagnostic::error("unreadable-file", place, format!("cannot read {name}: {why}"))
                    .with_fix(add_extension(problem, place, &name))
            }
            Reason::CircularImport => {
                let file = problem.imports.iter().find(|(_, at, _)| *at == place).and_then(|&(.., file)| file);
                let way_in = problem.imports.iter().filter(|(_, at, to)| Some(at.file) == file && to.is_some());
                let message = "this file is already being read, so it would include itself; remove this `include`";
                Diagnostic::error("circular-include", place, message).with_related(
                    way_in.map(|&(_, at, _)| at).next().filter(|&at| at != place),
                    "the circle starts in this file",
                )
            }
            Reason::ImportsTooDeep => {
                let message =
                    format!("includes nest more than {MAX_IMPORT_DEPTH} deep; include the files side by side");
                Diagnostic::error("includes-too-deep", place, message)
            }
            _ => continue,
        });
        if !has_room {
            break;
        }
    }
}

/// Prolog users leave out `.pl`.
fn add_extension(problem: &Problem, place: Place, name: &str) -> Option<Fix> {
    let (import, ..) = problem.imports.iter().find(|(_, at, _)| *at == place)?;
    let exists = |extension: &&str| Path::is_file(&import.path.with_extension(extension));
    let extension = ["foil", "pl", "csv"].into_iter().filter(|_| import.path.extension().is_none()).find(exists)?;
    Some(Fix::change_to(place, Term::atom(&format!("{}.{extension}", name.trim_matches(['\'', '"'])))))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::marks;

    #[test]
    fn a_missing_file_is_named() {
        marks(
            "unreadable-file",
            ":- include('gone.pl').",
            expect![[r#"
            «'gone.pl'» cannot read 'gone.pl': there is no such file
        "#]],
        );
    }
}
