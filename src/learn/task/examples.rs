//! A target's examples: its rows with their classes, or its positives with the listed or assumed negatives.

use std::sync::Arc;

use itertools::Itertools;

use super::Bias;
use crate::data::{Label, OrderedSet, Pattern, Pred, Relation, Term};
use crate::learn::Counts;
use crate::learn::tuning::{LISTED_WORLD, SAMPLED_WORLD};
pub(in crate::learn) use crate::problem::Row;
use crate::problem::{Mode, Problem, Sign};
use crate::prove::{Interrupt, Interruption, Program};

#[derive(Clone)]
pub struct Examples {
    /// With classes, these are the rows.
    pub positives: Arc<Relation>,
    /// The listed ones, and then those of the closed world. A row's other classes are never among them.
    pub negatives: Arc<Relation>,
    /// Never set with classes.
    pub closed_world: Option<ClosedWorld>,
    /// The head's `#` arguments, if every example has just one class in them.
    pub class_places: Vec<usize>,
    pub is_held_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClosedWorld {
    /// How many negatives there are in all.
    pub total: u128,
    /// How many of them a file lists.
    pub listed: usize,
    /// Whether `negatives` is only a sample of them.
    pub sampled: bool,
}

/// How many examples there are to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Totals {
    Labelled {
        positives: usize,
        negatives: usize,
    },
    /// Of a target with classes.
    Rows(usize),
}

impl Examples {
    /// Those that learning sees. Only inferring modes and closing the world can be interrupted.
    pub fn of(program: &Program, target: Pred, interrupt: &Interrupt) -> Result<Examples, Interruption> {
        let problem = program.problem();
        if let Some(listed) = Examples::declared(problem, target)
            && !listed.needs_closing(problem, target)
        {
            return Ok(listed);
        }
        Examples::under(program, &whole_bias(program, interrupt)?, target, interrupt)
    }

    /// As [`Examples::of`], for a caller that has the program's bias.
    pub(in crate::learn) fn under(
        program: &Program,
        bias: &Bias,
        target: Pred,
        interrupt: &Interrupt,
    ) -> Result<Examples, Interruption> {
        let listed = Examples::listed_under(program.problem(), target, bias.heads_of(target).next());
        if !listed.needs_closing(program.problem(), target) {
            return Ok(listed);
        }
        listed.closed(program, bias, target, interrupt)
    }

    /// Without the closed world.
    pub fn listed(program: &Program, target: Pred, interrupt: &Interrupt) -> Result<Examples, Interruption> {
        let problem = program.problem();
        match Examples::declared(problem, target) {
            Some(listed) => Ok(listed),
            None => {
                Ok(Examples::listed_under(problem, target, whole_bias(program, interrupt)?.heads_of(target).next()))
            }
        }
    }

    /// The listed examples, unless it takes inferred modes to tell whether they have classes.
    fn declared(problem: &Problem, target: Pred) -> Option<Examples> {
        // Inference finds a class only beside a subject, and only without negatives.
        if problem.head_modes.is_empty() && target.arity > 1 && rows(problem, target, Label::Neg).is_empty() {
            return None;
        }
        let mut heads = problem.head_modes.iter().map(|declared| &declared.mode);
        Some(Examples::listed_under(problem, target, heads.find(|head| head.pred() == target)))
    }

    fn listed_under(problem: &Problem, target: Pred, head: Option<&Mode>) -> Examples {
        let (positives, negatives) = (rows(problem, target, Label::Pos), rows(problem, target, Label::Neg));
        let mut class_places = head.map(constant_places).unwrap_or_default();
        if problem.closed_world(target) == Some(false) || !has_one_class_each(&positives, &class_places) {
            class_places.clear();
        }
        Examples { positives, negatives, closed_world: None, class_places, is_held_out: false }
    }

    fn needs_closing(&self, problem: &Problem, target: Pred) -> bool {
        let is_closed = problem.closed_world(target).unwrap_or(self.negatives.is_empty());
        is_closed && !self.has_classes() && !self.positives.is_empty()
    }

    /// With every other tuple of the head's types as a negative, or a sample of them.
    fn closed(
        mut self,
        program: &Program,
        bias: &Bias,
        target: Pred,
        interrupt: &Interrupt,
    ) -> Result<Examples, Interruption> {
        interrupt.check()?;
        let heads = bias.heads_of(target).unique_by(|mode| &mode.template);
        let mut worlds = heads.map(|head| World::new(program, bias, head, interrupt)).collect_vec();
        // An interrupted listing leaves a type without some of its constants.
        interrupt.check()?;
        let size = worlds.iter().map(World::size).fold(0, u128::saturating_add);
        let sampled = size > LISTED_WORLD;
        let mut rng = fastrand::Rng::with_seed(program.problem().settings.seed);
        let mut tuples = Vec::new();
        for world in &mut worlds {
            interrupt.check()?;
            tuples.extend(if sampled { world.sample(&mut rng) } else { world.all() });
        }
        let listed = self.negatives.len();
        self.add_negatives(tuples);
        let total = if sampled {
            size.saturating_sub(self.positives.row_index().key_count() as u128)
        } else {
            self.negatives.len() as u128
        };
        self.closed_world = Some(ClosedWorld { total, listed, sampled });
        Ok(self)
    }

