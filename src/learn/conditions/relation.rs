//! A call to a predicate: facts, background rules, or a target.

use rustc_hash::FxHashSet;

use super::{Arg, Condition, Form, Source};
use crate::data::{Goal, Label, OrderedMap, Term};
use crate::learn::task::Task;
use crate::learn::tuning::{PROBED_ROWS, UNLISTED_CONSTANT_BITS};
use crate::problem::{Mode, Sign};

struct Call {
    name_bits: f64,
    /// For each slot.
    constant_bits: Vec<f64>,
    is_recursive: bool,
    is_proposed: bool,
}

pub(super) fn forms(task: &Task) -> Vec<Form> {
    let mut families = OrderedMap::<(&Goal, Vec<Term>), Vec<Vec<Sign>>>::default();
    for mode in task.body_modes() {
        let types = mode.slots.iter().map(|slot| slot.ty).collect();
        families.entry((&mode.template, types)).or_default().push(workable_signs(task, mode));
    }
    let mut forms = Vec::new();
    for ((template, types), modes) in families {
        let is_recursive = template.pred() == task.target;
        // The rules are not known yet, so the search looks a recursive call up among the positives.
        let source = match task.program.problem().predicates.get(&task.target) {
            Some(target) if is_recursive => Source::Table(target.table(Some(Label::Pos)).relation().matching(template)),
            _ => source(task, template),
        };
        if matches!(&source, Source::Table(rows) if rows.is_empty()) {
            continue;
        }
        let constant_bits = (0..types.len()).map(|slot| constant_bits(&source, &modes, slot)).collect();
        let call = Call { name_bits: task.name_bits(), constant_bits, is_recursive, is_proposed: true };
        forms.push(Form { template: template.clone(), types, modes, source, condition: Box::new(call) });
    }
    forms
}

/// A goal of the user's own rule. It runs as written, and is never proposed.
pub fn written_form(task: &Task, template: Goal, types: Vec<Term>, signs: Vec<Sign>) -> Form {
    let call = Call { name_bits: task.name_bits(), constant_bits: Vec::new(), is_recursive: false, is_proposed: false };
    Form { source: source(task, &template), template, types, modes: vec![signs], condition: Box::new(call) }
}

pub(super) fn source(task: &Task, template: &Goal) -> Source {
    match task.program.relation(template.pred(), task.interrupt) {
        Some(rows) => Source::Table(rows.matching(template)),
        None => Source::Prolog,
    }
}

/// Where the mode promises an output that the predicate's rules need as an input, the rules know better.
fn workable_signs(task: &Task, mode: &Mode) -> Vec<Sign> {
    let mut signs: Vec<Sign> = mode.slots.iter().map(|slot| slot.sign).collect();
    while mode.is_flat() && mode.pred() != task.target {
        let inputs: Vec<bool> = signs.iter().map(|&sign| sign == Sign::In).collect();
        match task.program.unbound_input(mode.pred(), &inputs) {
            Some(unbound) if matches!(signs[unbound.argument], Sign::Out | Sign::Either) => {
                signs[unbound.argument] = Sign::In;
            }
            _ => break,
        }
    }
    signs
}

fn constant_bits(source: &Source, modes: &[Vec<Sign>], slot: usize) -> f64 {
    match source {
        Source::Table(rows) if modes.iter().any(|signs| signs[slot] == Sign::Constant) => {
            let distinct: FxHashSet<Term> = rows.rows().take(PROBED_ROWS).map(|row| row[slot]).collect();
            (distinct.len().max(2) as f64).log2()
        }
        _ => UNLISTED_CONSTANT_BITS,
    }
}

impl Condition for Call {
    fn name_bits(&self) -> f64 {
        self.name_bits
    }

    fn constant_bits(&self, slot: usize, _constant: Term) -> f64 {
        self.constant_bits[slot]
    }

    fn admits(&self, _args: &[Arg]) -> bool {
        self.is_proposed
    }

    fn can_negate(&self) -> bool {
        !self.is_recursive
    }

    fn is_recursive(&self) -> bool {
        self.is_recursive
    }
}
