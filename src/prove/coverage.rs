//! Which examples a theory proves, rule by rule.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::compile::{Code, cuts};
use super::program::as_fact;
use super::prover::Outcome;
use super::{Interrupt, Interruption, Program, Prover, Stuck, Verdict};
use crate::data::{Clause, Pred, Relation, Term};

/// One proof leaves tables for the next, which may then end within its budget. So examples are proved in the
/// standard order, in batches that depend only on their number: neither a file's order nor the threads matter.
const MIN_BATCH: usize = 2048;
const MAX_BATCHES: usize = 32;

/// Sets of examples, by their positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Covered {
    pub proved: FixedBitSet,
    /// Neither proved nor refuted.
    pub unknown: FixedBitSet,
    /// The first unknown example, and why.
    pub stuck: Option<(usize, Stuck)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    pub theory: Covered,
    /// What each rule proves as the first step, with the whole theory for its recursive calls.
    /// A rule does not cover an example on which an earlier one cuts.
    pub rules: Vec<Covered>,
    /// The predicates that had to be tabled, the target among them.
    pub tabled: Vec<Pred>,
}

impl Covered {
    pub(super) fn new(len: usize) -> Covered {
        Covered { proved: FixedBitSet::with_capacity(len), unknown: FixedBitSet::with_capacity(len), stuck: None }
    }

    pub fn count(&self) -> usize {
        self.proved.count_ones(..)
    }

    fn note(&mut self, example: usize, verdict: Verdict) {
        match verdict {
            Verdict::Proved => self.proved.insert(example),
            Verdict::Failed => {}
            Verdict::Unknown(stuck) => {
                self.unknown.insert(example);
                if self.stuck.is_none_or(|(first, _)| example < first) {
                    self.stuck = Some((example, stuck));
                }
            }
        }
    }
}

impl Coverage {
    /// The examples that this rule proves and no other does.
    pub fn only_by(&self, rule: usize) -> FixedBitSet {
        let mut own = self.rules[rule].proved.clone();
        let others = self.rules.iter().enumerate().filter(|&(other, _)| other != rule);
        others.for_each(|(_, other)| own.difference_with(&other.proved));
        own
    }
}

/// Clauses for one target, compiled to be run one at a time.
struct Trial<'a> {
    rules: Vec<(usize, &'a Clause, Code)>,
    facts: FxHashMap<Vec<Term>, Vec<usize>>,
    /// Whether an example that one clause proves is still tried on the others.
    tries_all: bool,
}

/// An example, a clause, and a verdict other than failure.
type Finding = (u32, u32, Verdict);

impl Program {
    /// Runs the target's theory on each example.
    pub fn coverage(&self, target: Pred, examples: &Relation, interrupt: &Interrupt) -> Result<Coverage, Interruption> {
        self.cover(&self.clauses(target), examples, None, true, interrupt)
    }

    /// The `theory` of [`Program::coverage`] alone, which is quicker.
    pub fn covered(&self, target: Pred, examples: &Relation, interrupt: &Interrupt) -> Result<Covered, Interruption> {
        Ok(self.cover(&self.clauses(target), examples, None, false, interrupt)?.theory)
    }

    /// What a clause that need not be in the theory proves. Its recursive calls go to the theory.
    pub fn covered_by(
        &self,
        clause: &Clause,
        examples: &Relation,
        interrupt: &Interrupt,
    ) -> Result<Covered, Interruption> {
        Ok(self.cover(&[clause], examples, None, false, interrupt)?.theory)
    }

    /// The examples left after the head of one of the target's rules, and then after each goal of its body.
    pub fn prefix_coverage(
        &self,
        target: Pred,
        rule: usize,
        examples: &Relation,
        interrupt: &Interrupt,
    ) -> Result<Vec<Covered>, Interruption> {
        let clauses = self.clauses(target);
        let Some(&clause) = clauses.get(rule) else { return Ok(Vec::new()) };
        let mut prefixes: Vec<Covered> = Vec::new();
        for length in 0..=clause.body.len() {
            let prefix = Clause { body: clause.body[..length].to_vec(), ..clause.clone() };
            let earlier = clauses[..rule].iter().filter(|clause| length == 0 && clause.body.iter().any(cuts));
            let tried: Vec<&Clause> = earlier.copied().chain([&prefix]).collect();
            let left = prefixes.last().map(|last| &last.proved | &last.unknown);
            prefixes.extend(self.cover(&tried, examples, left.as_ref(), true, interrupt)?.rules.pop());
        }
        Ok(prefixes)
    }

