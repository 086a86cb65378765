//! What can be folded: learned blocks, runs of directives, facts or examples, long rules, and comments.

use itertools::Itertools;

use super::runs::{StatementRunKind, runs};
use crate::ide::Snapshot;
use crate::syntax::{Document, Span, Token, tokens};

/// Editors drop those past this many.
const MAX_FOLDS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FoldingRegion {
    pub first_line: usize,
    pub last_line: usize,
    pub is_comment: bool,
}

pub fn folds(snapshot: &Snapshot) -> Vec<FoldingRegion> {
    let (document, text) = (snapshot.document(), snapshot.document().text());
    let fold = |span: Span, is_comment| FoldingRegion {
        first_line: text.byte_to_line(span.start as usize),
        last_line: text.byte_to_line(span.end as usize),
        is_comment,
    };
    let blocks = snapshot.problem().blocks.iter().filter(|block| block.place.file == snapshot.file);
    let runs = runs(document).filter(|run| run.kind != StatementRunKind::Neither && run.rows + run.others > 1);
    let code = blocks.map(|block| block.place.span).chain(runs.map(|run| run.span));
    let code = code.chain(document.others().map(|(span, _)| span)).map(|span| fold(span, false));
    let comments = comments(document).map(|span| fold(span, true)).coalesce(|above, next| {
        if next.first_line == above.last_line + 1 {
            Ok(FoldingRegion { last_line: next.last_line, ..above })
        } else {
            Err((above, next))
        }
    });
    // An editor keeps one fold for each first line, so the outer one wins.
    let all = code.chain(comments).filter(|fold| fold.first_line < fold.last_line).unique_by(|fold| fold.first_line);
    all.take(MAX_FOLDS).sorted().collect()
}

/// Those that start a line between statements.
fn comments(document: &Document) -> impl Iterator<Item = Span> {
    let spans = document.statements().map(|statement| statement.span);
    let spans = [Span::default()].into_iter().chain(spans).chain([Span::empty(document.text().len_bytes() as u32)]);
    let gaps = spans.tuple_windows().map(|(before, after)| Span { start: before.end, end: after.start });
    gaps.filter(|gap| gap.range().len() > "\r\n".len()).flat_map(|gap| {
        let text = document.slice(gap);
        let starts_line = |span: Span| gap.start == 0 || text[..span.start as usize].contains(['\n', '\r']);
        let own_line = tokens(&text).filter(|&(token, span)| token == Token::Comment && starts_line(span));
        own_line.map(|(_, span)| span.shifted(gap.start.into())).collect_vec()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    #[test]
    fn folds_comments_runs_rules_and_blocks() {
        let text = "% a\n% b\np(1). % c\np(2). % d\n\np(3).\nq(1). q(2).\npos(t(1)).\npos(t(2)).\n\
                    % foil:begin t/1\nt(A) :-\n    p(A).\n% foil:end\n";
        let found = folds(&Fixture::new(text).snapshot);
        let lines = found.iter().map(|fold| (fold.first_line, fold.last_line, fold.is_comment)).collect_vec();
        assert_eq!(lines, [(0, 1, true), (2, 5, false), (7, 8, false), (9, 12, false), (10, 11, false)]);
    }
}
