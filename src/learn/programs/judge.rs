//! Writes a program as clauses, and runs it in the prover on every example.

use itertools::Itertools;

use super::actions::Action;
use super::bank::{Bank, CallId};
use super::guards::Body;
use super::task::Task;
use crate::data::{Clause, Goal, OrderedSet, Pattern};
use crate::learn::language::{Arg, Flat, Language, Literal, Role};
use crate::prove::{Program, Prover, Stuck};

const MAX_RESULTS: usize = 256;
/// A program that takes exponential time is tabled after this many steps, and not after the full budget.
const QUICK_STEPS: u64 = 10_000;

/// What running a program showed.
#[derive(Default)]
pub(super) struct Report {
    /// The positives and the negatives that it gets wrong, by position.
    pub wrong: [Vec<usize>; 2],
    /// Whether it raised an error or did not end, or cannot compute an output that it accepts.
    pub is_broken: bool,
    /// The bits that it would take to pick each positive's output from among the program's answers.
    pub ambiguity: f64,
    /// The positives that have other answers too.
    pub ambiguous: Vec<usize>,
    pub steps: u64,
}

/// Conditions come as early as they can, and always before a recursive call that they do not read.
pub(super) fn clause(task: &Task, language: &Language, bank: &Bank, action: &Action, body: &Body) -> Clause {
    let call = |id: CallId| &bank.calls[id as usize];
    let is_read = |id: CallId| {
        body.calls.iter().chain(&body.negations).any(|&other| other != id && call(other).needs.contains(&id))
    };
    let guards =
        body.calls.iter().chain(&body.negations).copied().filter(|&id| !action.calls.contains(&id) && !is_read(id));
    let (early, late): (Vec<CallId>, Vec<CallId>) = guards.partition(|&id| call(id).recursions.is_empty());
    let feeds_recursion = action
        .recursions()
        .iter()
        .flat_map(|&id| &call(id).needs)
        .copied()
        .filter(|&id| call(id).role != Role::Recursion);
    let roots = early
        .into_iter()
        .chain(feeds_recursion.merge(action.stages[0].iter().copied()))
        .chain(action.recursions().iter().copied())
        .chain(late)
        .chain(action.calls.iter().copied());
    let literal = |id: CallId| {
        let literal = &call(id).literal;
        if !body.negations.contains(&id) {
            return literal.clone();
        }
        let args = literal
            .args
            .iter()
            .map(|&arg| if arg.var().is_some_and(|node| call(id).outputs.contains(&node)) { Arg::Any } else { arg });
        Literal { negated: true, args: args.collect(), ..*literal }
    };
    let mut order = OrderedSet::default();
    roots.for_each(|root| schedule(root, bank, &mut order));
    let literals = order.into_iter().map(literal).collect();
    let node = |place| {
        task.inputs
            .iter()
            .position(|&input| input == place)
            .unwrap_or_else(|| action.results[task.outputs.partition_point(|&output| output < place)])
    };
    let head = Goal {
        name: task.setup.target.name,
        args: (0..task.head.slots.len()).map(|place| Pattern::Var(node(place))).collect(),
    };
    language
        .clause(&head, &Flat { literals, types: bank.nodes.iter().map(|node| node.ty).collect(), depths: Vec::new() })
}

/// Adds a call after those that it reads. A constant comes last, so that `tail(A, B), empty(B)` reads as a test.
fn schedule(id: CallId, bank: &Bank, order: &mut OrderedSet<CallId>) {
    let inputs = bank.calls[id as usize].inputs.iter().map(|&node| &bank.nodes[node]);
    for input in inputs.sorted_by_key(|node| (node.is_constant(), node.call)).filter_map(|node| node.call) {
        schedule(input, bank, order);
    }
    order.insert(id);
}

impl Report {
    /// Stops once more than `spare` examples are wrong. Without patience, a slow program counts as broken.
    pub fn of(task: &Task, program: &Program, spare: usize, is_patient: bool) -> Report {
        let (mut report, mut prover) = (Report::default(), program.prover(task.setup.interrupt));
        let steps = program.problem().settings.proof_steps.min(if is_patient { u64::MAX } else { QUICK_STEPS });
        let labelled = [&task.positives, &task.negatives].into_iter().enumerate();
        for (label, position) in labelled.flat_map(|(label, rows)| std::iter::repeat(label).zip(0..rows.len())) {
            report.is_broken = report.run(task, &mut prover, steps, label, position).is_none();
            if report.is_broken || report.mistakes() > spare {
                break;
            }
        }
        Report { steps: prover.steps_spent(), ..report }
    }

    pub fn mistakes(&self) -> usize {
        self.wrong[0].len() + self.wrong[1].len()
    }

    /// Runs an example as it is, and a proved positive again with its outputs unbound. `None` if that goes wrong.
    fn run(&mut self, task: &Task, prover: &mut Prover, steps: u64, label: usize, position: usize) -> Option<()> {
        let row = [&task.positives, &task.negatives][label].row(position);
        let goal = Goal { name: task.setup.target.name, args: (0..row.len()).map(Pattern::Var).collect() };
        let mut ask = |unbound: &[usize]| {
            let given =
                row.iter().enumerate().map(|(place, &term)| (!unbound.contains(&place)).then_some(term)).collect_vec();
            let mut within = |steps: u64| {
                prover.set_steps(steps);
                prover.answers(&goal, &given, MAX_RESULTS)
            };
            within(steps.min(QUICK_STEPS))
                .or_else(|stuck| if stuck == Stuck::Budget && steps > QUICK_STEPS { within(steps) } else { Err(stuck) })
                .ok()
        };
        let is_proved = !ask(&[])?.is_empty();
        if is_proved != (label == 0) {
            self.wrong[label].push(position);
        } else if is_proved && !task.outputs.is_empty() {
            let answers =
                ask(&task.outputs).filter(|all| all.len() == MAX_RESULTS || all.iter().any(|one| one == row))?;
            self.ambiguity += (answers.len() as f64).log2();
            self.ambiguous.extend((answers.len() > 1).then_some(position));
        }
        Some(())
    }
}
