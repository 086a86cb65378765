//! The editor's open documents at one moment. Cloning them is cheap.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, Url};

use super::capabilities::Editor;
use super::frames::STAND_IN;
use crate::formats::Files;
use crate::ide::Workspace;
use crate::syntax::Document;

#[derive(Clone, Default)]
pub struct Documents {
    pub editor: Editor,
    pub workspace: Workspace,
    pub open: FxHashMap<Url, Open>,
    changes: u64,
}

#[derive(Clone)]
pub struct Open {
    pub path: PathBuf,
    pub version: i32,
    /// Differs after any change, even when the document is opened again with the same version.
    pub serial: u64,
    /// False from a change that could not be read until the whole text comes again.
    pub is_in_step: bool,
    /// Whether it has ever held a [`STAND_IN`], so that other documents need not be searched for one.
    pub may_have_stand_ins: bool,
}

impl Documents {
    pub fn open(&mut self, uri: Url, version: i32, text: &str) {
        self.close(&uri);
        // A document that was never saved has no path, so its URI stands in.
        let path = file_path(&uri).unwrap_or_else(|| uri.as_str().into());
        let path = self.workspace.open(&path, parse(text));
        self.changes += 1;
        let may_have_stand_ins = text.contains(STAND_IN);
        self.open.insert(uri, Open { path, version, serial: self.changes, is_in_step: true, may_have_stand_ins });
    }

    /// Calls `after_each` with the document as each change leaves it.
    pub fn change(
        &mut self,
        uri: &Url,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        mut after_each: impl FnMut(&Document),
    ) {
        let Some(open) = self.open.get_mut(uri) else { return };
        let Some(mut document) = self.workspace.document(&open.path).cloned() else { return };
        for change in changes {
            match change.range {
                Some(range) => _ = document.edit(self.editor.encoding.span(document.text(), range), &change.text),
                None => document = parse(&change.text),
            }
            open.is_in_step |= change.range.is_none();
            open.may_have_stand_ins |= change.text.contains(STAND_IN);
            after_each(&document);
        }
        self.changes += 1;
        (open.version, open.serial) = (version, self.changes);
        self.workspace.change(&open.path, document);
    }

    /// Without a URI, the change may have been to any document.
    pub fn lose_change(&mut self, uri: Option<&Url>) {
        for (_, open) in self.open.iter_mut().filter(|(own, _)| uri.is_none_or(|uri| uri == *own)) {
            open.is_in_step = false;
        }
    }

    pub fn change_folders(&mut self, added: impl IntoIterator<Item = Url>, removed: impl IntoIterator<Item = Url>) {
        for folder in removed.into_iter().filter_map(|uri| file_path(&uri)) {
            self.workspace.remove_folder(&folder);
        }
        for folder in added.into_iter().filter_map(|uri| file_path(&uri)) {
            self.workspace.add_folder(folder);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        if let Some(open) = self.open.remove(uri) {
            self.workspace.close(&open.path);
        }
    }

    /// The workspace's name for a file, open or not.
    pub fn path(&self, uri: &Url) -> Option<PathBuf> {
        match self.open.get(uri) {
            Some(open) => Some(open.path.clone()),
            None => Some(Files::identity(&file_path(uri)?)),
        }
    }

    pub fn serial(&self, uri: &Url) -> Option<u64> {
        Some(self.open.get(uri)?.serial)
    }

    /// The editor's name for a file, and its version if it is open.
    pub fn identify(&self, path: &Path) -> Option<(Url, Option<i32>)> {
        match self.open.iter().find(|(_, open)| open.path == path) {
            Some((uri, open)) => Some((uri.clone(), Some(open.version))),
            None => Some((Url::from_file_path(path).ok()?, None)),
        }
    }
}

fn parse(text: &str) -> Document {
    super::pools::urgent().install(|| Document::parse(text.into()))
}

pub fn file_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}
