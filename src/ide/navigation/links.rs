//! Links on the file names of `include` and `table_file`.

use crate::ide::Snapshot;
use crate::problem::FileId;
use crate::syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileLink {
    /// The name, without its quotes.
    pub span: Span,
    pub file: FileId,
}

pub fn links(snapshot: &Snapshot) -> Vec<FileLink> {
    let text = snapshot.document().text();
    let imports = snapshot.problem().imports.iter().filter(|(_, place, _)| place.file == snapshot.file);
    imports
        .filter_map(|&(_, place, target)| {
            let quote = u32::from(matches!(text.get_byte(place.span.start as usize)?, b'\'' | b'"'));
            Some(FileLink {
                span: Span { start: place.span.start + quote, end: place.span.end - quote },
                file: target?,
            })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    #[test]
    fn only_a_file_that_can_be_read_is_linked() {
        let Fixture { snapshot, .. } = Fixture::new(":- include('a b.pl'). :- include(gone).\n%- a b.pl\n");
        assert_eq!(links(&snapshot), [FileLink { span: Span::new(12, 18), file: 1 }]);
    }
}
