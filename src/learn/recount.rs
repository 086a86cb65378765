//! The last step of a run: gives its theories their figures.

use itertools::Itertools;

use super::{Examples, Figures, Note, Theory, TheoryRule};
use crate::data::{Goal, Relation};
use crate::prove::{Interrupt, Interruption, Program};

/// How many examples a note lists.
const LISTED: usize = 3;

/// Sets each theory's counts and `tabled`, and adds notes on its mistakes. All are in place while each is counted,
/// since one may call another. That may take a little longer than `interrupt` allows: after it, counts are `None`.
pub(super) fn recount(program: &Program, theories: &mut [Theory], interrupt: &Interrupt) {
    let interrupt = interrupt.with_grace();
    for theory in theories.iter_mut().filter(|theory| theory.stopped.is_some()) {
        let earlier = program.problem().rules(theory.target);
        if earlier.iter().any(|rule| rule.learned) && !is_better(program, theory, &interrupt) {
            theory.rules = earlier.iter().map(|rule| TheoryRule::new(rule.clause.clone(), rule.learned)).collect();
            (theory.is_unchanged, theory.notes, theory.trace) = (true, Vec::new(), Vec::new());
        }
    }
    let program = program.with_theories(theories.iter().map(|theory| (theory.target, theory.clauses())));
    for theory in theories {
        let figures = count(&program, theory, &interrupt).ok();
        theory.counts = figures.as_ref().map(|figures| figures.counts(None));
        for (at, rule) in theory.rules.iter_mut().enumerate() {
            rule.counts = figures.as_ref().map(|figures| figures.counts(Some(at)));
        }
        // Learned rules need their `:- table` lines, even if there was no time to count them.
        if figures.is_some() || theory.rules.iter().any(|rule| rule.learned) {
            theory.tabled = program.needs_tabling(&theory.clauses());
        }
        if figures.as_ref().is_some_and(Figures::has_looped) || !program.loops(theory.target).is_empty() {
            theory.tabled.push(theory.target);
        }
        theory.notes.extend(figures.iter().flat_map(mistakes));
    }
}

/// Whether the theory is seen to make fewer mistakes than the rules that `old` has for its target.
fn is_better(old: &Program, theory: &mut Theory, interrupt: &Interrupt) -> bool {
    if interrupt.check().is_err() {
        return false;
    }
    let new = &old.with_theory(theory.target, &theory.clauses());
    let mut mistakes = |program| {
        let figures = count(program, theory, interrupt).ok()?;
        Some(figures.right.theory.proved.count_zeroes(..) + figures.negatives.theory.count())
    };
    mistakes(new).zip(mistakes(old)).is_some_and(|(new, old)| new < old)
}

/// Sets the theory's totals, even if there is then no time to run its rules.
fn count(program: &Program, theory: &mut Theory, interrupt: &Interrupt) -> Result<Figures, Interruption> {
    theory.totals = None;
    let examples = Examples::of(program, theory.target, interrupt)?;
    theory.totals = Some(examples.totals());
    Figures::count(program, theory.target, &examples, interrupt)
}

fn mistakes(figures: &Figures) -> Vec<Note> {
    let first = |rows: &Relation, positions: &[usize]| {
        positions.iter().take(LISTED).map(|&at| Goal::ground(figures.target.name, rows.row(at))).collect_vec()
    };
    let (examples, mut notes) = (&figures.examples, Vec::new());
    let missed = figures.right.theory.proved.zeroes().collect_vec();
    if !missed.is_empty() {
        let (count, first) = (missed.len(), first(&examples.positives, &missed));
        notes.push(if examples.has_classes() {
            Note::WrongClass { count, first }
        } else {
            Note::Uncovered { count, first }
        });
    }
    let covered = figures.negatives.theory.proved.ones().collect_vec();
    if !covered.is_empty() {
        notes.push(Note::CoveredNegatives { count: covered.len(), first: first(&examples.negatives, &covered) });
    }
    if figures.unknown(None) > 0 {
        notes.push(Note::Unknown { count: figures.unknown(None) });
    }
    notes
}
