//! The target seen as a procedure: which arguments go in, and which come out.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::data::{OrderedSet, Term, Value};
use crate::learn::Bias;
use crate::learn::cover::Engine;
use crate::learn::language::Language;
use crate::learn::task::{Case, Row, Task};
use crate::problem::{Mode, Sign, Slot};

#[derive(Clone)]
pub struct Direction {
    /// Argument positions.
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
    /// Whether no two positives give different outputs for the same inputs.
    pub is_function: bool,
    /// How many different outputs the positives have.
    pub output_count: usize,
}

/// The modes, as a program that runs in one direction may use them.
pub struct Reading {
    pub direction: Direction,
    head: Vec<Slot>,
    bias: Bias,
}

/// The ways in which a recursive program could run the target, the likeliest first.
pub fn directions(engine: &Engine, case: &Case) -> Vec<Direction> {
    let Task { bias, target, .. } = engine.language.task;
    let is_plain = |mode: &&Mode| mode.is_flat() && mode.slots.iter().all(|slot| slot.sign != Sign::Constant);
    let calls = bias.body.iter().filter(|mode| mode.pred() == target).filter(is_plain).collect_vec();
    let can_shrink = |row: &[Term]| (0..row.len()).any(|place| engine.termination.can_shrink(place, row[place]));
    if calls.is_empty() || !case.head.is_open() || !case.rows(true).any(can_shrink) {
        return Vec::new();
    }
    let outputs_of = |slots: &[Slot]| slots.iter().positions(|slot| slot.sign == Sign::Out).collect_vec();
    let mut choices = calls.iter().map(|mode| outputs_of(&mode.slots)).collect_vec();
    choices.push(outputs_of(&engine.language.head));
    // Where modes give no direction, the last argument is usually the result.
    let is_undirected = bias.inferred || calls.iter().any(|mode| mode.slots[target.arity - 1].sign == Sign::Either);
    if is_undirected && choices.iter().all(Vec::is_empty) {
        choices.insert(0, vec![target.arity - 1]);
    }
    let is_workable = |outputs: &Vec<usize>| {
        let allows = |mode: &&Mode| outputs.iter().all(|&place| mode.slots[place].sign != Sign::In);
        let is_testable = !outputs.is_empty() || case.rows(false).next().is_some();
        outputs.len() < target.arity && is_testable && (bias.inferred || calls.iter().any(allows))
    };
    choices.into_iter().unique().filter(is_workable).map(|outputs| Direction::new(outputs, case)).collect()
}

impl Direction {
    fn new(outputs: Vec<usize>, case: &Case) -> Direction {
        let inputs = (0..case.head.args.len()).filter(|place| !outputs.contains(place)).collect();
        let direction = Direction { inputs, outputs, is_function: false, output_count: 0 };
        let is_function = case.rows(true).unique().map(|row| direction.inputs_of(row)).all_unique();
        let output_count = case.rows(true).map(|row| direction.outputs_of(row)).unique().count();
        Direction { is_function: is_function && !direction.outputs.is_empty(), output_count, ..direction }
    }

    pub fn inputs_of(&self, row: &[Term]) -> Row {
        self.inputs.iter().map(|&place| row[place]).collect()
    }

    pub fn size_of(&self, row: &[Term]) -> u64 {
        self.inputs.iter().map(|&place| row[place].magnitude().unwrap_or(1)).fold(0, u64::saturating_add)
    }

    pub fn outputs_of(&self, row: &[Term]) -> Row {
        self.outputs.iter().map(|&place| row[place]).collect()
    }

    /// A closed world that knows no result of a computation for some inputs says nothing about them.
    pub fn drop_unknown_inputs(&self, case: &mut Case) {
        let known: FxHashSet<Row> = case.rows(true).map(|row| self.inputs_of(row)).collect();
        if self.outputs.is_empty() || known.iter().flatten().all(|input| input.as_atom().is_some()) {
            return;
        }
        for group in &mut case.groups {
            group.rows.retain(|&row| known.contains(&self.inputs_of(case.table.row(row as usize))));
        }
    }
}

impl Reading {
    pub fn new(engine: &Engine, direction: Direction) -> Reading {
        let Task { program, bias, target, .. } = engine.language.task;
        // The examples do not show the types of code. So without modes every argument gets one type and either
        // direction. A call that makes no sense raises an error on the samples, and is dropped there.
        let any = Slot { sign: Sign::Either, ty: Term::atom("any") };
        let slot = |(place, own): (usize, &Slot)| Slot {
            sign: if direction.outputs.contains(&place) { Sign::Out } else { Sign::In },
            ty: if bias.inferred { any.ty } else { own.ty },
        };
        let head = engine.language.head.iter().enumerate().map(slot).collect_vec();
        let mut modes = bias.body.clone();
        if bias.inferred {
            let defined = program.problem().predicates.keys().filter(|&&pred| pred.arity > 0 && program.defines(pred));
            modes = defined.map(|pred| Mode::flat(pred.name, vec![any; pred.arity])).collect();
        }
        let heads = vec![Mode::flat(target.name, head.clone())];
        let directed = |mode: Mode| if mode.pred() == target { heads.clone() } else { variants(mode) };
        let body = modes.into_iter().flat_map(directed).unique().collect();
        let continuous = if bias.inferred { Vec::new() } else { bias.continuous.clone() };
        Reading { direction, head, bias: Bias { heads, body, continuous, ..bias.clone() } }
    }

    pub fn language<'a>(&'a self, engine: &Engine<'a>) -> Language<'a> {
        Language::new(Task { bias: &self.bias, ..engine.language.task }, self.head.clone())
    }
}

/// A `?` mode can also be a test, and with one argument, a constant.
fn variants(mode: Mode) -> Vec<Mode> {
    let resolved = |sign: Sign| {
        let slots = mode.slots.iter().map(|&slot| if slot.sign == Sign::Either { Slot { sign, ..slot } } else { slot });
        Mode { slots: slots.collect(), ..mode.clone() }
    };
    let mut variants = vec![mode.clone(), resolved(Sign::In)];
    if mode.slots.len() == 1 {
        variants.push(resolved(Sign::Out));
    }
    variants
}

/// The values, then all that a recursion on them could meet. A number's are just the smallest few.
pub fn with_parts(mut values: OrderedSet<Term>) -> OrderedSet<Term> {
    let mut next = 0;
    while let Some(&value) = values.get_index(next) {
        match value.value() {
            Value::Int(_) => values.extend((0..4).map(Term::int)),
            Value::Compound(name, args) => {
                // A tree's branches, or else a list's tail or a tree's leaf.
                let is_branch = |arg: &&Term| matches!(arg.value(), Value::Compound(other, _) if other == name);
                let is_tree = name != Term::CONS && args.iter().any(|arg| is_branch(&arg));
                values.extend(if is_tree {
                    args.iter().filter(is_branch).collect_vec()
                } else {
                    Vec::from_iter(args.last())
                });
            }
            _ => {}
        }
        next += 1;
    }
    values
}
