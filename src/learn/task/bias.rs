//! The modes and types in force, declared or inferred.

use std::sync::Arc;

use itertools::Itertools;

use super::infer::Inference;
use crate::data::{Label, OrderedSet, Pred, Relation, Term, Value};
use crate::learn::tuning::PROBED_ROWS;
use crate::problem::{Mode, ModeDeclaration, Sign};
use crate::prove::{Interrupt, Program};

#[derive(Clone, Debug)]
pub struct Bias {
    pub heads: Vec<Mode>,
    pub body: Vec<Mode>,
    /// The types that get thresholds: those declared, and those that hold a float.
    pub continuous: Vec<Term>,
    /// Those of them that also hold a name, which Prolog refuses to compare.
    pub(in crate::learn) mixed: Vec<Term>,
    /// Whether the body's modes come from the data.
    pub inferred: bool,
}

impl Bias {
    pub fn of(program: &Program, interrupt: &Interrupt) -> Bias {
        let problem = program.problem();
        let declared = |modes: &[ModeDeclaration]| {
            modes
                .iter()
                .map(|declared| declared.mode.clone())
                .collect::<OrderedSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
        };
        let (heads, body) = (declared(&problem.head_modes), declared(&problem.body_modes));
        let mut bias = Bias {
            inferred: body.is_empty(),
            heads,
            body,
            continuous: problem.continuous.iter().copied().unique().collect(),
            mixed: Vec::new(),
        };
        if bias.heads.is_empty() || bias.inferred {
            let inference = Inference::new(program, &bias, interrupt);
            if bias.heads.is_empty() {
                bias.heads = problem.targets.iter().map(|&target| inference.head_mode(target)).collect();
            }
            if bias.inferred {
                bias.body = inference.body_modes(&bias.heads);
            }
        }
        let tables =
            bias.heads.iter().chain(&bias.body).map(|mode| (mode, slot_rows(program, mode, interrupt))).collect_vec();
        let columns =
            tables.iter().flat_map(|(mode, tables)| tables.iter().cartesian_product(mode.slots.iter().enumerate()));
        let columns =
            columns.map(|(rows, (column, slot))| (slot.ty, rows.rows().map(move |row| row[column]))).collect_vec();
        for (ty, values) in &columns {
            if !bias.continuous.contains(ty)
                && values.clone().take(PROBED_ROWS).any(|term| term.as_number().is_some())
                && values.clone().any(|term| matches!(term.value(), Value::Float(_)))
            {
                bias.continuous.push(*ty);
            }
        }
        // Prolog can compare `nan`, and finds it neither above nor below a number.
        let is_name = |term: Term| term.as_number().is_none() && term.as_atom() != Some("nan");
        let mixed =
            columns.into_iter().filter(|(ty, values)| bias.continuous.contains(ty) && values.clone().any(is_name));
        bias.mixed = mixed.map(|(ty, _)| ty).collect();
        bias
    }

    /// A type's constants: those in its argument positions, and those of a unary predicate with its name.
    pub fn constants(&self, program: &Program, ty: Term, interrupt: &Interrupt) -> Vec<Term> {
        let mut constants = OrderedSet::default();
        let named = Pred { name: ty, arity: 1 };
        if program.problem().predicates.contains_key(&named) && !program.problem().targets.contains(&named) {
            constants.extend(program.relation(named, interrupt).iter().flat_map(|rows| rows.rows().map(|row| row[0])));
        }
        let mut seen = OrderedSet::default();
        for mode in self.heads.iter().chain(&self.body) {
            for column in (0..mode.slots.len()).filter(|&column| mode.slots[column].ty == ty) {
                if seen.insert((&mode.template, column)) {
                    for rows in slot_rows(program, mode, interrupt) {
                        constants.extend(rows.rows().map(|row| row[column]));
                    }
                }
            }
        }
        constants.into_iter().collect()
    }

    pub fn heads_of(&self, target: Pred) -> impl Iterator<Item = &Mode> {
        self.heads.iter().filter(move |mode| mode.pred() == target)
    }

    /// A head mode whose outputs are its own, and the arguments that a recursive call may leave open.
    pub(in crate::learn) fn as_called(&self, head: &Mode) -> Mode {
        let mut called = head.clone();
        for (place, arg) in head.template.args.iter().enumerate() {
            let mut is_output = head.slot_at(place).is_some_and(|slot| slot.sign == Sign::Out);
            for call in self.body.iter().filter(|call| call.pred() == head.pred()) {
                call.template.args[place].each_var(&mut |slot| is_output |= call.slots[slot].sign == Sign::Out);
            }
            arg.each_var(&mut |slot| {
                if head.slots[slot].sign != Sign::Constant {
                    called.slots[slot].sign = if is_output { Sign::Out } else { Sign::In };
                }
            });
        }
        called
    }

    /// Whether rules may name the type's constants.
    pub(in crate::learn) fn names_constants(&self, ty: Term) -> bool {
        let mut slots = self.heads.iter().chain(&self.body).flat_map(|mode| &mode.slots);
        slots.any(|slot| slot.ty == ty && slot.sign == Sign::Constant)
    }
}

/// The data about a predicate: a target's training examples, or another's facts if they are finite.
pub(super) fn known_rows(program: &Program, pred: Pred, interrupt: &Interrupt) -> Vec<Arc<Relation>> {
    let problem = program.problem();
    match problem.predicates.get(&pred) {
        Some(predicate) if program.is_target(pred) => {
            [Label::Pos, Label::Neg].map(|label| predicate.table(Some(label)).relation().clone()).into()
        }
        Some(_) => program.relation(pred, interrupt).into_iter().collect(),
        None => Vec::new(),
    }
}

fn slot_rows(program: &Program, mode: &Mode, interrupt: &Interrupt) -> Vec<Arc<Relation>> {
    known_rows(program, mode.pred(), interrupt).iter().map(|rows| rows.matching(&mode.template)).collect()
}
