//! Markdown in which users' names stay text, whatever they hold.

use std::fmt::Display;

/// Inline code.
pub fn code(text: impl Display) -> String {
    let text = text.to_string().replace(['\n', '\r'], " ");
    let fence = "`".repeat(longest_backticks(&text) + 1);
    let gap = if text.contains('`') { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// A highlighted block of code.
pub fn code_block(text: impl Display) -> String {
    let text = text.to_string();
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    format!("{fence}foil\n{}\n{fence}", text.trim_end())
}

/// A sentence that may quote a name.
pub fn text(text: impl Display) -> String {
    let mut escaped = String::new();
    for c in text.to_string().chars() {
        escaped.extend("\\`*_[]<>&#|~$!:@".contains(c).then_some('\\'));
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_close_its_fence() {
        assert_eq!(code("'a`` <b>'"), "``` 'a`` <b>' ```");
        assert_eq!(code_block("p('```')."), "````foil\np('```').\n````");
        assert_eq!(text("[a](b) <i>"), "\\[a\\](b) \\<i\\>");
    }
}
