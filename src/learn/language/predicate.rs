//! Literals that call a predicate: facts, background rules, and targets.

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::{Computed, Role, Schema, Setup, Source};
use crate::data::{Goal, Label, OrderedMap, Term};
use crate::problem::Sign;

/// A call with more answers than this is taken not to end.
const MAX_ANSWERS: usize = 10_000;
/// Remembered calls are forgotten at this many, to bound their memory.
const MAX_REMEMBERED: usize = 1 << 20;

pub(super) fn schemas<'a>(setup: &Setup<'a>) -> Vec<Schema<'a>> {
    let mut families = OrderedMap::<(&Goal, Vec<Term>), Vec<Vec<Sign>>>::default();
    for mode in setup.bias.body.iter().filter(|mode| !setup.forbidden.contains(&mode.pred())) {
        let (mut signs, types): (Vec<Sign>, _) = mode.slots.iter().map(|slot| (slot.sign, slot.ty)).unzip();
        // Where the mode promises an output that the rule needs as an input, the rule knows better.
        while mode.is_flat()
            && let Some(unbound) = setup
                .program
                .unbound_input(mode.pred(), &signs.iter().map(|&sign| sign == Sign::In).collect::<Vec<_>>())
            && matches!(signs[unbound.argument], Sign::Out | Sign::Either)
        {
            signs[unbound.argument] = Sign::In;
        }
        families.entry((&mode.template, types)).or_default().push(signs);
    }
    let schemas = families.into_iter().map(|((template, types), modes)| {
        let role = if template.pred() == setup.target { Role::Recursion } else { Role::Background };
        Schema::new(template.clone(), types, modes, source(setup, template), role)
    });
    schemas.filter(|schema| !matches!(&schema.source, Source::Facts(rows) if rows.is_empty())).collect()
}

/// A recursive call is looked up among the listed positives.
pub(super) fn source<'a>(setup: &Setup<'a>, template: &Goal) -> Source<'a> {
    let (problem, pred) = (setup.program.problem(), template.pred());
    let rows = match problem.predicates.get(&pred) {
        Some(target) if pred == setup.target => Some(target.table(Some(Label::Pos)).relation().clone()),
        _ => setup.program.relation(pred, setup.interrupt),
    };
    match rows {
        Some(rows) => Source::Facts(rows.matching(template)),
        None => {
            Source::Computed(Box::new(OnDemand { setup: *setup, template: template.clone(), calls: RwLock::default() }))
        }
    }
}

type Answers = Option<Vec<Vec<Term>>>;

/// Runs the prover, once for each distinct call.
struct OnDemand<'a> {
    setup: Setup<'a>,
    template: Goal,
    calls: RwLock<FxHashMap<Vec<Option<Term>>, Answers>>,
}

impl Computed for OnDemand<'_> {
    fn solve(&self, args: &[Option<Term>], rows: &mut Vec<Term>) -> Option<usize> {
        let mut append = |answers: &Answers| {
            answers.as_ref().map(|answers| answers.iter().map(|answer| rows.extend(answer)).count())
        };
        if let Some(answers) = self.calls.read().get(args) {
            return append(answers);
        }
        let is_test = args.iter().all(Option::is_some);
        let answers = self.setup.program.prover(self.setup.interrupt).answers(
            &self.template,
            args,
            if is_test { 1 } else { MAX_ANSWERS },
        );
        let answers = answers.ok().filter(|answers| answers.len() < MAX_ANSWERS);
        let count = append(&answers);
        let mut calls = self.calls.write();
        if calls.len() == MAX_REMEMBERED {
            calls.clear();
        }
        calls.insert(args.to_vec(), answers);
        count
    }
}
