//! Modes: the ways in which a rule may use a predicate.

use std::fmt::{self, Display, Formatter};

use super::Place;
use crate::data::{Goal, Pattern, Pred, Term};
use crate::syntax::{Node, NodeKind, Span, with_names};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// `+`: a bound variable.
    In,
    /// `-`: a new or bound variable.
    Out,
    /// `?`: as `-`, but a literal with no `+` needs one of these bound.
    Either,
    /// `#`: a constant.
    Constant,
}

impl Sign {
    pub const ALL: [Sign; 4] = [Sign::In, Sign::Out, Sign::Either, Sign::Constant];

    pub fn symbol(self) -> &'static str {
        ["+", "-", "?", "#"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub sign: Sign,
    pub ty: Term,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mode {
    /// The atom with variable `i` in place of slot `i`. It may also hold constants and structure,
    /// as in `+list = [-item|-list]`.
    pub template: Goal,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub struct ModeDeclaration {
    pub mode: Mode,
    /// The whole statement.
    pub place: Place,
    pub atom_span: Span,
    pub name_span: Span,
    pub argument_spans: Vec<Span>,
    /// Each slot, with its sign.
    pub slot_spans: Vec<Span>,
}

impl Mode {
    /// A mode with one slot for each argument.
    pub fn flat(name: Term, slots: Vec<Slot>) -> Mode {
        Mode { template: Goal { name, args: (0..slots.len()).map(Pattern::Var).collect() }, slots }
    }

    /// The slot that is the whole of an argument.
    pub fn slot_at(&self, position: usize) -> Option<Slot> {
        match self.template.args.get(position)? {
            Pattern::Var(slot) => Some(self.slots[*slot]),
            _ => None,
        }
    }

    pub fn pred(&self) -> Pred {
        self.template.pred()
    }

    pub fn is_flat(&self) -> bool {
        self.template.args.iter().all(|arg| matches!(arg, Pattern::Var(_)))
    }
}

impl Display for Mode {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&with_names(&self.template, &|slot| {
            let Slot { sign, ty } = self.slots[slot];
            // A symbolic name would fuse with the sign.
            let name = ty.to_string();
            let gap = if name.starts_with(|c: char| c.is_alphabetic() || c == '\'') { "" } else { " " };
            format!("{}{gap}{name}", sign.symbol())
        }))
    }
}

/// What a part of a mode directive should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModeError {
    #[error("a mode directive holds one atom, after an optional recall")]
    NotOneAtom,
    #[error("a recall is `*` or a whole number, 1 or more")]
    BadRecall,
    #[error("a mode is an atom, such as `parent(+person, -person)`")]
    NotAnAtom,
    #[error("a mode holds no variables; write `+type`, `-type`, `?type` or `#type`")]
    Variable,
    #[error("a type's name starts with a lower-case letter")]
    BadTypeName,
}

impl ModeDeclaration {
    /// One that no file holds.
    pub fn unwritten(mode: Mode) -> ModeDeclaration {
        let nowhere = Place::default().span;
        ModeDeclaration {
            place: Place::default(),
            atom_span: nowhere,
            name_span: nowhere,
            argument_spans: vec![nowhere; mode.pred().arity],
            slot_spans: vec![nowhere; mode.slots.len()],
            mode,
        }
    }

    /// On failure, the part at fault and what it should be.
    pub(super) fn read(atom: &Node, place: Place) -> Result<ModeDeclaration, (Span, ModeError)> {
        let (_, name_span, args) =
            atom.as_call().filter(|_| atom.as_indicator().is_none()).ok_or((atom.span, ModeError::NotAnAtom))?;
        let (mut slots, mut slot_spans, mut fault) = (Vec::new(), Vec::new(), None);
        let template = atom.to_pattern(&mut |node| {
            if matches!(node.kind, NodeKind::Variable(_)) {
                fault.get_or_insert((node.span, ModeError::Variable));
            }
            let (symbol, [ty]) = node.as_named().filter(|_| !std::ptr::eq(node, atom))? else { return None };
            let sign = Sign::ALL.into_iter().find(|sign| sign.symbol() == symbol)?;
            let Some(ty) = ty.to_term() else {
                fault.get_or_insert((ty.span, ModeError::BadTypeName));
                return None;
            };
            slots.push(Slot { sign, ty });
            slot_spans.push(node.span);
            Some(Pattern::Var(slots.len() - 1))
        });
        let mode = Mode { template: Goal::from_pattern(&template), slots };
        let argument_spans = args.iter().map(|arg| arg.span).collect();
        fault.map_or(
            Ok(ModeDeclaration { mode, place, atom_span: atom.span, name_span, argument_spans, slot_spans }),
            Err,
        )
    }
}
