//! Decides which sprouts become columns, and finds where they meet other columns.

use super::column::{Chain, Column};
use super::{MAX_SPREAD, Scout, Sprout};
use crate::data::Term;
use crate::learn::language::{Arg, Literal};
use crate::learn::refine::{Scope, refinements};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::rc::Rc;

impl Scout<'_> {
    /// Tests new variables, proposes where they meet old ones, and makes columns of the most promising.
    pub(super) fn plant(&mut self, sprouts: Vec<Sprout>, mut room: usize, budget: usize) {
        let positives = self.positives;
        let mut seen: FxHashSet<u64> =
            self.types.iter().zip(&self.columns).map(|(&ty, column)| column.signature(ty, positives)).collect();
        let measured = sprouts.into_iter().map(|sprout| {
            let reached = sprout.column.values.values().fold(0, |all, mask| all | mask);
            let spread = sprout.column.size.div_ceil(reached.count_ones().max(1) as usize);
            let share = 8 * (reached & positives).count_ones() / positives.count_ones();
            ((Reverse(share), sprout.column.chain.len() + usize::from(sprout.column.from_output), spread), sprout)
        });
        for ((.., spread), Sprout { step, slot, column }) in measured.sorted_by_key(|(rank, _)| *rank) {
            let ty = self.engine.language.schema(&self.steps[step]).types[slot];
            for other in 0..self.columns.len() {
                if self.types[other] == ty && !self.columns[other].chain.contains(&(step as u32)) {
                    self.try_link(step, slot, &column, other);
                }
            }
            if spread > MAX_SPREAD || room == 0 && self.work > budget || !seen.insert(column.signature(ty, positives)) {
                continue;
            }
            let (var, chain) = (self.columns.len(), column.chain.clone());
            let unused = std::mem::replace(&mut self.steps[step].args[slot], Arg::Var(var as u32));
            self.columns.push(column);
            self.types.push(ty);
            for test in self.tests_of(ty).iter() {
                _ = self.try_literal(&test.renamed(|_| var), &chain, false, usize::MAX, &mut Vec::new());
            }
            if room == 0 {
                self.steps[step].args[slot] = unused;
                self.columns.pop();
                self.types.pop();
            }
            room = room.saturating_sub(1);
        }
    }

    pub(super) fn tests_of(&mut self, ty: Term) -> Rc<[Literal]> {
        let tests = self.tests.entry(ty).or_insert_with(|| {
            let scope = Scope { types: &[ty], required: std::slice::from_ref(&(0..1)), fresh_outputs: true };
            refinements(&self.engine.language, &scope).into_iter().filter(|literal| literal.vars().eq([0])).collect()
        });
        tests.clone()
    }

    /// Proposes the step with the variable `other` in place of its output.
    pub(super) fn try_link(&mut self, step: usize, slot: usize, column: &Column, other: usize) {
        let mut pair = [&column.values, &self.columns[other].values];
        pair.sort_by_key(|values| values.len());
        let mask =
            pair[0].iter().fold(0, |all, (value, mask)| all | pair[1].get(value).map_or(0, |theirs| mask & theirs));
        self.work += pair[0].len() / 4;
        if self.gains(mask) {
            let own = column.chain.iter().filter(|&&earlier| earlier as usize != step);
            let chain: Chain = own.chain(&self.columns[other].chain).copied().sorted_unstable().dedup().collect();
            let mut link = self.steps[step].clone();
            link.args[slot] = Arg::Var(other as u32);
            self.propose(mask, &chain, || link);
        }
    }
}
