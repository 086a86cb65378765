//! The language server: converts, calls `ide`, and converts back. Only this module names a protocol type.
//!
//! Invariant: the protocol's one task only applies edits and hands out clones of the [`documents::Documents`].
//! All analysis runs on other threads, through [`request`].

mod actions;
mod capabilities;
mod channel;
mod commands;
mod delivery;
mod diagnostics;
mod documents;
mod edits;
mod frames;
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

pub use channel::Channel;

/// Proofs and terms nest deeply, and an overflow could not be caught.
const STACK_BYTES: usize = 64 << 20;

/// Serves until `exit`, the end of input, or the editor's death. `editor` is its process, if that is known already.
pub fn serve(channel: &Channel, editor: Option<u32>) -> std::io::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    let status = runtime.block_on(async {
        let (input, output) = channel.connect().await?;
        Ok(transport::serve(input, output, editor, server::Server::builder().finish()).await)
    });
    // Dropping the runtime would wait for runs, and for a read of standard input.
    runtime.shutdown_background();
    status
}

#[cfg(test)]
mod tests;
