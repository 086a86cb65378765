//! Runs literals on the columns. Tests end chains, and outputs may become columns.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Lookahead;
use super::column::{Column, Mask, Path, SAMPLE, Values, ones};
use super::outputs::Output;
use crate::data::{OrderedSet, Term};
use crate::learn::conditions::{Arg, Literal, Matches};
use crate::learn::cover::{Halt, Probe};
use crate::learn::language::{Scope, refinements};
use crate::learn::tuning::MAX_SPREAD;

/// Outputs that are no column are numbered from here.
const UNNAMED: usize = 1 << 20;

/// What a literal did on the sample.
struct Observed {
    /// The examples with a binding that it matched, and those with one that it did not.
    matched: Mask,
    unmatched: Mask,
    /// For a literal with no open constant, each output's slot and values.
    outputs: Vec<(usize, Values)>,
    /// For one with open constants. Their keys are positions in `masks`.
    matches: Matches,
    masks: Vec<Mask>,
}

impl Lookahead<'_> {
    /// Tries the literals that read a column from `first_new` on, the nearest and then the cheapest first.
    pub(super) fn follow(&mut self, first_new: usize, max_work: usize) -> Vec<Output> {
        let (known, language) = (self.columns.len(), self.engine.language);
        let required = (first_new > 0).then_some(first_new..known);
        let scope = Scope { types: &self.types, required: required.as_slice(), fresh_outputs: true };
        let mut literals = refinements(language, &scope);
        self.work += literals.len();
        // Tests of one column, and where two columns are equal, are seen when a column is made.
        literals.retain(|literal| {
            let compares = literal.vars().count() > 1 && language.form(literal).condition.goal_count(false) > 0;
            literal.opens_beyond(known) || (first_new > 0 && compares)
        });
        let mut literals = literals.into_iter().map(|literal| (self.path_to(&literal), literal)).collect_vec();
        literals.sort_by_cached_key(|(path, literal)| {
            let values: usize = self.read_by(literal).map(|column| column.values.len()).sum();
            let fanout = language.fanout(literal, |slot| literal.args[slot].var().is_some_and(|var| var < known));
            let from_output = self.read_by(literal).any(|column| column.from_output);
            (path.len() + usize::from(from_output), (values * fanout).checked_ilog2())
        });
        let mut outputs = Vec::new();
        for (path, literal) in literals {
            if self.work > max_work || self.engine.budget.is_interrupted() {
                break;
            }
            outputs.extend(self.try_literal(&literal, &path, max_work + max_work / 2));
        }
        outputs
    }

    /// Notes the chains that end in the literal, and returns its outputs. `path` leads to what it reads.
    pub(super) fn try_literal(&mut self, literal: &Literal, path: &Path, max_work: usize) -> Vec<Output> {
        let (language, known) = (self.engine.language, self.columns.len());
        let Ok(Observed { matched, unmatched, outputs, matches, masks }) = self.observe(literal, path.len(), max_work)
        else {
            return Vec::new();
        };
        let named =
            literal.renamed(|var| if var < known { var } else { UNNAMED + self.openers.len() * 64 + var - known });
        if language.is_recursive(literal) && !self.descends(path, &named, matched) {
            return Vec::new();
        }
        let fillings = matches.fillings(&*language.form(literal).condition, &|key| self.counts(masks[key as usize]));
        for series in fillings.series() {
            let score = |mask| if series.len() > 1 { self.promise(mask, 0.0) } else { 0.0 };
            if let Some((run, mask)) = fillings.best(series, 0, |mask, key| *mask |= masks[key as usize], score) {
                self.note_chain(mask, path, || {
                    fillings.literal(&run).renamed(|var| if var < known { var } else { UNNAMED - var })
                });
            }
        }
        if literal.open_slots().is_empty() {
            self.note_chain(matched, path, || named.clone());
            if self.read_by(literal).count() == 1 && language.may_negate(literal) {
                self.note_chain(unmatched, path, || literal.negation(|var| var < known));
            }
        }
        if matched & self.positives == 0 || outputs.is_empty() {
            return Vec::new();
        }
        let (opener, from_output) = (self.openers.len(), self.read_by(literal).any(|column| column.from_output));
        self.openers.push(named);
        let path: Path = path.iter().copied().chain([opener as u32]).collect();
        let output = |(slot, values)| Output { opener, slot, column: Column::new(values, path.clone(), from_output) };
        outputs.into_iter().map(output).collect()
    }

    fn read_by(&self, literal: &Literal) -> impl Iterator<Item = &Column> {
        literal.vars().filter_map(|var| self.columns.get(var))
    }

    fn path_to(&self, literal: &Literal) -> Path {
        let mut path: Path = self.read_by(literal).flat_map(|column| column.path.iter().copied()).collect();
        path.sort_unstable();
        path.dedup();
        path
    }

    fn descends(&self, path: &Path, call: &Literal, examples: Mask) -> bool {
        let mut numbering: OrderedSet<usize> = (0..self.engine.language.head.len()).collect();
        let whole = self.body.iter().chain(self.literals_of(path)).chain([call]);
        let whole = whole.map(|literal| literal.renamed(|var| numbering.insert_full(var).0)).collect_vec();
        self.engine.orders_of_last(&whole, ones(examples).map(|bit| self.examples[bit])) & self.remainder.orders != 0
    }

    /// Gives up on a literal that is hopeless, or that yields too much.
    fn observe(&mut self, literal: &Literal, distance: usize, max_work: usize) -> Result<Observed, Halt> {
        let (known, count) = (self.columns.len(), self.examples.len());
        let read: SmallVec<[usize; 4]> = literal.vars().filter(|&var| var < known).unique().collect();
        let combinations: f64 =
            read.iter().map(|&var| (self.columns[var].size as f64 / count as f64).max(1.0)).product();
        if read.len() > 1 && combinations > MAX_SPREAD as f64 {
            return Err(Halt::TooLarge);
        }
        let (probe, has_constants) =
            (Probe::new(self.engine, literal, |var| var < known), literal.args.contains(&Arg::Open));
        let outputs =
            probe.outputs.iter().filter(|_| !has_constants).map(|&(slot, _)| (slot, Values::default())).collect();
        let mut seen =
            Observed { matched: 0, unmatched: 0, outputs, matches: Matches::new(literal), masks: Vec::new() };
        let wanted_rows = if has_constants || !probe.outputs.is_empty() { usize::MAX } else { 1 };
        let (mut buffer, mut spread, mut work) = (Vec::new(), 0, self.work + 8);
        let walked = self.each_binding(&read, &mut |binding, mask| {
            if work > max_work || (read.len() > 1 && self.is_hopeless(mask, seen.matched, distance)) {
                return Err(Halt::Done);
            }
            let rows = probe.near_rows(binding, &mut buffer)?;
            spread += rows.len().min(wanted_rows) * mask.count_ones() as usize;
            if spread > MAX_SPREAD * count {
                return Err(Halt::TooLarge);
            }
            let rows = rows.filter(|row| probe.agrees(row, binding)).take(wanted_rows);
            work += 1 + 2 * seen.add(rows, mask, has_constants);
            Ok(())
        });
        self.work = work;
        walked.map(|()| seen)
    }

    /// The positives come first, up to the one of `example`. A literal must match one, and a distant one many.
    fn is_hopeless(&self, example: Mask, matched: Mask, distance: usize) -> bool {
        let (tried, positives) = (example.trailing_zeros(), self.positives.count_ones());
        match distance {
            0 | 1 => tried >= positives && matched == 0,
            _ => (positives.min(4)..=positives).contains(&tried) && 2 * matched.count_ones() + 1 < tried,
        }
    }

    /// Visits each combination of values that the columns `read` take together, with its examples.
    fn each_binding(
        &self,
        read: &[usize],
        visit: &mut impl FnMut(&[Term], Mask) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut binding = vec![Term::NIL; self.columns.len()];
        match *read {
            [] => visit(&binding, Mask::MAX >> (SAMPLE - self.examples.len())),
            [var] => self.columns[var].values.iter().try_for_each(|(&value, &mask)| {
                binding[var] = value;
                visit(&binding, mask)
            }),
            _ => (0..self.examples.len()).try_for_each(|bit| self.each_combination(read, bit, &mut binding, visit)),
        }
    }

    fn each_combination(
        &self,
        read: &[usize],
        bit: usize,
        binding: &mut [Term],
        visit: &mut impl FnMut(&[Term], Mask) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let Some((&var, rest)) = read.split_first() else { return visit(binding, 1 << bit) };
        self.columns[var].of_example(bit).iter().try_for_each(|&value| {
            binding[var] = value;
            self.each_combination(rest, bit, binding, visit)
        })
    }
}

impl Observed {
    /// Records the rows that one binding matched, and counts them.
    #[inline]
    fn add<'r>(&mut self, rows: impl Iterator<Item = &'r [Term]>, mask: Mask, has_constants: bool) -> usize {
        let mut count = 0;
        for row in rows {
            count += 1;
            for (slot, values) in &mut self.outputs {
                *values.entry(row[*slot]).or_default() |= mask;
            }
            if has_constants {
                self.matches.add(row, self.masks.len() as u32);
            }
        }
        if has_constants {
            self.masks.push(mask);
        }
        *if count > 0 { &mut self.matched } else { &mut self.unmatched } |= mask;
        count
    }
}
