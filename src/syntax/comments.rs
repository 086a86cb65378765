//! The comments that belong to a statement, so that an edit can take them along or leave them whole.

use super::{Document, Span, Token, tokens};

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

impl Document {
    /// The tokens of `span`, which must start between tokens. A text in another syntax has none.
    pub fn tokens_in(&self, span: Span) -> Vec<(Token, Span)> {
        if self.is_foreign() {
            return Vec::new();
        }
        let text = self.slice(span);
        tokens(&text).map(|(token, own)| (token, own.shifted(span.start.into()))).collect()
    }

    pub fn comments_in(&self, span: Span) -> Vec<Span> {
        let comments = self.tokens_in(span).into_iter().filter(|&(token, _)| token == Token::Comment);
        comments.map(|(_, comment)| comment).collect()
    }

    /// A statement with the notes at the end of its last line.
    pub fn with_notes(&self, statement: Span) -> Span {
        if self.is_foreign() {
            return statement;
        }
        let next = self.statements_from(statement.end).find(|next| next.span.start >= statement.end);
        let end = next.map_or(self.text().len_bytes() as u32, |next| next.span.start);
        let mut whole = statement;
        for comment in self.comments_in(Span { start: statement.end, end }) {
            if self.slice(Span { start: whole.end, end: comment.start }).contains(LINE_BREAKS) {
                break;
            }
            whole = whole.to(comment);
        }
        whole
    }

    /// The comments on the lines right above a statement. One that shares its line has none.
    pub fn comments_above(&self, statement: Span) -> Vec<Span> {
        if !self.starts_line(statement.start) || !self.ends_line(self.with_notes(statement).end) {
            return Vec::new();
        }
        let start = self.statement_before(statement.start).map_or(0, |before| before.span.end);
        let mut above = Vec::new();
        let mut line = self.line_at(statement.start);
        for comment in self.comments_in(Span { start, end: statement.start }).into_iter().rev() {
            if !self.starts_line(comment.start) || self.line_at(comment.end) + 1 != line {
                break;
            }
            line = self.line_at(comment.start);
            above.push(comment);
        }
        above.reverse();
        above
    }

    /// A statement with the comments above it and its notes.
    pub fn with_comments(&self, statement: Span) -> Span {
        let first = self.comments_above(statement).first().copied().unwrap_or(statement);
        first.to(self.with_notes(statement))
    }

    /// Whether only an indent comes before `offset` on its line.
    pub fn starts_line(&self, offset: u32) -> bool {
        is_blank_to_line_break(self.text().bytes_at(offset as usize).reversed())
    }

    /// Whether only spaces follow `offset` on its line.
    pub fn ends_line(&self, offset: u32) -> bool {
        is_blank_to_line_break(self.text().bytes_at(offset as usize))
    }

    fn line_at(&self, offset: u32) -> usize {
        self.text().byte_to_line(offset as usize)
    }
}

fn is_blank_to_line_break(mut bytes: impl Iterator<Item = u8>) -> bool {
    bytes.find(|byte| !b" \t".contains(byte)).is_none_or(|byte| b"\r\n".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_comments(text: &str) -> &str {
        let document = Document::parse(text.into());
        let statement = document.statement_at(text.find("t(").unwrap() as u32).unwrap();
        &text[document.with_comments(statement.span).range()]
    }

    #[test]
    fn a_statement_has_the_comments_right_above_it_and_after_it() {
        assert_eq!(with_comments("% far\n\n% a\n/* b */\nt(x). /* c */ % d\n% e"), "% a\n/* b */\nt(x). /* c */ % d");
        assert_eq!(with_comments("p(x). % of p\r\nt(x).\r\n% below"), "t(x).");
        assert_eq!(with_comments("% of both\nt(x). p(x). % of p"), "t(x).");
    }
}
