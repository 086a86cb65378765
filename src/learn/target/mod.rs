//! Learns one target: around its hand-written rules, one head at a time, and then counts by proof.

mod draft;
mod tally;

use itertools::Itertools;

use super::cases::{Learned, committed};
use super::language::Setup;
use super::search::Watch;
use super::task::Examples;
use super::{Note, Theory, TheoryRule, programs};
use crate::data::{Clause, Goal, Pred};
use crate::problem::Sign;
use crate::prove::{Interrupt, Program};
use draft::{Draft, without_covered};
use tally::Tally;

pub(super) fn learn(setup: Setup, watch: &Watch) -> Theory {
    let Setup { program, bias, target, interrupt, .. } = setup;
    let problem = program.problem();
    let kept = problem.rules(target).iter().filter(|rule| !rule.learned).map(|rule| rule.clause.clone()).collect_vec();
    let Ok(examples) = Examples::under(program, bias, target, interrupt) else {
        return unlearned(program, target, interrupt);
    };
    let left = if kept.is_empty() {
        examples.clone()
    } else {
        without_covered(&examples, &Tally::by_proof(setup, &kept, &examples).covered)
    };
    let finish = |mut draft: Draft| {
        let tally = match draft.counted.take().filter(|_| kept.is_empty()) {
            Some(Learned { covered, .. }) => Tally { covered },
            None => Tally::by_proof(setup, &[&kept[..], &draft.clauses].concat(), &examples),
        };
        (draft, tally)
    };
    let by_covering = || {
        let (mut draft, mut tally) = finish(Draft::new(setup, &left, watch));
        let has_outputs = |head| bias.as_called(head).slots.iter().any(|slot| slot.sign == Sign::Out);
        if tally.mistakes(&examples) > 0 && bias.heads_of(target).any(has_outputs) {
            let checking = finish(Draft::new(Setup { reads_outputs: true, ..setup }, &left, watch));
            if checking.1.mistakes(&examples) < tally.mistakes(&examples) {
                (draft, tally) = checking;
            } else {
                // Only the wider search can say what the modes cannot tell apart.
                draft.notes = checking.0.notes;
            }
        }
        // Looking a call up is not proof. Where proof falls short of it, rules without recursion may do better.
        if draft.promised.is_some_and(|promised| {
            tally.counts().positives < promised.positives || tally.counts().negatives > promised.negatives
        }) {
            let plain =
                finish(Draft::new(Setup { forbidden: &[setup.forbidden, &[target]].concat(), ..setup }, &left, watch));
            if plain.1.mistakes(&examples) <= tally.mistakes(&examples)
                || problem.settings.noise == Some(0) && tally.counts().negatives > 0
            {
                (draft, tally) = plain;
            }
        }
        (draft, tally)
    };
    let (mut draft, tally) = match programs::attempt(setup, &kept, &examples, watch) {
        None => by_covering(),
        Some(attempt) => {
            let rival = attempt.has_rival().then(by_covering);
            match (attempt.rather_than(rival.as_ref().map(|(draft, _)| &draft.clauses[..])), rival) {
                (None, Some((draft, tally))) => {
                    (Draft { notes: [attempt.notes, draft.notes].concat(), ..draft }, tally)
                }
                (clauses, _) => {
                    let clauses = clauses.unwrap_or_default().to_vec();
                    let trace = if watch.trace { attempt.trace(&clauses, &examples) } else { Vec::new() };
                    let is_ambiguous = attempt.is_ambiguous();
                    finish(Draft { clauses, trace, is_ambiguous, notes: attempt.notes, ..Draft::default() })
                }
            }
        }
    };
    let mut notes = assumptions(setup, &examples, &draft);
    if tally.mistakes(&examples) > 0 {
        let is_assumed = examples.closed_world.is_some() && examples.class_places.is_empty();
        notes.extend(is_assumed.then_some(Note::TooFewPositives));
        notes.extend(std::mem::take(&mut draft.notes).into_iter().unique_by(|note| {
            (std::mem::discriminant(note), if let Note::Limit { key, .. } = note { *key } else { "" })
        }));
    }
    if problem.settings.exceptions && interrupt.check().is_ok() && tally.counts().positives < examples.positives.len() {
        let missed = examples.positives.rows().enumerate().filter(|&(row, _)| !tally.covered[0].contains(row));
        let facts = missed.map(|(_, row)| Clause::new(&Goal::ground(target.name, row), &[])).unique();
        if draft.is_ordered {
            draft.clauses.splice(..0, facts.map(|fact| committed(&fact, &examples.class_places)));
        } else {
            draft.clauses.extend(facts);
        }
    }
    let mut theory = Theory { notes, trace: draft.trace, ..unlearned(program, target, interrupt) };
    theory.rules.extend(draft.clauses.into_iter().map(|clause| TheoryRule { clause, learned: true, counts: None }));
    theory
}

/// The hand-written rules alone, not yet counted.
pub(super) fn unlearned(program: &Program, target: Pred, interrupt: &Interrupt) -> Theory {
    let kept = program.problem().rules(target).iter().filter(|rule| !rule.learned);
    let rules = kept.map(|rule| TheoryRule { clause: rule.clause.clone(), learned: false, counts: None }).collect();
    let stopped = interrupt.check().err().map(Into::into);
    Theory { target, rules, counts: None, totals: None, tabled: vec![], notes: vec![], stopped, trace: vec![] }
}

fn assumptions(setup: Setup, examples: &Examples, draft: &Draft) -> Vec<Note> {
    let problem = setup.program.problem();
    let mut notes = Vec::from_iter(Note::on_examples(problem, setup.target, examples));
    notes.extend(setup.bias.inferred.then_some(Note::InferredModes));
    let called = setup.program.called_by(draft.clauses.iter().flat_map(|clause| &clause.body)).into_iter();
    notes.extend(called.filter(|pred| *pred != setup.target && problem.targets.contains(pred)).map(Note::UsesTarget));
    notes.extend(draft.is_ordered.then_some(Note::OrderedClasses));
    notes.extend(draft.is_ambiguous.then_some(Note::OtherOutputs));
    notes
}
