//! Files in and out: our own, other systems' problems, and tables. A reader only builds statements.

mod files;

pub use files::Files;
