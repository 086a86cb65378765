//! `foil lsp`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::lsp::{self, Channel};

/// Serve the Language Server Protocol
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  foil lsp")]
pub struct Lsp {
    /// Talk on standard input and output, which is the default
    #[arg(long, group = "channel")]
    stdio: bool,
    /// Connect to an editor that listens on this port of 127.0.0.1
    #[arg(long, visible_alias = "port", value_name = "PORT", group = "channel")]
    socket: Option<u16>,
    /// Connect to an editor that listens on this Unix socket or named pipe
    #[arg(long, value_name = "PATH", group = "channel")]
    pipe: Option<PathBuf>,
    /// End when the process with this number does
    #[arg(long = "clientProcessId", value_name = "N")]
    client_process_id: Option<u32>,
}

impl Lsp {
    pub fn run(self) -> std::io::Result<ExitCode> {
        let channel = match (self.socket, self.pipe) {
            (Some(port), _) => Channel::Socket(port),
            (_, Some(path)) => Channel::Pipe(path),
            _ => Channel::Stdio,
        };
        lsp::serve(&channel, self.client_process_id)
    }
}
