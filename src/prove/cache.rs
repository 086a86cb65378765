//! Keeps a theory's coverage from one snapshot to the next, so that an edit proves only what it can affect.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::change::has_same_limits;
use super::compile::cuts;
use super::coverage::add_new;
use super::{Coverage, Decisions, Interrupt, Interruption, Program};
use crate::data::{Clause, Label, Pred, Relation};
use crate::problem::Problem;

/// The latest results for each target's examples of each kind.
#[derive(Default)]
pub(super) struct Coverages {
    covered: Latest<Kept>,
    decided: Latest<KeptDecisions>,
}

type Latest<T> = Mutex<FxHashMap<(Pred, Label), T>>;

#[derive(Clone)]
struct KeptDecisions {
    problem: Arc<Problem>,
    rows: Arc<Relation>,
    class_places: Vec<usize>,
    decisions: Arc<Decisions>,
}

#[derive(Clone)]
struct Kept {
    problem: Arc<Problem>,
    clauses: Arc<[Clause]>,
    examples: Arc<Relation>,
    coverage: Arc<Coverage>,
}

impl Program {
    /// As [`Program::coverage`], reusing what this or an earlier snapshot found for examples of the same kind.
    pub fn cached_coverage(
        &self,
        target: Pred,
        kind: Label,
        examples: &Arc<Relation>,
        interrupt: &Interrupt,
    ) -> Result<Arc<Coverage>, Interruption> {
        // A request for no examples must not push out the coverage of others, such as the closed world's.
        if examples.is_empty() {
            return self.coverage(target, examples, interrupt).map(Arc::new);
        }
        let (clauses, known) = (self.clauses(target), self.coverages.covered.lock().get(&(target, kind)).cloned());
        let coverage = match known {
            Some(kept) if Arc::ptr_eq(&kept.problem, self.problem()) && Arc::ptr_eq(&kept.examples, examples) => {
                return Ok(kept.coverage);
            }
            Some(kept) => self.update(target, &kept, examples, interrupt)?,
            None => Arc::new(self.coverage(target, examples, interrupt)?),
        };
        let kept = Kept {
            problem: self.problem().clone(),
            clauses: clauses.into_iter().cloned().collect(),
            examples: examples.clone(),
            coverage: coverage.clone(),
        };
        self.keep(&self.coverages.covered, target, kind, kept);
        Ok(coverage)
    }

    /// As [`Program::decide`], reusing an earlier snapshot's result if nothing that it rests on has changed.
    pub fn cached_decisions(
        &self,
        target: Pred,
        kind: Label,
        rows: &Arc<Relation>,
        class_places: &[usize],
        interrupt: &Interrupt,
    ) -> Result<Arc<Decisions>, Interruption> {
        let known = self.coverages.decided.lock().get(&(target, kind)).cloned();
        let still_holds = |kept: &KeptDecisions| {
            Arc::ptr_eq(&kept.rows, rows)
                && kept.class_places == class_places
                && !self.affected_since(&kept.problem).contains(&target)
        };
        let decisions = match known.filter(still_holds) {
            Some(kept) => kept.decisions,
            None => Arc::new(self.decide(target, rows, class_places, interrupt)?),
        };
        let kept = KeptDecisions {
            problem: self.problem().clone(),
            rows: rows.clone(),
            class_places: class_places.to_vec(),
            decisions: decisions.clone(),
        };
        self.keep(&self.coverages.decided, target, kind, kept);
        Ok(decisions)
    }

    /// Also forgets the predicates that are targets no longer.
    fn keep<T>(&self, latest: &Latest<T>, target: Pred, kind: Label, result: T) {
        let mut all = latest.lock();
        all.retain(|&(other, _), _| self.is_target(other));
        all.insert((target, kind), result);
    }

