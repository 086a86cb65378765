//! The examples as the search sees them: each once, with a class and a weight.

use std::hash::BuildHasher;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Examples, Row};
use crate::data::{Clause, Goal, OrderedMap, OrderedSet, Pattern, Relation, Term};
use crate::learn::model::uncommitted;
use crate::learn::tuning::REORDERED_EXAMPLES;
use crate::problem::{Mode, Sign, Slot};

/// The examples that fit one head mode. A class is a choice of constants for its `#` slots, so a mode with none
/// has one class.
pub struct TrainingSet {
    /// The slots that are not `#`. Those are the head's variables.
    pub slots: Vec<Slot>,
    /// The head of each class, the rarest first.
    pub heads: Vec<Goal>,
    /// For each example, the values of the head's variables.
    table: Arc<Relation>,
    examples: Vec<Example>,
    /// Whether an example of one class is none of the others.
    is_exclusive: bool,
}

#[derive(Clone, Copy)]
struct Example {
    /// Its position among the target's positives and then its negatives.
    origin: u32,
    class: u32,
    /// Otherwise it is only known not to have the class.
    is_member: bool,
    weight: f64,
}

/// One question for the search: which examples have this head?
#[derive(Clone)]
pub struct Case {
    /// Its variable `i` is column `i` of the table.
    pub head: Goal,
    pub table: Arc<Relation>,
    pub groups: Vec<Group>,
}

/// Rows of a case's table with one label and one weight.
#[derive(Clone)]
pub struct Group {
    pub is_positive: bool,
    pub weight: f64,
    pub rows: Vec<u32>,
}

impl TrainingSet {
    pub fn new(mode: &Mode, examples: &Examples) -> TrainingSet {
        let is_constant = |&slot: &usize| mode.slots[slot].sign == Sign::Constant;
        let (constants, variables): (Vec<usize>, Vec<usize>) = (0..mode.slots.len()).partition(is_constant);
        let mut classes = OrderedMap::<Row, usize>::default();
        for row in examples.positives.matching(&mode.template).rows() {
            *classes.entry(constants.iter().map(|&slot| row[slot]).collect()).or_default() += 1;
        }
        classes.sort_by(|a, a_count, b, b_count| (a_count, a).cmp(&(b_count, b)));
        let (mut cells, mut fitting) = (Vec::new(), Vec::new());
        let mut values = vec![None; mode.slots.len()];
        let is_plain = constants.is_empty() && mode.template.is_open();
        let mut rows = examples.positives.rows().chain(examples.negatives.rows()).enumerate().collect_vec();
        // Ties then fall the same way however the file is ordered.
        if rows.len() <= REORDERED_EXAMPLES {
            rows.sort_by_cached_key(|(_, row)| {
                FxBuildHasher.hash_one(row.iter().map(|term| term.fingerprint()).collect_vec())
            });
        }
        for (origin, row) in rows {
            let class = if is_plain {
                cells.extend(row);
                0
            } else {
                values.fill(None);
                let fits = mode.template.matches(row, &mut values);
                let class: Row = constants.iter().filter_map(|&slot| values[slot]).collect();
                let Some(class) = classes.get_index_of(&class).filter(|_| fits) else { continue };
                cells.extend(variables.iter().filter_map(|&slot| values[slot]));
                class
            };
            let negative = origin.checked_sub(examples.positives.len());
            let weight = negative.map_or(1.0, |negative| examples.weight_of_negative(negative));
            fitting.push(Example { origin: origin as u32, class: class as u32, is_member: negative.is_none(), weight });
        }
        let head = |class: &Row| {
            mode.template.substitute(&mut |slot| match constants.binary_search(&slot) {
                Ok(at) => Pattern::Ground(class[at]),
                Err(constants_before) => Pattern::Var(slot - constants_before),
            })
        };
        TrainingSet {
            slots: variables.iter().map(|&slot| mode.slots[slot]).collect(),
            heads: classes.keys().map(head).collect(),
            table: Arc::new(Relation::from_cells(variables.len(), fitting.len(), cells)),
            examples: fitting,
            is_exclusive: !examples.class_places.is_empty(),
        }
    }

