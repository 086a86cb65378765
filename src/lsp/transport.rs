//! The life of the process, and the parts of the protocol that tower-lsp leaves out.

use std::io;
use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{self, BoxFuture};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::Notify;
use tower::Service;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_lsp::{ClientSocket, ExitedError, LanguageServer, LspService};

use super::frames;
use super::request::panic_error;

/// Handlers only wait for other threads. With few slots, slow requests would hold up edits.
const CONCURRENT_HANDLERS: usize = 4096;
const SCREENED_BYTES: usize = 1 << 20;
/// How long answers that are under way may take once the input has ended.
const LAST_ANSWERS: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Life {
    shut_down: AtomicBool,
    exited: AtomicBool,
    input_ended: Notify,
    /// The editor's process, as the command line or `initialize` gave it.
    editor: OnceLock<i64>,
    editor_known: Notify,
}

pub(super) async fn serve<S: LanguageServer>(
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite,
    editor: Option<u32>,
    (service, socket): (LspService<S>, ClientSocket),
) -> ExitCode {
    let life = Arc::new(Life::default());
    if let Some(editor) = editor {
        life.editor.get_or_init(|| editor.into());
    }
    let (screened, inner) = tokio::io::duplex(SCREENED_BYTES);
    // However it ends, the server sees the end of its input.
    let screening = frames::screen(input, screened).then(|_| future::pending());
    let server = tower_lsp::Server::new(ClientStream { inner, life: life.clone() }, output, socket);
    tokio::select! {
        () = server.concurrency_level(CONCURRENT_HANDLERS).serve(Guarded { inner: service, life: life.clone() }) => {}
        () = life.input_ended.notified().then(|()| tokio::time::sleep(LAST_ANSWERS)) => {}
        () = orphaned(&life) => {}
        () = screening => {}
    }
    let exited_early = life.exited.load(Ordering::Relaxed) && !life.shut_down.load(Ordering::Relaxed);
    ExitCode::from(u8::from(exited_early))
}

/// Ends when the parent or the editor has died, even if another process holds our input open.
#[cfg(unix)]
async fn orphaned(life: &Life) {
    use nix::unistd::{Pid, getppid};
    let (parent, mut seen) = (getppid(), false);
    while getppid() == parent {
        let editor = life.editor.get().and_then(|&id| i32::try_from(id).ok()).filter(|&id| id > 0);
        let alive = editor.is_some_and(|id| nix::sys::signal::kill(Pid::from_raw(id), None) != Err(nix::Error::ESRCH));
        // An editor that was never visible is outside our container.
        if seen && !alive {
            return;
        }
        seen = alive;
        tokio::select! {
            () = tokio::time::sleep(Duration::from_millis(250)) => {}
            () = life.editor_known.notified() => {}
        }
    }
}

/// Elsewhere the editor's death closes our input.
#[cfg(not(unix))]
async fn orphaned(_: &Life) {
    future::pending().await
}

/// Ends at `exit`, for which tower-lsp would go on reading.
struct ClientStream<R> {
    inner: R,
    life: Arc<Life>,
}

impl<R: AsyncRead + Unpin> AsyncRead for ClientStream<R> {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let (before, exited) = (buffer.filled().len(), self.life.exited.load(Ordering::Relaxed));
        let read = if exited { Poll::Ready(Ok(())) } else { Pin::new(&mut self.inner).poll_read(cx, buffer) };
        if read.is_ready() && buffer.filled().len() == before {
            self.life.input_ended.notify_one();
        }
        read
    }
}

/// Gives every request an answer, even when its handler panics.
struct Guarded<S> {
    inner: LspService<S>,
    life: Arc<Life>,
}

impl<S: LanguageServer> Service<Request> for Guarded<S> {
    type Response = Option<Response>;
    type Error = ExitedError;
    type Future = BoxFuture<'static, Result<Option<Response>, ExitedError>>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), ExitedError>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request) -> Self::Future {
        let (id, is_urgent) = (request.id().cloned(), matches!(request.method(), "initialize" | "shutdown"));
        match (request.method(), &id) {
            ("initialize", _) => {
                if let Some(editor) = request.params().and_then(|params| params["processId"].as_i64()) {
                    self.life.editor.get_or_init(|| editor);
                    self.life.editor_known.notify_one();
                }
            }
            ("shutdown", Some(id)) => {
                self.life.shut_down.store(true, Ordering::Relaxed);
                // tower-lsp rejects the `null` or `{}` that some editors send as parameters.
                request = Request::build("shutdown").id(id.clone()).finish();
            }
            (frames::REFUSE, _) => {
                let response = request.params().and_then(|response| Response::deserialize(response).ok());
                return future::ready(Ok(response)).boxed();
            }
            ("exit", _) => {
                self.life.exited.store(true, Ordering::Relaxed);
                self.life.input_ended.notify_one();
            }
            _ => {}
        }
        let handled = AssertUnwindSafe(self.inner.call(request)).catch_unwind();
        let mut answer = async move {
            let error = match handled.await {
                Ok(Ok(None)) => Error::method_not_found(),
                Ok(answer) => return answer,
                Err(panic) => panic_error(panic),
            };
            Ok(id.map(|id| Response::from_error(id, error)))
        }
        .boxed();
        // Otherwise messages sent right behind `initialize` would be refused, and `exit` would cancel `shutdown`.
        match is_urgent.then(|| (&mut answer).now_or_never()).flatten() {
            Some(done) => future::ready(done).boxed(),
            None => answer,
        }
    }
}
