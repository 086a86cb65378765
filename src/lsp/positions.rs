//! Byte offsets to lines and columns, and back. Positions out of range are clamped.

use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range};

use crate::syntax::Span;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    /// A column past the line's end means that end, and one inside a character means its start.
    pub fn offset(self, text: &Rope, position: Position) -> u32 {
        let Some(line) = text.get_line(position.line as usize) else { return text.len_bytes() as u32 };
        let breaks = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
        let (line, column) = (line.slice(..line.len_chars() - breaks), position.character as usize);
        let chars = match self {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        };
        (text.line_to_byte(position.line as usize) + line.char_to_byte(chars)) as u32
    }

    pub fn position(self, text: &Rope, offset: u32) -> Position {
        let offset = (offset as usize).min(text.len_bytes());
        let line = text.byte_to_line(offset);
        let start = text.line_to_byte(line);
        let units = |offset| text.char_to_utf16_cu(text.byte_to_char(offset));
        let column = match self {
            Encoding::Utf16 if text.len_chars() < text.len_bytes() => units(offset) - units(start),
            _ => offset - start,
        };
        Position::new(line as u32, column as u32)
    }

    pub fn span(self, text: &Rope, range: Range) -> Span {
        let (start, end) = (self.offset(text, range.start), self.offset(text, range.end));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub fn range(self, text: &Rope, span: Span) -> Range {
        Range::new(self.position(text, span.start), self.position(text, span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_protocols_line_ends_break_lines() {
        assert_eq!(Rope::from("a\x0Cb\u{2028}c\u{85}d\x0Be").len_lines(), 1);
        assert_eq!(Rope::from("a\rb\r\nc\nd").len_lines(), 4);
    }

    #[test]
    fn columns_count_units_of_the_encoding() {
        let text = Rope::from("é\r\n𝒳é.\r\n");
        for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3)] {
            assert_eq!(encoding.position(&text, 10), Position::new(1, column));
            assert_eq!(encoding.offset(&text, Position::new(1, column)), 10);
        }
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let text = Rope::from("𝒳.\r\nb");
        for encoding in [Encoding::Utf8, Encoding::Utf16] {
            assert_eq!(encoding.offset(&text, Position::new(0, 1)), 0);
            assert_eq!(encoding.offset(&text, Position::new(0, u32::MAX)), 5);
            assert_eq!(encoding.offset(&text, Position::new(u32::MAX, 0)), 8);
            assert_eq!(encoding.position(&text, 99), Position::new(1, 1));
        }
    }
}
