//! A body mode that no rule can use, because nothing supplies a type that it needs.

use crate::check::{Diagnostic, Fix, Report, closest, edits, spelling, unread};
use crate::data::{OrderedSet, Term};
use crate::problem::{Mode, Problem, Sign, Slot};

pub fn check(problem: &Problem, report: &mut Report) {
    if problem.head_modes.is_empty() {
        return;
    }
    let variables = |mode: &Mode| -> Vec<Term> {
        mode.slots.iter().filter(|slot| slot.sign != Sign::Constant).map(|slot| slot.ty).collect()
    };
    let mut supplied: OrderedSet<Term> = problem.head_modes.iter().flat_map(|head| variables(&head.mode)).collect();
    supplied.extend(unread::names(problem));
    let mut waiting: Vec<_> = problem.body_modes.iter().collect();
    loop {
        let before = supplied.len();
        waiting.retain(|declared| {
            let is_usable = missing(&declared.mode, &supplied).is_none();
            supplied.extend(if is_usable { variables(&declared.mode) } else { Vec::new() });
            !is_usable
        });
        if supplied.len() == before {
            break;
        }
    }
    // One mode that cannot be used may starve many others. Those are mended with it.
    let gives = |mode: &Mode, ty| mode.slots.contains(&Slot { sign: Sign::Out, ty });
    let needs = |mode: &Mode| missing(mode, &supplied).map(|slot| mode.slots[slot].ty);
    let starved: OrderedSet<Term> = waiting
        .iter()
        .flat_map(|declared| {
            declared
                .mode
                .slots
                .iter()
                .map(|slot| slot.ty)
                .filter(|&ty| gives(&declared.mode, ty) && needs(&declared.mode) != Some(ty))
        })
        .collect();
    let is_cause = |mode: &Mode| needs(mode).is_some_and(|ty| !starved.contains(&ty));
    let has_cause = waiting.iter().any(|declared| is_cause(&declared.mode));
    let mut named = OrderedSet::default();
    report.add_all(waiting.iter().filter(|declared| !has_cause || is_cause(&declared.mode)).filter_map(|declared| {
        let (mode, slot) = (&declared.mode, missing(&declared.mode, &supplied)?);
        let (Slot { sign, ty }, place) = (mode.slots[slot], declared.place.at(declared.slot_spans[slot]));
        let others = waiting.iter().filter(|other| needs(&other.mode) == Some(ty)).count() - 1;
        let guess = closest(ty.as_atom()?, supplied.iter().filter_map(|&known| Some((known, known.as_atom()?))));
        if !named.insert(ty) && guess.is_none() {
            return None;
        }
        let unusable = if others == 0 { "this mode".into() } else { format!("this mode or {others} more") };
        let advice = spelling::guess_or(guess, &format!("add a mode with `-{ty}`"));
        let message = format!("nothing supplies the type `{ty}`, so no rule can use {unusable}; {advice}");
        Some(
            Diagnostic::warning("unsupplied-type", place, message)
                .with_fix(guess.map(|known| Fix::change_to(place, format!("{}{known}", sign.symbol()))))
                .with_fix(turned(mode, &supplied).map(|mode| edits::add_body_mode(problem, &mode))),
        )
    }));
}

/// The first slot that keeps the mode from being used.
fn missing(mode: &Mode, supplied: &OrderedSet<Term>) -> Option<usize> {
    let find = |sign, is_supplied| {
        mode.slots.iter().position(|slot| slot.sign == sign && supplied.contains(&slot.ty) == is_supplied)
    };
    let is_linked = find(Sign::In, true).or(find(Sign::Either, true)).is_some();
    find(Sign::In, false).or(find(Sign::Either, false).filter(|_| !is_linked))
}

/// The mode that leads from the supplied types to the others, if it holds both kinds.
fn turned(mode: &Mode, supplied: &OrderedSet<Term>) -> Option<Mode> {
    let turn = |&Slot { sign, ty }| match sign {
        Sign::Constant => Slot { sign, ty },
        _ => Slot { sign: if supplied.contains(&ty) { Sign::In } else { Sign::Out }, ty },
    };
    let slots: Vec<Slot> = mode.slots.iter().map(turn).collect();
    slots.iter().any(|slot| slot.sign == Sign::In).then(|| Mode { template: mode.template.clone(), slots })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn only_the_cause_is_marked() {
        let text = ":- modeh(t(+train)). :- modeb(load(+car, -load)). :- modeb(long(+car)). :- modeb(heavy(+load)).";
        marks(
            "unsupplied-type",
            text,
            expect![[r#"
                «+car» nothing supplies the type `car`, so no rule can use this mode or 1 more; add a mode with `-car`
            "#]],
        );
    }

    #[test]
    fn the_fix_mends_the_name_or_turns_the_mode_round() {
        fixes(
            "unsupplied-type",
            ":- modeh(t(+person)). :- modeb(p(+persno)).",
            ":- modeh(t(+person)). :- modeb(p(+person)).",
        );
        fixes(
            "unsupplied-type",
            ":- modeh(t(+person)).\n:- modeb(leads(+team, -person)). % who\n",
            ":- modeh(t(+person)).\n:- modeb(leads(+team, -person)). % who\n:- modeb(leads(-team, +person)).\n",
        );
    }
}
