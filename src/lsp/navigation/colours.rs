//! Semantic tokens. Only standard types are used, so that every theme colours them.

use tower_lsp::lsp_types::*;

use crate::data::Label;
use crate::ide::navigation::{self, Colour, Coloured, Role};
use crate::lsp::request::Context;
use crate::syntax::Span;

const TYPES: [&str; 9] =
    ["macro", "function", "type", "modifier", "decorator", "enumMember", "variable", "keyword", "property"];
const MODIFIERS: [&str; 5] = ["definition", "declaration", "positive", "negative", "heldOut"];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(SemanticTokenType::new).into(),
        token_modifiers: MODIFIERS.map(SemanticTokenModifier::new).into(),
    }
}

pub fn tokens(cx: &Context, range: Option<Range>) -> SemanticTokens {
    let span = range.map_or(Span { start: 0, end: u32::MAX }, |range| cx.span(range));
    let mut previous = Position::default();
    let shown = TYPES.map(|name| cx.editor().allows("/textDocument/semanticTokens/tokenTypes", &name));
    let encode = |coloured: Coloured| {
        let token_type = TYPES.iter().position(|&name| name == token_type(coloured.colour)).filter(|&at| shown[at])?;
        let Range { start, end } = Some(cx.range(coloured.span)).filter(|range| range.start.line == range.end.line)?;
        let before = std::mem::replace(&mut previous, start);
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: token_type as u32,
            token_modifiers_bitset: modifiers(coloured),
        })
    };
    SemanticTokens {
        result_id: None,
        data: navigation::colours(&cx.snapshot, span).into_iter().filter_map(encode).collect(),
    }
}

fn token_type(colour: Colour) -> &'static str {
    match colour {
        Colour::Target => "macro",
        Colour::Predicate => "function",
        Colour::Type => "type",
        Colour::Sign => "modifier",
        Colour::Example(_) => "decorator",
        Colour::Constant => "enumMember",
        Colour::Variable => "variable",
        Colour::Directive => "keyword",
        Colour::Setting => "property",
    }
}

fn modifiers(Coloured { colour, role, .. }: Coloured) -> u32 {
    let names: &[&str] = match (colour, role) {
        (Colour::Target | Colour::Predicate, Role::Definition) => &["definition"],
        (Colour::Target | Colour::Predicate, Role::Declaration) => &["declaration"],
        (Colour::Example(Label::Pos), _) => &["positive"],
        (Colour::Example(Label::Neg), _) => &["negative"],
        (Colour::Example(Label::TestPos), _) => &["positive", "heldOut"],
        (Colour::Example(Label::TestNeg), _) => &["negative", "heldOut"],
        _ => &[],
    };
    MODIFIERS.iter().enumerate().map(|(bit, name)| u32::from(names.contains(name)) << bit).sum()
}
