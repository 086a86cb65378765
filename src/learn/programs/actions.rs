//! Clauses without their conditions: what each calls, and what it returns.

use std::collections::BTreeMap;

use itertools::Itertools;
use smallvec::SmallVec;

use super::bank::{Bank, CallId, Calls, MAX_RECURSIONS, union};
use super::task::Task;
use crate::learn::language::Role;

/// A clause that makes a recursive call only for its conditions returns something at most this large.
const PLAIN_RESULT: usize = 2;

pub(super) struct Action {
    /// The node for each of the head's outputs.
    pub results: SmallVec<[usize; 2]>,
    pub calls: Calls,
    /// The same calls in three stages: those that need no recursive call, the recursive ones, and the rest.
    pub stages: [Calls; 3],
    /// The nodes that the calls give values to.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Kind {
    pub is_recursive: bool,
    /// How many calls it makes.
    pub size: usize,
    pub level: usize,
}

#[derive(Default)]
pub(super) struct Actions(pub BTreeMap<Kind, Vec<Action>>);

impl Action {
    fn new(results: &[usize], calls: Calls, bank: &Bank) -> Action {
        let stage = |id: CallId| match &bank.calls[id as usize] {
            call if call.role == Role::Recursion => 1,
            call if call.recursions.is_empty() => 0,
            _ => 2,
        };
        Action {
            results: results.into(),
            stages: [0, 1, 2].map(|wanted| calls.iter().copied().filter(|&call| stage(call) == wanted).collect()),
            nodes: bank.outputs(&calls).collect(),
            calls,
        }
    }

    pub fn recursions(&self) -> &[CallId] {
        &self.stages[1]
    }
}

impl Actions {
    /// Adds the actions of the bank's highest level.
    pub fn grow(&mut self, task: &Task, bank: &Bank, work: &mut u64) {
        let level = bank.top();
        for results in result_tuples(task, bank, work) {
            self.add(&results, bank.needs_of_all(&results), bank);
        }
        // These make a call that no result needs: any call of a test, or one that a condition reads.
        let recursions = bank.calls.iter().filter(|call| call.role == Role::Recursion).collect_vec();
        let extends = |kind: &Kind| {
            kind.level < level && (task.outputs.is_empty() || !kind.is_recursive && kind.size <= PLAIN_RESULT)
        };
        let mut found = Vec::new();
        for smaller in self.0.iter().filter(|(kind, _)| extends(kind)).flat_map(|(_, actions)| actions) {
            let later = recursions.iter().filter(|call| smaller.recursions().last() < call.needs.last());
            for call in later.take_while(|_| smaller.recursions().len() < MAX_RECURSIONS) {
                *work += 1;
                let calls = union(&smaller.calls, &call.needs);
                found.extend((bank.level(&calls) == level).then(|| (smaller.results.clone(), calls)));
            }
        }
        found.into_iter().for_each(|(results, calls)| self.add(&results, calls, bank));
    }

    fn add(&mut self, results: &[usize], calls: Calls, bank: &Bank) {
        if bank.level(&calls) == bank.top() {
            let action = Action::new(results, calls, bank);
            let kind =
                Kind { is_recursive: !action.recursions().is_empty(), size: action.calls.len(), level: bank.top() };
            if action.recursions().len() <= MAX_RECURSIONS {
                self.0.entry(kind).or_default().push(action);
            }
        }
    }
}

/// A node for each output, such that together they may be of the bank's highest level.
fn result_tuples(task: &Task, bank: &Bank, work: &mut u64) -> Vec<Vec<usize>> {
    let fits = |place: usize| move |&node: &usize| bank.nodes[node].ty == task.type_of(place);
    let nodes = bank.distinct.iter().copied();
    match task.outputs[..] {
        [] => vec![Vec::new()],
        [place] => nodes.filter(fits(place)).map(|node| vec![node]).collect(),
        _ => {
            let tuples = nodes.filter(|node| task.outputs.iter().any(|&place| fits(place)(node))).flat_map(|last| {
                let partners = bank.partners(last, bank.top(), work);
                let choices =
                    task.outputs.iter().map(|&place| partners.iter().copied().filter(fits(place)).collect_vec());
                let choices = choices.collect_vec();
                // `last` is the highest node of the tuple, and `at` is the first place that holds it.
                (0..choices.len()).flat_map(move |at| {
                    let allowed = |(place, nodes): (usize, &Vec<usize>)| {
                        nodes
                            .iter()
                            .copied()
                            .filter(|&node| place > at || (node == last) == (place == at))
                            .collect_vec()
                    };
                    choices.iter().enumerate().map(allowed).multi_cartesian_product()
                })
            });
            tuples.collect()
        }
    }
}
