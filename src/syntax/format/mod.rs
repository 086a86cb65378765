//! The formatter. It rewrites only the white space between tokens, and keeps the author's line breaks.

mod layout;
mod statement;

use super::{Document, Item, Other, Span, Token};
use layout::{Gap, Spacer};

/// The formatted text. A text with a syntax error is left as it is, and so is a statement with pasted typography.
pub fn format(document: &Document) -> String {
    let text = String::from(document.text());
    let (mut formatted, mut copied) = (String::with_capacity(text.len()), 0);
    lay_out(document, &text, &mut |gap, space| {
        formatted.extend([&text[copied..gap.start as usize], space]);
        copied = gap.end as usize;
    });
    formatted + &text[copied..]
}

/// The same as replacements, in order.
pub fn format_edits(document: &Document) -> Vec<(Span, String)> {
    let mut edits = Vec::new();
    lay_out(document, &String::from(document.text()), &mut |gap, space| edits.push((gap, space.into())));
    edits
}

fn lay_out(document: &Document, text: &str, replace: &mut dyn FnMut(Span, &str)) {
    // Recovery from an error goes by the layout, so formatting could change how the text reads.
    if document.is_foreign() || document.syntax_error().is_some() {
        return;
    }
    let mut layout = Spacer::new(text, replace);
    let mut mistakes = document.mistakes().map(|mistake| mistake.span.start).peekable();
    let mut buffer = Vec::new();
    for statement in document.statements() {
        layout.comments(statement.span.start);
        let has_typography = mistakes.next_if(|&start| start < statement.span.end).is_some();
        if matches!(statement.item, Item::Other(other) if **other == Other::Broken) {
            // With no error in the text, these are odd spaces between statements.
            layout.put(Token::OddSpace, statement.span, Gap::Kept);
        } else if has_typography {
            layout.put(Token::Name, statement.span, Gap::One);
        } else {
            layout.statement(document, statement, &mut buffer);
        }
    }
    layout.comments(text.len() as u32);
    layout.finish();
}

#[cfg(test)]
mod tests;
