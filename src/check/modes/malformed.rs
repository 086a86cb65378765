//! A mode that cannot be read.

use crate::check::{Diagnostic, Fix, Report};
use crate::problem::{Problem, Reason};
use crate::syntax::lower_case_name;

pub fn check(problem: &Problem, report: &mut Report) {
    report.add_all(problem.rejected.iter().filter_map(|rejected| {
        let (Reason::MalformedMode(why), place) = (&rejected.reason, rejected.place) else { return None };
        let document = problem.document(place);
        let written = document.slice(place.span);
        let is_signed =
            document.text().bytes_at(place.span.start as usize).prev().is_some_and(|byte| b"+-?#".contains(&byte));
        let is_name =
            written.starts_with(char::is_uppercase) && written.chars().all(|c| c.is_alphanumeric() || c == '_');
        let mended = || format!("{}{}", if is_signed { "" } else { "+" }, lower_case_name(&written));
        Some(
            Diagnostic::error("malformed-mode", place, why.to_string())
                .with_fix(is_name.then(|| Fix::change_to(place, mended()))),
        )
    }));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn says_what_the_part_should_be() {
        marks(
            "malformed-mode",
            ":- modeb(0, p(+a)). :- modeb(42). :- modeh(1, p(+a), q). :- modeb(p/2).",
            expect![[r#"
            «0» a recall is `*` or a whole number, 1 or more
            «42» a mode is an atom, such as `parent(+person, -person)`
            «modeh(1, p(+a), q)» a mode directive holds one atom, after an optional recall
            «p/2» a mode is an atom, such as `parent(+person, -person)`
        "#]],
        );
        fixes("malformed-mode", ":- modeb(p(+Person)).", ":- modeb(p(+person)).");
        fixes("malformed-mode", ":- modeb(p(Person)).", ":- modeb(p(+person)).");
    }
}
