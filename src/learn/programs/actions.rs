//! Clauses without their conditions: what each calls, and what it returns.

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

/// The actions of each size, those without recursion first.
#[derive(Default)]
pub(super) struct Actions(pub Vec<[Vec<Action>; 2]>);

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
            nodes: calls.iter().flat_map(|&call| bank.calls[call as usize].outputs.clone()).collect(),
            calls,
        }
    }

    pub fn recursions(&self) -> &[CallId] {
        &self.stages[1]
    }
}

impl Actions {
    /// Adds the actions of the next size, which the bank must have reached.
    pub fn grow(&mut self, task: &Task, bank: &Bank, work: &mut u64) {
        let (size, mut found) = (self.0.len(), Vec::new());
        for results in result_tuples(task, bank, size, work) {
            let calls = results.iter().fold(Calls::new(), |calls, &node| union(&calls, bank.needs(node)));
            found.extend((calls.len() == size).then(|| Action::new(&results, calls, bank)));
        }
        // These make a call that no result needs: all the calls of a test, or one that a condition reads.
        let recursions = bank.calls.iter().filter(|call| call.role == Role::Recursion).collect_vec();
        let bases = self.0.iter().take(PLAIN_RESULT + 1).flat_map(|[bases, _]| bases);
        let tests = self.0.iter().flat_map(|[_, recursive]| recursive).filter(|_| task.outputs.is_empty());
        for smaller in bases.chain(tests).filter(|action| action.recursions().len() < MAX_RECURSIONS) {
            *work += recursions.len() as u64;
            for call in recursions.iter().filter(|call| smaller.recursions().last() < call.needs.last()) {
                let calls = union(&smaller.calls, &call.needs);
                found.extend((calls.len() == size).then(|| Action::new(&smaller.results, calls, bank)));
            }
        }
        found.retain(|action| action.recursions().len() <= MAX_RECURSIONS);
        self.0.push(<[_; 2]>::from(found.into_iter().partition::<Vec<_>, _>(|action| action.recursions().is_empty())));
    }
}

/// A node for each output, such that they may take `size` calls together.
fn result_tuples(task: &Task, bank: &Bank, size: usize, work: &mut u64) -> Vec<Vec<usize>> {
    let fits = |place: usize| move |&node: &usize| bank.nodes[node].ty == task.type_of(place);
    let nodes = bank.distinct.iter().copied().take_while(|&node| bank.needs(node).len() <= size);
    match task.outputs[..] {
        [] => vec![Vec::new()],
        [place] => nodes.filter(fits(place)).map(|node| vec![node]).collect(),
        _ => {
            let tuples = nodes.filter(|node| task.outputs.iter().any(|&place| fits(place)(node))).flat_map(|last| {
                let partners = bank.partners(last, size, work);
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
