//! What a theory derives.
//!
//! A rule is written for ground queries, and with its head unbound a negation or a comparison goes wrong.
//! So the candidates come from a looser copy of the theory, and each is then proved by the real one.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred, Relation, Term};
use crate::learn::{Bias, Examples};
use crate::problem::{ClassPlaces, Mode, Problem, Row, Sign};
use crate::prove::{Interrupt, Interruption, Program, Stuck};

/// About what a tuple takes while it waits to be tried. No more are tried than fit in `memory_limit`.
const TUPLE_BYTES: usize = 512;
/// The most answers taken from one query.
const MAX_ANSWERS: usize = 100_000;
/// Stands in a candidate's class places, which only the real theory fills.
const ANY_CLASS: Term = Term::NIL;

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
        let class_places = Examples::listed(self.trained, target, self.interrupt)?.class_places;
        let mut incomplete = None;
        let candidates = self.candidates(target, &class_places, &mut incomplete)?;
        let derived = if class_places.is_empty() {
            self.proved(target, &candidates)?
        } else {
            self.classified(target, &candidates, &class_places)?
        };
        Ok(Derived { incomplete: incomplete.or(derived.incomplete), ..derived })
    }

    /// Each atom that the theory may prove, once. The class places hold a placeholder.
    fn candidates(
        &self,
        target: Pred,
        class_places: &[usize],
        incomplete: &mut Option<Stuck>,
    ) -> Result<Relation, Interruption> {
        let bias = Bias::of(self.trained, self.interrupt);
        let heads = bias.heads_of(target).collect_vec();
        let domain =
            |place| if class_places.contains(&place) { vec![ANY_CLASS] } else { self.domain(&bias, &heads, place) };
        let domains = (0..target.arity).map(domain).collect_vec();
        let mut candidates = match self.loosened(target, &domains, class_places).list(target, self.interrupt) {
            Ok(rows) => rows.rows().map(Row::from_slice).collect(),
            Err(Stuck::Interrupted(why)) => return Err(why),
            Err(stuck) => self.tuples(domains.iter().map(Vec::as_slice)).unwrap_or_else(|| {
                *incomplete = Some(stuck);
                Vec::new()
            }),
        };
        for head in heads.into_iter().filter(|_| class_places.is_empty()) {
            candidates.extend(self.computed(head, &domains, incomplete)?);
        }
        // An example that counts as covered is derived, even if it is in no domain.
        let no_class = vec![ANY_CLASS; class_places.len()];
        for table in self.applied.problem().predicates.get(&target).into_iter().flat_map(|own| &own.examples) {
            candidates.extend(table.relation().rows().map(|row| class_places.with_values(row, &no_class)));
        }
        self.interrupt.check()?;
        candidates.par_sort_unstable();
        candidates.dedup();
        Ok(Relation::from_rows(target.arity, candidates))
    }

    fn proved(&self, target: Pred, candidates: &Relation) -> Result<Derived, Interruption> {
        let covered = self.applied.covered(target, candidates, self.interrupt)?;
        let rows = Relation::from_rows(target.arity, covered.proved.ones().map(|row| candidates.row(row)));
        Ok(Derived { rows, incomplete: covered.stuck.map(|(_, stuck)| stuck) })
    }

    /// A subject has one class, though a later rule may prove another.
    fn classified(&self, target: Pred, subjects: &Relation, class_places: &[usize]) -> Result<Derived, Interruption> {
        let decisions = self.applied.decide(target, subjects, class_places, self.interrupt)?;
        let decided = subjects.rows().zip(&decisions.classes);
        let rows = decided.filter_map(|(subject, &class)| Some(class_places.with_class(subject, class?)));
        let rows = Relation::from_rows(target.arity, rows.sorted());
        Ok(Derived { rows, incomplete: decisions.right.theory.stuck.map(|(_, stuck)| stuck) })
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
            let tuples = self.tuples(constants.iter().map(Vec::as_slice)).unwrap_or_default();
            values.extend(tuples.iter().map(|tuple| template.instantiate(&|slot| tuple[slot - slots[0]])));
        }
        values.into_iter().collect()
    }

    /// The theory with only the goals that can list their answers, and with domains for what those leave unbound.
    fn loosened(&self, target: Pred, domains: &[Vec<Term>], class_places: &[usize]) -> Program {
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
            let is_recursive = goal.pred() == target && class_places.is_empty();
            is_constant || is_recursive || !callers.contains(&goal.pred()) && is_listed()
        };
        let loosen = |clause: &Clause| {
            let mut body = clause.body.iter().filter(|goal| lists(goal)).cloned().collect_vec();
            let mut is_bound = vec![false; clause.var_count];
            body.iter().for_each(|goal| goal.each_var(&mut |var| is_bound[var] = true));
            let mut head = clause.head.clone();
            class_places.iter().for_each(|&place| head.args[place] = Pattern::Ground(ANY_CLASS));
            for (place, arg) in head.args.iter().enumerate() {
                let mut is_open = false;
                arg.each_var(&mut |var| is_open |= !is_bound[var]);
                if is_open {
                    body.push(Goal { name: domain(place).name, args: vec![arg.clone()] });
                }
            }
            Clause::new(&head, &body)
        };
        let clauses = self.applied.clauses(target).into_iter().map(loosen).collect_vec();
        Program::new(Arc::new(problem), None).with_theory(target, &clauses)
    }

    /// The atoms whose `-` arguments the theory computes, which need be in no domain.
    fn computed(
        &self,
        head: &Mode,
        domains: &[Vec<Term>],
        incomplete: &mut Option<Stuck>,
    ) -> Result<Vec<Row>, Interruption> {
        let inputs = argument_signs(head).positions(|sign| sign != Sign::Out).collect_vec();
        let is_computed = |pred: &Pred| *pred != head.pred() && self.applied.relation(*pred, self.interrupt).is_none();
        if inputs.len() == domains.len() || !self.applied.below([head.pred()]).iter().any(is_computed) {
            return Ok(Vec::new());
        }
        let Some(tuples) = self.tuples(inputs.iter().map(|&place| &domains[place][..])) else {
            incomplete.get_or_insert(Stuck::Memory);
            return Ok(Vec::new());
        };
        let variables = (0..domains.len()).map(Pattern::Var).collect();
        let (goal, mut prover, mut rows) =
            (Goal { name: head.template.name, args: variables }, self.applied.prover(self.interrupt), Vec::new());
        for tuple in tuples {
            let mut bindings = vec![None; domains.len()];
            inputs.iter().zip(tuple).for_each(|(&place, value)| bindings[place] = Some(value));
            match prover.answers(&goal, &bindings, MAX_ANSWERS) {
                Ok(answers) => rows.extend(answers.into_iter().map(Row::from_vec)),
                Err(Stuck::Interrupted(why)) => return Err(why),
                // The rule only tests that argument, and its domain has been tried.
                Err(Stuck::Instantiation(_) | Stuck::NonGround) => {}
                Err(stuck) => _ = incomplete.get_or_insert(stuck),
            }
            if rows.len() > self.max_tuples() {
                incomplete.get_or_insert(Stuck::Memory);
                break;
            }
        }
        Ok(rows)
    }

    /// `None` if there are too many.
    fn tuples<'d>(&self, domains: impl Iterator<Item = &'d [Term]> + Clone) -> Option<Vec<Row>> {
        let size = domains.clone().map(<[Term]>::len).fold(1, usize::saturating_mul);
        if size > self.max_tuples() {
            return None;
        }
        Some(domains.map(|domain| domain.iter().copied()).multi_cartesian_product().map(Row::from_iter).collect())
    }

    fn max_tuples(&self) -> usize {
        self.applied.problem().settings.memory_limit.saturating_mul(1 << 20) / TUPLE_BYTES
    }
}

/// An argument with structure counts as an input.
fn argument_signs(head: &Mode) -> impl Iterator<Item = Sign> {
    (0..head.pred().arity).map(|place| head.slot_at(place).map_or(Sign::In, |slot| slot.sign))
}
