//! The modes, read as the directions in which a program may call its predicates.

use itertools::Itertools;

use super::task::Task;
use crate::learn::Bias;
use crate::learn::language::{Language, Role, Setup};
use crate::problem::{Mode, Sign, Slot};

/// For a problem with no modes. The examples do not show the types of code, so every argument gets one type
/// and either direction. A call that makes no sense raises an error on the samples, and is dropped there.
pub(super) fn untyped(task: &Task) -> Bias {
    let Setup { program, bias, target, .. } = task.setup;
    let slot = Slot { sign: Sign::Either, ty: task.type_of(0) };
    let preds = program.problem().predicates.keys().filter(|&&pred| pred.arity > 0 && program.defines(pred));
    let body = preds.map(|pred| Mode::flat(pred.name, vec![slot; pred.arity])).collect();
    Bias {
        heads: vec![Mode::flat(target.name, vec![slot; target.arity])],
        body,
        continuous: Vec::new(),
        ..bias.clone()
    }
}

/// A recursive call runs as the head does. A `?` mode can also be a test, and with one argument, a constant.
pub(super) fn language<'a>(task: &Task<'a>, untyped: Option<&'a Bias>) -> Language<'a> {
    let mut language = Language::new(Setup { bias: untyped.unwrap_or(task.setup.bias), ..task.setup }, Vec::new());
    for schema in &mut language.schemas {
        if schema.role == Role::Recursion {
            let sign = |place| if task.outputs.contains(&place) { Sign::Out } else { Sign::In };
            let is_plain = schema.template == task.head.template;
            schema.modes = Vec::from_iter(is_plain.then(|| (0..schema.types.len()).map(sign).collect()));
        }
        let as_test =
            |signs: &Vec<Sign>| signs.iter().map(|&sign| if sign == Sign::Either { Sign::In } else { sign }).collect();
        let as_constant = schema.modes.contains(&vec![Sign::Either]).then(|| vec![Sign::Out]);
        schema.modes =
            schema.modes.iter().cloned().chain(schema.modes.iter().map(as_test)).chain(as_constant).unique().collect();
    }
    language
}
