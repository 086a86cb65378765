//! A target's training examples, with the negatives that the closed world or other classes add.

use std::sync::Arc;

use itertools::Itertools;

use super::Bias;
use crate::data::{Label, OrderedSet, Pattern, Pred, Relation, Term};
use crate::problem::{Mode, Sign};
use crate::prove::{Interrupt, Program};

/// A larger closed world is sampled.
const LISTED_WORLD: u128 = 250_000;
const SAMPLED_WORLD: usize = 100_000;

#[derive(Clone)]
pub struct Examples {
    pub positives: Arc<Relation>,
    /// The listed negatives come first.
    pub negatives: Arc<Relation>,
    pub closed_world: Option<ClosedWorld>,
    /// The head's `#` arguments, if every example has just one class in them.
    pub class_places: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClosedWorld {
    /// How many negatives there are in all.
    pub total: u128,
    /// Whether `negatives` is only a sample of them.
    pub sampled: bool,
}

impl Examples {
    pub fn of(program: &Program, target: Pred, interrupt: &Interrupt) -> Examples {
        let (examples, closed) = Examples::listed(program, target);
        let has_classes = program
            .problem()
            .head_modes
            .iter()
            .any(|head| head.mode.pred() == target && !class_places(&head.mode).is_empty());
        if closed || has_classes {
            Examples::under(program, &Bias::of(program, interrupt), target, interrupt)
        } else {
            examples
        }
    }

    fn listed(program: &Program, target: Pred) -> (Examples, bool) {
        let problem = program.problem();
        let listed = |label| match problem.predicates.get(&target) {
            Some(predicate) => predicate.table(Some(label)).relation().clone(),
            None => Arc::new(Relation::new(target.arity)),
        };
        let (positives, negatives) = (listed(Label::Pos), listed(Label::Neg));
        let closed = problem.settings.closed_world.unwrap_or(negatives.is_empty());
        (Examples { positives, negatives, closed_world: None, class_places: Vec::new() }, closed)
    }

    pub(in crate::learn) fn under(program: &Program, bias: &Bias, target: Pred, interrupt: &Interrupt) -> Examples {
        let (mut examples, closed) = Examples::listed(program, target);
        let settings = &program.problem().settings;
        let heads: Vec<&Mode> = bias.heads_of(target).unique_by(|mode| &mode.template).collect();
        let places = heads.first().map_or(Vec::new(), |head| class_places(head));
        let subjects: Vec<usize> = (0..target.arity).filter(|place| !places.contains(place)).collect();
        let is_functional =
            || examples.positives.index(&subjects).key_count() == examples.positives.row_index().key_count();
        let (added, total, sampled) = if !places.is_empty() && settings.closed_world != Some(false) && is_functional() {
            let added = other_classes(&examples.positives, examples.positives.rows(), &places);
            examples.class_places = places;
            (added, None, false)
        } else if closed && !examples.positives.is_empty() {
            let worlds = heads.iter().map(|head| World::new(program, bias, head, interrupt)).collect_vec();
            let size = worlds.iter().map(World::size).fold(0, u128::saturating_add);
            let sampled = size > LISTED_WORLD;
            let mut rng = fastrand::Rng::with_seed(settings.seed);
            let added = worlds.iter().flat_map(|world| world.tuples(sampled.then_some(&mut rng))).collect();
            (added, sampled.then(|| size - examples.positives.row_index().key_count() as u128), sampled)
        } else {
            return examples;
        };
        examples.add_negatives(added);
        examples.closed_world =
            closed.then_some(ClosedWorld { total: total.unwrap_or(examples.negatives.len() as u128), sampled });
        examples
    }

    /// Held-out examples to go with these. Other classes are their negatives too, but their world is open.
    pub fn held_out(&self, positives: Arc<Relation>, negatives: Arc<Relation>) -> Examples {
        let mut held = Examples { positives, negatives, closed_world: None, class_places: self.class_places.clone() };
        if !self.class_places.is_empty() {
            let known = self.positives.rows().chain(held.positives.rows());
            held.add_negatives(other_classes(&held.positives, known, &self.class_places));
        }
        held
    }

    /// Adds those of `rows` that are not examples yet. Returns how many that is.
    pub(in crate::learn) fn add_negatives(&mut self, rows: Vec<Row>) -> usize {
        let (positives, negatives) = (self.positives.row_index(), self.negatives.row_index());
        let new: OrderedSet<Row> =
            rows.into_iter().filter(|row| positives.get(row).len() + negatives.get(row).len() == 0).collect();
        let all = self.negatives.rows().chain(new.iter().map(|row| &row[..]));
        self.negatives = Arc::new(Relation::from_rows(self.positives.arity(), all));
        new.len()
    }
}

pub(in crate::learn) type Row = smallvec::SmallVec<[Term; 4]>;

fn class_places(head: &Mode) -> Vec<usize> {
    let is_class = |arg: &Pattern| matches!(arg, &Pattern::Var(slot) if head.slots[slot].sign == Sign::Constant);
    head.template.args.iter().positions(is_class).collect()
}

/// Each positive with the class of each `known` row in place of its own.
fn other_classes<'a>(positives: &Relation, known: impl Iterator<Item = &'a [Term]>, places: &[usize]) -> Vec<Row> {
    let classes: OrderedSet<Row> = known.map(|row| places.iter().map(|&place| row[place]).collect()).collect();
    let with_class = |(row, class): (&[Term], &Row)| {
        let mut row = Row::from_slice(row);
        places.iter().zip(class).for_each(|(&place, &value)| row[place] = value);
        row
    };
    positives.rows().cartesian_product(&classes).map(with_class).collect()
}

/// Every tuple of one head mode's types.
struct World<'a> {
    head: &'a Mode,
    domains: Vec<Vec<Term>>,
}

impl<'a> World<'a> {
    fn new(program: &Program, bias: &Bias, head: &'a Mode, interrupt: &Interrupt) -> World<'a> {
        World { head, domains: head.slots.iter().map(|slot| bias.constants(program, slot.ty, interrupt)).collect() }
    }

    fn size(&self) -> u128 {
        self.domains.iter().map(|domain| domain.len() as u128).fold(1, u128::saturating_mul)
    }

    /// All of them, or with a generator, a sample.
    fn tuples(&self, mut rng: Option<&mut fastrand::Rng>) -> Vec<Row> {
        let count = if rng.is_some() { self.size().min(SAMPLED_WORLD as u128) } else { self.size() };
        let tuple = |mut number: usize| {
            let mut pick = |domain: &Vec<Term>| {
                let at = rng.as_mut().map_or(number % domain.len(), |rng| rng.usize(..domain.len()));
                number /= domain.len();
                domain[at]
            };
            let values: Row = self.domains.iter().map(&mut pick).collect();
            self.head.template.args.iter().map(|arg| arg.instantiate(&|slot| values[slot])).collect()
        };
        (0..count as usize).map(tuple).collect()
    }
}
