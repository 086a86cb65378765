//! Parses statements out of a rope, a window at a time, since the lexer needs contiguous text.

use ropey::Rope;

use super::Token;
use super::chunk::Packer;
use super::parser::Parser;

const FIRST_WINDOW: usize = 512;
const USUAL_WINDOW: usize = 64 * 1024;
/// The lexer and the parser peek at fewer bytes than this past a token.
const PEEK: usize = 24;

/// Packs the statements from `start` on, until `stop` accepts the start of one; it may be asked twice.
/// Returns that start, or `None` at the end of the text. `start` must lie between statements.
pub(super) fn scan(
    text: &Rope,
    mut start: usize,
    packer: &mut Packer,
    mut stop: impl FnMut(u32) -> bool,
) -> Option<u32> {
    let (mut size, mut args) = (FIRST_WINDOW, Vec::new());
    loop {
        let end = text.char_to_byte(text.byte_to_char((start + size).min(text.len_bytes())));
        let is_last = end == text.len_bytes();
        let window = String::from(text.byte_slice(start..end));
        let mut parser = Parser::new(&window);
        let mut parsed_to = 0;
        while parser.token != Token::EndOfText {
            let offset = start as u32 + parser.span.start;
            // What was read near the window's end may read differently with more text.
            let is_cut = |parser: &Parser| !is_last && parser.reach as usize + PEEK > window.len();
            if is_cut(&parser) {
                break;
            } else if stop(offset) {
                return Some(offset);
            }
            if let Some((span, kind)) = parser.plain_row(&mut args) {
                if is_cut(&parser) {
                    break;
                }
                packer.row(span.shifted(start as i64), kind, &args);
            } else {
                let parsed = parser.statement();
                if is_cut(&parser) {
                    break;
                }
                packer.parsed(parsed.span.shifted(start as i64), parsed.span.start, parsed.content, parsed.mistake);
            }
            parsed_to = parser.span.start as usize;
        }
        if is_last {
            return None;
        }
        start += parsed_to;
        if parsed_to == 0 || size < USUAL_WINDOW {
            size *= 4;
        }
    }
}
