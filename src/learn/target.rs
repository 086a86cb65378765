//! Learns one target: around its hand-written rules, one head at a time, and then counts by proof.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cases::{self, Learned, committed};
use super::engine::Bits;
use super::language::Setup;
use super::search::Watch;
use super::task::{Case, Examples, Row};
use super::{Counts, Note, Step, Theory, TheoryRule, programs};
use crate::data::{Clause, Goal, Relation, Term};
use crate::problem::{Sign, Slot};
use crate::prove::Interrupt;

/// How many examples a note lists.
const LISTED: usize = 3;
const GRACE: Duration = Duration::from_secs(2);
/// The commonest class gets rules of its own, in place of a default, only if it needs no more than this.
const PLAIN_CLASS_RULES: usize = 2;

/// Learned clauses before they are counted.
#[derive(Default)]
struct Draft {
    clauses: Vec<Clause>,
    notes: Vec<Note>,
    trace: Vec<Step>,
    is_ordered: bool,
    /// The only case, if its own counts are those of proof.
    counted: Option<Learned>,
    /// What looking recursive calls up among the positives promised.
    promised: Option<Counts>,
}

/// What proof says of a theory.
struct Tally {
    rules: Vec<Counts>,
    /// The rows of the positives and of the negatives that are proved.
    covered: [Bits; 2],
    unknown: usize,
    /// Whether a proof of the target ended only because it was tabled.
    loops: bool,
}

pub(super) fn learn(setup: Setup, watch: &Watch) -> Theory {
    let Setup { program, bias, target, interrupt, .. } = setup;
    let problem = program.problem();
    let examples = Examples::under(program, bias, target, interrupt);
    let kept = problem.rules(target).iter().filter(|rule| !rule.learned).map(|rule| rule.clause.clone()).collect_vec();
    let left = if kept.is_empty() {
        examples.clone()
    } else {
        without_covered(&examples, &Tally::by_proof(setup, &kept, &examples).covered)
    };
    let finish = |mut draft: Draft| {
        let tally = match draft.counted.take().filter(|_| kept.is_empty()) {
            Some(Learned { rules, covered, .. }) => Tally {
                rules: rules.into_iter().map(|(_, counts)| counts).collect(),
                covered,
                unknown: 0,
                loops: false,
            },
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
    let (mut draft, mut tally) = match programs::attempt(setup, &kept, &examples, watch) {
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
                    finish(Draft { clauses, trace, ..Draft::default() })
                }
            }
        }
    };
    let stopped = interrupt.check().err().map(Into::into);
    let mut notes = assumptions(setup, &examples, &draft);
    notes.extend(tally.notes(target.name, &examples, draft.is_ordered));
    if tally.mistakes(&examples) > 0 {
        let is_assumed = examples.closed_world.is_some() && examples.class_places.is_empty();
        notes.extend(is_assumed.then_some(Note::TooFewPositives));
        notes.extend(std::mem::take(&mut draft.notes).into_iter().unique_by(|note| {
            (std::mem::discriminant(note), if let Note::Limit { key, .. } = note { *key } else { "" })
        }));
    }
    if problem.settings.exceptions && tally.counts().positives < examples.positives.len() {
        let missed = examples.positives.rows().enumerate().filter(|&(row, _)| !tally.covered[0].contains(row));
        let facts = missed.map(|(_, row)| Clause::new(&Goal::ground(target.name, row), &[])).unique();
        if draft.is_ordered {
            draft.clauses.splice(..0, facts.map(|fact| committed(&fact, &examples.class_places)));
        } else {
            draft.clauses.extend(facts);
        }
        (draft, tally) = finish(draft);
    }
    let clauses = [kept.clone(), draft.clauses].concat();
    let rule = |(position, (clause, &counts)): (usize, (&Clause, _))| TheoryRule {
        clause: clause.clone(),
        learned: position >= kept.len(),
        counts,
    };
    Theory {
        target,
        rules: clauses.iter().zip(&tally.rules).enumerate().map(rule).collect(),
        counts: tally.counts(),
        totals: Counts { positives: examples.positives.len(), negatives: examples.negatives.len() },
        tabled: program.needs_tabling(&clauses).into_iter().chain(tally.loops.then_some(target)).collect(),
        notes,
        stopped,
        trace: draft.trace,
    }
}

