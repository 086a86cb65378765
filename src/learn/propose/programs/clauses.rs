//! Writes a program's clauses as Prolog, and says what they take in bits.

use itertools::Itertools;

use super::caller::Caller;
use super::guards::GuardedClause;
use super::skeletons::Skeleton;
use super::values::Values;
use crate::data::{Clause, Goal, OrderedSet, Pattern};
use crate::learn::conditions::Literal;
use crate::learn::language::{Conjunction, Language, Plan};
use crate::learn::tuning::{OPERATOR_BITS, RULE_BITS};

pub(super) fn write(caller: &Caller, values: &Values, skeleton: &Skeleton, guarded: &GuardedClause) -> (Clause, f64) {
    let (language, direction) = (caller.language, caller.direction);
    let mut calls = guarded.calls.iter().map(|&id| (values.call(id).literal.clone(), values.call(id))).collect_vec();
    for call in guarded.negations.iter().map(|&id| values.call(id)) {
        calls.push((call.literal.negation(|node| !call.outputs.contains(&node)), call));
    }
    // Each call runs in the direction in which it was tried.
    let may_call = |literal: &Literal, bound: &[usize]| {
        calls.iter().any(|(own, call)| own == literal && call.inputs.iter().all(|node| bound.contains(node)))
    };
    let literals = calls.iter().map(|(literal, _)| literal.clone()).collect();
    let plan = Plan::new(language, literals, (0..direction.inputs.len()).collect(), may_call);
    debug_assert!(plan.left_out.is_empty(), "a call lacks one that it needs");
    let mut head = vec![0; language.head.len()];
    direction.inputs.iter().enumerate().for_each(|(node, &place)| head[place] = node);
    direction.outputs.iter().zip(&skeleton.results).for_each(|(&place, &node)| head[place] = node);
    let goal = Goal { name: language.task.target.name, args: head.iter().copied().map(Pattern::Var).collect() };
    (language.clause(&goal, &plan.literals), bits(language, head, plan.literals))
}

/// As for the same rule from the covering search, which names one variable where a program equates two.
fn bits(language: &Language, mut head: Vec<usize>, mut literals: Vec<Literal>) -> f64 {
    let merges = |literal: &Literal| {
        language.form(literal).condition.goal_count(literal.negated) == 0 && literal.vars().count() == 2
    };
    while let Some(position) = literals.iter().position(merges) {
        let (kept, gone) = literals.remove(position).vars().collect_tuple().unwrap_or_default();
        let rename = |node: usize| if node == gone { kept } else { node };
        head.iter_mut().for_each(|node| *node = rename(*node));
        literals.iter_mut().for_each(|literal| *literal = literal.renamed(rename));
    }
    let repeats = head.len() - head.iter().unique().count();
    let (mut so_far, mut others) = (Conjunction::empty(language), OrderedSet::default());
    let mut bits = RULE_BITS + 2.0 * OPERATOR_BITS * repeats as f64;
    for literal in literals {
        let mut number =
            |node| head.iter().position(|&own| own == node).unwrap_or_else(|| head.len() + others.insert_full(node).0);
        let literal = literal.renamed(&mut number);
        bits += language.literal_bits(&literal, &so_far.types);
        so_far.push(language, literal);
    }
    bits
}
