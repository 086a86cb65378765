//! A directive that we do not know, or whose arguments are wrong.

use crate::check::{Diagnostic, Fix, Report, closest, spelling};
use crate::data::Label;
use crate::problem::{DIRECTIVES, Place, Problem, Reason};
use crate::syntax::Span;

pub fn check(problem: &Problem, report: &mut Report) {
    report.add_all(problem.rejected_for(Reason::UnknownDirective).map(|place| unknown(problem, place)));
    for rejected in &problem.rejected {
        if let Reason::MalformedDirective(name) = rejected.reason {
            report.add(malformed(problem, name, rejected.place));
        }
    }
}

fn unknown(problem: &Problem, place: Place) -> Diagnostic {
    let warning = |place, advice: &str| {
        Diagnostic::warning("unknown-directive", place, format!("this directive is never run; {advice}"))
    };

    let directive = problem.directives.iter().find(|directive| directive.place.at(directive.goal.span) == place);
    let call = directive.and_then(|directive| Some((directive, directive.goal.as_call()?)));
    let Some((directive, (pred, name_span, args))) = call else {
        return warning(place, "to read a file, write `:- include('file').`");
    };
    let (name, name_place) = (pred.name.as_atom().unwrap_or_default(), place.at(name_span));
    if Label::named(pred.name).is_some() {
        let neck = place.at(Span { start: directive.place.span.start, end: place.span.start });
        return warning(name_place, "an example is a fact, without `:-`").with_fix(Fix::new("Remove `:-`", neck, ""));
    }
    let guess = match (name, args) {
        ("consult" | "ensure_loaded" | "use_module", [_]) => Some("include"),
        ("mode", _) => Some("modeb"),
        _ => closest(name, DIRECTIVES.iter().map(|&(known, ..)| (known, known))),
    };
    warning(name_place, &spelling::guess_or(guess, "it can be removed"))
        .with_fix(guess.map(|guess| Fix::change_to(name_place, guess)))
}

fn malformed(problem: &Problem, name: &str, place: Place) -> Diagnostic {
    let example = DIRECTIVES.iter().find(|&&(known, ..)| known == name).map_or(name, |&(_, example, _)| example);
    let message = format!("`{name}` is written like `:- {example}.`");
    if !matches!(name, "include" | "table_file") {
        return Diagnostic::warning("malformed-directive", place, message);
    }
    let written = problem.document(place).slice(place.span);
    let is_path = written.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c));
    let quote = Fix::new("Put it in quotes", place, format!("'{written}'"));
    Diagnostic::error("malformed-directive", place, message).with_fix(is_path.then_some(quote))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn an_unknown_directive_is_never_run() {
        marks(
            "unknown-directive",
            ":- shell('ls'). :- [a, b]. :- dynamic p/1. :- use_module(library(lists)).",
            expect![[r#"
                «shell» this directive is never run; it can be removed
                «[a, b]» this directive is never run; to read a file, write `:- include('file').`
            "#]],
        );
        fixes("unknown-directive", ":- modbe(p(+a)).", ":- modeb(p(+a)).");
        fixes("unknown-directive", ":- pos(p(a)).", "pos(p(a)).");
    }

    #[test]
    fn wrong_arguments_get_an_example() {
        marks(
            "malformed-directive",
            ":- set(noise). :- dynamic p.",
            expect![[r#"
            «set(noise)» `set` is written like `:- set(max_body, 4).`
            «p» `dynamic` is written like `:- dynamic(likes/2).`
        "#]],
        );
        fixes("malformed-directive", ":- include(data/facts).", ":- include('data/facts').");
    }
}
