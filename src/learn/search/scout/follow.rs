//! Runs literals on the columns: tests become proposals, and outputs become sprouts.

use super::column::{Chain, Column, Mask, SAMPLE, Values, ones};
use super::{MAX_SPREAD, Scout, Sprout, UNUSED};
use crate::data::{OrderedMap, OrderedSet, Term};
use crate::learn::engine::{Halt, Probe, Series};
use crate::learn::language::{Arg, Literal, Role};
use crate::learn::refine::{Scope, refinements};
use crate::problem::Sign;
use itertools::Itertools;
use smallvec::SmallVec;

impl Scout<'_> {
    /// Tries the literals that read a column from `fresh` on, the nearest and then the cheapest first.
    pub(super) fn follow(&mut self, fresh: usize, is_first: bool, budget: usize) -> Vec<Sprout> {
        let (known, language) = (self.columns.len(), &self.engine.language);
        let required = (!is_first).then_some(fresh..known);
        let literals =
            refinements(language, &Scope { types: &self.types, required: required.as_slice(), fresh_outputs: true });
        self.work += literals.len();
        let is_useful = |literal: &Literal| {
            let compares_columns = language.schema(literal).role == Role::Equality && literal.vars().count() == 2;
            let opens = literal.vars().any(|var| var >= known);
            !compares_columns && (opens || !is_first && literal.vars().count() > 1)
        };
        let with_chain = |literal: Literal| {
            let read = || literal.vars().filter_map(|var| self.columns.get(var));
            let mut chain: Chain = read().flat_map(|column| column.chain.iter().copied()).collect();
            chain.sort_unstable();
            chain.dedup();
            let from_output = read().any(|column| column.from_output);
            (from_output, chain, literal)
        };
        let mut literals = literals.into_iter().filter(is_useful).map(with_chain).collect_vec();
        literals.sort_by_cached_key(|(from_output, chain, literal)| {
            let is_read = |slot: usize| literal.args[slot].var().is_some_and(|var| var < known);
            let values: usize =
                literal.vars().filter_map(|var| self.columns.get(var)).map(|column| column.values.len()).sum();
            (chain.len() + usize::from(*from_output), (values * language.fanout(literal, is_read)).checked_ilog2())
        });
        let mut sprouts = Vec::new();
        for (from_output, chain, literal) in literals {
            if self.work <= budget {
                _ = self.try_literal(&literal, &chain, from_output, budget + budget / 2, &mut sprouts);
                continue;
            }
            // Whether a literal yields one of the head's outputs is far cheaper to see than all that it yields.
            let types = &language.schema(&literal).types;
            let opens = (0..types.len()).filter(|&slot| literal.args[slot].var().is_some_and(|var| var >= known));
            for (slot, (var, output)) in opens.cartesian_product(language.head.iter().enumerate()) {
                if output.sign == Sign::Out && output.ty == types[slot] {
                    let mut closing = literal.clone();
                    closing.args[slot] = Arg::Var(var as u32);
                    _ = self.try_literal(&closing, &chain, true, self.work + 4 * SAMPLE, &mut sprouts);
                }
            }
        }
        sprouts
    }

    pub(super) fn try_literal(
        &mut self,
        literal: &Literal,
        chain: &Chain,
        from_output: bool,
        budget: usize,
        sprouts: &mut Vec<Sprout>,
    ) -> Result<(), Halt> {
        let (language, known) = (&self.engine.language, self.columns.len());
        let (schema, holes) = (language.schema(literal), literal.holes());
        let read: SmallVec<[usize; 4]> = literal.vars().filter(|&var| var < known).unique().collect();
        if schema.role == Role::Comparison && !holes.is_empty() {
            self.try_thresholds(literal, chain, read[0]);
            return Ok(());
        }
        let combinations: f64 =
            read.iter().map(|&var| (self.columns[var].size as f64 / self.examples.len() as f64).max(1.0)).product();
        if read.len() > 1 && combinations > if schema.role == Role::Comparison { 4.0 } else { MAX_SPREAD as f64 } {
            return Ok(());
        }
        let probe = Probe::new(language, literal, |var| var < known);
        let mut outputs = vec![Values::default(); if holes.is_empty() { probe.outputs.len() } else { 0 }];
        let mut constants = OrderedMap::<SmallVec<[Term; 2]>, Mask>::default();
        let (mut matched, mut unmatched, mut work): (Mask, Mask, usize) = (0, 0, 8);
        let (mut buffer, mut spread, spare) = (Vec::new(), 0, budget.saturating_sub(self.work));
        let positives = self.positives.count_ones();
        let walked = self.each_binding(&read, &mut |binding, mask| {
            // The positives come first. A literal must match one, and a distant one must match many.
            let seen = if read.len() > 1 { mask.trailing_zeros() } else { 0 };
            let is_hopeless = match chain.len() {
                0 | 1 => seen >= positives && matched == 0,
                _ => seen >= positives.min(4) && seen <= positives && 2 * matched.count_ones() + 1 < seen,
            };
            if is_hopeless || work > spare {
                return Err(Halt::Done);
            }
            let (rows, mut found) = (probe.candidates(binding, &mut buffer)?, false);
            let is_test = outputs.is_empty() && holes.is_empty();
            spread += if is_test { 0 } else { rows.len() * mask.count_ones() as usize };
            if spread > MAX_SPREAD * self.examples.len() {
                return Err(Halt::OutOfFuel);
            }
            for row in rows.filter(|row| probe.agrees(row, binding)).take(if is_test { 1 } else { usize::MAX }) {
                (found, work) = (true, work + 2);
                outputs
                    .iter_mut()
                    .zip(&probe.outputs)
                    .for_each(|(values, &(slot, _))| *values.entry(row[slot]).or_default() |= mask);
                if !holes.is_empty() {
                    *constants.entry(holes.iter().map(|&slot| row[slot]).collect()).or_default() |= mask;
                }
            }
            *if found { &mut matched } else { &mut unmatched } |= mask;
            work += 1;
            Ok(())
        });
        self.work += work;
        walked?;
        let step = literal.renamed(|var| if var < known { var } else { UNUSED + self.steps.len() * 64 + var - known });
        if schema.role == Role::Recursion {
            let steps = chain.iter().map(|&step| &self.steps[step as usize]);
            let mut numbering: OrderedSet<usize> = (0..language.head.len()).collect();
            let whole = self
                .prefix
                .iter()
                .chain(steps)
                .chain([&step])
                .map(|literal| literal.renamed(|var| numbering.insert_full(var).0));
            let examples = ones(matched).map(|bit| self.examples[bit]);
            if self.engine.orders_of_last(&whole.collect_vec(), examples) & self.aim.orders == 0 {
                return Ok(());
            }
        }
        constants.iter().for_each(|(constants, &mask)| self.propose(mask, chain, || step.filled(constants)));
        if holes.is_empty() {
            self.propose(matched, chain, || step.clone());
            if read.len() == 1 && language.may_negate(literal) {
                self.propose(unmatched, chain, || literal.negation(known));
            }
        }
        if matched & self.positives != 0 && !outputs.is_empty() {
            let chain: Chain = chain.iter().copied().chain([self.steps.len() as u32]).collect();
            let sprout = |(values, &(slot, _))| Sprout {
                step: self.steps.len(),
                slot,
                column: Column::new(values, chain.clone(), from_output),
            };
            sprouts.extend(outputs.into_iter().zip(&probe.outputs).map(sprout));
            self.steps.push(step);
        }
        Ok(())
    }

    /// Visits each combination of values that the columns `read` take together, with its examples.
    pub(super) fn each_binding(
        &self,
        read: &[usize],
        visit: &mut impl FnMut(&[Term], Mask) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        fn product(
            lists: &[(usize, &[Term])],
            binding: &mut [Term],
            visit: &mut impl FnMut(&[Term]) -> Result<(), Halt>,
        ) -> Result<(), Halt> {
            let Some((&(var, values), rest)) = lists.split_first() else { return visit(binding) };
            values.iter().try_for_each(|&value| {
                binding[var] = value;
                product(rest, binding, visit)
            })
        }
        let mut binding = vec![Term::NIL; self.columns.len()];
        match *read {
            [] => visit(&binding, Mask::MAX >> (SAMPLE - self.examples.len())),
            [var] => self.columns[var].values.iter().try_for_each(|(&value, &mask)| {
                binding[var] = value;
                visit(&binding, mask)
            }),
            _ => (0..self.examples.len()).try_for_each(|bit| {
                let lists: SmallVec<[_; 4]> =
                    read.iter().map(|&var| (var, self.columns[var].of_example(bit))).collect();
                product(&lists, &mut binding, &mut |binding| visit(binding, 1 << bit))
            }),
        }
    }

    pub(super) fn try_thresholds(&mut self, open: &Literal, chain: &Chain, var: usize) {
        let values = &self.columns[var].values;
        let series = Series::new(None, open.clone(), values.keys().copied().zip(0..).collect());
        let mut best = [(f64::NEG_INFINITY, 0, 0); 2];
        series.sweep(
            &series.gaps().collect_vec(),
            0,
            |mask, key| *mask |= values[key as usize],
            |gap, above, &mask| {
                let (promise, best) = (self.promise(mask, 0.0), &mut best[usize::from(above)]);
                if promise > best.0 {
                    *best = (promise, gap, mask);
                }
            },
        );
        self.work += 8 * values.len();
        for (above, (_, gap, mask)) in [false, true].into_iter().zip(best) {
            self.propose(mask, chain, || series.cut(gap, above).remove(0));
        }
    }
}
