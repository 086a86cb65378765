//! What no input to the real binary can bring about: panics, and work that only an interrupt ends.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tower_lsp::jsonrpc::Result;

use super::server::Server;
use super::transport::serve;

const URI: &str = "untitled:a";

impl Server {
    async fn panic_in_edit(&self) {
        self.follow(&URI.parse().unwrap(), |_| panic!("in an edit")).await;
    }

    async fn panic_in_handler(&self) -> Result<()> {
        panic!("in a handler")
    }

    async fn panic_in_worker(&self) -> Result<()> {
        self.off_task(|_| panic!("in a worker")).await
    }

    async fn spin(&self) -> Result<()> {
        let (server, runtime) = (self.clone(), tokio::runtime::Handle::current());
        let say = move |text| runtime.block_on(server.tell(tower_lsp::lsp_types::MessageType::INFO, text));
        self.off_task(move |interrupt| {
            say("started");
            while interrupt.check().is_ok() {
                std::thread::yield_now();
            }
            say("stopped");
        })
        .await
    }
}

/// Sends each message, and reads until the text beside it has come.
async fn converse(script: &[(Value, &str)]) {
    let builder = Server::builder().custom_method("handler", Server::panic_in_handler);
    let builder = builder.custom_method("edit", Server::panic_in_edit);
    let service = builder.custom_method("worker", Server::panic_in_worker).custom_method("spin", Server::spin).finish();
    let (mut editor, stream): (DuplexStream, _) = duplex(1 << 16);
    let (input, output) = tokio::io::split(stream);
    let initialize = (json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}), "serverInfo");
    let talk = async {
        for (message, awaited) in [&initialize].into_iter().chain(script) {
            let (mut message, mut heard) = (message.clone(), Vec::new());
            message["jsonrpc"] = "2.0".into();
            editor
                .write_all(format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len()).as_bytes())
                .await
                .unwrap();
            while !String::from_utf8_lossy(&heard).contains(awaited) {
                editor.read_buf(&mut heard).await.unwrap();
            }
        }
    };
    tokio::select! {
        _ = serve(input, output, None, service) => panic!("the server ended"),
        () = talk => {}
    }
}

#[tokio::test]
async fn a_panic_costs_one_request_and_is_reported() {
    converse(&[
        (json!({"id": 1, "method": "handler"}), r#""foil hit a bug: in a handler"},"id":1"#),
        (json!({"id": 2, "method": "worker"}), r#""foil hit a bug: in a worker"},"id":2"#),
        (json!({"id": 3, "method": "shutdown"}), r#""result":null,"id":3"#),
    ])
    .await;
}

#[tokio::test]
async fn cancelling_a_request_stops_its_worker() {
    let cancel = json!({"method": "$/cancelRequest", "params": {"id": 1}});
    converse(&[(json!({"id": 1, "method": "spin"}), "started"), (cancel, "stopped")]).await;
}

#[tokio::test]
async fn a_panic_in_an_edit_stops_all_writing_to_that_document() {
    let document = json!({"uri": URI, "languageId": "foil", "version": 1, "text": "pos(t(a))."});
    let learn = json!({"command": "foil.learn", "arguments": [{"uri": URI}]});
    converse(&[
        (json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}), "publishDiagnostics"),
        (json!({"method": "edit"}), "open it again"),
        (json!({"id": 1, "method": "workspace/executeCommand", "params": learn}), "is not open"),
    ])
    .await;
}
