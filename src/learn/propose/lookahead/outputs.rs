//! Decides which of a literal's outputs become columns, and finds where they meet other columns.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Lookahead;
use super::column::{Column, Path};
use crate::data::Term;
use crate::learn::conditions::{Arg, Literal};
use crate::learn::language::{Scope, refinements};
use crate::learn::tuning::MAX_SPREAD;

/// A literal's new variable, before it is known to deserve a column.
pub(super) struct Output {
    pub opener: usize,
    pub slot: usize,
    pub column: Column,
}

impl Lookahead<'_> {
    /// Tests new variables, notes where they meet old ones, and makes columns of the `room` most promising.
    pub(super) fn add_columns(&mut self, outputs: Vec<Output>, mut room: usize, max_work: usize) {
        let positives = self.positives;
        let signatures = self.types.iter().zip(&self.columns).map(|(&ty, column)| column.signature(ty, positives));
        let mut seen: FxHashSet<u64> = signatures.collect();
        let ranked = outputs.into_iter().map(|output| {
            let reached = output.column.values.values().fold(0, |all, mask| all | mask);
            let spread = output.column.size.div_ceil(reached.count_ones().max(1) as usize);
            let eighths = 8 * (reached & positives).count_ones() / positives.count_ones();
            ((Reverse(eighths), output.column.distance(), spread), output)
        });
        for ((.., spread), output) in ranked.sorted_by_key(|(rank, _)| *rank) {
            let ty = self.engine.language.form(&self.openers[output.opener]).types[output.slot];
            for other in 0..self.columns.len() {
                if self.types[other] == ty && !self.columns[other].path.contains(&(output.opener as u32)) {
                    self.try_meeting(&output, other);
                }
            }
            let is_affordable = spread <= MAX_SPREAD && (room > 0 || self.work <= max_work);
            if is_affordable && seen.insert(output.column.signature(ty, positives)) {
                self.test_column(output, ty, room > 0);
                room = room.saturating_sub(1);
            }
        }
    }

    fn test_column(&mut self, Output { opener, slot, column }: Output, ty: Term, stays: bool) {
        let (var, path) = (self.columns.len(), column.path.clone());
        let unnamed = std::mem::replace(&mut self.openers[opener].args[slot], Arg::Var(var as u32));
        self.columns.push(column);
        self.types.push(ty);
        for test in self.tests_of(ty).iter() {
            self.try_literal(&test.renamed(|_| var), &path, usize::MAX);
        }
        if !stays {
            self.openers[opener].args[slot] = unnamed;
            self.columns.pop();
            self.types.pop();
        }
    }

    fn tests_of(&mut self, ty: Term) -> Rc<[Literal]> {
        let tests = self.tests.entry(ty).or_insert_with(|| {
            let scope = Scope { types: &[ty], required: std::slice::from_ref(&(0..1)), fresh_outputs: true };
            refinements(self.engine.language, &scope).into_iter().filter(|literal| literal.vars().eq([0])).collect()
        });
        tests.clone()
    }

    /// Notes the opener with the variable `other` in place of its output.
    fn try_meeting(&mut self, output: &Output, other: usize) {
        let mut pair = [&output.column.values, &self.columns[other].values];
        pair.sort_by_key(|values| values.len());
        let mask = pair[0].iter().fold(0, |all, (value, mask)| all | (mask & pair[1].get(value).unwrap_or(&0)));
        self.work += pair[0].len() / 4;
        if self.gains(mask) {
            let own = output.column.path.iter().filter(|&&earlier| earlier as usize != output.opener);
            let path: Path = own.merge(&self.columns[other].path).copied().dedup().collect();
            let mut last = self.openers[output.opener].clone();
            last.args[output.slot] = Arg::Var(other as u32);
            self.note_chain(mask, &path, || last);
        }
    }
}
