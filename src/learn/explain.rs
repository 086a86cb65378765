//! Why a case's rules are imperfect.

use super::Note;
use super::engine::{Bits, Engine};
use super::search::{Found, Lattice};

/// How many of the mistakes are searched for a twin of the other label.
const EXAMINED: usize = 16;

pub(super) fn reasons(engine: &Engine, lattice: &mut Lattice, rules: &[Found]) -> Vec<Note> {
    let mut notes: Vec<Note> = engine.refusals().map(|(key, value)| Note::Limit { key, value }).collect();
    notes.extend(engine.skipped().map(|rule| Note::Skipped { rule }));
    // An interrupted search has not tried enough to say what the modes can do.
    if !engine.is_interrupted() {
        let setup = engine.language.setup;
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
