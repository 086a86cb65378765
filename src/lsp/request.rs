//! Runs a request's work on another thread, where it can be cancelled and where a panic costs only that request.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use ropey::Rope;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::capabilities::Editor;
use super::documents::Documents;
use super::edits::Refusal;
use super::server::Server;
use crate::ide::{FileEdits, Snapshot};
use crate::problem::{FileId, Place};
use crate::prove::Interrupt;
use crate::syntax::Span;

const WORTH_FINISHING: Duration = Duration::from_millis(100);

/// A snapshot, and the conversions between its places and the editor's.
pub struct Context {
    pub snapshot: Snapshot,
    pub documents: Arc<Documents>,
    /// Each file's URI, and its version if it is open.
    files: Vec<Option<(Url, Option<i32>)>>,
}

impl Server {
    /// Runs `work` on the document as it is now. One that is not open gets `None`.
    pub async fn answer<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&Context) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let (documents, uri) = (self.documents(), uri.clone());
        self.off_task(move |interrupt| work(&Context::of(&documents, &uri, interrupt)?)).await
    }

    /// As `answer`, for what the editor asks again after every change: slow work on an old text is given up.
    pub async fn answer_latest<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&Context) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let (serial, mut changes) = (self.documents().serial(uri), self.state.subscribe());
        let superseded = async {
            tokio::time::sleep(WORTH_FINISHING).await;
            changes.wait_for(|now| now.serial(uri) != serial).await.is_ok()
        };
        tokio::select! {
            answer = self.answer(uri, work) => answer,
            true = superseded => Err(Error::new(ErrorCode::ContentModified)),
        }
    }

    /// Dropping the future, as `$/cancelRequest` does, sets the interrupt.
    pub async fn off_task<T: Send + 'static>(&self, work: impl FnOnce(&Interrupt) -> T + Send + 'static) -> Result<T> {
        let guard = CancelOnDrop(Interrupt::default());
        let interrupt = guard.0.clone();
        match tokio::task::spawn_blocking(move || work(&interrupt)).await {
            Ok(answer) => Ok(answer),
            Err(failure) => {
                let error = failure.try_into_panic().map_or_else(|_| Error::request_cancelled(), panic_error);
                self.client.log_message(MessageType::ERROR, &error.message).await;
                Err(error)
            }
        }
    }
}

struct CancelOnDrop(Interrupt);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub fn panic_error(panic: Box<dyn Any + Send>) -> Error {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Error { message: format!("foil hit a bug: {}", cause.unwrap_or("a panic")).into(), ..Error::internal_error() }
}

impl Context {
    pub fn of(documents: &Arc<Documents>, uri: &Url, interrupt: &Interrupt) -> Option<Context> {
        Some(Context::new(documents, documents.workspace.snapshot(&documents.open.get(uri)?.path, interrupt)?))
    }

    pub fn new(documents: &Arc<Documents>, snapshot: Snapshot) -> Context {
        let files = snapshot.problem().sources.iter().map(|source| documents.identify(&source.path));
        Context { files: files.collect(), documents: documents.clone(), snapshot }
    }

    pub fn editor(&self) -> &Editor {
        &self.documents.editor
    }

    fn text(&self, file: FileId) -> &Rope {
        self.snapshot.problem().sources[file].document.text()
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.editor().encoding.offset(self.text(self.snapshot.file), position)
    }

    pub fn position(&self, offset: u32) -> Position {
        self.editor().encoding.position(self.text(self.snapshot.file), offset)
    }

    pub fn span(&self, range: Range) -> Span {
        self.editor().encoding.span(self.text(self.snapshot.file), range)
    }

    pub fn range(&self, span: Span) -> Range {
        self.range_at(self.snapshot.place(span))
    }

    pub fn range_at(&self, place: Place) -> Range {
        self.editor().encoding.range(self.text(place.file), place.span)
    }

    pub fn uri(&self, file: FileId) -> Option<Url> {
        Some(self.files[file].as_ref()?.0.clone())
    }

    pub fn file_of(&self, uri: &Url) -> Option<FileId> {
        self.files.iter().position(|file| file.as_ref().is_some_and(|(own, _)| own == uri))
    }

    pub fn is_open(&self, file: FileId) -> bool {
        self.files[file].as_ref().is_some_and(|(_, version)| version.is_some())
    }

    pub fn location(&self, place: Place) -> Option<Location> {
        Some(Location::new(self.uri(place.file)?, self.range_at(place)))
    }

    pub fn edit(&self, edits: Vec<(Place, String)>) -> std::result::Result<WorkspaceEdit, Refusal> {
        self.documents.edit(FileEdits::group(self.snapshot.problem(), edits))
    }
}
