//! Conversions between atoms, strings, numbers and lists of characters.

use std::borrow::Cow;

use itertools::Itertools;

use super::terms::unify_list;
use super::{Native, Natives};
use crate::data::{Term, Value};
use crate::prove::heap::{Args, Cell, Heap, TermView};
use crate::prove::stuck::{Fault, Halt, MachineResult};
use crate::syntax::{Token, parse_term, tokens};

/// Printing is left in many a background file. It succeeds, as in Prolog, and prints nothing.
const SILENT: Native = |_, _| Ok(true);

pub(super) const NATIVES: Natives = &[
    ("$text", 4, "", convert),
    ("$is_text", 2, "", |heap, args| match text_of(heap, args.get(0), args.get(1)) {
        Err(Halt::Unbound | Halt::Error(_)) => Ok(false),
        other => other.map(|_| true),
    }),
    ("$join", 3, "", |heap, args| {
        let parts = heap.items(args.get(0))?.into_iter().map(|part| atomic_text(heap, part));
        let (parts, separator) = (parts.collect::<MachineResult<Vec<_>>>()?, atomic_text(heap, args.get(1))?);
        heap.budget.spend(parts.len() * separator.len())?;
        heap.unify(args.get(2), atom(&parts.join(&separator)))
    }),
    ("$split", 3, "", |heap, args| {
        let (whole, separator) = (atomic_text(heap, args.get(0))?, atomic_text(heap, args.get(1))?);
        if separator.is_empty() {
            return Err(Halt::Unbound);
        }
        unify_list(heap, args.get(2), whole.split(&*separator).map(atom).collect::<Vec<_>>().into_iter())
    }),
    ("nl", 0, "", SILENT),
    ("tab", 1, "@", SILENT),
    ("write", 1, "@", SILENT),
    ("writeq", 1, "@", SILENT),
    ("writeln", 1, "@", SILENT),
    ("print", 1, "@", SILENT),
    ("format", 1, "@", SILENT),
    ("format", 2, "@@", SILENT),
];

fn atom(text: &str) -> Cell {
    Cell::Term(Term::quoted_atom(text))
}

/// Costs a step for each byte, which bounds the text that a proof can intern.
fn atomic_text(heap: &mut Heap, cell: Cell) -> MachineResult<Cow<'static, str>> {
    let text: Cow<str> = match heap.view(cell) {
        _ if heap.resolve(cell) == Cell::Term(Term::NIL) => return Err(Fault::NotText.into()),
        TermView::Atomic(Value::Atom(text) | Value::Str(text)) => text.into(),
        TermView::Atomic(Value::Int(value)) => value.to_string().into(),
        TermView::Atomic(Value::Float(value)) => Term::float(value).to_string().into(),
        TermView::Var(_) => return Err(Halt::Unbound),
        _ => return Err(Fault::NotText.into()),
    };
    heap.budget.spend(text.len())?;
    Ok(text)
}

/// A list of codes, or one of characters.
fn list_text(heap: &mut Heap, cell: Cell) -> MachineResult<Cow<'static, str>> {
    let items = heap.items(cell)?;
    let has_codes = items.first().is_some_and(|&first| heap.integer(first).is_ok());
    let chars = items.into_iter().map(|item| {
        let char = match heap.view(item) {
            TermView::Atomic(Value::Int(code)) if has_codes => code.try_into().ok().and_then(char::from_u32),
            TermView::Atomic(Value::Atom(text)) if !has_codes => text.parse().ok(),
            TermView::Var(_) => return Err(Halt::Unbound),
            _ => None,
        };
        char.ok_or(Fault::NotAList.into())
    });
    chars.collect()
}

fn name_of(heap: &Heap, cell: Cell) -> &'static str {
    match heap.view(cell) {
        TermView::Atomic(Value::Atom(name)) => name,
        _ => "",
    }
}

/// The text of a term in one of these forms: `atomic`, `list` (which takes in strings), or `any`.
fn text_of(heap: &mut Heap, form: Cell, cell: Cell) -> MachineResult<Cow<'static, str>> {
    let is_list = heap.resolve(cell) == Cell::Term(Term::NIL) || matches!(heap.view(cell), TermView::Compound(..));
    match (name_of(heap, form), heap.view(cell)) {
        ("atomic", _) | (_, TermView::Atomic(Value::Str(_))) => atomic_text(heap, cell),
        ("any", _) if !is_list => atomic_text(heap, cell),
        _ => list_text(heap, cell),
    }
}

/// `'$text'(Form, Text, Kind, Converted)`.
fn convert(heap: &mut Heap, args: Args) -> MachineResult {
    let (text, result) = (text_of(heap, args.get(0), args.get(1))?, args.get(3));
    let converted = match name_of(heap, args.get(2)) {
        "atom" => Some(Term::quoted_atom(&text)),
        "string" => Some(Term::string(&text)),
        "upper" => Some(Term::string(&text.chars().map(upper_case).collect::<String>())),
        "lower" => Some(Term::string(&text.chars().flat_map(|c| c.to_lowercase().take(1)).collect::<String>())),
        "number" => number(&text)?,
        "indented_number" => number(text.trim_start())?,
        "chars" => return unify_list(heap, result, text.chars().map(|c| atom(c.encode_utf8(&mut [0; 4])))),
        _ => return unify_list(heap, result, text.chars().map(|c| Cell::int(c as i64))),
    };
    converted.map_or(Ok(false), |term| heap.unify(result, Cell::Term(term)))
}

/// A letter whose capital is two letters stays, as `ß` does.
fn upper_case(letter: char) -> char {
    letter.to_uppercase().exactly_one().unwrap_or(letter)
}

/// The number that is the whole of `text`.
fn number(text: &str) -> MachineResult<Option<Term>> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let Some((token @ (Token::Integer | Token::Float), span)) = tokens(digits).next() else { return Ok(None) };
    let rest = &digits[span.end as usize..];
    // SWI-Prolog also reads `1 000`, `1r3` and `16'FF`.
    let is_digits = |more: &str| !more.is_empty() && more.split(' ').all(|group| group.parse::<u64>().is_ok());
    let is_rare = rest.starts_with('\'') || rest.strip_prefix([' ', 'r']).is_some_and(is_digits);
    if span.start == 0 && token == Token::Integer && is_rare {
        return Err(Halt::Unsupported);
    }
    if span.range() != (0..digits.len()) {
        return Ok(None);
    }
    match parse_term(text.trim_start_matches('+')) {
        Ok(node) => Ok(node.to_term()),
        Err(_) if token == Token::Integer => Err(Fault::Overflow.into()),
        Err(_) => Ok(None),
    }
}
