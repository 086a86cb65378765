//! Made-up calls of the target, and what each node is in them.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::caller::Caller;
use super::direction::with_parts;
use super::values::{Call, Values};
use crate::data::Term;
use crate::learn::tuning::programs::SAMPLE_CALLS;

/// A node's value in each sample, where it has one.
pub(super) type Behaviour = [Option<Term>; SAMPLE_CALLS];

pub(super) struct Samples {
    /// One for each node.
    pub behaviours: Vec<Behaviour>,
    /// For each of the head's arguments, the values that a recursion could meet there.
    pub met: Vec<Vec<Term>>,
}

impl Samples {
    /// The inputs of some small positives, and mixtures of their parts.
    pub fn new(caller: &Caller, positives: &[&[Term]]) -> Samples {
        let positives = &positives[..positives.len().min(SAMPLE_CALLS / 4)];
        let met_at = |place: usize| with_parts(positives.iter().map(|row| row[place]).collect());
        let by_size =
            |place: usize| met_at(place).into_iter().sorted_by_cached_key(|value| value.magnitude()).collect();
        let met: Vec<Vec<Term>> = (0..caller.language.head.len()).map(by_size).collect();
        let mut rng = fastrand::Rng::with_seed(caller.language.task.settings().seed);
        let behaviour = |&place: &usize| {
            std::array::from_fn(|sample| {
                // Small values are the likeliest to tell two nodes apart.
                let among = met[place].len().min(if sample % 4 == 0 { 3 } else { usize::MAX });
                Some(positives.get(sample).map_or_else(|| met[place][rng.usize(..among)], |row| row[place]))
            })
        };
        Samples { behaviours: caller.direction.inputs.iter().map(behaviour).collect(), met }
    }

    /// A new call's outputs, and whether it can fail. Of several answers, one stands for all. The program is not
    /// known yet, so each recursive call gets arbitrary results of its own.
    pub fn run(&self, call: &Call, caller: &mut Caller) -> (SmallVec<[Behaviour; 1]>, bool) {
        let mut outputs: SmallVec<[Behaviour; 1]> = SmallVec::from_elem([None; SAMPLE_CALLS], call.outputs.len());
        let mut can_fail = outputs.is_empty();
        for sample in (0..SAMPLE_CALLS).filter(|_| !call.outputs.is_empty()) {
            let load = |&node: &usize| self.behaviours[node][sample].map(|value| caller.values[node] = value).is_some();
            if !call.inputs.iter().all(load) {
                continue;
            }
            if call.is_recursive {
                for (node, &place) in call.outputs.clone().zip(&caller.direction.outputs) {
                    caller.values[node] = self.met[place][pick(self.met[place].len(), (node, sample))];
                }
            } else {
                let answers = caller.answers(call);
                let Some(count @ 1..) = answers.count else {
                    can_fail = true;
                    continue;
                };
                caller.bind(call, answers, pick(count.into(), (call.shape, sample)));
            }
            for (node, output) in call.outputs.clone().zip(&mut outputs) {
                output[sample] = Some(caller.values[node]);
            }
        }
        (outputs, can_fail)
    }

    /// Whether an output, wherever it has a value, has that of one of `nodes`.
    pub fn repeats(&self, output: &Behaviour, mut nodes: impl Iterator<Item = usize>) -> bool {
        let agrees =
            |node: usize| output.iter().zip(&self.behaviours[node]).all(|(own, other)| own.is_none() || own == other);
        output.iter().all(Option::is_none) || nodes.any(agrees)
    }

    /// Whether the call takes one of the head's inputs apart, or counts it down.
    pub fn selects(&self, call: &Call, outputs: &[Behaviour], caller: &mut Caller) -> bool {
        let &[input] = &call.inputs[..] else { return false };
        let is_part = |(whole, part): (Term, Term)| match (whole.as_callable(), whole.as_int().zip(part.as_int())) {
            (Some((_, args @ [_, ..])), _) => args.contains(&part),
            (_, Some((whole, part))) => part < whole,
            _ => caller.descends(input, whole, part),
        };
        !outputs.is_empty() && outputs.iter().flat_map(|output| pairs(&self.behaviours[input], output)).all(is_part)
    }

    /// Each argument of a recursive call that is often smaller than an input that it comes from, and never larger.
    pub fn descents(&self, values: &Values, call: &Call, caller: &mut Caller) -> SmallVec<[(usize, usize); 2]> {
        let inputs = 0..caller.direction.inputs.len();
        let descends = |&(argument, input): &(usize, usize)| {
            let (new, old) = (&values.nodes[argument], &values.nodes[input]);
            let mut steps = pairs(&self.behaviours[input], &self.behaviours[argument]);
            new.ty == old.ty
                && new.sources & old.sources != 0
                && 3 * steps.clone().filter(|&(old, new)| caller.descends(input, old, new)).count()
                    > steps.clone().count()
                && !steps.any(|(old, new)| {
                    old.as_atom().is_none() && new.magnitude() > old.magnitude() && old.magnitude().is_some()
                })
        };
        call.inputs.iter().copied().cartesian_product(inputs).filter(descends).collect()
    }
}

fn pairs<'a>(from: &'a Behaviour, to: &'a Behaviour) -> impl Iterator<Item = (Term, Term)> + Clone {
    from.iter().zip(to).filter_map(|(from, to)| from.zip(*to))
}

/// An arbitrary number below `count` that is the same in every run.
fn pick(count: usize, key: impl Hash) -> usize {
    if count == 1 { 0 } else { fastrand::Rng::with_seed(FxBuildHasher.hash_one(key)).usize(..count) }
}
