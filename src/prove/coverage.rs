//! Which examples a theory proves, rule by rule.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::batches::in_batches;
use super::compile::{Code, cuts};
use super::program::as_fact;
use super::prover::ClauseResult;
use super::sieve::Sieve;
use super::{Coverage, Covered, Interrupt, Interruption, Program, Provability, RuleCoverage, Stuck};
use crate::data::{Clause, Pred, Relation, Term};

/// Clauses for one target, compiled to be run one at a time.
struct Trial<'a> {
    rules: Vec<CompiledRule<'a>>,
    facts: FxHashMap<Vec<Term>, Vec<usize>>,
    /// Whether an example that one clause proves is still tried on the others.
    tries_all: bool,
}

/// What one batch of examples gave.
#[derive(Default)]
struct Findings {
    /// By the position of each clause that did not fail on all.
    rules: FxHashMap<usize, RuleCoverage>,
    tabled: Vec<Pred>,
}

struct CompiledRule<'a> {
    position: usize,
    clause: &'a Clause,
    code: Code,
    sieve: Sieve,
}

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
        let cutting: Vec<&Clause> =
            clauses[..rule].iter().copied().filter(|earlier| earlier.body.iter().any(cuts)).collect();
        self.prefixes(clause, &cutting, examples, None, interrupt)
    }

    /// `cutting` are the earlier clauses that may keep an example from this one.
    pub(super) fn prefixes(
        &self,
        clause: &Clause,
        cutting: &[&Clause],
        examples: &Relation,
        mut left: Option<FixedBitSet>,
        interrupt: &Interrupt,
    ) -> Result<Vec<Covered>, Interruption> {
        let mut prefixes = Vec::new();
        for length in 0..=clause.body.len() {
            let prefix = Clause { body: clause.body[..length].to_vec(), ..clause.clone() };
            let mut tried = if length == 0 { cutting.to_vec() } else { Vec::new() };
            tried.push(&prefix);
            let coverage = self.cover(&tried, examples, left.as_ref(), true, interrupt)?;
            let covered = coverage.of(Some(tried.len() - 1)).into_owned();
            left = Some(&covered.proved | &covered.unknown);
            prefixes.push(covered);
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
        let mut wanted: Vec<usize> = (0..examples.len()).filter(|&at| among.is_none_or(|set| set[at])).collect();
        let (mut rules, mut tabled) = (vec![RuleCoverage::default(); clauses.len()], Vec::new());
        if !wanted.is_empty() && !clauses.is_empty() {
            let trial = Trial::new(self, clauses, tries_all, interrupt)?;
            trial.sift(examples, &mut wanted, interrupt)?;
            for findings in in_batches(examples, wanted, |batch| trial.run(self, examples, batch, interrupt))? {
                for (position, found) in findings.rules {
                    rules[position].add(found);
                }
                add_new(&mut tabled, &findings.tabled);
            }
        }
        Ok(Coverage::new(rules, examples.len(), tabled))
    }
}

impl<'a> Trial<'a> {
    fn new(
        program: &Program,
        clauses: &[&'a Clause],
        tries_all: bool,
        interrupt: &Interrupt,
    ) -> Result<Trial<'a>, Interruption> {
        let mut trial = Trial { rules: Vec::new(), facts: FxHashMap::default(), tries_all };
        for (position, &clause) in clauses.iter().enumerate() {
            interrupt.check()?;
            if let Some(row) = as_fact(clause) {
                trial.facts.entry(row).or_default().push(position);
            } else {
                let code = Code::remembering(&program.with_narrow_joins(clause), &|pred| program.resolve(pred));
                trial.rules.push(CompiledRule { position, clause, code, sieve: Sieve::new(program, clause) });
            }
        }
        Ok(trial)
    }

    /// Keeps the examples that some clause may prove.
    fn sift(&self, examples: &Relation, wanted: &mut Vec<usize>, interrupt: &Interrupt) -> Result<(), Interruption> {
        let mut kept = FixedBitSet::with_capacity(examples.len());
        if !self.facts.is_empty() {
            kept.extend(wanted.iter().copied().filter(|&example| self.facts.contains_key(examples.row(example))));
        }
        for rule in &self.rules {
            interrupt.check()?;
            let mut passed = wanted.iter().copied().filter(|&example| !kept[example]).collect();
            rule.sieve.sift(examples, &mut passed);
            kept.extend(passed);
        }
        wanted.retain(|&example| kept[example]);
        Ok(())
    }

    fn run(
        &'a self,
        program: &'a Program,
        examples: &Relation,
        batch: &[usize],
        interrupt: &Interrupt,
    ) -> Result<Findings, Interruption> {
        let mut prover = program.prover(interrupt);
        prover.keeps_tabling = true;
        let mut findings = Findings::default();
        // For each example, the position of the clause after which no other is tried.
        let mut last_reached = FxHashMap::<usize, usize>::default();
        let mut open = batch.to_vec();
        for CompiledRule { position, clause, code, sieve } in &self.rules {
            let (mut passed, ended_before) = (open.clone(), last_reached.len());
            sieve.sift(examples, &mut passed);
            for example in passed {
                let ClauseResult { verdict, commits } = prover.test(clause, code, examples.row(example));
                match verdict {
                    Provability::Unknown(Stuck::Interrupted(why)) => return Err(why),
                    Provability::Unknown(_) => {}
                    _ => add_new(&mut findings.tabled, prover.tabled()),
                }
                if verdict != Provability::Failed {
                    findings.rules.entry(*position).or_default().note(example, verdict);
                }
                if commits || (verdict == Provability::Proved && !self.tries_all) {
                    last_reached.insert(example, *position);
                }
            }
            if last_reached.len() > ended_before {
                open.retain(|example| !last_reached.contains_key(example));
            }
            interrupt.check()?;
        }
        for &example in batch.iter().filter(|_| !self.facts.is_empty()) {
            let is_reached = |position: &&usize| last_reached.get(&example).is_none_or(|last| *position < last);
            for &position in self.facts.get(examples.row(example)).into_iter().flatten().filter(is_reached) {
                findings.rules.entry(position).or_default().note(example, Provability::Proved);
            }
        }
        Ok(findings)
    }
}

pub(super) fn add_new(known: &mut Vec<Pred>, found: &[Pred]) {
    for pred in found {
        if !known.contains(pred) {
            known.push(*pred);
        }
    }
}
