//! The library's public face. It takes the steps of `job`, and converts what they give to plain values.

mod problem;
mod results;
mod theory;

pub use problem::{Options, Problem};
pub use results::{Answers, Assessment, Atom, Metrics};
pub use theory::Theory;

use crate::check::Diagnostic;
use crate::job::{Error, Finding};
use crate::syntax::Severity;

/// The warnings among `diagnostics`, unless there are errors.
fn warnings_or_errors(problem: &crate::problem::Problem, diagnostics: &[Diagnostic]) -> Result<Vec<Finding>, Error> {
    let findings = |severity: Severity| -> Vec<Finding> {
        let matching = diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity);
        matching.map(|diagnostic| Finding::new(problem, diagnostic)).collect()
    };
    let errors = findings(Severity::Error);
    if errors.is_empty() { Ok(findings(Severity::Warning)) } else { Err(Error::Invalid(errors)) }
}
