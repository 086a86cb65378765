//! Made-up calls of the target, and what each of the bank's nodes is in them.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::bank::{Bank, Call};
use super::caller::Caller;
use super::task::Task;
use crate::data::Term;
use crate::learn::language::Role;

const SAMPLES: usize = 32;
const EXAMPLES: usize = 8;
/// Small values are the likeliest to tell two nodes apart, so one draw in four is among this many smallest.
const SMALLEST: usize = 3;

/// A node's value in each sample, where it has one.
pub(super) type Behaviour = [Option<Term>; SAMPLES];

pub(super) struct Samples {
    /// One for each node.
    pub behaviours: Vec<Behaviour>,
    inputs: usize,
    /// For each output, values that a recursive call might return.
    results: Vec<Vec<Term>>,
}

impl Samples {
    /// The examples' own inputs, and mixtures of their parts.
    pub fn new(task: &Task) -> Samples {
        let mut rng = fastrand::Rng::with_seed(task.setup.program.problem().settings.seed);
        let within = |&place: &usize| task.values_within(place, EXAMPLES).into_iter().collect_vec();
        let input = |place: &usize| {
            let values = within(place).into_iter().sorted_by_cached_key(|value| value.magnitude()).collect_vec();
            let mut draw = |among: usize| values[rng.usize(..among.min(values.len()))];
            std::array::from_fn(|sample| match sample {
                _ if sample < task.positives.len().min(EXAMPLES) => Some(task.positives.row(sample)[*place]),
                _ => Some(draw(if sample % 4 == 0 { SMALLEST } else { usize::MAX })),
            })
        };
        let behaviours = task.inputs.iter().map(input).collect();
        Samples { behaviours, inputs: task.inputs.len(), results: task.outputs.iter().map(within).collect() }
    }

    /// A new call's outputs, and whether it can fail. Of several answers, one stands for all. The program is
    /// not known yet, so each recursive call gets arbitrary results of its own.
    pub fn run(&self, bank: &Bank, call: &Call, caller: &mut Caller) -> (SmallVec<[Behaviour; 1]>, bool) {
        let mut outputs: SmallVec<[Behaviour; 1]> = SmallVec::from_elem([None; SAMPLES], call.outputs.len());
        let mut can_fail = outputs.is_empty();
        for sample in (0..SAMPLES).filter(|_| !call.outputs.is_empty()) {
            let load = |&node: &usize| self.behaviours[node][sample].map(|value| caller.values[node] = value).is_some();
            if !call.inputs.iter().all(load) {
                continue;
            }
            if call.role == Role::Recursion {
                for (node, results) in call.outputs.clone().zip(&self.results) {
                    caller.values[node] = results[pick(results.len(), (bank.calls.len(), node, sample))];
                }
            } else {
                let answers = caller.answers(call);
                if answers.count == 0 {
                    can_fail = true;
                    continue;
                }
                caller.bind(call, answers, pick(answers.count as usize, (call.shape, sample)));
            }
            call.outputs
                .clone()
                .zip(&mut outputs)
                .for_each(|(node, output)| output[sample] = Some(caller.values[node]));
        }
        (outputs, can_fail)
    }

    /// Whether an output, wherever it has a value, has that of an input or of a node that it is built from.
    pub fn repeats(&self, bank: &Bank, call: &Call, ty: Term, output: &Behaviour) -> bool {
        let agrees =
            |node: usize| output.iter().zip(&self.behaviours[node]).all(|(own, other)| own.is_none() || own == other);
        let mut parts = (0..self.inputs).chain(bank.outputs(&call.needs));
        output.iter().all(Option::is_none) || parts.any(|node| bank.nodes[node].ty == ty && agrees(node))
    }

    /// Whether the call takes its one input apart, or counts it down.
    pub fn selects(&self, call: &Call, outputs: &[Behaviour], caller: &mut Caller) -> bool {
        let &[input] = &call.inputs[..] else { return false };
        let is_part = |(whole, part): (Term, Term)| {
            whole.as_callable().is_some_and(|(_, args)| args.contains(&part))
                || whole.as_int().zip(part.as_int()).map_or_else(
                    || whole.as_atom().is_some() && caller.descends(whole, part),
                    |(whole, part)| part < whole,
                )
        };
        !outputs.is_empty() && outputs.iter().flat_map(|output| steps(&self.behaviours[input], output)).all(is_part)
    }

    /// Each argument of a recursive call that is often smaller than an input that it comes from, and never larger.
    pub fn descents(&self, bank: &Bank, call: &Call, caller: &mut Caller) -> SmallVec<[(usize, usize); 2]> {
        let descends = |&(argument, input): &(usize, usize)| {
            let (new, old) = (&bank.nodes[argument], &bank.nodes[input]);
            let mut steps = steps(&self.behaviours[input], &self.behaviours[argument]);
            new.ty == old.ty
                && new.sources & old.sources != 0
                && 3 * steps.clone().filter(|&(old, new)| caller.descends(old, new)).count() > steps.clone().count()
                && !steps.any(|(old, new)| old.as_atom().is_none() && caller.descends(new, old))
        };
        call.inputs.iter().copied().cartesian_product(0..self.inputs).filter(descends).collect()
    }
}

fn steps<'a>(from: &'a Behaviour, to: &'a Behaviour) -> impl Iterator<Item = (Term, Term)> + Clone {
    from.iter().zip(to).filter_map(|(from, to)| from.zip(*to))
}

/// An arbitrary number below `count` that is the same in every run.
fn pick(count: usize, key: impl Hash) -> usize {
    if count == 1 { 0 } else { fastrand::Rng::with_seed(FxBuildHasher.hash_one(key)).usize(..count) }
}
