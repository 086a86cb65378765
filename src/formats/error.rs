//! Why a file gives no statements at all. A fault in one part of a file is a diagnostic instead.

use std::io;
use std::sync::Arc;

use itertools::Itertools;

use super::statements::listing;
use super::{FORMATS, TABLE_OPTIONS};
use crate::data::Term;

/// Each message can follow "cannot read FILE: ". It is `Clone` so that it can be cached.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(Arc<io::Error>),
    #[error(transparent)]
    Database(Arc<rusqlite::Error>),
    /// In a file other than the one that was asked for.
    #[error("{file}: {cause}")]
    InOtherFile { file: String, cause: Box<ReadError> },
    #[error("it is not an ordinary file")]
    NotAFile,
    #[error("it is larger than the limit of {gibibytes} GiB")]
    TooLarge { gibibytes: u64 },
    #[error("more than {limit} files are consulted")]
    TooManyFiles { limit: usize },
    #[error("it is not in a known format; expected {}", known_formats())]
    UnrecognisedFile,
    #[error("this folder is not in a known format; expected {}", known_formats())]
    UnrecognisedFolder,
    #[error("`{0}` is not a format; the formats are {names}", names = format_names())]
    NoSuchFormat(Term),
    #[error("it has no `train/train_pos.txt`")]
    NoTrainingFile,
    #[error("it is not a SQLite database")]
    NotADatabase,
    #[error("it is a workbook; save the sheet as CSV, in UTF-8")]
    Workbook,
    #[error("line {line}: {message}")]
    MalformedTable { line: usize, message: String },
    #[error("the option `{option}` should be written like `{example}`")]
    MalformedOption { option: Term, example: &'static str },
    #[error("`{0}` is not an option; the options are {names}", names = option_names())]
    NoSuchOption(Term),
    #[error("there is no column `{wanted}`; the columns are {}", listing(.headers))]
    NoSuchColumn { wanted: String, headers: Vec<String> },
    #[error("column `{header}` never holds `{value}`; it holds {}", listing(.held))]
    NoSuchValue { header: String, value: String, held: Vec<String> },
    #[error("column `{header}` needs two different values to be learned, and it has {count}")]
    TooFewClasses { header: String, count: usize },
    #[error(
        "column `{header}` has {count} different values, and rules predict classes; \
         add a column that groups them, or learn one value with `{header}=VALUE`"
    )]
    TooManyClasses { header: String, count: usize },
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        ReadError::Io(Arc::new(error))
    }
}

impl From<rusqlite::Error> for ReadError {
    fn from(error: rusqlite::Error) -> ReadError {
        ReadError::Database(Arc::new(error))
    }
}

fn known_formats() -> String {
    FORMATS.iter().map(|format| format.description).join(", or ")
}

fn format_names() -> String {
    FORMATS.iter().map(|format| format.name).join(", ")
}

fn option_names() -> String {
    listing(TABLE_OPTIONS.iter().map(|&(name, ..)| name))
}