    /// One class against the rest. `decided` holds the origins of the examples that earlier rules cover. With
    /// `keeps_decided`, those of other classes stay, so that the rules will hold in any order.
    pub fn case(&self, class: usize, decided: &FixedBitSet, keeps_decided: bool) -> Case {
        let mut groups: Vec<Group> = Vec::new();
        for (row, example) in self.examples.iter().enumerate() {
            let is_own = example.class as usize == class;
            let is_rival = !is_own && example.is_member && self.is_exclusive;
            let is_open = !decided.contains(example.origin as usize) || (is_rival && keeps_decided);
            if !is_open || !(is_own || is_rival) {
                continue;
            }
            let (is_positive, weight) = (is_own && example.is_member, example.weight);
            match groups.iter_mut().find(|group| group.is_positive == is_positive && group.weight == weight) {
                Some(group) => group.rows.push(row as u32),
                None => groups.push(Group { is_positive, weight, rows: vec![row as u32] }),
            }
        }
        Case { head: self.heads[class].clone(), table: self.table.clone(), groups }
    }

    /// The class that a rule gives, if some example has it.
    pub fn class_of(&self, rule: &Clause, class_places: &[usize]) -> Option<usize> {
        let given = uncommitted(rule, class_places).head;
        self.heads.iter().position(|head| class_places.iter().all(|&place| head.args[place] == given.args[place]))
    }

    /// The origin of a row of its cases' table. `None` for one that the search added.
    pub fn origin(&self, row: u32) -> Option<usize> {
        self.examples.get(row as usize).map(|example| example.origin as usize)
    }

    /// The class of most examples that are not decided.
    pub fn commonest_class(&self, decided: &FixedBitSet) -> Option<usize> {
        let mut counts = vec![0; self.heads.len()];
        for example in self.examples.iter().filter(|example| example.is_member) {
            counts[example.class as usize] += usize::from(!decided.contains(example.origin as usize));
        }
        counts.into_iter().position_max()
    }
}

impl Case {
    pub fn count(&self, is_positive: bool) -> usize {
        self.rows(is_positive).count()
    }

    pub fn rows(&self, is_positive: bool) -> impl Iterator<Item = &[Term]> {
        let groups = self.groups.iter().filter(move |group| group.is_positive == is_positive);
        groups.flat_map(|group| &group.rows).map(|&row| self.table.row(row as usize))
    }

    /// The atom that a row stands for.
    pub fn atom(&self, row: &[Term]) -> Row {
        self.head.args.iter().map(|arg| arg.instantiate(&|var| row[var])).collect()
    }

    /// Deals each group round `folds`. Returns the examples outside one fold, and those in it.
    pub fn split(&self, fold: usize, folds: usize, seed: u64) -> (Case, Case) {
        let (mut outside, mut inside) = (self.clone(), self.clone());
        for (kept, held) in outside.groups.iter_mut().zip(&mut inside.groups) {
            fastrand::Rng::with_seed(seed).shuffle(&mut kept.rows);
            let mut positions = 0..;
            held.rows = kept.rows.extract_if(.., |_| positions.next().is_some_and(|at| at % folds == fold)).collect();
        }
        (outside, inside)
    }

    /// Adds those of `rows` that are not in the table as negatives. Returns whether there were any.
    pub fn add_negatives(&mut self, rows: Vec<Row>) -> bool {
        let new: OrderedSet<Row> = rows.into_iter().filter(|row| !self.table.contains(row)).collect();
        if new.is_empty() {
            return false;
        }
        let first = self.table.len() as u32;
        self.groups.push(Group { is_positive: false, weight: 1.0, rows: (first..first + new.len() as u32).collect() });
        let all = self.table.rows().chain(new.iter().map(|row| &row[..]));
        self.table = Arc::new(Relation::from_rows(self.table.arity(), all));
        true
    }
}
