//! Parses a whole text, in parallel if it is large.
//!
//! Each piece guesses where its first statement starts. Joining them checks the guess.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;
use rayon::prelude::*;
use ropey::Rope;

use super::chunk::{Packer, PlacedChunk};
use super::scan::scan;
use super::{Mistake, Other, Severity, Span};

/// In bytes.
const PIECE: usize = if cfg!(test) { 4096 } else { 192 * 1024 };

/// An error takes far more memory than its text, and a text with this many is in some other language.
const MAX_ERRORS: usize = 20_000;

pub(super) fn parse(text: &Rope) -> Vec<PlacedChunk> {
    let guesses = (0..text.len_bytes()).step_by(PIECE).map(|offset| likely_start(text, offset));
    let bounds = guesses.chain([text.len_bytes()]).sorted().dedup().collect_vec();
    let parse_piece = |start: usize, end: usize| {
        let mut packer = Packer::default();
        let next = scan(text, start, &mut packer, |start| start as usize >= end);
        (packer.finish(), next)
    };
    let guessed_errors = AtomicUsize::new(0);
    let guess = |bounds: &[usize]| {
        let piece =
            (guessed_errors.load(Ordering::Relaxed) <= MAX_ERRORS).then(|| parse_piece(bounds[0], bounds[1]))?;
        guessed_errors.fetch_add(count_errors(&piece.0), Ordering::Relaxed);
        Some(piece)
    };
    let pieces: Vec<_> = if bounds.len() > 2 { bounds.par_windows(2).map(guess).collect() } else { vec![None] };
    let (mut chunks, mut next, mut errors) = (Vec::new(), Some(0), 0);
    for (piece, bounds) in pieces.into_iter().zip(bounds.windows(2)) {
        let Some(start) = next else { break };
        if errors > MAX_ERRORS {
            chunks.extend(give_up(Span::new(start as usize, text.len_bytes())));
            break;
        }
        let is_right =
            |(own, _): &(Vec<PlacedChunk>, _)| bounds[0] == 0 || own.first().is_some_and(|first| first.base == start);
        let (own, after) = piece.filter(is_right).unwrap_or_else(|| parse_piece(start as usize, bounds[1]));
        (next, errors) = (after, errors + count_errors(&own));
        chunks.extend(own);
    }
    chunks
}

/// The start of the line, or within a very long one, what follows the next `).`
fn likely_start(text: &Rope, offset: usize) -> usize {
    let line_start = text.line_to_byte(text.byte_to_line(offset));
    let stop = text.bytes_at(offset).take(1000).tuple_windows().position(|(a, b)| [a, b] == *b").");
    stop.filter(|_| offset - line_start > PIECE).map_or(line_start, |at| offset + at + 2)
}

fn count_errors(chunks: &[PlacedChunk]) -> usize {
    let mistakes = chunks.iter().flat_map(|placed| &placed.chunk.mistakes);
    mistakes.filter(|(_, mistake)| mistake.severity == Severity::Error).count()
}

fn give_up(rest: Span) -> Vec<PlacedChunk> {
    let message =
        format!("the rest is not read, after more than {MAX_ERRORS} syntax errors; is this file in another format?");
    let mut packer = Packer::default();
    packer.parsed(
        rest,
        rest.start,
        Other::Broken,
        Some(Mistake::error("too-many-errors", Span::empty(rest.start), message).into()),
    );
    packer.finish()
}

#[cfg(test)]
mod tests {
    use crate::syntax::{Document, Span};

    #[test]
    fn pieces_of_one_long_line_equal_one_scan() {
        let text = "p(a, 'x). y'). /* q(b). */ r(X) :- s(X). ".repeat(1000);
        let mut scanned = Document::default();
        scanned.edit(Span::empty(0), &text);
        assert!(Document::parse(text.into()).statements().eq(scanned.statements()));
    }
}
