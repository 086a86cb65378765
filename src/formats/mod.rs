//! Files in and out: our own, other systems' problems, and tables. A reader only builds statements.

mod files;
mod text;

pub use files::Files;
pub use text::{read_text, replace_text};