    pub(super) fn cover(
        &self,
        clauses: &[&Clause],
        examples: &Relation,
        among: Option<&FixedBitSet>,
        tries_all: bool,
        interrupt: &Interrupt,
    ) -> Result<Coverage, Interruption> {
        let mut trial = Trial { rules: Vec::new(), facts: FxHashMap::default(), tries_all };
        for (position, &clause) in clauses.iter().enumerate() {
            match as_fact(clause) {
                Some(row) => trial.facts.entry(row).or_default().push(position),
                None => trial.rules.push((
                    position,
                    clause,
                    Code::remembering(&self.with_narrow_joins(clause), &|pred| self.resolve(pred)),
                )),
            }
        }
        let len = examples.len();
        let mut wanted: Vec<usize> = (0..len).filter(|&at| among.is_none_or(|set| set[at])).collect();
        let batch = |positions: &[usize]| {
            trial.run(self.prover(interrupt), positions.iter().map(|&example| (example, examples.row(example))))
        };
        // One batch does not wake the thread pool.
        let batches: Result<Vec<_>, _> = if clauses.is_empty() {
            Ok(Vec::new())
        } else if wanted.len() <= MIN_BATCH {
            wanted.sort_by_key(|&at| examples.row(at));
            [batch(&wanted)].into_iter().collect()
        } else {
            wanted.par_sort_by_key(|&at| examples.row(at));
            wanted.par_chunks(wanted.len().div_ceil(MAX_BATCHES).max(MIN_BATCH)).map(batch).collect()
        };
        let rules = vec![Covered::new(len); if tries_all { clauses.len() } else { 0 }];
        let mut coverage = Coverage { theory: Covered::new(len), rules, tabled: Vec::new() };
        for (findings, tabled) in batches? {
            for of_one in findings.chunk_by(|a, b| a.0 == b.0) {
                let (example, _, verdict) =
                    *of_one.iter().find(|found| found.2 == Verdict::Proved).unwrap_or(&of_one[0]);
                coverage.theory.note(example as usize, verdict);
                for &(_, rule, verdict) in of_one.iter().filter(|_| tries_all) {
                    coverage.rules[rule as usize].note(example as usize, verdict);
                }
            }
            add_new(&mut coverage.tabled, &tabled);
        }
        Ok(coverage)
    }
}

impl<'a> Trial<'a> {
    fn run<'r>(
        &'a self,
        mut prover: Prover<'a>,
        examples: impl Iterator<Item = (usize, &'r [Term])>,
    ) -> Result<(Vec<Finding>, Vec<Pred>), Interruption> {
        prover.keeps_tabling = true;
        let (mut findings, mut tabled) = (Vec::new(), Vec::new());
        for (example, row) in examples {
            let mut reachable = usize::MAX;
            for (position, clause, code) in &self.rules {
                let Outcome { verdict, commits } = prover.test(clause, code, row);
                match verdict {
                    Verdict::Unknown(Stuck::Interrupted(why)) => return Err(why),
                    Verdict::Unknown(_) => {}
                    _ => add_new(&mut tabled, prover.tabled()),
                }
                if verdict != Verdict::Failed {
                    findings.push((example as u32, *position as u32, verdict));
                }
                if commits || verdict == Verdict::Proved && !self.tries_all {
                    reachable = *position;
                    break;
                }
            }
            if !self.facts.is_empty() {
                let facts = self.facts.get(row).into_iter().flatten().filter(|&&position| position < reachable);
                findings.extend(facts.map(|&position| (example as u32, position as u32, Verdict::Proved)));
            }
        }
        Ok((findings, tabled))
    }
}

pub(super) fn add_new(known: &mut Vec<Pred>, found: &[Pred]) {
    for pred in found {
        if !known.contains(pred) {
            known.push(*pred);
        }
    }
}
