//! The target seen as a procedure: which arguments go in, which come out, and on what it is tried.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::data::{OrderedSet, Relation, Term, Value};
use crate::learn::Bias;
use crate::learn::language::Setup;
use crate::learn::task::{Examples, Row};
use crate::problem::{Mode, Sign};

/// With this share of the positives one step away from others, looking recursive calls up works.
const LISTED_SHARE: f64 = 0.8;
const CHECKED_FOR_LISTING: usize = 200;
/// Recursion over names, as along a graph, is searched here only for so few examples.
const FEW_EXAMPLES: usize = 100;
/// The search starts on the smallest examples of each label, up to this number and about this total size.
/// It takes in others when a program gets them wrong.
const FIRST_EXAMPLES: usize = 6;
const FIRST_SIZE: u64 = 50;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Example {
    pub inputs: Row,
    pub outputs: Row,
}

#[derive(Clone)]
pub(super) struct Task<'a> {
    pub setup: Setup<'a>,
    pub head: &'a Mode,
    /// Argument positions.
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
    pub positives: Arc<Relation>,
    pub negatives: Arc<Relation>,
    /// Whether no two positives give different outputs for the same inputs.
    pub is_function: bool,
    /// The positives and the negatives that the search runs on, the smallest first.
    pub working: [Vec<Example>; 2],
}

impl<'a> Task<'a> {
    /// The ways to run the target, or none if this strategy does not suit the problem.
    pub fn all(setup: Setup<'a>, examples: &Examples) -> Vec<Task<'a>> {
        let (bias, target) = (setup.bias, setup.target);
        let calls = || bias.body.iter().filter(|mode| mode.pred() == target && is_plain(mode, bias));
        let Ok(head) = bias.heads_of(target).exactly_one() else { return Vec::new() };
        if calls().next().is_none() || !is_plain(head, bias) || !is_sparse(setup, head, examples) {
            return Vec::new();
        }
        let outputs = |mode: &Mode| mode.slots.iter().positions(|slot| slot.sign == Sign::Out).collect_vec();
        let declared = calls().map(outputs).chain([outputs(head)]);
        // Where modes give no direction, the last argument is usually the result.
        let is_open = |mode: &Mode| mode.slots.last().is_some_and(|slot| slot.sign == Sign::Either);
        let guessed =
            (outputs(head).is_empty() && (bias.inferred || calls().any(is_open))).then(|| vec![target.arity - 1]);
        let may_leave_open = |outputs: &Vec<usize>| {
            let allows = |mode: &Mode| outputs.iter().all(|&place| mode.slots[place].sign != Sign::In);
            outputs.len() < target.arity && (bias.inferred || calls().any(allows))
        };
        let directions = guessed.into_iter().chain(declared).unique().filter(may_leave_open);
        let tasks = directions.map(|outputs| Task::new(setup, head, outputs, examples));
        tasks.filter(|task| !task.outputs.is_empty() || !task.negatives.is_empty()).collect()
    }

    fn new(setup: Setup<'a>, head: &'a Mode, outputs: Vec<usize>, examples: &Examples) -> Task<'a> {
        let inputs = (0..head.slots.len()).filter(|place| !outputs.contains(place)).collect_vec();
        let (positives, given) = (&examples.positives, examples.positives.index(&inputs));
        let listed = setup.program.problem().predicates[&setup.target].table(Some(crate::data::Label::Neg)).len();
        // A closed world that knows no output for some inputs says nothing about them.
        let counts = |&(position, row): &(usize, &[Term])| {
            position < listed || outputs.is_empty() || given.probe(|at| row[inputs[at]]).len() > 0
        };
        let size =
            |row: &[Term]| inputs.iter().map(|&place| row[place].magnitude().unwrap_or(1)).fold(0, u64::saturating_add);
        let by_size = |rows: Vec<&[Term]>| {
            Arc::new(Relation::from_rows(
                head.slots.len(),
                rows.into_iter().unique().sorted_by_cached_key(|row| size(row)),
            ))
        };
        let mut task = Task {
            setup,
            head,
            is_function: !outputs.is_empty() && given.key_count() == positives.row_index().key_count(),
            positives: by_size(positives.rows().collect()),
            negatives: by_size(examples.negatives.rows().enumerate().filter(counts).map(|(_, row)| row).collect()),
            working: Default::default(),
            inputs: inputs.clone(),
            outputs: outputs.clone(),
        };
        let first = |rows: &Relation| {
            let totals = rows
                .rows()
                .scan(0, |total: &mut u64, row| Some(*total).inspect(|_| *total = total.saturating_add(size(row))));
            let count = totals.take(FIRST_EXAMPLES).take_while(|&before| before < FIRST_SIZE).count();
            rows.rows().take(count.max(2)).map(|row| task.example(row)).collect()
        };
        task.working = [first(&task.positives), first(&task.negatives)];
        task
    }

