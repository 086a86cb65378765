//! The formats that can be read. A new one is a module that exports a [`Format`], and a line in [`FORMATS`].

use std::path::Path;

use super::ReadError;
use super::request::Request;
use super::{aleph, boostsrl, foil6, popper, sqlite, table};
use crate::data::Term;
use crate::problem::{Import, ImportKind, Source};

/// The first to recognise a path reads it.
pub const FORMATS: &[Format] =
    &[popper::FORMAT, boostsrl::FORMAT, aleph::FORMAT, foil6::FORMAT, table::FORMAT, sqlite::FORMAT];

pub struct Format {
    /// As in `:- import(aleph, 'trains.b').`
    pub name: &'static str,
    /// What a path must be, as the end of a sentence.
    pub description: &'static str,
    pub(super) recognises: fn(&Path) -> bool,
    pub(super) read: fn(&mut Request) -> Result<Source, ReadError>,
    /// Whether the data has no target of its own, so that the user names a column.
    pub takes_target: bool,
}

impl Format {
    /// `None` for a file in our own syntax.
    pub fn of(path: &Path) -> Option<&'static Format> {
        FORMATS.iter().find(|format| (format.recognises)(path))
    }

    pub(super) fn named(name: Term) -> Result<&'static Format, ReadError> {
        FORMATS.iter().find(|format| name.as_atom() == Some(format.name)).ok_or(ReadError::NoSuchFormat(name))
    }

    pub(super) fn import(&self, path: &Path, target: Option<&str>) -> Import {
        let options = target.filter(|_| self.takes_target).map(table::target_option).into_iter().collect();
        Import { path: path.to_owned(), kind: ImportKind::Foreign { format: Term::atom(self.name), options } }
    }
}

/// Whether a target for `path` is a column, rather than a predicate.
pub fn takes_column_target(path: &Path) -> bool {
    Format::of(path).is_some_and(|format| format.takes_target)
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
