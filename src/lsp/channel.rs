//! The ways to reach an editor that the protocol names.

use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

pub enum Channel {
    Stdio,
    /// A port of this machine on which the editor listens.
    Socket(u16),
    /// A Unix socket, or on Windows a named pipe, on which the editor listens.
    Pipe(PathBuf),
}

type Ends = (Box<dyn AsyncRead + Unpin>, Box<dyn AsyncWrite + Unpin>);

impl Channel {
    pub(super) async fn connect(&self) -> io::Result<Ends> {
        match self {
            Channel::Stdio => Ok((Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout()))),
            Channel::Socket(port) => {
                let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, *port)).await;
                let stream = stream.and_then(|stream| stream.set_nodelay(true).map(|()| stream));
                ends(stream, &format!("port {port}"))
            }
            Channel::Pipe(path) => {
                #[cfg(unix)]
                let stream = tokio::net::UnixStream::connect(path).await;
                #[cfg(windows)]
                let stream = tokio::net::windows::named_pipe::ClientOptions::new().open(path);
                ends(stream, &path.to_string_lossy())
            }
        }
    }
}

fn ends(stream: io::Result<impl AsyncRead + AsyncWrite + 'static>, address: &str) -> io::Result<Ends> {
    let stream = stream.map_err(|why| io::Error::other(format!("cannot reach the editor at {address}: {why}")))?;
    let (input, output) = tokio::io::split(stream);
    Ok((Box::new(input), Box::new(output)))
}
