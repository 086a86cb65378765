//! A merge conflict, which gets one diagnostic in place of all that its two sides would cause.

use crate::check::Diagnostic;
use crate::problem::{Place, Problem};
use crate::syntax::{MERGE_CONFLICT, Severity, Span};

#[derive(Clone, Copy)]
struct Conflict {
    markers: Place,
    /// With the statements on either side, since a conflict may lie in the middle of a rule.
    reach: Place,
}

pub(in crate::check) struct Conflicts(Vec<Conflict>);

impl Conflicts {
    pub fn of(problem: &Problem) -> Conflicts {
        let mut conflicts = Vec::new();
        for (file, source) in problem.sources.iter().enumerate() {
            let document = &source.document;
            for span in document.conflicts() {
                let before = document.statement_before(span.start).map_or(span, |statement| statement.span);
                let after = document.statements_from(span.end).nth(1).map_or(span, |statement| statement.span);
                let reach = Span { start: before.start, end: after.end };
                conflicts.push(Conflict { markers: Place { file, span }, reach: Place { file, span: reach } });
            }
        }
        Conflicts(conflicts)
    }

    pub fn hide(&self, diagnostic: &Diagnostic) -> bool {
        let place = diagnostic.place;
        let is_within = |outer: Place| outer.file == place.file && outer.span.contains(place.span);
        if diagnostic.code == MERGE_CONFLICT {
            return self.0.iter().any(|own| is_within(own.markers) && own.markers.span.start != place.span.start);
        }
        let is_error = diagnostic.severity == Severity::Error;
        self.0.iter().any(|own| is_within(if is_error { own.reach } else { own.markers }))
    }
}

#[cfg(test)]
mod tests {
    use crate::check::quick;
    use crate::problem::Problem;

    fn codes(text: &str) -> Vec<&'static str> {
        quick(&Problem::from_text(text)).iter().map(|found| found.code).collect()
    }

    #[test]
    fn each_conflict_costs_one_diagnostic() {
        for text in [
            "p(a).\n<<<<<<< HEAD\npos(t(a)).\n=======\nneg(t(a)).\n>>>>>>> 1a2b (Don't)\np(b).\n",
            "<<<<<<< ours\r\np(a).\r\n||||||| base\r\np(b).\r\n=======\r\np(c).\r\n>>>>>>> theirs",
            "p(a). q(a).\nr(X) :-\n<<<<<<< HEAD\n    p(X),\n=======\n    q(X),\n>>>>>>> other\n    X \\== b.\n",
            "p(a,\n<<<<<<< HEAD\n  b,\n=======\n  c,\n>>>>>>> other\n  d).\n",
            "p(a).\n>>>>>>> left behind\np(b).\n",
        ] {
            assert_eq!(codes(text), ["merge-conflict"], "{text}");
            assert_eq!(codes(&format!("{text}\n{text}")), ["merge-conflict"; 2], "{text}");
        }
    }

    #[test]
    fn markers_in_a_comment_are_text() {
        assert_eq!(codes("/*\nTitle\n=======\n*/\n% <<<<<<< x\np(a)."), [""; 0]);
    }
}
