//! Screens the editor's messages, since tower-lsp stops reading at the first that it cannot decode.
//!
//! Text that is not Unicode is mended so that every position stays the editor's. Anything else that cannot be read
//! is replaced by the notifications below, which keep its place in the order of messages.

use std::io;

use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::lsp_types::notification::{DidChangeTextDocument, Notification};
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, Url};

/// Takes the place of each byte that is not UTF-8. Like that byte, it is one column wide in every encoding.
pub const STAND_IN: char = '\x7f';

/// Its parameters are the [`Response`] to send.
pub const REFUSE: &str = "foil/refuse";
/// Its parameters are a [`LostChange`].
pub const LOSE_CHANGE: &str = "foil/loseChange";

#[derive(Serialize, Deserialize)]
pub struct LostChange {
    /// `None` if not even that could be read.
    pub uri: Option<Url>,
}

/// Copies messages until the input ends.
pub async fn screen(input: impl AsyncRead + Unpin, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, input);
    while let Some(body) = next_body(&mut input).await? {
        for body in screened(body) {
            output.write_all(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes()).await?;
            output.write_all(&body).await?;
        }
    }
    Ok(())
}

/// Skips whatever comes before a length, such as the rest of a body whose length was given too short.
async fn next_body(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            let read = input.take(length).read_to_end(&mut body).await?;
            return Ok(Some(body).filter(|_| read as u64 == length));
        }
    }
}

/// The bodies to pass on in place of this one.
fn screened(mut body: Vec<u8>) -> Vec<Vec<u8>> {
    let parsed = serde_json::from_slice::<Value>(&body).or_else(|_| {
        replace_invalid_bytes(&mut body);
        replace_lone_surrogates(&mut body);
        serde_json::from_slice(&body)
    });
    let refusal = match parsed.map(fault) {
        Ok(None) => return vec![body],
        Ok(Some(FrameFault::Change)) => None,
        Ok(Some(FrameFault::Shape(id))) => Some(Response::from_error(id, Error::invalid_request())),
        Err(why) => {
            let error = Error { message: format!("the message is not JSON: {why}").into(), ..Error::parse_error() };
            Some(Response::from_error(Id::Null, error))
        }
    };
    let mut bodies = Vec::from_iter(refusal.map(|response| notification(REFUSE, response)));
    if ["didChange\"", "\"contentChanges"].iter().any(|word| memmem::find(&body, word.as_bytes()).is_some()) {
        bodies.push(notification(LOSE_CHANGE, LostChange { uri: first_uri(&body) }));
    }
    bodies
}

enum FrameFault {
    /// It is neither a request, a notification nor a response.
    Shape(Id),
    /// It is a change that tower-lsp would drop in silence.
    Change,
}

fn fault(message: Value) -> Option<FrameFault> {
    if message.get("method").is_none() {
        return Response::deserialize(message).err().map(|_| FrameFault::Shape(Id::Null));
    }
    let id = Id::deserialize(&message["id"]).unwrap_or(Id::Null);
    let Ok(request) = Request::deserialize(message) else { return Some(FrameFault::Shape(id)) };
    let (method, _, params) = request.into_parts();
    if method != DidChangeTextDocument::METHOD {
        return None;
    }
    DidChangeTextDocumentParams::deserialize(params.unwrap_or_default()).err().map(|_| FrameFault::Change)
}

fn notification(method: &str, params: impl Serialize) -> Vec<u8> {
    json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().into_bytes()
}

fn first_uri(body: &[u8]) -> Option<Url> {
    let key = b"\"uri\"";
    let value = body[memmem::find(body, key)? + key.len()..].trim_ascii_start().strip_prefix(b":")?;
    Url::deserialize(&mut serde_json::Deserializer::from_slice(value)).ok()
}

/// U+FFFD would not do: an editor that counts bytes would see one column where we saw three.
fn replace_invalid_bytes(body: &mut Vec<u8>) {
    let mut mended = Vec::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        mended.extend(chunk.valid().as_bytes());
        mended.resize(mended.len() + chunk.invalid().len(), STAND_IN as u8);
    }
    *body = mended;
}

/// U+FFFD is as wide as half of a surrogate pair.
fn replace_lone_surrogates(body: &mut [u8]) {
    const ESCAPE: usize = r"\u0000".len();
    let mut at = 0;
    while let Some(found) = body.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        match (escaped_unit(body, at), escaped_unit(body, at + ESCAPE)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 2 * ESCAPE,
            (Some(0xD800..=0xDFFF), _) => body[at..at + ESCAPE].copy_from_slice(br"\ufffd"),
            _ => at += 2,
        }
    }
}

fn escaped_unit(body: &[u8], at: usize) -> Option<u16> {
    let digits = body.get(at..)?.strip_prefix(br"\u")?.get(..4)?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(text: &[u8]) -> Value {
        let body = [br#"{"jsonrpc": "2.0", "method": "m", "params": [""#, text, br#""]}"#].concat();
        serde_json::from_slice::<Value>(&screened(body)[0]).unwrap()["params"][0].take()
    }

    #[test]
    fn each_invalid_byte_becomes_one_column() {
        assert_eq!(mended(b"caf\xe9 \xe2\x82 \xc3\xa9"), "caf\x7f \x7f\x7f é");
    }

    #[test]
    fn only_a_surrogate_without_its_partner_is_replaced() {
        assert_eq!(mended(br"\ud83d\ud83d\ude00\ude00 \\ud83d \uD83D"), "\u{fffd}😀\u{fffd} \\ud83d \u{fffd}");
    }
}
