//! The behaviour of tower-lsp that the server is built around. When one of these fails after an upgrade,
//! a guard in `src/lsp` may no longer be needed.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use futures::{FutureExt, future};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspService, Server};

struct Toy(Client);

#[tower_lsp::async_trait]
impl LanguageServer for Toy {
    async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
        Ok(InitializeResult::default())
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        match params.command.as_str() {
            "hang" => future::pending().await,
            "panic" => panic!("in a handler"),
            "ask" => _ = self.0.workspace_folders().await,
            "yield" => tokio::task::yield_now().await,
            _ => {}
        }
        Ok(Some(format!("{} on {:?}", params.command, std::thread::current().id()).into()))
    }
}

/// Polled by hand, without threads or clocks.
struct Served {
    server: Option<Pin<Box<dyn Future<Output = ()>>>>,
    input: DuplexStream,
    output: DuplexStream,
}

impl Served {
    fn new() -> Served {
        let ((input, reader), (writer, output), (service, socket)) =
            (duplex(1 << 20), duplex(1 << 20), LspService::new(Toy));
        let mut served =
            Served { server: Some(Box::pin(Server::new(reader, writer, socket).serve(service))), input, output };
        served.send([json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}})]);
        served
    }

    /// Returns all that the server writes before it comes to rest.
    fn send(&mut self, messages: impl IntoIterator<Item = Value>) -> String {
        for mut message in messages {
            message["jsonrpc"] = "2.0".into();
            self.write(&message.to_string());
        }
        let mut cx = Context::from_waker(Waker::noop());
        for _ in 0..1000 {
            self.server.take_if(|server| server.as_mut().poll(&mut cx) == Poll::Ready(()));
        }
        let mut written = Vec::with_capacity(1 << 20);
        self.output.read_buf(&mut written).now_or_never();
        String::from_utf8(written).unwrap()
    }

    fn write(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.input.write_all(frame.as_bytes()).now_or_never().unwrap().unwrap();
    }
}

fn command(id: usize, name: &str) -> Value {
    json!({"id": id, "method": "workspace/executeCommand", "params": {"command": name}})
}

#[test]
fn handlers_run_on_the_task_that_reads_and_writes() {
    assert!(Served::new().send([command(1, "run")]).contains(&format!("run on {:?}", std::thread::current().id())));
}

#[test]
fn a_handler_that_awaits_is_overtaken() {
    let written = Served::new().send([command(1, "yield"), command(2, "run")]);
    assert!(written.find("run on").unwrap() < written.find("yield on").unwrap());
}

#[test]
fn four_waiting_handlers_hold_up_the_rest() {
    let mut served = Served::new();
    assert!(served.send((1..4).map(|id| command(id, "hang")).chain([command(4, "run")])).contains("run on"));
    assert_eq!(served.send([command(5, "hang"), command(6, "run")]), "");
}

#[test]
fn handlers_that_await_replies_can_deadlock() {
    let mut served = Served::new();
    served.send((1..=4).map(|id| command(id, "ask")).chain((5..200).map(|id| command(id, "run"))));
    assert_eq!(served.send((0..4).map(|id| json!({"id": id, "result": null}))), "");
}

#[test]
#[should_panic = "receiver already dropped"]
fn the_reply_to_a_dropped_request_panics() {
    let mut served = Served::new();
    served.send([command(1, "ask")]);
    served.send([json!({"method": "$/cancelRequest", "params": {"id": 1}})]);
    served.send([json!({"id": 0, "result": null})]);
}

#[test]
#[should_panic = "in a handler"]
fn nothing_catches_a_panic() {
    Served::new().send([command(1, "panic")]);
}

#[test]
fn cancelling_progress_has_no_method() {
    let cancel = json!({"id": 1, "method": "window/workDoneProgress/cancel", "params": {"token": 1}});
    assert!(Served::new().send([cancel]).contains("-32601"));
}

#[test]
fn shutdown_with_null_parameters_is_rejected() {
    assert!(Served::new().send([json!({"id": 1, "method": "shutdown", "params": null})]).contains("-32602"));
}

#[test]
fn exit_does_not_end_serving() {
    let mut served = Served::new();
    served.send([json!({"method": "exit"})]);
    assert!(served.server.is_some());
}

#[test]
fn the_end_of_input_waits_for_handlers() {
    let mut served = Served::new();
    served.send([command(1, "hang")]);
    served.input.shutdown().now_or_never().unwrap().unwrap();
    served.send([]);
    assert!(served.server.is_some());
}

#[test]
fn one_bad_frame_ends_serving() {
    let mut served = Served::new();
    served.write("{{{");
    assert!(!served.send([command(1, "run")]).contains("run on"));
    assert!(served.server.is_none());
}
