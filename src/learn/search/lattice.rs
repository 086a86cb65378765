//! What is known about bodies on one window. Nothing here depends on which examples are still to be
//! covered, so it serves every rule of a theory and every wider search.
//!
//! Missing entries are listed first and then computed in parallel, so the work done, and with it the
//! result, is the same on any number of threads.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expansion::{Candidate, expand};
use super::{Effort, Found};
use crate::data::{OrderedMap, Term};
use crate::learn::engine::{Bits, Engine, Halt, Orders, Query, Window};
use crate::learn::language::{Body, Part};

/// Examples are checked in parallel in blocks of this many words.
const BLOCK_WORDS: usize = 32;
/// A part that visits more rows than this for the average example of a block is given up.
const ROWS_PER_EXAMPLE: usize = 2_000;
/// A body that covers less than one in this many examples is expanded on those alone.
const NARROW: usize = 4;

pub(in crate::learn) struct Lattice<'a> {
    pub engine: &'a Engine<'a>,
    pub window: Arc<Window>,
    /// For some parts, the candidates that join exactly those.
    expansions: FxHashMap<Body, Vec<Expansion>>,
    /// About how many bytes those take.
    bytes: usize,
    /// `None` for a part that cannot be run.
    covers: FxHashMap<Arc<Part>, Option<(Bits, Orders)>>,
    /// Longer parts that proved useful somewhere, offered to every body as one step.
    pub library: Vec<Candidate>,
    in_library: FxHashSet<Arc<Part>>,
}

struct Expansion {
    /// The examples that the candidates were run on.
    among: Bits,
    max_work: usize,
    candidates: Vec<Candidate>,
}