    /// The target's `test_pos` and `test_neg` in `problem`, with the class places of these. Their world is open.
    pub fn held_out(&self, problem: &Problem, target: Pred) -> Examples {
        Examples {
            positives: rows(problem, target, Label::TestPos),
            negatives: rows(problem, target, Label::TestNeg),
            closed_world: None,
            class_places: self.class_places.clone(),
            is_held_out: true,
        }
    }

    pub fn has_classes(&self) -> bool {
        !self.class_places.is_empty()
    }

    /// Those of the positives and of the negatives.
    pub fn labels(&self) -> [Label; 2] {
        if self.is_held_out { [Label::TestPos, Label::TestNeg] } else { [Label::Pos, Label::Neg] }
    }

    pub fn totals(&self) -> Totals {
        if self.has_classes() {
            Totals::Rows(self.positives.len())
        } else {
            Totals::Labelled { positives: self.positives.len(), negatives: self.negatives.len() }
        }
    }

    /// How many tuples one of the negatives stands for.
    pub(in crate::learn) fn weight_of_negative(&self, position: usize) -> f64 {
        match self.closed_world {
            Some(world) if position >= world.listed => {
                world.total.saturating_sub(world.listed as u128) as f64 / (self.negatives.len() - world.listed) as f64
            }
            _ => 1.0,
        }
    }

    /// Adds those of `rows` that are not examples yet.
    fn add_negatives(&mut self, rows: Vec<Row>) {
        let is_new = |row: &Row| !self.positives.contains(row) && !self.negatives.contains(row);
        let new: OrderedSet<Row> = rows.into_iter().filter(is_new).collect();
        let all = self.negatives.rows().chain(new.iter().map(|row| &row[..]));
        self.negatives = Arc::new(Relation::from_rows(self.positives.arity(), all));
    }
}

impl Totals {
    /// With classes, the rows are the positives.
    pub fn counts(self) -> Counts {
        match self {
            Totals::Labelled { positives, negatives } => Counts { positives, negatives },
            Totals::Rows(rows) => Counts { positives: rows, negatives: 0 },
        }
    }

    /// For example `2/2 positive` and `0/3 negative`, or with classes, `4/5 right` and `1 wrong`.
    pub fn shares(self, counts: Counts) -> [String; 2] {
        match self {
            Totals::Labelled { positives, negatives } => [
                format!("{}/{positives} positive", counts.positives),
                format!("{}/{negatives} negative", counts.negatives),
            ],
            Totals::Rows(rows) => [format!("{}/{rows} right", counts.positives), format!("{} wrong", counts.negatives)],
        }
    }

    /// Both shares in one phrase.
    pub fn describe(self, counts: Counts) -> String {
        self.shares(counts).join(", ")
    }

    /// What rules do to such examples, as in "3 rules cover" or "3 rules get".
    pub fn verb(self) -> &'static str {
        match self {
            Totals::Labelled { .. } => "cover",
            Totals::Rows(_) => "get",
        }
    }
}

/// An interrupted inference may have left out some types.
fn whole_bias(program: &Program, interrupt: &Interrupt) -> Result<Bias, Interruption> {
    interrupt.check()?;
    let bias = Bias::of(program, interrupt);
    interrupt.check()?;
    Ok(bias)
}

fn rows(problem: &Problem, target: Pred, label: Label) -> Arc<Relation> {
    match problem.predicates.get(&target) {
        Some(predicate) => predicate.table(Some(label)).relation().clone(),
        None => Arc::new(Relation::new(target.arity)),
    }
}

fn constant_places(head: &Mode) -> Vec<usize> {
    let is_constant = |arg: &Pattern| matches!(arg, &Pattern::Var(slot) if head.slots[slot].sign == Sign::Constant);
    head.template.args.iter().positions(is_constant).collect()
}

fn has_one_class_each(rows: &Relation, class_places: &[usize]) -> bool {
    let subject_places = (0..rows.arity()).filter(|place| !class_places.contains(place)).collect_vec();
    !class_places.is_empty() && rows.index(&subject_places).key_count() == rows.row_index().key_count()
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

    fn all(&self) -> Vec<Row> {
        let numbered = |mut number: usize| {
            self.tuple(|choices| {
                let chosen = number % choices;
                number /= choices;
                chosen
            })
        };
        (0..self.size() as usize).map(numbered).collect()
    }

    /// The same whatever the order of the facts and examples.
    fn sample(&mut self, rng: &mut fastrand::Rng) -> Vec<Row> {
        self.domains.iter_mut().for_each(|domain| domain.sort_unstable());
        let count = self.size().min(SAMPLED_WORLD as u128);
        (0..count).map(|_| self.tuple(|choices| rng.usize(..choices))).collect()
    }

    /// `choose` is given the size of each domain in turn.
    fn tuple(&self, mut choose: impl FnMut(usize) -> usize) -> Row {
        let values: Row = self.domains.iter().map(|domain| domain[choose(domain.len())]).collect();
        self.head.template.args.iter().map(|arg| arg.instantiate(&|slot| values[slot])).collect()
    }
}
