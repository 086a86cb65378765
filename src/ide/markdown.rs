//! Markdown in which users' names stay text, whatever they hold.

use std::fmt::Display;

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A line of code is cut short here, since one term may hold megabytes.
const LINE_CHARS: usize = 500;

/// Inline code.
pub fn code(text: impl Display) -> String {
    let text = clipped(&text.to_string().replace(['\n', '\r'], " "));
    let fence = "`".repeat(longest_backticks(&text) + 1);
    let gap = if text.contains('`') { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// A highlighted block of code.
pub fn code_block(text: impl Display) -> String {
    let text = text.to_string().lines().map(clipped).join("\n");
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    format!("{fence}foil\n{}\n{fence}", text.trim_end())
}

/// A sentence that may quote names, in backticks or not.
pub fn text(text: impl Display) -> String {
    let mut escaped = String::new();
    for (at, part) in text.to_string().split('`').enumerate().filter(|(_, part)| !part.is_empty()) {
        if at % 2 == 1 {
            // Two spans that touch would read as one longer fence.
            if escaped.ends_with('`') {
                escaped.push(' ');
            }
            escaped.push_str(&code(part));
            continue;
        }
        for c in part.chars() {
            if "\\*_[]<>&#|~$!:@".contains(c) {
                escaped.push('\\');
            }
            escaped.push(if c.is_control() { ' ' } else { c });
        }
    }
    escaped
}

/// The words alone, for an editor that shows no Markdown.
pub fn to_plain(markdown: &str) -> String {
    let mut plain = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) | Event::Code(text) => plain.push_str(&text),
            Event::Start(Tag::Item) => plain.push_str("- "),
            Event::End(TagEnd::TableCell) => plain.push('\t'),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => plain.push_str("\n\n"),
            Event::SoftBreak | Event::HardBreak => plain.push('\n'),
            Event::End(TagEnd::Item | TagEnd::List(_) | TagEnd::CodeBlock) => plain.push('\n'),
            Event::End(TagEnd::TableHead | TagEnd::TableRow | TagEnd::Table) => plain.push('\n'),
            _ => {}
        }
    }
    plain.trim_end().lines().map(str::trim_end).join("\n")
}

fn clipped(line: &str) -> String {
    line.char_indices().nth(LINE_CHARS).map_or_else(|| line.into(), |(end, _)| format!("{}…", &line[..end]))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_term_is_cut_short() {
        let (huge, shown) = ("é".repeat(2 * LINE_CHARS), "é".repeat(LINE_CHARS));
        assert_eq!(code(&huge), format!("`{shown}…`"));
        assert_eq!(code_block(format!("{huge}\np.")), format!("```foil\n{shown}…\np.\n```"));
    }

    #[test]
    fn plain_text_has_the_names_as_they_were() {
        let markdown = format!("**{}**: {}\n\n{}", text("a_b <i>"), code("'`*x*'"), code_block("p :-\n  q."));
        assert_eq!(to_plain(&markdown), "a_b <i>: '`*x*'\n\np :-\n  q.");
        assert_eq!(to_plain("| a | b |\n|:--|:--|\n| `1` | 2 |"), "a\tb\n1\t2");
    }

    #[test]
    fn a_name_cannot_close_its_fence() {
        assert_eq!(code("'a`` <b>'"), "``` 'a`` <b>' ```");
        assert_eq!(code_block("p('```')."), "````foil\np('```').\n````");
        assert_eq!(text("[a](b) <i>"), "\\[a\\](b) \\<i\\>");
        assert_eq!(text("`a_b` and `'``<b>'"), "`a_b` and `'` `<b>'`");
    }
}
