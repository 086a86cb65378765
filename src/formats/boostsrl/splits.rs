//! The test split has facts of its own, and a problem has one background, so the two are put side by side.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Data;
use super::background::Declarations;
use crate::data::{Pattern, Term};
use crate::formats::statements::{how_read, plain};
use crate::problem::Sign;

/// A predicate's name, and a position among its arguments.
type Position = (Term, usize);

/// Renames, in the test split, each thing that both splits mention. Values that rules name or measure are not things.
pub(super) fn keep_apart(training: &[Data], held_out: &mut Vec<Data>, declared: &Declarations) {
    let (known, own) = (facts(training), facts(held_out));
    if own.is_empty() || known == own {
        return held_out.retain(|data| data.label.is_some());
    }
    let slots = || declared.modes.iter().flat_map(|mode| &mode.slots);
    let named =
        positions(declared, &slots().filter(|slot| slot.sign == Sign::Constant).map(|slot| slot.ty).collect(), true);
    let examples = training
        .iter()
        .filter(|data| data.label.is_some())
        .flat_map(|data| &data.rows)
        .map(|(_, name, _)| *name)
        .unique()
        .collect_vec();
    let heads = declared.modes.iter().filter(|mode| examples.contains(&mode.template.name));
    let of_examples = positions(declared, &heads.flat_map(|mode| &mode.slots).map(|slot| slot.ty).collect(), false);
    let is_float = |term: Term| term.as_number().is_some() && term.as_int().is_none();
    let measured: FxHashSet<Position> =
        cells(training).filter(|&(_, term)| is_float(term)).map(|(position, _)| position).collect();
    let is_thing = |position: Position, term: Term| {
        let may_be_measured = measured.contains(&position) || declared.has_rules && !of_examples.contains(&position);
        !named.contains(&position)
            && !declared.constants.contains(&term)
            && (term.as_atom().is_some() || term.as_int().is_some() && !may_be_measured)
    };
    let taken: FxHashSet<Term> =
        cells(training).filter(|&(position, term)| is_thing(position, term)).map(|(_, term)| term).collect();

    let mut explained = false;
    for Data { file, label, rows } in held_out {
        for (span, name, args) in rows.iter_mut() {
            for (_, term) in
                args.iter_mut().enumerate().filter(|(at, term)| is_thing((*name, *at), **term) && taken.contains(term))
            {
                let renamed = Term::atom(&format!("test_{}", plain(*term)));
                if !std::mem::replace(&mut explained, true) {
                    let message = format!(
                        "the two splits have different facts, so what both mention is renamed here: `{term}` is `{renamed}`"
                    );
                    file.out.report(how_read(*span, message));
                }
                *term = renamed;
            }
        }
        rows.retain(|(_, name, args)| label.is_some() || !known.contains(&(*name, &args[..])));
    }
}

fn facts(split: &[Data]) -> FxHashSet<(Term, &[Term])> {
    split
        .iter()
        .filter(|data| data.label.is_none())
        .flat_map(|data| &data.rows)
        .map(|(_, name, args)| (*name, &args[..]))
        .collect()
}

fn cells(split: &[Data]) -> impl Iterator<Item = (Position, Term)> {
    let rows = split.iter().flat_map(|data| &data.rows);
    rows.flat_map(|(_, name, args)| args.iter().enumerate().map(|(at, &term)| ((*name, at), term)))
}

/// Where the modes have one of these types, and if `with_fixed`, where they have a constant.
fn positions(declared: &Declarations, types: &FxHashSet<Term>, with_fixed: bool) -> FxHashSet<Position> {
    let in_modes = declared.modes.iter().flat_map(|mode| {
        let is_wanted = |arg: &Pattern| {
            if let Pattern::Var(slot) = arg { types.contains(&mode.slots[*slot].ty) } else { with_fixed }
        };
        mode.template.args.iter().positions(is_wanted).map(|at| (mode.template.name, at)).collect_vec()
    });
    in_modes.collect()
}
