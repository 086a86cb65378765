//! The language server: converts, calls `ide`, and converts back. Only this module names a protocol type.
//!
//! Invariant: the protocol's one task only applies edits and hands out clones of the [`documents::Documents`].
//! All analysis runs on other threads, through [`request`].

mod capabilities;
mod commands;
mod delivery;
mod diagnostics;
mod documents;
mod import;
mod navigation;
mod pools;
mod positions;
mod problems;
mod progress;
mod report;
mod request;
mod runs;
mod server;
mod transport;
mod workbench;

use std::process::ExitCode;

/// Proofs and terms nest deeply, and an overflow could not be caught.
const STACK_BYTES: usize = 64 << 20;

/// Serves on standard input and output, until `exit`, the end of input, or the editor's death.
pub fn serve() -> std::io::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(STACK_BYTES).build()?;
    let status =
        runtime.block_on(transport::serve(tokio::io::stdin(), tokio::io::stdout(), server::Server::builder().finish()));
    // Dropping the runtime would wait for runs, and for a read of standard input.
    runtime.shutdown_background();
    Ok(status)
}

#[cfg(test)]
mod tests;