    fn update(
        &self,
        target: Pred,
        kept: &Kept,
        examples: &Relation,
        interrupt: &Interrupt,
    ) -> Result<Arc<Coverage>, Interruption> {
        let (clauses, edit) = (self.clauses(target), Edit::between(&kept.examples, examples));
        let mut sources = self.unaffected(&clauses, kept);
        if edit.is_none() && sources.len() == kept.clauses.len() && (0..sources.len()).all(|at| sources[at] == Some(at))
        {
            return Ok(kept.coverage.clone());
        }
        // Neither a loop nor an unknown example can be traced to the part that is kept.
        for source in &mut sources {
            source.take_if(|&mut old| !kept.coverage.tabled.is_empty() || kept.coverage.rules[old].unknown_count() > 0);
        }
        if clauses.iter().any(|clause| clause.body.iter().any(cuts)) && sources.contains(&None) {
            sources.fill(None);
        }
        let run = |are_kept: bool, among: Option<&FixedBitSet>| {
            let chosen = clauses.iter().zip(&sources).filter(|(_, source)| source.is_some() == are_kept);
            self.cover(&chosen.map(|(&clause, _)| clause).collect::<Vec<_>>(), examples, among, true, interrupt)
        };
        let (patches, fresh) = (run(true, Some(&edit.added()))?, run(false, None)?);
        let (mut rules, mut tabled) = (Vec::new(), fresh.tabled);
        add_new(&mut tabled, &patches.tabled);
        let (mut patches, mut fresh) = (patches.rules.into_iter(), fresh.rules.into_iter());
        for source in sources {
            let mut rule = if source.is_some() { patches.next() } else { fresh.next() }.unwrap_or_default();
            let before = source.iter().flat_map(|&old| kept.coverage.rules[old].proved());
            rule.proved.extend(before.filter_map(|example| edit.moved(example)).map(|example| example as u32));
            rules.push(rule);
        }
        Ok(Arc::new(Coverage::new(rules, examples.len(), tabled)))
    }

    /// For each clause, its position in the kept theory, if nothing that it depends on has changed.
    fn unaffected(&self, clauses: &[&Clause], kept: &Kept) -> Vec<Option<usize>> {
        let (old, new) = (&*kept.problem, &**self.problem());
        let affected = self.affected_since(old);
        let is_same = clauses.iter().copied().eq(kept.clauses.iter());
        let has_cuts = clauses.iter().copied().chain(kept.clauses.iter()).any(|clause| clause.body.iter().any(cuts));
        let positions: FxHashMap<&Clause, usize> = kept.clauses.iter().zip(0..).collect();
        let source = |(position, &clause): (usize, &&Clause)| {
            let is_kept = (is_same || !has_cuts)
                && has_same_limits(old, new)
                && !self.calls_unknown(&clause.body)
                && self.called_by(&clause.body).is_disjoint(&affected);
            if is_same { Some(position) } else { positions.get(clause).copied() }.filter(|_| is_kept)
        };
        clauses.iter().enumerate().map(source).collect()
    }
}

/// How one list of examples became another: all but a stretch in the middle stayed.
struct Edit {
    start: usize,
    old_end: usize,
    new_end: usize,
    new_len: usize,
}

impl Edit {
    fn between(old: &Relation, new: &Relation) -> Edit {
        let shorter = old.len().min(new.len());
        let start = if std::ptr::eq(old, new) {
            shorter
        } else {
            old.rows().zip(new.rows()).take_while(|(a, b)| a == b).count()
        };
        let end =
            (1..=shorter - start).take_while(|back| old.row(old.len() - back) == new.row(new.len() - back)).count();
        Edit { start, old_end: old.len() - end, new_end: new.len() - end, new_len: new.len() }
    }

    fn is_none(&self) -> bool {
        self.start == self.old_end && self.start == self.new_end
    }

    fn added(&self) -> FixedBitSet {
        let mut added = FixedBitSet::with_capacity(self.new_len);
        added.insert_range(self.start..self.new_end);
        added
    }

    fn moved(&self, old: usize) -> Option<usize> {
        if old < self.start { Some(old) } else { Some(old.checked_sub(self.old_end)? + self.new_end) }
    }
}
