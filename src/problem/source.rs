//! The files of a problem, and how it asks for them.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::Schema;
use crate::data::Term;
use crate::syntax::{Document, Span};

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub document: Document,
    /// The other files of a problem that another system keeps in several.
    pub companions: Vec<Arc<Source>>,
    /// The tables that its facts stand for.
    pub tables: Vec<Schema>,
}

impl Source {
    pub fn new(path: PathBuf, document: Document) -> Source {
        Source { path, document, companions: Vec::new(), tables: Vec::new() }
    }

    pub fn parse(path: PathBuf, text: &str) -> Source {
        Source::new(path, Document::parse(text.into()))
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }
}

/// A position in [`super::Problem::sources`]. The opened file is 0.
pub type FileId = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}

impl Place {
    /// Another place in the same file.
    pub fn at(self, span: Span) -> Place {
        Place { span, ..self }
    }
}

/// A directive's request for another file's statements.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Import {
    /// Already joined to the importing file's folder.
    pub path: PathBuf,
    pub kind: ImportKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ImportKind {
    Include,
    Table {
        name: Term,
        options: Vec<Term>,
    },
    /// Another system's problem, or a database.
    Foreign {
        format: Term,
        options: Vec<Term>,
    },
}

impl ImportKind {
    pub fn options(&self) -> &[Term] {
        match self {
            ImportKind::Include => &[],
            ImportKind::Table { options, .. } | ImportKind::Foreign { options, .. } => options,
        }
    }
}

pub trait Loader {
    /// The file's statements, or why there are none. Two paths to one file give one [`Source::path`].
    fn load(&self, import: &Import) -> Result<Arc<Source>, LoadError>;
}

/// A loader's own error. Two are equal if a diagnostic would say the same of them.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct LoadError(Arc<dyn Error + Send + Sync>);

impl LoadError {
    pub fn new(cause: impl Error + Send + Sync + 'static) -> LoadError {
        LoadError(Arc::new(cause))
    }
}

impl PartialEq for LoadError {
    fn eq(&self, other: &LoadError) -> bool {
        self.to_string() == other.to_string()
    }
}

/// Leaves a problem's imports unread.
pub struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: &Import) -> Result<Arc<Source>, LoadError> {
        Err(LoadError::new(io::Error::new(io::ErrorKind::NotFound, "there is no such file")))
    }
}
