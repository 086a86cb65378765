//! The formatter. It rewrites only the white space between tokens, and keeps the author's line breaks.

mod layout;
mod statement;

use super::{Document, Item, Other, Severity, Span, Token};
use layout::{Gap, Layout};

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
    if document.is_foreign() || document.mistakes().any(|mistake| mistake.severity == Severity::Error) {
        return;
    }
    let mut layout = Layout::new(text, replace);
    let mut mistakes = document.mistakes().map(|mistake| mistake.span.start).peekable();
    let (mut statements, mut buffer) = (document.statements().peekable(), Vec::new());
    let mut after_broken = false;
    while let Some(statement) = statements.next() {
        let next_start = statements.peek().map_or(u32::MAX, |next| next.span.start);
        let is_broken = std::iter::from_fn(|| mistakes.next_if(|&start| start < next_start)).count() > 0
            || matches!(statement.item, Item::Other(other) if **other == Other::Broken);
        if !after_broken {
            layout.comments(statement.span.start);
        }
        if is_broken || after_broken {
            // Odd spaces between statements count as one of their own, so the next one stays too.
            if !after_broken {
                layout.put(Token::Name, Span::empty(statement.span.start), Gap::One);
            }
            layout.skip_to(if is_broken { next_start.min(text.len() as u32) } else { statement.span.end });
        } else {
            layout.statement(document, statement, &mut buffer);
        }
        after_broken = is_broken || after_broken && statement.span.end == next_start;
    }
    if !after_broken {
        layout.comments(text.len() as u32);
        layout.finish();
    }
}

#[cfg(test)]
mod tests;