fn assumptions(setup: Setup, examples: &Examples, draft: &Draft) -> Vec<Note> {
    let problem = setup.program.problem();
    let mut notes = Vec::from_iter(Note::on_examples(problem, setup.target, examples));
    notes.extend(setup.bias.inferred.then_some(Note::InferredModes));
    let called = setup.program.called_by(draft.clauses.iter().flat_map(|clause| &clause.body)).into_iter();
    notes.extend(called.filter(|pred| *pred != setup.target && problem.targets.contains(pred)).map(Note::UsesTarget));
    notes.extend(draft.is_ordered.then_some(Note::OrderedClasses));
    notes
}

fn without_covered(examples: &Examples, covered: &[Bits; 2]) -> Examples {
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

impl Draft {
    fn new(setup: Setup, examples: &Examples, watch: &Watch) -> Draft {
        let heads = setup.bias.heads_of(setup.target).flat_map(|mode| {
            let (heads, slots) = Case::heads(&setup.bias.as_called(mode), &examples.positives);
            heads.into_iter().map(move |head| (head, slots.clone()))
        });
        let heads: Vec<(Goal, Vec<Slot>)> = heads.collect();
        let (mut draft, mut left, mut all_perfect) = (Draft::default(), examples.clone(), true);
        for (done, (head, slots)) in heads.iter().enumerate() {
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

fn counts_of(covered: &[Bits; 2]) -> Counts {
    Counts { positives: covered[0].count_ones(..), negatives: covered[1].count_ones(..) }
}

impl Tally {
    /// Gets some more time after an interruption, so that the best theory so far has true counts.
    fn by_proof(setup: Setup, clauses: &[Clause], examples: &Examples) -> Tally {
        let program = setup.program.with_theory(setup.target, clauses);
        let prove = |interrupt: &Interrupt| {
            let prove = |rows| program.coverage(setup.target, rows, interrupt).ok();
            Some([prove(&examples.positives)?, prove(&examples.negatives)?])
        };
        let Some([positives, negatives]) =
            prove(setup.interrupt).or_else(|| prove(&Interrupt::default().within(GRACE)))
        else {
            let unknown = examples.positives.len() + examples.negatives.len();
            return Tally {
                rules: vec![Counts::default(); clauses.len()],
                covered: Default::default(),
                unknown,
                loops: false,
            };
        };
        let rules = positives
            .rules
            .iter()
            .zip(&negatives.rules)
            .map(|(p, n)| Counts { positives: p.count(), negatives: n.count() })
            .collect();
        let unknown = positives.theory.unknown.count_ones(..) + negatives.theory.unknown.count_ones(..);
        let loops = [&positives, &negatives].iter().any(|coverage| coverage.tabled.contains(&setup.target))
            || !program.loops(setup.target).is_empty();
        Tally { rules, covered: [positives.theory.proved, negatives.theory.proved], unknown, loops }
    }

    fn counts(&self) -> Counts {
        counts_of(&self.covered)
    }

    fn mistakes(&self, examples: &Examples) -> usize {
        examples.positives.len() - self.counts().positives + self.counts().negatives
    }

    fn notes(&self, name: Term, examples: &Examples, is_ordered: bool) -> Vec<Note> {
        let list = |rows: &Relation, covered: &Bits, wanted: bool| {
            let mut listed = (0..rows.len()).filter(|&row| covered.contains(row) == wanted);
            let first = listed.by_ref().take(LISTED).map(|row| Goal::ground(name, rows.row(row))).collect_vec();
            (!first.is_empty()).then(|| (first.len() + listed.count(), first))
        };
        let missed =
            list(&examples.positives, &self.covered[0], false).map(|(count, first)| Note::Uncovered { count, first });
        // With one class each, every wrong class is also a missed positive.
        let wrong = list(&examples.negatives, &self.covered[1], true)
            .filter(|_| !is_ordered)
            .map(|(count, first)| Note::CoveredNegatives { count, first });
        missed
            .into_iter()
            .chain(wrong)
            .chain((self.unknown > 0).then_some(Note::Unknown { count: self.unknown }))
            .collect()
    }
}
