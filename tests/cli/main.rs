//! The command line, through the real binary.

mod check;
#[cfg(unix)]
mod docs;
mod evaluating;
mod formats;
mod library;
mod limits;
mod mistakes;
mod sandbox;
mod saved_files;
mod usage;
#[cfg(unix)]
mod writing;
