//! Turns another system's problem, or a table, into the text of a `.foil` file. The editor writes it.

use std::path::PathBuf;

use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;

use super::documents::file_path;
use crate::formats;

/// The choices of target. There are none when the data names its own.
pub fn targets(uri: &Url) -> Result<Value> {
    Ok(json!(formats::import_targets(&on_disk(uri)?).map_err(unreadable)?))
}

/// A free name beside the data, and the text to put there.
pub fn file(uri: &Url, target: Option<&str>) -> Result<Value> {
    let data = on_disk(uri)?;
    let new = formats::import_path(&data);
    let text = formats::import_text(&data, target, new.parent().unwrap_or(&new)).map_err(unreadable)?;
    Ok(json!({"uri": Url::from_file_path(new).ok(), "text": text}))
}

fn on_disk(uri: &Url) -> Result<PathBuf> {
    file_path(uri).ok_or_else(|| Error::invalid_params(format!("{uri} is not a file on disk")))
}

fn unreadable(why: formats::ReadError) -> Error {
    Error::invalid_params(why.to_string())
}
