//! Learns a target's heads in turn: each head mode, and each class.

use super::tally::counts_of;
use crate::data::{Clause, Goal, Relation, Term};
use crate::learn::cases::{self, Learned, committed};
use crate::learn::engine::Bits;
use crate::learn::language::Setup;
use crate::learn::search::Watch;
use crate::learn::task::{Case, Examples, Row};
use crate::learn::{Counts, Note, Step};
use crate::problem::Slot;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The commonest class gets rules of its own, in place of a default, only if it needs no more than this.
const PLAIN_CLASS_RULES: usize = 2;

/// Learned clauses before they are counted.
#[derive(Default)]
pub(super) struct Draft {
    pub clauses: Vec<Clause>,
    pub notes: Vec<Note>,
    pub trace: Vec<Step>,
    pub is_ordered: bool,
    /// Whether it gives several outputs where the examples give one.
    pub is_ambiguous: bool,
    /// The only case, if its own counts are those of proof.
    pub counted: Option<Learned>,
    /// What looking recursive calls up among the positives promised.
    pub promised: Option<Counts>,
}

impl Draft {
    pub fn new(setup: Setup, examples: &Examples, watch: &Watch) -> Draft {
        let heads = setup.bias.heads_of(setup.target).flat_map(|mode| {
            let (heads, slots) = Case::heads(&setup.bias.as_called(mode), &examples.positives);
            heads.into_iter().map(move |head| (head, slots.clone()))
        });
        let heads: Vec<(Goal, Vec<Slot>)> = heads.collect();
        let (mut draft, mut left, mut all_perfect) = (Draft::default(), examples.clone(), true);
        for (done, (head, slots)) in heads.iter().enumerate() {
            if setup.interrupt.check().is_err() && done + 1 < heads.len() {
                continue;
            }
            let is_last_class = !examples.class_places.is_empty() && done + 1 == heads.len() && done > 0;
            let so_far = draft.clauses.len();
            let progress = |fraction: f64, rules: usize| {
                (watch.progress)((done as f64 + fraction) / heads.len() as f64, so_far + rules)
            };
            let is_wanted = (all_perfect || !is_last_class) && !left.positives.matching(head).is_empty();
            let learned =
                is_wanted.then(|| cases::learn(setup, head, slots, &left, &Watch { progress: &progress, ..*watch }));
            if is_last_class
                && !learned
                    .as_ref()
                    .is_some_and(|learned| learned.is_perfect && learned.rules.len() <= PLAIN_CLASS_RULES)
            {
                draft.clauses = draft.clauses.iter().map(|clause| committed(clause, &examples.class_places)).collect();
                draft.is_ordered = !draft.clauses.is_empty();
                draft.clauses.push(Clause::new(head, &[]));
                break;
            }
            let Some(mut learned) = learned else { continue };
            all_perfect &= learned.is_perfect;
            if done + 1 < heads.len() && (examples.class_places.is_empty() || !all_perfect) {
                left = undecided(&left, head, slots, &learned);
            }
            draft.clauses.extend(learned.rules.iter().map(|(clause, _)| clause.clone()));
            draft.notes.append(&mut learned.notes);
            draft.trace.append(&mut learned.trace);
            if learned.is_recursive {
                let (counts, promised) = (counts_of(&learned.covered), draft.promised.unwrap_or_default());
                draft.promised = Some(Counts {
                    positives: promised.positives + counts.positives,
                    negatives: promised.negatives + counts.negatives,
                });
            } else if heads.len() == 1
                && slots.len() == head.args.len()
                && head.args.iter().all(|arg| matches!(arg, crate::data::Pattern::Var(_)))
            {
                draft.counted = Some(learned);
            }
        }
        draft
    }
}

/// The examples that a case's rules leave open. A rule for one class decides its subject for all classes.
fn undecided(examples: &Examples, head: &Goal, slots: &[Slot], learned: &Learned) -> Examples {
    let case = Case::new(head.clone(), slots.to_vec(), examples);
    let subject = |row: &[Term]| {
        row.iter()
            .enumerate()
            .filter(|(place, _)| !examples.class_places.contains(place))
            .map(|(_, &term)| term)
            .collect::<Row>()
    };
    let covered = [&case.positives, &case.negatives]
        .into_iter()
        .zip(&learned.covered)
        .flat_map(|(rows, covered)| covered.ones().map(|row| rows.row(row)));
    let decided: FxHashSet<Row> = covered
        .map(|row| subject(&head.args.iter().map(|arg| arg.instantiate(&|slot| row[slot])).collect::<Row>()))
        .collect();
    let rest = |rows: &Relation| filtered(rows, |_, row| !decided.contains(&subject(row)));
    Examples { positives: rest(&examples.positives), negatives: rest(&examples.negatives), ..examples.clone() }
}

pub(super) fn without_covered(examples: &Examples, covered: &[Bits; 2]) -> Examples {
    let rest = |rows: &Relation, covered: &Bits| filtered(rows, |position, _| !covered.contains(position));
    Examples {
        positives: rest(&examples.positives, &covered[0]),
        negatives: rest(&examples.negatives, &covered[1]),
        ..examples.clone()
    }
}

fn filtered(rows: &Relation, keep: impl Fn(usize, &[Term]) -> bool) -> Arc<Relation> {
    Arc::new(Relation::from_rows(
        rows.arity(),
        rows.rows().enumerate().filter(|&(position, row)| keep(position, row)).map(|(_, row)| row),
    ))
}