    pub fn example(&self, row: &[Term]) -> Example {
        let pick = |places: &[usize]| places.iter().map(|&place| row[place]).collect();
        Example { inputs: pick(&self.inputs), outputs: pick(&self.outputs) }
    }

    /// Whether the examples are about names, and not about numbers or structures.
    pub fn is_relational(&self) -> bool {
        self.positives.rows().all(|row| self.inputs.iter().all(|&place| row[place].as_atom().is_some()))
    }

    pub fn type_of(&self, place: usize) -> Term {
        if self.setup.bias.inferred { Term::atom("any") } else { self.head.slots[place].ty }
    }

    /// The values that a recursion on the positives could meet in one argument, each example's own first.
    pub fn values_within(&self, place: usize, examples: usize) -> OrderedSet<Term> {
        within(self.positives.rows().take(examples).map(|row| row[place]).collect())
    }
}

/// The values, then all their parts. A number's are just the smallest few.
pub(super) fn within(mut values: OrderedSet<Term>) -> OrderedSet<Term> {
    let mut next = 0;
    while let Some(&value) = values.get_index(next) {
        values.extend(value.as_int().into_iter().flat_map(|_| (0..4).map(Term::int)).chain(parts(value)));
        next += 1;
    }
    values
}

/// An inferred `#` is only a guess, and is ignored.
fn is_plain(mode: &Mode, bias: &Bias) -> bool {
    let has_constant = !bias.inferred && mode.slots.iter().any(|slot| slot.sign == Sign::Constant);
    mode.is_flat() && !mode.slots.is_empty() && !has_constant
}

/// What is one step smaller and of the same kind: a list's tail, a tree's branches, or else its leaf.
fn parts(value: Term) -> Row {
    let Value::Compound(name, args) = value.value() else { return Row::new() };
    let is_branch = |arg: &&Term| matches!(arg.value(), Value::Compound(other, _) if other == name);
    match args.iter().filter(is_branch).copied().collect::<Row>() {
        branches if name != Term::CONS && !branches.is_empty() => branches,
        _ => args.last().copied().into_iter().collect(),
    }
}

/// Whether the examples are far from a complete listing, in which recursive calls could be looked up.
fn is_sparse(setup: Setup, head: &Mode, examples: &Examples) -> bool {
    let Some(last) = examples.positives.len().checked_sub(1).map(|last| examples.positives.row(last)) else {
        return false;
    };
    let is_compound = |term: Term| matches!(term.value(), Value::Compound(..));
    let some_rows = || examples.positives.rows().step_by(examples.positives.len().div_ceil(CHECKED_FOR_LISTING));
    let inputs = || (0..last.len()).filter(|&place| head.slots[place].sign != Sign::Out);
    let structured = inputs().filter(|&place| some_rows().any(|row| is_compound(row[place]))).collect_vec();
    if structured.is_empty() {
        let is_few = examples.positives.len() <= FEW_EXAMPLES && (examples.negatives.len() <= FEW_EXAMPLES);
        let is_numeric = inputs().any(|place| last[place].as_int().is_some());
        return is_few && !setup.bias.inferred && (is_numeric || examples.closed_world.is_none());
    }
    let is_listing = |&place: &usize| {
        let known: FxHashSet<Term> = examples.positives.rows().map(|row| row[place]).collect();
        let steps = some_rows().flat_map(|row| parts(row[place])).filter(|&part| is_compound(part)).collect_vec();
        steps.len() > FIRST_EXAMPLES
            && steps.iter().filter(|part| known.contains(part)).count() as f64 >= LISTED_SHARE * steps.len() as f64
    };
    !structured.iter().all(is_listing)
}
