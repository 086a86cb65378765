//! What a theory derives.
//!
//! A rule is written for ground queries, and with its head unbound a negation or a comparison goes wrong.
//! So the candidates come from a looser copy of the theory, and each is then proved by the real one.

use std::sync::Arc;

use itertools::Itertools;

use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred, Relation, Term};
use crate::learn::{Bias, Examples};
use crate::problem::{Mode, Problem, Sign};
use crate::prove::{Interrupt, Interruption, Program, Stuck};

/// No more tuples than this are tried one by one.
const MAX_TUPLES: usize = 4_000_000;
/// The most answers taken from one query.
const MAX_ANSWERS: usize = 100_000;

pub struct Predictor<'a> {
    /// Where the modes and classes come from.
    trained: &'a Program,
    applied: Program,
    interrupt: &'a Interrupt,
}

pub struct Derived {
    /// In the standard order.
    pub rows: Relation,
    /// Why there may be more, if there may.
    pub incomplete: Option<Stuck>,
}

impl<'a> Predictor<'a> {
    /// `applied` is `trained`, or that with other data.
    pub fn new(trained: &'a Program, applied: &Program, interrupt: &'a Interrupt) -> Predictor<'a> {
        Predictor { trained, applied: applied.clone(), interrupt }
    }

    /// The instances of a goal that hold. Its variables are numbered from 0.
    pub fn answer(&self, goal: &Goal) -> Result<Vec<Goal>, Stuck> {
        let mut bindings = Vec::new();
        goal.each_var(&mut |var| bindings.resize(bindings.len().max(var + 1), None));
        let has_open_input = |head: &Mode| {
            let inputs = argument_signs(head).map(|sign| matches!(sign, Sign::In | Sign::Either));
            inputs.zip(&goal.args).any(|(is_input, arg)| is_input && arg.as_ground().is_none())
        };
        if !bindings.is_empty() && Bias::of(self.trained, self.interrupt).heads_of(goal.pred()).any(has_open_input) {
            let Derived { rows, incomplete } = self.derive(goal.pred()).map_err(Stuck::Interrupted)?;
            let found = rows.rows().filter(|row| goal.matches(row, &mut bindings.clone()));
            return incomplete.map_or_else(|| Ok(found.map(|row| Goal::ground(goal.name, row)).collect()), Err);
        }
        let answers = self.applied.prover(self.interrupt).answers(goal, &bindings, MAX_ANSWERS + 1)?;
        let instances = answers.iter().map(|values| goal.substitute(&mut |var| Pattern::Ground(values[var])));
        if answers.len() > MAX_ANSWERS { Err(Stuck::Budget) } else { Ok(instances.collect()) }
    }

    /// Every atom of the target that the theory proves. An argument that no fact ties down ranges over the
    /// constants of its type.
    pub fn derive(&self, target: Pred) -> Result<Derived, Interruption> {
        let bias = Bias::of(self.trained, self.interrupt);
        let heads = bias.heads_of(target).collect_vec();
        let domains = (0..target.arity).map(|place| self.domain(&bias, &heads, place)).collect_vec();
        let mut incomplete = None;
        let mut candidates: Vec<Vec<Term>> = match self.loosened(target, &domains).list(target, self.interrupt) {
            Ok(rows) => rows.rows().map(Vec::from).collect(),
            Err(stuck) => tuples(domains.iter().map(Vec::as_slice)).unwrap_or_else(|| {
                incomplete = Some(stuck);
                Vec::new()
            }),
        };
        for head in heads {
            candidates.extend(self.computed(head, &domains, &mut incomplete));
        }
        let candidates = Relation::from_rows(target.arity, candidates.into_iter().collect::<OrderedSet<_>>());
        let covered = self.applied.covered(target, &candidates, self.interrupt)?;
        self.interrupt.check()?;
        let rows = Relation::from_rows(target.arity, covered.proved.ones().map(|row| candidates.row(row)).sorted());
        let rows = self.first_answers(target, rows)?;
        Ok(Derived { rows, incomplete: incomplete.or(covered.stuck.map(|(_, stuck)| stuck)) })
    }

    /// A subject has one class, though a later rule may prove another.
    fn first_answers(&self, target: Pred, rows: Relation) -> Result<Relation, Interruption> {
        let class_places = Examples::listed(self.trained, target, self.interrupt)?.class_places;
        if class_places.is_empty() {
            return Ok(rows);
        }
        let decisions = self.applied.decide(target, &rows, &class_places, self.interrupt)?;
        Ok(Relation::from_rows(target.arity, decisions.right.theory.proved.ones().map(|row| rows.row(row))))
    }

    /// The values that the modes allow in one argument.
    fn domain(&self, bias: &Bias, heads: &[&Mode], place: usize) -> Vec<Term> {
        let mut values = OrderedSet::default();
        for head in heads {
            let (template, mut slots) = (&head.template.args[place], Vec::new());
            template.each_var(&mut |slot| slots.push(slot));
            let constants = |&slot: &usize| {
                let source = if head.slots[slot].sign == Sign::Constant { self.trained } else { &self.applied };
                bias.constants(source, head.slots[slot].ty, self.interrupt)
            };
            let constants = slots.iter().map(constants).collect_vec();
            let tuples = tuples(constants.iter().map(Vec::as_slice)).unwrap_or_default();
            values.extend(tuples.iter().map(|tuple| template.instantiate(&|slot| tuple[slot - slots[0]])));
        }
        values.into_iter().collect()
    }

    /// The theory with only the goals that can list their answers, and with domains for what those leave unbound.
    fn loosened(&self, target: Pred, domains: &[Vec<Term>]) -> Program {
        let mut problem = Problem::clone(self.applied.problem());
        let domain = |place: usize| Pred::new(&format!("domain of argument {place}"), 1);
        for (place, values) in domains.iter().enumerate() {
            problem.predicate_mut(domain(place)).facts = Relation::from_cells(1, values.len(), values.clone()).into();
        }
        // What calls the target would change with the looser theory.
        let callers = self.applied.above([target]);
        let lists = |goal: &Goal| {
            let is_constant = goal.name == Term::EQUALS && goal.args.iter().any(|arg| arg.as_ground().is_some());
            let is_listed = || self.applied.relation(goal.pred(), self.interrupt).is_some();
            is_constant || goal.pred() == target || !callers.contains(&goal.pred()) && is_listed()
        };
        let loosen = |clause: &Clause| {
            let mut body = clause.body.iter().filter(|goal| lists(goal)).cloned().collect_vec();
            let mut is_bound = vec![false; clause.var_count];
            body.iter().for_each(|goal| goal.each_var(&mut |var| is_bound[var] = true));
            for (place, arg) in clause.head.args.iter().enumerate() {
                let mut is_open = false;
                arg.each_var(&mut |var| is_open |= !is_bound[var]);
                body.extend(is_open.then(|| Goal { name: domain(place).name, args: vec![arg.clone()] }));
            }
            Clause::new(&clause.head, &body)
        };
        let clauses = self.applied.clauses(target).into_iter().map(loosen).collect_vec();
        Program::new(Arc::new(problem), None).with_theory(target, &clauses)
    }

    /// The atoms whose `-` arguments the theory computes, which need be in no domain.
    fn computed(&self, head: &Mode, domains: &[Vec<Term>], incomplete: &mut Option<Stuck>) -> Vec<Vec<Term>> {
        let inputs = argument_signs(head).positions(|sign| sign != Sign::Out).collect_vec();
        let is_computed = |pred: &Pred| *pred != head.pred() && self.applied.relation(*pred, self.interrupt).is_none();
        if inputs.len() == domains.len() || !self.applied.below([head.pred()]).iter().any(is_computed) {
            return Vec::new();
        }
        let goal = Goal { name: head.template.name, args: (0..domains.len()).map(Pattern::Var).collect() };
        let (mut prover, mut rows) = (self.applied.prover(self.interrupt), Vec::new());
        let tuples = tuples(inputs.iter().map(|&place| &domains[place][..]));
        *incomplete = incomplete.or(tuples.is_none().then_some(Stuck::Budget));
        for tuple in tuples.unwrap_or_default() {
            let mut bindings = vec![None; domains.len()];
            inputs.iter().zip(tuple).for_each(|(&place, value)| bindings[place] = Some(value));
            match prover.answers(&goal, &bindings, MAX_ANSWERS) {
                Ok(answers) => rows.extend(answers),
                // The rule only tests that argument, and its domain has been tried.
                Err(Stuck::Instantiation(_) | Stuck::NonGround) => {}
                Err(stuck) => _ = incomplete.get_or_insert(stuck),
            }
        }
        rows
    }
}

/// An argument with structure counts as an input.
fn argument_signs(head: &Mode) -> impl Iterator<Item = Sign> {
    (0..head.pred().arity).map(|place| head.slot_at(place).map_or(Sign::In, |slot| slot.sign))
}

/// `None` if there are too many.
fn tuples<'a>(domains: impl Iterator<Item = &'a [Term]> + Clone) -> Option<Vec<Vec<Term>>> {
    let size = domains.clone().map(<[Term]>::len).fold(1, usize::saturating_mul);
    (size <= MAX_TUPLES).then(|| domains.map(|domain| domain.iter().copied()).multi_cartesian_product().collect())
}
