//! Files in and out: our own, other systems' problems, and tables. A reader only builds statements.

mod aleph;
mod blob;
mod boostsrl;
mod error;
mod files;
mod foil6;
mod import;
mod names;
mod popper;
mod prolog;
mod registry;
mod request;
mod sqlite;
mod statements;
mod table;
mod text;
mod write;

pub use error::ReadError;
pub use files::Files;
pub use import::{import_path, import_targets, import_text};
pub use registry::{FORMATS, Format, takes_column_target};
pub use statements::plain;
pub use table::{NewRows, TABLE_OPTIONS, is_table};
pub use text::{read_text, replace_text};
pub use write::{Export, WRITERS, Writer, Written};
