//! The predicates that need no definition in a file.

mod arithmetic;
mod terms;
mod text;
mod unsupported;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use arithmetic::compare_numbers;

use super::compile::Callee;
use super::heap::{Args, Heap};
use super::library;
use super::stuck::MachineResult;
use crate::data::Pred;

/// Succeeds at most once.
pub(super) type Native = fn(&mut Heap, Args) -> MachineResult;

/// A name, an arity, modes and the code.
type Natives = &'static [(&'static str, usize, &'static str, Native)];

#[derive(Clone, Copy)]
pub(super) struct Builtin {
    pub callee: Callee,
    /// The ways to call it, with a character for each argument:
    /// `+` must be bound; `@` may be unbound, but the answers then depend on that; `?` is bound by the call;
    /// a digit is a goal that is called with so many more arguments.
    pub modes: &'static str,
}

const CONTROL: [(&str, &str); 10] = [
    ("!", ""),
    ("true", ""),
    ("fail", ""),
    (",", "00"),
    (";", "00"),
    ("|", "00"),
    ("->", "00"),
    ("*->", "00"),
    ("\\+", "0"),
    ("$catch", "00"),
];

const CALL: [&str; 8] = ["0", "1@", "2@@", "3@@@", "4@@@@", "5@@@@@", "6@@@@@@", "7@@@@@@@"];

static BUILTINS: LazyLock<FxHashMap<(&str, usize), Builtin>> = LazyLock::new(|| {
    let natives = [arithmetic::NATIVES, terms::NATIVES, text::NATIVES].into_iter().flatten();
    (natives.map(|&(name, arity, modes, native)| (name, arity, modes, Callee::Native(native))))
        .chain(CONTROL.map(|(name, modes)| (name, modes.len(), modes, Callee::Control)))
        .chain(CALL.map(|modes| ("call", modes.len(), modes, Callee::Call)))
        .chain([("$cut", 1, "", Callee::Cut)])
        .chain(library::ENTRIES.iter().map(|entry| (entry.name, entry.arity, entry.modes, Callee::Library(entry))))
        .map(|(name, arity, modes, callee)| ((name, arity), Builtin { callee, modes }))
        .collect()
});

impl Builtin {
    pub fn find(pred: Pred) -> Option<Builtin> {
        let name = pred.name.as_atom().filter(|name| !library::is_internal(name))?;
        let refused = || unsupported::contains(name, pred.arity).then_some(Callee::Unsupported);
        Builtin::find_internal(pred).or_else(|| Some(Builtin { callee: refused()?, modes: "" }))
    }

    pub fn find_internal(pred: Pred) -> Option<Builtin> {
        BUILTINS.get(&(pred.name.as_atom()?, pred.arity)).copied()
    }
}

/// Whether a file cannot redefine it.
pub(super) fn is_control(pred: Pred) -> bool {
    let name = pred.name.as_atom().filter(|name| !library::is_internal(name));
    CONTROL.iter().any(|&(known, modes)| name == Some(known) && pred.arity == modes.len())
}

/// Whether the prover runs this predicate without a definition.
pub fn is_builtin(pred: Pred) -> bool {
    Builtin::find(pred).is_some_and(|builtin| !matches!(builtin.callee, Callee::Unsupported))
}

/// Whether Prolog has this predicate and the prover does not, mostly because it has side effects.
pub fn is_unsupported(pred: Pred) -> bool {
    matches!(Callee::builtin(pred), Callee::Unsupported)
}

/// Every supported built-in, in order of name.
pub fn builtins() -> Vec<Pred> {
    let visible = BUILTINS.keys().filter(|(name, _)| !library::is_internal(name));
    let mut preds: Vec<Pred> = visible.map(|&(name, arity)| Pred::new(name, arity)).collect();
    preds.sort();
    preds
}

/// The arguments of a built-in that are goals, each with how many arguments the call adds to it.
pub fn goal_arguments(pred: Pred) -> impl Iterator<Item = (usize, usize)> {
    let modes = Builtin::find(pred).map_or("", |builtin| builtin.modes);
    modes.chars().enumerate().filter_map(|(position, mode)| Some((position, mode.to_digit(10)? as usize)))
}
