//! What any language server has: completion, definitions, references, renaming, outlines and colours.

mod colours;
mod completion;
mod constants;
mod cursor;
mod definition;
mod folding;
mod help;
mod links;
mod membership;
mod occurrence;
mod outline;
mod paths;
mod references;
mod rename;
mod runs;
mod signature;
mod tables;
mod types;

pub use colours::{Colour, Coloured, colours};
pub use completion::{Completion, CompletionKind, Completions, completions};
pub(super) use cursor::Cursor;
pub use definition::{declaration, definition};
pub use folding::{FoldingRegion, folds};
pub use help::help;
pub use links::links;
pub use membership::membership;
pub use occurrence::Role;
pub(super) use occurrence::{Symbol, occurrence_at};
pub(super) use outline::summary;
pub use outline::{EntryKind, OutlineItem, outline, search_symbols};
pub use references::{highlights, references};
pub use rename::{rename, renamed_span};
pub use signature::{Signature, signatures};

#[cfg(test)]
mod tests;
