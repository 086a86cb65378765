//! What a check reports.

use crate::problem::{FileId, Place};
use crate::syntax::{Mistake, Severity};

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// Stable, and listed in `docs/diagnostics.md`.
    pub code: &'static str,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    /// The other places involved.
    pub related: Vec<(Place, String)>,
    /// The likeliest comes first.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// Replacements that do not overlap.
    pub edits: Vec<(Place, String)>,
}

impl Fix {
    pub fn new(title: impl Into<String>, place: Place, text: impl Into<String>) -> Fix {
        Fix { title: title.into(), edits: vec![(place, text.into())] }
    }

    pub fn change_to(place: Place, text: impl ToString) -> Fix {
        let text = text.to_string();
        Fix::new(format!("Change to `{text}`"), place, text)
    }
}

impl Diagnostic {
    pub fn error(code: &'static str, place: Place, message: impl Into<String>) -> Diagnostic {
        let (related, fixes) = (Vec::new(), Vec::new());
        Diagnostic { code, severity: Severity::Error, place, message: message.into(), related, fixes }
    }

    pub fn warning(code: &'static str, place: Place, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, place, message) }
    }

    pub fn info(code: &'static str, place: Place, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Info, ..Diagnostic::error(code, place, message) }
    }

    /// Takes an `Option`, since there is often no such place.
    pub fn with_related(mut self, place: impl Into<Option<Place>>, message: impl Into<String>) -> Diagnostic {
        self.related.extend(place.into().map(|place| (place, message.into())));
        self
    }

    pub fn with_fix(mut self, fix: impl Into<Option<Fix>>) -> Diagnostic {
        self.fixes.extend(fix.into());
        self
    }

    pub fn from_mistake(file: FileId, mistake: Mistake) -> Diagnostic {
        let Mistake { code, severity, span, message, related, fixes } = mistake;
        let related = related.into_iter().map(|(span, message)| (Place { file, span }, message)).collect();
        let fixes =
            fixes.into_iter().map(|fix| Fix::new(fix.title, Place { file, span: fix.span }, fix.text)).collect();
        Diagnostic { code, severity, place: Place { file, span }, message, related, fixes }
    }
}
