//! One of several values, where a mode allows a constant: `region(A, B), memberchk(B, [east, north])`.
//!
//! It says in one rule what would otherwise take a rule for each value.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::fillings::group_by_value;
use super::{Arg, Condition, Form, Match, Source, relation};
use crate::data::{Goal, Pattern, Pred, Relation, Term, Value};
use crate::learn::measure::{Mass, choice_bits};
use crate::learn::task::Task;
use crate::learn::tuning::{MAX_SET_SIZE, OPERATOR_BITS, SET_CHOICE_PRICE};
use crate::problem::Sign;

/// With fewer values, a set says no more than a constant or its negation.
const MIN_VALUES: usize = 4;

struct ValueSet {
    rows: Arc<Relation>,
    /// The slot that holds the set. The others are inputs.
    slot: usize,
    inputs: Vec<usize>,
    value_count: usize,
    name_bits: f64,
}

pub(super) fn forms(task: &Task) -> Vec<Form> {
    let mut forms = Vec::new();
    if task.program.defines(membership()) {
        return forms;
    }
    for mode in task.body_modes().filter(|mode| mode.is_flat() && mode.pred() != task.target) {
        let (signs, types): (Vec<Sign>, Vec<Term>) = mode.slots.iter().map(|slot| (slot.sign, slot.ty)).unzip();
        let (inputs, others): (Vec<usize>, Vec<usize>) =
            (0..signs.len()).partition(|&slot| signs[slot] != Sign::Constant);
        let (&[slot], Source::Table(rows)) = (&others[..], relation::source(task, &mode.template)) else { continue };
        let is_test = inputs.len() == 1 || (!inputs.is_empty() && inputs.iter().all(|&slot| signs[slot] == Sign::In));
        let value_count = rows.rows().map(|row| row[slot]).unique().take(4 * MAX_SET_SIZE).count();
        if !is_test || signs.contains(&Sign::Out) || value_count < MIN_VALUES {
            continue;
        }
        let signs = signs.iter().map(|&sign| if sign == Sign::Constant { sign } else { Sign::In }).collect();
        let set = ValueSet { rows, slot, inputs, value_count, name_bits: task.name_bits() + OPERATOR_BITS };
        let template = mode.template.clone();
        forms.push(Form { template, types, modes: vec![signs], source: Source::Computed, condition: Box::new(set) });
    }
    forms
}

fn membership() -> Pred {
    Pred::new("memberchk", 2)
}

fn members(mut set: Term) -> impl Iterator<Item = Term> {
    std::iter::from_fn(move || {
        let Value::Compound(_, &[first, rest]) = set.value() else { return None };
        set = rest;
        Some(first)
    })
}

impl Condition for ValueSet {
    fn name_bits(&self) -> f64 {
        self.name_bits
    }

    fn constant_bits(&self, _slot: usize, set: Term) -> f64 {
        let size = members(set).count() as f64;
        size + SET_CHOICE_PRICE * choice_bits(self.value_count as f64, size)
    }

    fn solve(&self, args: &[Option<Term>], rows: &mut Vec<Term>) {
        let key: SmallVec<[Term; 4]> = self.inputs.iter().filter_map(|&slot| args[slot]).collect();
        debug_assert_eq!(key.len(), self.inputs.len(), "a set is only tested");
        let mut known = self.rows.index(&self.inputs).get(&key);
        match args[self.slot] {
            None => rows.extend(known.flatten()),
            Some(set) if known.any(|row| members(set).contains(&row[self.slot])) => rows.extend(args.iter().flatten()),
            Some(_) => {}
        }
    }

    fn can_negate(&self) -> bool {
        false
    }

    fn is_graded(&self) -> bool {
        true
    }

    /// The best set of any size holds the values whose examples are most often positive.
    fn propose(&self, matches: &mut Vec<Match>, mass_of: &dyn Fn(u32) -> Mass) -> Vec<Range<usize>> {
        let mut groups = Vec::new();
        for run in group_by_value(matches) {
            let mass: Mass = matches[run.clone()].iter().map(|found| mass_of(found.key)).sum();
            if mass.positive > 0.0 {
                groups.push((mass, matches[run].to_vec()));
            }
        }
        let rate = |mass: Mass| mass.positive / (mass.total() + 1.0);
        groups.sort_by(|a, b| rate(b.0).total_cmp(&rate(a.0)));
        matches.clear();
        let mut runs = Vec::new();
        for (_, group) in groups.into_iter().take(MAX_SET_SIZE.min(self.value_count - 2)) {
            matches.extend(group);
            runs.push(0..matches.len());
        }
        runs.into_iter().skip(1).collect()
    }

    fn constant(&self, matches: &[Match], run: Range<usize>) -> Term {
        let values = matches[run].iter().map(|found| found.value).dedup().sorted().collect_vec();
        Term::list(&values, Term::NIL)
    }

    fn implies(&self, tight: &[Arg], loose: &[Arg]) -> bool {
        let (Arg::Const(few), Arg::Const(many)) = (tight[self.slot], loose[self.slot]) else { return false };
        let has_same_inputs = self.inputs.iter().all(|&slot| tight[slot] == loose[slot]);
        has_same_inputs && members(few).all(|value| members(many).contains(&value))
    }

    fn write(&self, mut goal: Goal, _negated: bool, fresh: &mut dyn FnMut() -> Pattern, body: &mut Vec<Goal>) {
        let value = fresh();
        let set = std::mem::replace(&mut goal.args[self.slot], value.clone());
        body.extend([goal, Goal { name: membership().name, args: vec![value, set] }]);
    }

    fn goal_count(&self, _negated: bool) -> usize {
        2
    }
}
