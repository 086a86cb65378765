//! Why a case's rules are imperfect.

use super::Note;
use super::engine::{Bits, Engine, Limit};
use super::search::{Found, Lattice};
use crate::problem::Settings;

/// How many of the mistakes are searched for a twin of the other label.
const EXAMINED: usize = 16;

pub(super) fn reasons(engine: &Engine, lattice: &mut Lattice, rules: &[Found]) -> Vec<Note> {
    // A wide search meets even the default limits on some dead end. That is a reason only if a rule met them too.
    let sizes = || rules.iter().map(|rule| rule.body.printed_size(&engine.language));
    let matters = |&limit: &Limit| {
        let value = limit.value(engine.settings).1;
        value < limit.value(&Settings::default()).1
            || match limit {
                Limit::Body => sizes().any(|(literals, _)| literals >= value),
                Limit::Vars => sizes().any(|(_, vars)| vars >= value),
                Limit::Depth => {
                    rules.iter().flat_map(|rule| &rule.body.parts).any(|part| part.flat.depths.contains(&value))
                }
                Limit::Clauses => rules.len() >= value,
            }
    };
    let limits = engine.refusals().filter(matters).map(|limit| limit.value(engine.settings));
    let mut notes: Vec<Note> = limits.map(|(key, value)| Note::Limit { key, value }).collect();
    notes.extend(engine.skipped().map(|(rule, for_memory)| Note::Skipped { rule, for_memory }));
    let setup = engine.language.setup;
    let barred: Vec<_> = setup
        .forbidden
        .iter()
        .copied()
        .filter(|&pred| pred != setup.target && setup.bias.body.iter().any(|mode| mode.pred() == pred))
        .collect();
    notes.extend((!barred.is_empty()).then_some(Note::WouldCycle(barred)));
    // An interrupted search has not tried enough to say what the modes can do.
    if !engine.is_interrupted() {
        let unused = setup.bias.missing_modes(setup.program, setup.interrupt);
        let example = |position| engine.case.example(lattice.window.example(position));
        let mut covered = lattice.window.empty_set();
        rules.iter().for_each(|rule| covered |= &rule.cover);
        match twins(lattice, &covered).filter(|_| notes.iter().all(|note| matches!(note, Note::Skipped { .. }))) {
            Some((positive, negative)) => {
                notes.push(Note::Indistinguishable { positive: example(positive), negative: example(negative), unused })
            }
            None if notes.is_empty() || !unused.is_empty() => notes.push(Note::NotWorthIt { unused }),
            None => {}
        }
    }
    notes
}

/// A positive and a negative, one of them a mistake, that pass just the same of all the tests tried.
fn twins(lattice: &Lattice, covered: &Bits) -> Option<(usize, usize)> {
    let window = &lattice.window;
    let mistakes = window.all.ones().filter(|&position| covered[position] != (position < window.split));
    mistakes.take(EXAMINED).find_map(|mistake| {
        let mut alike = window.all.clone();
        alike.remove_range(if mistake < window.split { 0..window.split } else { window.split..alike.len() });
        for set in lattice.tried() {
            if set[mistake] {
                alike &= set
            } else {
                alike.difference_with(set)
            }
            alike.minimum()?;
        }
        alike.minimum().map(|twin| (mistake.min(twin), mistake.max(twin)))
    })
}
