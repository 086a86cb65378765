//! Conversions between atoms, strings, numbers and lists of characters.

use std::borrow::Cow;

use super::terms::unify_list;
use super::{Native, Natives};
use crate::data::{Term, Value};
use crate::prove::heap::{Args, Cell, Heap, View};
use crate::prove::stuck::{Fault, Halt, Run};
use crate::syntax::parse_term;

/// Printing is left in many a background file. It succeeds, as in Prolog, and prints nothing.
const SILENT: Native = |_, _| Ok(true);

pub(super) const NATIVES: Natives = &[
    ("$text", 3, "", convert),
    ("$join", 3, "", |heap, args| {
        let parts = heap.items(args.get(0))?.into_iter().map(|part| atomic_text(heap, part));
        let (parts, separator) = (parts.collect::<Run<Vec<_>>>()?, atomic_text(heap, args.get(1))?);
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
    Cell::Term(Term::atom(text))
}

/// Costs a step for each byte, which bounds the text that a proof can intern.
fn atomic_text(heap: &mut Heap, cell: Cell) -> Run<Cow<'static, str>> {
    let text: Cow<str> = match heap.view(cell) {
        View::Atomic(Value::Atom(text) | Value::Str(text)) => text.into(),
        View::Atomic(Value::Int(value)) => value.to_string().into(),
        View::Atomic(Value::Float(value)) => Term::float(value).to_string().into(),
        View::Var(_) => return Err(Halt::Unbound),
        _ => return Err(Fault::NotText.into()),
    };
    heap.budget.spend(text.len())?;
    Ok(text)
}

fn any_text(heap: &mut Heap, cell: Cell) -> Run<Cow<'static, str>> {
    if !matches!(heap.view(cell), View::Compound(Term::CONS, _)) {
        return atomic_text(heap, cell);
    }
    let chars = heap.items(cell)?.into_iter().map(|item| {
        let char = match heap.view(item) {
            View::Atomic(Value::Int(code)) => code.try_into().ok().and_then(char::from_u32),
            View::Atomic(Value::Atom(text)) => text.parse().ok(),
            View::Var(_) => return Err(Halt::Unbound),
            _ => None,
        };
        char.ok_or(Fault::NotAList.into())
    });
    chars.collect()
}

/// `'$text'(Text, Kind, Converted)`.
fn convert(heap: &mut Heap, args: Args) -> Run {
    let (text, result) = (any_text(heap, args.get(0))?, args.get(2));
    let codes = |heap: &mut Heap, text: &str| unify_list(heap, result, text.chars().map(|c| Cell::int(c as i64)));
    match &*atomic_text(heap, args.get(1))? {
        "atom" => heap.unify(result, atom(&text)),
        "string" => heap.unify(result, Cell::Term(Term::string(&text))),
        "chars" => unify_list(heap, result, text.chars().map(|c| atom(c.encode_utf8(&mut [0; 4])))),
        "upper" => codes(heap, &text.to_uppercase()),
        "lower" => codes(heap, &text.to_lowercase()),
        "number" => number(&text).map_or(Ok(false), |number| heap.unify(result, Cell::Term(number))),
        _ => codes(heap, &text),
    }
}

fn number(text: &str) -> Option<Term> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let looks_like_one = text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    parse_term(looks_like_one.then_some(text)?).ok()?.to_term().filter(|term| term.as_number().is_some())
}
