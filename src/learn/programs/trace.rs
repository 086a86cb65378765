//! The steps that spell a program out, each beside the other literals that could have come next.

use itertools::Itertools;

use crate::data::{Clause, Goal, Pattern};
use crate::learn::engine::Mass;
use crate::learn::language::{Language, Setup};
use crate::learn::refine::{Scope, refinements};
use crate::learn::search::information_gain;
use crate::learn::{Candidate, Counts, Examples, Step};
use crate::prove::Program;

const ALTERNATIVES: usize = 7;
const MAX_TRIED: usize = 200;

/// `program` holds the whole theory, and recursive calls are proved by it.
pub(super) fn steps(setup: Setup, program: &Program, clause: &Clause, examples: &Examples) -> Vec<Step> {
    let count = |body: &[Goal]| {
        let covered = |rows| {
            program
                .covered_by(&Clause::new(&clause.head, body), rows, setup.interrupt)
                .map_or(0, |covered| covered.count())
        };
        Counts { positives: covered(&examples.positives), negatives: covered(&examples.negatives) }
    };
    let mass = |counts: Counts| Mass { p: counts.positives as f64, n: counts.negatives as f64 };
    let step = |length: usize| {
        let prefix = Clause::new(&clause.head, &clause.body[..length]);
        let counts = count(&prefix.body);
        let candidate = |goals: Vec<Goal>| {
            let after = count(&[&prefix.body[..], &goals].concat());
            Candidate {
                gain: information_gain(after.positives as f64, mass(counts), mass(after)),
                counts: after,
                goals,
            }
        };
        let chosen = vec![clause.body[length].clone()];
        let others = alternatives(setup, &prefix).into_iter().filter(|goals| *goals != chosen).map(candidate);
        let by_gain = |a: &Candidate, b: &Candidate| b.gain.total_cmp(&a.gain);
        let best = others.filter(|other| other.counts.positives > 0).sorted_by(by_gain).take(ALTERNATIVES);
        let candidates = [candidate(chosen.clone())].into_iter().chain(best).sorted_by(by_gain).collect_vec();
        Step {
            chosen: candidates.iter().position(|candidate| candidate.goals == chosen),
            clause: prefix,
            counts,
            candidates,
        }
    };
    (0..clause.body.len()).map(step).collect()
}

fn alternatives(setup: Setup, prefix: &Clause) -> Vec<Vec<Goal>> {
    let (language, flat, numbers) = Language::around(setup, prefix);
    let literals = refinements(&language, &Scope { types: &flat.types, required: &[], fresh_outputs: false });
    let written = |goal: &Goal| {
        goal.substitute(&mut |var| {
            Pattern::Var(numbers.get(var).copied().unwrap_or_else(|| prefix.var_count + var - numbers.len()))
        })
    };
    let whole = literals.into_iter().filter(|literal| literal.holes().is_empty()).take(MAX_TRIED);
    let goals = whole.map(|literal| language.goals(&[literal], flat.types.len()).iter().map(written).collect_vec());
    // The whole theory would prove a call that repeats the head, but the rule would only loop on it.
    let repeats_head = |goal: &Goal| {
        let stays = |(arg, own): (&Pattern, &Pattern)| {
            arg == own || matches!(arg, Pattern::Var(var) if *var >= prefix.var_count)
        };
        goal.pred() == prefix.head.pred() && goal.args.iter().zip(&prefix.head.args).all(stays)
    };
    goals.filter(|goals| !prefix.body.contains(&goals[0]) && !repeats_head(&goals[0])).collect()
}
