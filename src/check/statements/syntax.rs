//! What the parser, or another format's reader, found wrong.

use crate::check::{Diagnostic, MAX_PER_CODE, Report};
use crate::problem::Problem;
use crate::syntax::Severity;

pub fn check(problem: &Problem, report: &mut Report) {
    for (file, source) in problem.sources.iter().enumerate() {
        let mut mistakes = source.document.mistakes();
        for mistake in mistakes.by_ref().take(10 * MAX_PER_CODE) {
            report.add(Diagnostic::from_mistake(file, mistake));
        }
        // However many warnings come first, an error must stop learning. The last may say why reading stopped.
        let error = mistakes.filter(|mistake| mistake.severity == Severity::Error).last();
        report.add_all(error.map(|mistake| Diagnostic::from_mistake(file, mistake)));
    }
}