impl<'a> Lattice<'a> {
    pub fn new(engine: &'a Engine<'a>, window: Window) -> Lattice<'a> {
        let (expansions, covers, in_library) = Default::default();
        Lattice { engine, window: Arc::new(window), expansions, bytes: 0, covers, library: Vec::new(), in_library }
    }

    pub fn complete(engine: &'a Engine<'a>) -> Lattice<'a> {
        Lattice::new(engine, Window::complete(&engine.case))
    }

    /// Makes sure of the expansion of each set of parts, on at least the examples given with it.
    pub fn expand<'b>(&mut self, wanted: impl Iterator<Item = (&'b Body, &'b Bits)>, effort: &Effort) {
        let (engine, window, max_work) = (self.engine, &*self.window, effort.expansion_work);
        // Forgetting costs only time. Half of the budget is left for the joins.
        if self.bytes >> 19 > engine.settings.memory_limit {
            (self.expansions, self.bytes) = Default::default();
        }
        let mut missing = OrderedMap::<&Body, Bits>::default();
        for (body, cover) in wanted.filter(|(body, cover)| self.expansion(body, cover, effort).is_none()) {
            *missing.entry(body).or_insert_with(|| window.empty_set()) |= cover;
        }
        let expansion = |(body, mut among): (&Body, Bits)| {
            let has_been_narrow = self
                .expansions
                .get(body)
                .is_some_and(|known| known.iter().filter(|known| known.max_work == max_work).count() > 1);
            if body.parts.is_empty() || has_been_narrow || among.count_ones(..) * NARROW > among.len() {
                among.clone_from(&window.all);
            }
            let required = body.ranges(&engine.language).collect_vec();
            let candidates = expand(engine, window, &body.flat(&engine.language), &required, &among, max_work);
            // The head alone is always expanded in full.
            (
                body.clone(),
                Expansion { among, candidates, max_work: if body.parts.is_empty() { usize::MAX } else { max_work } },
            )
        };
        let expansions: Vec<_> = missing.into_iter().collect_vec().into_par_iter().map(expansion).collect();
        let candidates: usize = expansions.iter().map(|(_, expansion)| expansion.candidates.len()).sum();
        self.bytes += candidates * (size_of::<Candidate>() + window.all.len() / 8);
        expansions.into_iter().for_each(|(body, expansion)| self.expansions.entry(body).or_default().push(expansion));
    }

    pub fn expansion(&self, body: &Body, cover: &Bits, effort: &Effort) -> Option<&[Candidate]> {
        let serves = |known: &&Expansion| known.max_work >= effort.expansion_work && cover.is_subset(&known.among);
        Some(&self.expansions.get(body)?.iter().rev().find(serves)?.candidates)
    }

    /// The literals and longer parts that are known to follow the head alone.
    pub fn first_steps(&self) -> impl Iterator<Item = &Candidate> {
        let listed = self.expansions.get(&Body::default()).into_iter().flatten();
        listed.flat_map(|known| &known.candidates).chain(&self.library)
    }

    /// Every set of examples that some literal or chain tried so far picks out.
    pub fn tried(&self) -> impl Iterator<Item = &Bits> {
        let listed =
            self.expansions.values().flatten().flat_map(|known| &known.candidates).map(|candidate| &candidate.cover);
        listed.chain(self.covers.values().flatten().map(|(cover, _)| cover))
    }

    /// Makes sure of the cover of each of `parts`.
    pub fn measure<'b>(&mut self, parts: impl Iterator<Item = &'b Arc<Part>>) {
        let missing = parts.filter(|part| !self.covers.contains_key(*part)).unique().collect_vec();
        let covers: Vec<_> = missing.par_iter().map(|&part| (part.clone(), self.run(part))).collect();
        self.covers.extend(covers);
    }

    /// What all of some measured parts cover.
    pub fn cover<'b>(&self, mut parts: impl Iterator<Item = &'b Arc<Part>>) -> Option<(Bits, Orders)> {
        parts.try_fold((self.window.all.clone(), Orders::MAX), |(mut cover, orders), part| {
            let (own, own_orders) = self.covers.get(part)?.as_ref()?;
            cover &= own;
            Some((cover, orders & own_orders)).filter(|&(_, orders)| orders != 0)
        })
    }

    /// The rules with their covers in this window, less those that cannot be run.
    pub fn adopt(&mut self, rules: &[Found]) -> Vec<Found> {
        self.measure(rules.iter().flat_map(|rule| &rule.body.parts));
        let adopt = |rule: &Found| {
            self.cover(rule.body.parts.iter()).map(|(cover, orders)| Found {
                cover,
                orders,
                body: rule.body.clone(),
                trail: rule.trail.clone(),
            })
        };
        rules.iter().filter_map(adopt).collect()
    }

    /// Offers a measured part to every body from now on.
    pub fn remember(&mut self, part: &Arc<Part>) {
        if let Some(Some((cover, orders))) = self.covers.get(part)
            && part.flat.literals.len() > 1
            && self.in_library.insert(part.clone())
        {
            self.library.push(Candidate {
                literals: part.flat.literals[..].into(),
                cover: cover.clone(),
                bits: part.bits,
                orders: *orders,
            });
        }
    }

    fn run(&self, part: &Part) -> Option<(Bits, Orders)> {
        let (engine, window, literals) = (self.engine, &*self.window, &part.flat.literals);
        let examples = || window.all.ones().map(|position| window.example(position));
        let orders = (1..=literals.len())
            .fold(Orders::MAX, |orders, end| orders & engine.orders_of_last(&literals[..end], examples()));
        let mut read =
            literals.iter().flat_map(|literal| literal.vars()).filter(|&var| var < engine.language.head.len());
        let mut cover = window.all.clone();
        // A part that reads one head variable is run once for each of its values.
        if let Some(groups) = read.all_equal_value().ok().and_then(|var| window.grouped_by(var)) {
            let mut holding = Bits::with_capacity(groups.firsts.len());
            holding.insert_range(..);
            self.retain_holding(part, &mut holding, |value| window.example(groups.firsts[value]))?;
            for (word, numbers) in cover.as_mut_slice().iter_mut().zip(groups.numbers.chunks(usize::BITS as usize)) {
                *word &= numbers.iter().rfold(0, |bits, &value| bits << 1 | usize::from(holding[value as usize]));
            }
            engine.spend(cover.len() / 8);
        } else {
            self.retain_holding(part, &mut cover, |position| window.example(position))?;
        }
        (orders != 0).then_some((cover, orders))
    }

    fn retain_holding<'e>(
        &self,
        part: &Part,
        set: &mut Bits,
        example: impl Fn(usize) -> &'e [Term] + Sync,
    ) -> Option<()> {
        let engine = self.engine;
        let run_block = |(block, words): (usize, &mut [usize])| {
            let mut query = Query::new(&engine.language, &part.flat.literals, engine.language.head.len());
            for (word, bits) in words.iter_mut().enumerate() {
                let (mut left, first) = (*bits, (block * BLOCK_WORDS + word) * usize::BITS as usize);
                while left != 0 {
                    let bit = left.trailing_zeros() as usize;
                    left &= left - 1;
                    *bits &= !(usize::from(!query.holds(example(first + bit))?) << bit);
                }
                if query.work() > ROWS_PER_EXAMPLE * (word + 4) * usize::BITS as usize {
                    return Err(Halt::OutOfFuel);
                }
            }
            Ok(query.work())
        };
        let blocks: Vec<_> = set.as_mut_slice().par_chunks_mut(BLOCK_WORDS).enumerate().map(run_block).collect();
        engine.spend(blocks.iter().map(|work| work.unwrap_or(ROWS_PER_EXAMPLE * 256)).sum());
        if blocks.contains(&Err(Halt::OutOfFuel)) {
            engine.skip(&part.flat, false);
        }
        blocks.iter().all(Result::is_ok).then_some(())
    }
}
