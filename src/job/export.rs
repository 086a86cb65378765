//! Gives a writer what only the prover and the learner know about a problem.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Job;
use crate::data::{Goal, Label, Pred};
use crate::formats::{Export, Writer, Written};
use crate::learn::{Bias, Examples};
use crate::prove::{Interruption, goal_arguments, is_builtin};

impl Job {
    pub fn export(&self, writer: &Writer) -> Result<Written, Interruption> {
        let Job { program, targets, interrupt, .. } = self;
        let mut tabled = Vec::new();
        for &target in targets.iter().filter(|_| writer.needs_theory) {
            let coverage = |label| {
                let examples = program.problem().predicates[&target].table(Some(label)).relation();
                program.coverage(target, examples, &self.within_time_limit())
            };
            if program.below([target]).into_iter().any(|pred| program.is_recursive(pred)) {
                tabled.extend(Label::ALL.into_iter().flat_map(coverage).flat_map(|coverage| coverage.tabled.clone()));
            }
            tabled.extend(program.needs_tabling(&program.clauses(target).into_iter().cloned().collect_vec()));
            if !program.loops(target).is_empty() {
                tabled.push(target);
            }
        }
        let calls = |goal: &Goal| {
            let mut called = Vec::new();
            program.each_call(goal, &mut |pred| called.extend(pred));
            called
        };
        let Bias { heads, body, .. } = Bias::of(program, interrupt);
        let mut class_places = FxHashMap::default();
        for &target in targets.iter().filter(|_| writer.needs_theory) {
            class_places.insert(target, Examples::listed(program, target, interrupt)?.class_places);
        }
        let (problem, modes) = (program.problem(), &[heads, body].concat());
        Ok((writer.write)(&Export {
            problem,
            targets,
            modes,
            tabled: &tabled,
            is_builtin,
            calls: &calls,
            goal_arguments: whole_goal_arguments,
            class_places: &|target| class_places[&target].clone(),
        }))
    }
}

fn whole_goal_arguments(pred: Pred) -> Vec<usize> {
    goal_arguments(pred).filter(|&(_, added)| added == 0).map(|(position, _)| position).collect()
}
